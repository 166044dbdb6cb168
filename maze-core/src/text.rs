//! Text as people save it and as pages supply it.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::files::MAX_JSON_BYTES;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark; anything else is taken as Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks::<2>().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest),
        [0xff, 0xfe, rest @ ..] | rest @ [1..=255, 0, ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=255, ..] => utf16(rest, u16::from_be_bytes),
        _ => {
            str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(|&b| windows_1252(b)).collect(), Cow::from)
        }
    }
}

fn windows_1252(byte: u8) -> char {
    const HIGH: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    match byte {
        0x80..0xa0 => HIGH.chars().nth(usize::from(byte - 0x80)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => byte.into(),
    }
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
    let text = decode(bytes);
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
