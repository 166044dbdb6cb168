//! What a user means by a page.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use url::{Host, Url};

use crate::error::InFile;
use crate::page::Format;
use crate::stage::stage_numbers;
use crate::{Error, files, folder, shortcut, text};

const PICTURE_EXTENSIONS: [&str; 9] = ["png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff", "pdf"];
const OTHER_EXTENSIONS: [&str; 15] = [
    "html",
    "htm",
    "xhtml",
    "svg",
    "mhtml",
    "mht",
    "json",
    "heic",
    "heif",
    "avif",
    "jxl",
    "url",
    "webloc",
    "desktop",
    "webarchive",
];
/// The first bytes of archives and office documents.
const ARCHIVES: [(&[u8], &str); 5] = [
    (b"PK\x03\x04", "a ZIP archive or an office document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"Rar!\x1a", "a RAR archive"),
    (b"\xd0\xcf\x11\xe0", "an office document"),
];

/// Something that can be played, and how to open it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// An `http` or `https` address, for `capture`.
    Url(String),
    /// An HTML or SVG file, for `capture`.
    Html(PathBuf),
    /// A page saved as one file, for `capture`.
    Mhtml(PathBuf),
    /// A picture, a PDF or a captured folder, for [`Page::load`](crate::Page::load).
    Picture(PathBuf),
    /// A folder of stages, for [`TexturedStage::load_all`](crate::TexturedStage::load_all).
    StageFolder(PathBuf),
    /// One stage, for [`TexturedStage::load`](crate::TexturedStage::load).
    StageFile(PathBuf),
}

impl Source {
    /// Classifies what the machine's own user typed or dropped: a file or folder if there is one of that name,
    /// else an address. Files are known by their content, not their extension. A shortcut gives its address.
    ///
    /// For text from anywhere else, such as a link or another device, use [`Source::web`].
    ///
    /// # Errors
    /// If it names a file or folder that is missing or cannot be played, or is no address either.
    pub fn identify(argument: impl AsRef<OsStr>) -> Result<Self, Error> {
        let exact = Path::new(argument.as_ref());
        let whole = exact.to_string_lossy();
        let typed = whole.trim().trim_matches(['"', '\'']);
        let path =
            if exact.exists() { exact.into() } else { path_of_file_url(typed).unwrap_or(typed.into()) };
        if path.is_dir() {
            Self::of_folder(path)
        } else if path.exists()
            || (!typed.is_empty() && (path != Path::new(typed) || looks_like_a_file(typed)))
        {
            Self::of_file(path)
        } else {
            Self::web(typed)
        }
    }

    /// A web address, never a local file. `example.org` becomes `https://example.org`; an IP address,
    /// `localhost` or a host with a port gets `http`.
    ///
    /// # Errors
    /// If it is not an `http` or `https` address.
    pub fn web(address: &str) -> Result<Self, Error> {
        web_address(address).map(Self::Url)
    }

    fn of_folder(folder: PathBuf) -> Result<Self, Error> {
        let _lock = folder::open_for_reading(&folder)?;
        if !stage_numbers(&folder).is_empty() {
            Ok(Self::StageFolder(folder))
        } else if folder.join("page.png").exists() {
            Ok(Self::Picture(folder))
        } else if folder.join("index.html").exists() {
            Ok(Self::Html(folder.join("index.html")))
        } else {
            Err(Error::EmptyFolder).in_file(&folder)
        }
    }

