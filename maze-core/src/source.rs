//! What a user means by a page.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::InFile;
use crate::page::picture;
use crate::{Error, files, text};

const PICTURE_EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "webp", "gif"];
const OTHER_EXTENSIONS: [&str; 6] = ["html", "htm", "xhtml", "mhtml", "mht", "json"];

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
    /// A picture or a captured folder, for [`Page::load`](crate::Page::load).
    Picture(PathBuf),
    /// A folder of stages, for [`TexturedStage::load_all`](crate::TexturedStage::load_all).
    StageFolder(PathBuf),
    /// One stage, for [`TexturedStage::load`](crate::TexturedStage::load).
    StageFile(PathBuf),
}

impl Source {
    /// Classifies what the machine's own user typed or dropped: a file or folder if there is one of that name,
    /// else an address. Files are known by their content, not their extension.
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
        let address = address.trim();
        let (scheme, rest) =
            address.split_once("://").filter(|(s, _)| !s.contains(['/', '?'])).unwrap_or(("", address));
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let host_and_port = authority.rsplit('@').next().filter(|_| !scheme.is_empty()).unwrap_or(authority);
        let (host, port) = match host_and_port.rsplit_once(':') {
            Some((host, port)) if port.parse::<u16>().is_ok() => (host, Some(port)),
            _ => (host_and_port, None),
        };
        let is_ip = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok();
        let is_name = !host.is_empty()
            && host.chars().all(|c| !c.is_ascii() || c.is_alphanumeric() || "-._".contains(c));
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "https" => "https",
            "http" => "http",
            "" if port == Some("443") => "https",
            "" if is_ip || port.is_some() || host.eq_ignore_ascii_case("localhost") => "http",
            "" if host.trim_matches('.').contains('.') => "https",
            _ => "",
        };
        if scheme.is_empty()
            || !(is_ip || is_name)
            || address.len() > 8000
            || address.contains(char::is_control)
        {
            return Err(Error::NotAnAddress(text::printable(address)));
        }
        Ok(Self::Url(format!("{scheme}://{rest}")))
    }

    fn of_folder(folder: PathBuf) -> Result<Self, Error> {
        if folder.join("stage-1.json").exists() {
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
        let text = text::decode(&head)
            .trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
            .to_lowercase();
        if picture::format_of(&head).is_some() {
            Ok(Self::Picture(path))
        } else if text.starts_with('{') {
            // The boxes of a picture stand for that picture. A stage, which also has one beside it, has none.
            let mut beside = PICTURE_EXTENSIONS.iter().map(|extension| path.with_extension(extension));
            let picture = beside.find(|picture| picture.is_file()).filter(|_| text.contains("\"boxes\""));
            Ok(picture.map_or(Self::StageFile(path), Self::Picture))
        } else if !text.starts_with('<') && text.contains("multipart/related") {
            Ok(Self::Mhtml(path))
        } else if text.starts_with('<') || text.contains("<html") || has_extension(&path, &["html", "htm"]) {
            Ok(Self::Html(path))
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

pub(crate) fn path_of_file_url(url: &str) -> Option<PathBuf> {
    let rest = url.strip_prefix("file://")?.split(['#', '?']).next()?;
    let mut rest = rest.strip_prefix("localhost").unwrap_or(rest).as_bytes();
    let mut bytes = Vec::new();
    while let [first, tail @ ..] = rest {
        let escaped = tail.get(..2).and_then(|hex| u8::from_str_radix(str::from_utf8(hex).ok()?, 16).ok());
        let (byte, used) = escaped.filter(|_| *first == b'%').map_or((*first, 1), |byte| (byte, 3));
        bytes.push(byte);
        rest = &rest[used..];
    }
    let path = String::from_utf8_lossy(&bytes);
    Some(match path.as_bytes() {
        [b'/', _, b':', ..] if cfg!(windows) => path[1..].into(),
        [b'/', ..] => path.into_owned().into(),
        _ => format!("//{path}").into(),
    })
}
