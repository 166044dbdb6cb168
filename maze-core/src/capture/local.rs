//! Pages that are files.

use std::path::{Path, PathBuf};

use base64::Engine;
use serde_json::{Value, json};
use url::Url;

use crate::error::InFile;
use crate::source::{has_extension, path_of_file_url};
use crate::{Error, files, text};

const MAX_BYTES: u64 = 128 << 20;
/// A larger saved page is not compared with what its scripts make of it.
const MAX_COMPARED_BYTES: usize = 16 << 20;
const PAGE_EXTENSIONS: [&str; 4] = ["html", "htm", "xhtml", "svg"];

/// A file for the browser to open, and the rule for what it may open in turn.
pub(super) struct LocalPage {
    path: PathBuf,
    /// The content of an HTML file; empty for an archive.
    html: Vec<u8>,
    /// Whether the page runs its scripts.
    pub(super) runs_scripts: bool,
}

impl LocalPage {
    pub(super) fn html(path: &Path) -> Result<Self, Error> {
        let html = files::read(path, MAX_BYTES)?;
        Ok(Self { path: path.canonicalize().in_file(path)?, html, runs_scripts: true })
    }

    /// Copies the archive into `scratch` as the browser needs it: named `.mhtml`, with CR LF line ends.
    pub(super) fn mhtml(path: &Path, scratch: &Path) -> Result<Self, Error> {
        let file = files::read(path, MAX_BYTES)?;
        let bytes =
            with_mime_line_ends(file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&file).trim_ascii_start());
        let copy = scratch.join("saved").join("page.mhtml");
        files::write(&copy, &bytes)?;
        Ok(Self { path: copy.canonicalize().in_file(&copy)?, html: Vec::new(), runs_scripts: true })
    }

    pub(super) fn url(&self) -> String {
        Url::from_file_path(&self.path).map(String::from).unwrap_or_default()
    }

    /// The content of a page that a browser saved, and whose scripts are about to run again.
    ///
    /// Chrome and Edge mark such a page. All browsers put its parts in a folder that is named after it.
    pub(super) fn saved_html(&self) -> Option<&[u8]> {
        let stem = self.path.file_stem()?.to_string_lossy();
        let holds_parts = |entry: std::fs::DirEntry| {
            let name = entry.file_name();
            let suffix = name.to_str().and_then(|name| name.strip_prefix(&*stem));
            suffix.is_some_and(|suffix| suffix.starts_with(['_', '-', '.', ' '])) && entry.path().is_dir()
        };
        let is_saved = text::decode(&self.html[..self.html.len().min(4096)]).contains("<!-- saved from url=")
            || std::fs::read_dir(self.path.parent()?).ok()?.flatten().any(holds_parts);
        (is_saved && self.runs_scripts && (1..=MAX_COMPARED_BYTES).contains(&self.html.len()))
            .then_some(&self.html)
    }

    /// The answer to the browser's request for a `file:` document. A saved page is still a stranger's:
    /// its frames may show the pages in its own folder, and no other file.
    pub(super) fn answer(&self, request_id: &Value, url: &str) -> (&'static str, Value) {
        let wanted = path_of_file_url(url).and_then(|path| path.canonicalize().ok());
        let is_itself = url == self.url() || wanted.as_ref() == Some(&self.path);
        let is_neighbour = |wanted: PathBuf| {
            has_extension(&wanted, &PAGE_EXTENSIONS)
                && self.path.parent().is_some_and(|folder| wanted.starts_with(folder))
        };
        // The browser takes a file for what its name says.
        let is_misnamed = !self.html.is_empty() && !has_extension(&self.path, &PAGE_EXTENSIONS);
        if is_itself && (is_misnamed || !self.runs_scripts) {
            let mut headers = vec![json!({"name": "Content-Type", "value": html_type(&self.html)})];
            if !self.runs_scripts {
                // Unlike turning scripts off, this leaves `<noscript>` hidden and the capture's own script running.
                headers.push(json!({"name": "Content-Security-Policy", "value": "script-src 'none'"}));
            }
            let body = base64::prelude::BASE64_STANDARD.encode(&self.html);
            let reply = json!({"requestId": request_id, "responseCode": 200, "responseHeaders": headers, "body": body});
            ("Fetch.fulfillRequest", reply)
        } else if is_itself || wanted.is_some_and(is_neighbour) {
            ("Fetch.continueRequest", json!({"requestId": request_id}))
        } else {
            ("Fetch.failRequest", json!({"requestId": request_id, "errorReason": "BlockedByClient"}))
        }
    }
}

/// Editors and version control change line ends, and the browser reads only CR LF with nothing trailing before it.
fn with_mime_line_ends(archive: &[u8]) -> Vec<u8> {
    const BINARY: &[u8] = b"Content-Transfer-Encoding: binary\r\n";
    // Phones store pictures unencoded, and every byte of those counts.
    if archive.windows(BINARY.len()).any(|line| line.eq_ignore_ascii_case(BINARY)) {
        return archive.into();
    }
    let line_end = if archive.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines: Vec<_> = archive.split(|&byte| byte == line_end).map(<[u8]>::trim_ascii_end).collect();
    lines.join(&b"\r\n"[..])
}

fn html_type(bytes: &[u8]) -> &'static str {
    if !bytes.is_ascii() && str::from_utf8(bytes).is_ok() { "text/html; charset=utf-8" } else { "text/html" }
}
