//! Counts what a recording holds before any of it is unpacked: two bytes in the file can be a hundred in memory.

use wwm_netproto::prost::DecodeError;
use wwm_netproto::prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

use super::{EFFECTS, FIRST, LAST, SETUP};
use crate::Error;

const MAX_MATCHES: usize = 1000;
/// Commands, effects and frames: more than a day of play.
const MAX_ENTRIES: usize = 10_000_000;

/// Refuses a `Recording` message that is beyond the limits. What is malformed is left to the decoder to name.
pub(super) fn count_messages(recording: &[u8]) -> Result<(), Error> {
    let mut entries = 0;
    for (index, (_, recorded)) in fields(recording).enumerate() {
        if index >= MAX_MATCHES {
            return Err(Error::RecordingTooLarge);
        }
        for (number, content) in fields(recorded) {
            entries += match number {
                SETUP | FIRST | LAST => 1 + content.len(),
                EFFECTS => 1 + fields(content).take(MAX_ENTRIES).count(),
                _ => 1,
            };
            if entries > MAX_ENTRIES {
                return Err(Error::RecordingTooLarge);
            }
        }
    }
    Ok(())
}

/// Each field's number and, if it has a length, its content.
fn fields(mut message: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    let mut next = move || -> Result<_, DecodeError> {
        let (number, kind) = decode_key(&mut message)?;
        let mut content = message;
        skip_field(kind, number, &mut message, DecodeContext::default())?;
        let length = if kind == WireType::LengthDelimited { decode_varint(&mut content)? } else { 0 };
        Ok((number, &content[..length as usize]))
    };
    std::iter::from_fn(move || next().ok())
}
