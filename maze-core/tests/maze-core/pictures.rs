//! Pictures and their boxes, as people bring them.

use std::io::Cursor;

use wwm_maze_core::image::codecs::jpeg::JpegEncoder;
use wwm_maze_core::image::{DynamicImage, ImageEncoder, ImageFormat, Rgba, RgbaImage, imageops};
use wwm_maze_core::{BoxKind, Error, Page, PageBox};

use crate::pages::{first_stage, plain_page};

pub(crate) fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Pages of 200 × 100 points, each with a black square that lies further right than the last one's.
#[cfg(any(feature = "pdf", feature = "capture"))]
pub(crate) fn pdf(pages: usize) -> Vec<u8> {
    let kids: String = (0..pages).map(|page| format!("{} 0 R ", 3 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Count {pages} /Kids [{kids}] >>"),
    ];
    for page in 0..pages {
        let contents = objects.len() + 2;
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 200 100] /Contents {contents} 0 R >>"
        ));
        let drawing = format!("{} 40 20 20 re f", 20 + 40 * (page % 4));
        objects.push(format!("<< /Length {} >>\nstream\n{drawing}\nendstream", drawing.len()));
    }
    let mut file = "%PDF-1.4\n".to_owned();
    let mut table = format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1);
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!("{file}{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n").into()
}

fn islands(bytes: &[u8]) -> usize {
    first_stage(&Page::from_bytes(bytes, None).unwrap()).islands.len()
}

#[test]
fn every_kind_of_picture_makes_the_same_maze_and_is_refused_when_cut_short() {
    let picture = DynamicImage::from(plain_page().picture().clone());
    let ink_on_clear = |ink: u8| {
        let mut clear = picture.to_rgba8();
        clear.pixels_mut().for_each(|pixel| {
            *pixel = if pixel[0] < 128 { Rgba([ink, ink, ink, 255]) } else { Rgba([0; 4]) }
        });
        encoded(clear, ImageFormat::Png)
    };
    for (name, bytes) in [
        ("grey", encoded(picture.to_luma8(), ImageFormat::Png)),
        ("16-bit", encoded(picture.to_rgb16(), ImageFormat::Png)),
        ("black on clear", ink_on_clear(0)),
        ("white on clear", ink_on_clear(255)),
        ("JPEG", encoded(picture.to_rgb8(), ImageFormat::Jpeg)),
        ("WebP", encoded(picture.clone(), ImageFormat::WebP)),
        ("GIF", encoded(picture.clone(), ImageFormat::Gif)),
        #[cfg(feature = "bmp")]
        ("BMP", encoded(picture.to_rgb8(), ImageFormat::Bmp)),
        #[cfg(feature = "tiff")]
        ("TIFF", encoded(picture.to_rgb8(), ImageFormat::Tiff)),
    ] {
        assert_eq!(islands(&bytes), 20, "{name}");
        for length in [20, bytes.len() / 2, bytes.len() * 9 / 10] {
            let result = Page::from_bytes(&bytes[..length], None).map(drop);
            assert!(matches!(result, Err(Error::DamagedPicture(_))), "{name} cut at {length}: {result:?}");
        }
    }
}

#[test]
fn a_jpeg_is_turned_as_its_exif_data_says() {
    let lying = DynamicImage::from(imageops::rotate270(plain_page().picture())).into_rgb8();
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    // One tag: orientation 6, a quarter turn clockwise.
    encoder
        .set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into())
        .unwrap();
    lying.write_with_encoder(encoder).unwrap();
    assert_eq!(Page::from_bytes(&bytes, None).unwrap().picture().dimensions(), (1280, 800));
}

#[test]
fn any_width_is_scaled_to_the_page() {
    for (width, kept) in [(750, 750), (1170, 1170), (3840, 2560)] {
        let picture = imageops::resize(plain_page().picture(), width, width * 5 / 8, imageops::Nearest);
        let page = Page::from_picture(picture).unwrap();
        let stage = first_stage(&page);
        assert_eq!((page.texture(&stage).width(), stage.islands.len()), (kept, 20));
        assert!(stage.height.abs_diff(800) <= 2);
    }
}