    fn of_file(path: PathBuf) -> Result<Self, Error> {
        let mut head = Vec::new();
        files::open(&path)?.take(16 << 10).read_to_end(&mut head).in_file(&path)?;
        let decoded = text::decode(&head);
        let trimmed = decoded.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let text = trimmed.to_lowercase();
        if let Some(format) = Format::of(&head) {
            match format {
                Format::Unsupported(kind) => Err(Format::refusal(kind)).in_file(&path),
                Format::Raster(_) | Format::Pdf => Ok(Self::Picture(path)),
            }
        } else if let Some(address) = shortcut::address(&head, trimmed) {
            address.and_then(|address| Self::web(&address)).in_file(&path)
        } else if let Some(&(_, kind)) = ARCHIVES.iter().find(|(start, _)| head.starts_with(start)) {
            Err(Error::Unsupported { kind, cure: "unpack it, or export it as a PDF" }).in_file(&path)
        } else if head.get(257..262) == Some(b"ustar") {
            Err(Error::Unsupported { kind: "a tar archive", cure: "unpack it" }).in_file(&path)
        } else if text.starts_with('{') {
            // The boxes of a picture stand for that picture. A stage, which also has one beside it, has none.
            let mut beside = PICTURE_EXTENSIONS.iter().map(|extension| path.with_extension(extension));
            let picture = beside.find(|picture| picture.is_file()).filter(|_| text.contains("\"boxes\""));
            Ok(picture.map_or(Self::StageFile(path), Self::Picture))
        } else if !text.starts_with('<') && text.contains("multipart/related") {
            Ok(Self::Mhtml(path))
        } else if text.starts_with('<') || text.contains("<html") || has_extension(&path, &["html", "htm"]) {
            Ok(Self::Html(path))
        } else if head.is_empty() {
            Err(Error::Unsupported { kind: "an empty file", cure: "save or download it again" })
                .in_file(&path)
        } else if has_extension(&path, &["json"]) {
            // Reading it says where it stops being JSON.
            Ok(Self::StageFile(path))
        } else {
            Err(Error::UnknownFile).in_file(&path)
        }
    }
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// Whether something that does not exist was meant as a path, so that it is not sent to a name server.
fn looks_like_a_file(typed: &str) -> bool {
    let first = Path::new(typed.split('/').next().unwrap_or_default());
    let is_web = Source::web(typed).is_ok();
    !typed.contains("://")
        && (has_extension(first, &PICTURE_EXTENSIONS)
            || has_extension(first, &OTHER_EXTENSIONS)
            || (!is_web && typed.contains(['/', '\\'])))
}

/// The address as it was typed, with its scheme.
pub(crate) fn web_address(typed: &str) -> Result<String, Error> {
    let typed = typed.trim();
    let (scheme, rest) = match typed.split_once("://") {
        Some((scheme, rest)) if !scheme.contains(['/', '?']) => (Some(scheme.to_ascii_lowercase()), rest),
        _ => (implied_scheme(typed).map(String::from), typed),
    };
    // Browsers pass over further slashes and control characters, but whoever typed them meant something else.
    let is_plain = !rest.starts_with(['/', '\\']) && !typed.contains(char::is_control) && typed.len() <= 8000;
    let address = format!("{}://{rest}", scheme.unwrap_or_default());
    match Url::parse(&address) {
        Ok(url) if is_plain && matches!(url.scheme(), "http" | "https") => Ok(address),
        _ => Err(Error::NotAnAddress(text::printable(typed))),
    }
}

/// `None` for a word, a Windows path or an e-mail address.
fn implied_scheme(typed: &str) -> Option<&'static str> {
    // A scheme that has no default port keeps the one that was typed, and a word as it is.
    let literal = Url::parse(&format!("typed://{typed}")).ok().filter(|url| url.username().is_empty())?;
    let name = literal.host_str()?;
    let is_ip = matches!(literal.host()?, Host::Ipv6(_)) || name.parse::<std::net::Ipv4Addr>().is_ok();
    match literal.port() {
        Some(443) => Some("https"),
        Some(_) => Some("http"),
        None if is_ip || name.eq_ignore_ascii_case("localhost") => Some("http"),
        None => name.trim_matches('.').contains('.').then_some("https"),
    }
}

#[cfg(any(unix, windows))]
pub(crate) fn path_of_file_url(url: &str) -> Option<PathBuf> {
    Url::parse(url).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

#[cfg(not(any(unix, windows)))]
pub(crate) fn path_of_file_url(_: &str) -> Option<PathBuf> {
    None
}
