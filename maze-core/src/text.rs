//! Text as people save it and as pages supply it.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::files::MAX_JSON_BYTES;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark; anything else is taken as Windows-1252.
#[cfg(feature = "encodings")]
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // A byte-order mark overrides this.
    let encoding = match bytes {
        [1..=255, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..=255, ..] => encoding_rs::UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    };
    encoding.decode(bytes).0
}

#[cfg(not(feature = "encodings"))]
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

/// One line of at most 2,000 characters that cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let line: String = text.chars().take(2000).map(|c| if steers(c) { ' ' } else { c }).collect();
    line.trim().into()
}

pub(crate) fn is_web_address(url: &str) -> bool {
    (url.starts_with("http://") || url.starts_with("https://")) && url == printable(url)
}

/// Reads JSON whose `format` field, if it has one, is at most `supported`.
pub(crate) fn from_json<T: DeserializeOwned>(
    bytes: &[u8],
    expected: &'static str,
    supported: u32,
) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    if bytes.len() as u64 > MAX_JSON_BYTES {
        return Err(Error::TooLarge { limit: MAX_JSON_BYTES });
    }
    let text = with_whole_numbers(&decode(bytes));
    // The version is read first, because a newer file may differ in any other way.
    match serde_json::from_str(&text) {
        Ok(Versioned { format }) if format > supported.into() => {
            Err(Error::NewerFormat { found: format, supported })
        }
        _ => {
            serde_json::from_str(&text).map_err(|error| Error::Json { expected, problem: error.to_string() })
        }
    }
}

/// Respells `1.0` as `1`. JSON has one kind of number, and many programs write every one with a fraction, but serde
/// takes none of those for an integer. Spaces fill the gap, so that errors still point to the right column.
fn with_whole_numbers(json: &str) -> String {
    let mut respelled = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(start) = rest.find(|c: char| c == '"' || c.is_ascii_digit()) {
        let (before, from_token) = rest.split_at(start);
        let is_string = from_token.starts_with('"');
        let length = if is_string {
            string_length(from_token)
        } else {
            from_token
                .find(|c| !matches!(c, '0'..='9' | '.' | 'e' | 'E' | '+' | '-'))
                .unwrap_or(from_token.len())
        };
        let (token, after) = from_token.split_at(length);
        respelled.push_str(before);
        match token.split_once('.') {
            Some((whole, zeros))
                if !is_string && !zeros.is_empty() && zeros.bytes().all(|digit| digit == b'0') =>
            {
                respelled.push_str(whole);
                respelled.extend(std::iter::repeat_n(' ', 1 + zeros.len()));
            }
            _ => respelled.push_str(token),
        }
        rest = after;
    }
    respelled + rest
}

/// The length of the JSON string that `text` begins with, with its quotes.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (index, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return index + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}
