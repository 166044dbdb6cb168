//! Addresses that lead to a picture or a PDF, which is then read as that file would be.

use base64::Engine;
use serde_json::{Value, json};

use super::tab::{Tab, text};
use super::{CaptureError, CaptureOptions};
use crate::Error;
use crate::files::MAX_PICTURE_BYTES;
use crate::page::Format;
use crate::text::printable;

/// A response that the browser holds back until it is read or let through.
pub(super) struct Download {
    request: Value,
    pub(super) url: String,
}

impl Download {
    /// Takes a `Fetch.requestPaused` event at the response stage, if its body is for the library to read.
    /// `shows_page` says whether a page has come first, which a file to save does not replace.
    pub(super) fn of(event: &Value, shows_page: bool) -> Option<Self> {
        let header = |name: &str| {
            let mut headers = event["responseHeaders"].as_array()?.iter();
            let found = headers.find(|header| text(&header["name"]).eq_ignore_ascii_case(name))?;
            Some(text(&found["value"]).to_ascii_lowercase())
        };
        let content_type = header("content-type")?;
        let essence = content_type.split(';').next()?.trim();
        // Storage services call every file a stream of bytes.
        let is_untyped = essence.ends_with("/octet-stream");
        let is_to_save =
            is_untyped || header("content-disposition").is_some_and(|how| how.starts_with("attachment"));
        let is_file = (Format::is_readable_type(essence) || is_untyped) && !(shows_page && is_to_save);
        (is_file && event["responseStatusCode"] == 200)
            .then(|| Self { request: event["requestId"].clone(), url: text(&event["request"]["url"]) })
    }

    pub(super) fn read(&self, tab: &mut Tab<'_>, options: &CaptureOptions) -> Result<Vec<u8>, CaptureError> {
        let stream =
            tab.call("Fetch.takeResponseBodyAsStream", json!({"requestId": self.request}))?["stream"].take();
        let mut bytes = Vec::new();
        loop {
            let piece = tab.call("IO.read", json!({"handle": stream, "size": 1 << 20}))?;
            let data = text(&piece["data"]);
            if piece["base64Encoded"] == true {
                let decoded = base64::prelude::BASE64_STANDARD.decode_vec(data, &mut bytes);
                decoded
                    .map_err(|error| CaptureError::Browser(format!("its download is not Base64: {error}")))?;
            } else {
                bytes.extend_from_slice(data.as_bytes());
            }
            let has_ended = piece["eof"] == true;
            // A PDF is a program, which can take any amount of time and memory, so a stranger may not choose one.
            let is_wanted = |format| !(options.public_only && format == Format::Pdf);
            if (has_ended || bytes.len() >= 1024) && !Format::of(&bytes).is_some_and(is_wanted) {
                return Err(CaptureError::Download { url: printable(&self.url) });
            }
            if bytes.len() as u64 > MAX_PICTURE_BYTES {
                return Err(Error::TooLarge { limit: MAX_PICTURE_BYTES }.into());
            }
            if has_ended {
                return Ok(bytes);
            }
        }
    }
}
