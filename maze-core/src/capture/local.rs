//! Pages that are files.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use base64::Engine;
use serde_json::{Value, json};

use crate::error::InFile;
use crate::source::{has_extension, path_of_file_url};
use crate::{Error, files};

const MAX_BYTES: u64 = 128 << 20;

/// A file for the browser to open, and the rule for what it may open in turn.
pub(super) struct LocalPage {
    path: PathBuf,
    /// The content of an HTML file whose name would make the browser take it for something else.
    misnamed: Option<Vec<u8>>,
}

impl LocalPage {
    pub(super) fn html(path: &Path) -> Result<Self, Error> {
        let bytes = files::read(path, MAX_BYTES)?;
        let misnamed = (!has_extension(path, &["html", "htm", "xhtml", "svg"])).then_some(bytes);
        Ok(Self { path: path.canonicalize().in_file(path)?, misnamed })
    }

    /// Copies the archive into `scratch` as the browser needs it: named `.mhtml`, with CR LF line ends.
    pub(super) fn mhtml(path: &Path, scratch: &Path) -> Result<Self, Error> {
        let mut bytes = files::read(path, MAX_BYTES)?;
        bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii_start().into();
        if bytes.split(|&byte| byte == b'\n').next().is_some_and(|line| !line.ends_with(b"\r")) {
            bytes = bytes.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
        }
        let copy = scratch.join("saved").join("page.mhtml");
        files::write(&copy, &bytes)?;
        Ok(Self { path: copy.canonicalize().in_file(&copy)?, misnamed: None })
    }

    pub(super) fn url(&self) -> String {
        let mut path = self.path.as_os_str().as_encoded_bytes().to_vec();
        if cfg!(windows) {
            let text = self.path.to_string_lossy().replace('\\', "/");
            path = text.replacen("//?/UNC/", "", 1).replacen("//?", "", 1).into_bytes();
        }
        path.into_iter().fold("file://".to_owned(), |mut url, byte| {
            if byte.is_ascii_alphanumeric() || b"/:-._~".contains(&byte) {
                url.push(byte.into());
            } else {
                let _ = write!(url, "%{byte:02X}");
            }
            url
        })
    }

    /// The answer to the browser's request for a `file:` document. A saved page is still a stranger's:
    /// its frames may show the pages in its own folder, and no other file.
    pub(super) fn answer(&self, request_id: &Value, url: &str) -> (&'static str, Value) {
        let wanted = path_of_file_url(url).and_then(|path| path.canonicalize().ok());
        let is_itself = url == self.url() || wanted.as_ref() == Some(&self.path);
        let is_neighbour = |wanted: PathBuf| {
            has_extension(&wanted, &["html", "htm", "xhtml", "svg"])
                && self.path.parent().is_some_and(|folder| wanted.starts_with(folder))
        };
        match &self.misnamed {
            Some(bytes) if is_itself => {
                let headers = json!([{"name": "Content-Type", "value": html_type(bytes)}]);
                let body = base64::prelude::BASE64_STANDARD.encode(bytes);
                let reply = json!({"requestId": request_id, "responseCode": 200, "responseHeaders": headers, "body": body});
                ("Fetch.fulfillRequest", reply)
            }
            _ if is_itself || wanted.is_some_and(is_neighbour) => {
                ("Fetch.continueRequest", json!({"requestId": request_id}))
            }
            _ => ("Fetch.failRequest", json!({"requestId": request_id, "errorReason": "BlockedByClient"})),
        }
    }
}

fn html_type(bytes: &[u8]) -> &'static str {
    if !bytes.is_ascii() && str::from_utf8(bytes).is_ok() { "text/html; charset=utf-8" } else { "text/html" }
}