#[test]
fn an_enormous_picture_is_refused_by_its_header() {
    let mut gif = encoded(RgbaImage::new(4, 4), ImageFormat::Gif);
    gif[6..10].fill(0xff);
    assert!(matches!(Page::from_bytes(&gif, None), Err(Error::PictureSize { width: 65535, .. })));
    // Decoding this would fail, because the pixels are not there.
    gif[6..10].copy_from_slice(&[0, 4, 0xff, 0xff]);
    assert!(
        Page::from_bytes(&gif[..gif.len() - 6], None).unwrap_err().to_string().contains("50 times as tall")
    );
    assert!(matches!(Page::from_picture(RgbaImage::new(2, 4000)), Err(Error::PictureSize { .. })));
    assert!(matches!(Page::from_picture(RgbaImage::new(0, 0)), Err(Error::PictureSize { .. })));
    assert!(matches!(Page::from_bytes(b"plain words", None), Err(Error::NotAPicture)));
}

#[test]
#[cfg(feature = "encodings")]
fn boxes_are_read_in_any_encoding_and_scaled_with_the_page() {
    let png = encoded(RgbaImage::new(64, 40), ImageFormat::Png);
    let json = r#"{"title": "Café\u001b[2J", "width": 640, "extra": 1, "boxes": [
        {"kind": "img", "x": 10, "y": -5, "width": 20.5, "height": 25, "alt": ""},
        {"kind": "video", "x": 9000, "y": 0, "width": 5, "height": 5}]}"#;
    let utf16 =
        |mark: &str, unit: fn(u16) -> [u8; 2]| [mark, json].concat().encode_utf16().flat_map(unit).collect();
    let spellings: [Vec<u8>; 6] = [
        json.into(),
        ["\u{feff}", json].concat().into(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        json.chars().map(|c| c as u8).collect(),
    ];
    for bytes in spellings {
        let page = Page::from_bytes(&png, Some(&bytes)).unwrap();
        assert_eq!(page.title(), "Café [2J");
        assert_eq!(page.boxes(), [PageBox::new(BoxKind::Image, 20.0, 0.0, 41.0, 40.0)]);
    }
    let refusal = |json: &str| Page::from_bytes(&png, Some(json.as_bytes())).unwrap_err();
    assert!(matches!(refusal(r#"{"format": 2, "boxes": 7}"#), Error::NewerFormat { found: 2, .. }));
    assert!(refusal(r#"{"width": 0}"#).to_string().contains("its width is 0"));
    assert!(refusal("{\n\"boxes\": [{}]}").to_string().contains("line 2"));
}

#[test]
fn a_saved_page_loads_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let boxes = [PageBox::new(BoxKind::Text, 1.5, 2.0, 30.0, 40.0)];
    let page = plain_page().with_title("Título").with_url("https://a.test/").with_boxes(boxes);
    page.save(folder.path().join("new")).unwrap();
    assert!(Page::load(folder.path().join("new")).unwrap() == page);

    let misnamed = folder.path().join("écran #1.jpg");
    std::fs::copy(folder.path().join("new/page.png"), &misnamed).unwrap();
    assert_eq!(Page::load(&misnamed).unwrap().title(), "écran #1");
    std::fs::write(misnamed.with_extension("json"), "{").unwrap();
    assert!(Page::load(&misnamed).unwrap_err().to_string().contains("écran #1.json"));
}

#[test]
#[cfg(feature = "pdf")]
fn the_pages_of_a_pdf_lie_one_under_another() {
    let bytes = pdf(2);
    let page = Page::from_bytes(&bytes, None).unwrap();
    assert_eq!(page.picture().dimensions(), (2560, 2560));
    let is_black = |(x, y)| page.picture().get_pixel(x, y).0 == [0, 0, 0, 255];
    assert_eq!([(380, 640), (900, 640), (380, 1920), (900, 1920)].map(is_black), [true, false, false, true]);

    assert!(matches!(Page::from_bytes(&bytes[..bytes.len() / 2], None), Err(Error::DamagedPicture(_))));
    assert!(matches!(Page::from_bytes(&pdf(101), None), Err(Error::TooManyPages { found: 101, limit: 100 })));
}

#[test]
fn a_whole_number_may_have_a_fraction_of_zero() {
    let png = encoded(RgbaImage::new(64, 40), ImageFormat::Png);
    let page =
        Page::from_bytes(&png, Some(br#"{"title": "\\\" 2.0", "format": 1.0, "seed": 12.00}"#)).unwrap();
    assert_eq!((page.title(), page.seed()), (r#"\" 2.0"#, 12));
    assert!(matches!(Page::from_bytes(&png, Some(br#"{"format": 2.0}"#)), Err(Error::NewerFormat { .. })));
    assert!(matches!(Page::from_bytes(&png, Some(br#"{"seed": 1.05}"#)), Err(Error::Json { .. })));
}
