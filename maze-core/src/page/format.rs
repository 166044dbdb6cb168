//! The kinds of file that hold a picture, known by their first bytes.

use image::ImageFormat;

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Raster(ImageFormat),
    Pdf,
    /// A picture that cannot be read, and what to call it.
    Unsupported(&'static str),
}

impl Format {
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        if bytes.trim_ascii_start().starts_with(b"%PDF-") {
            return Some(if cfg!(feature = "pdf") { Self::Pdf } else { Self::Unsupported("a PDF") });
        }
        if let [_, _, _, _, b'f', b't', b'y', b'p', rest @ ..] = bytes {
            let brands = rest[..rest.len().min(32)].as_chunks::<4>().0;
            let has_brand = |wanted: &[&[u8; 4]]| brands.iter().any(|brand| wanted.contains(&brand));
            if has_brand(&[b"avif", b"avis"]) {
                return Some(Self::Unsupported("an AVIF picture"));
            }
            return has_brand(&[b"heic", b"heix", b"mif1", b"msf1"])
                .then_some(Self::Unsupported("a HEIC picture"));
        }
        if bytes.starts_with(b"\xff\x0a") || bytes.starts_with(b"\0\0\0\x0cJXL ") {
            return Some(Self::Unsupported("a JPEG XL picture"));
        }
        match image::guess_format(bytes).ok()? {
            ImageFormat::Bmp if !cfg!(feature = "bmp") => Some(Self::Unsupported("a BMP picture")),
            ImageFormat::Tiff if !cfg!(feature = "tiff") => Some(Self::Unsupported("a TIFF picture")),
            format if is_readable(format) => Some(Self::Raster(format)),
            _ => None,
        }
    }

    /// Whether files of this media type can be read.
    #[cfg(feature = "capture")]
    pub(crate) fn is_readable_type(media_type: &str) -> bool {
        let is_pdf = cfg!(feature = "pdf") && media_type == "application/pdf";
        is_pdf
            || media_type == "image/jpg"
            || ImageFormat::from_mime_type(media_type).is_some_and(is_readable)
    }

    pub(crate) fn refusal(kind: &'static str) -> Error {
        Error::Unsupported { kind, cure: "save it as PNG or JPEG" }
    }
}

fn is_readable(format: ImageFormat) -> bool {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
    matches!(format, Png | Jpeg | WebP | Gif)
        || (format == Bmp && cfg!(feature = "bmp"))
        || (format == Tiff && cfg!(feature = "tiff"))
}
