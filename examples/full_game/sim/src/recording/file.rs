//! A recording as bytes:
//!
//! ```text
//! 8 bytes   "WWMREC\r\n", whose line ending shows if the file was copied as text
//! 4 bytes   the format, little-endian
//! 4 bytes   the CRC-32 of the rest, little-endian
//! the rest  a `Recording` message
//! ```

use wwm_netproto::Payload;

use crate::{Error, RecordedMatch, Recording};

const MAGIC: &[u8; 8] = b"WWMREC\r\n";
const FORMAT: u32 = 1;

impl Recording {
    /// A recording of these stages, in this order.
    pub fn new(takes: Vec<RecordedMatch>) -> Self {
        Self { takes }
    }

    /// The size of the largest file that is read.
    pub const MAX_BYTES: u64 = 512 << 20;

    /// Whether a file that begins with these eight bytes or more is meant to be a recording.
    pub fn is_recording(beginning: &[u8]) -> bool {
        beginning.starts_with(&MAGIC[..6])
    }

    /// The content of a recording's file.
    pub fn to_file(&self) -> Vec<u8> {
        let body = self.to_bytes();
        [MAGIC.as_slice(), &FORMAT.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    /// Reads the content of a recording's file.
    pub fn from_file(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = |problem: &str| Error::DamagedRecording(problem.into());
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            return Err(if Self::is_recording(bytes) {
                damaged("it was cut short or copied as text")
            } else {
                Error::NotARecording
            });
        };
        let (format, rest) = rest.split_first_chunk().ok_or_else(|| damaged("it was cut short"))?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(|| damaged("it was cut short"))?;
        match u32::from_le_bytes(*format) {
            FORMAT => {}
            0 => return Err(damaged("its format is zero")),
            newer => return Err(Error::NewerRecording(newer)),
        }
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(damaged("it was cut short or changed, so its checksum is wrong"));
        }
        super::limits::count_messages(body)?;
        let recording = Self::read(body).map_err(|error| damaged(&error.to_string()))?;
        recording.takes.iter().try_for_each(RecordedMatch::check)?;
        if recording.takes.is_empty() { Err(damaged("it holds no stage")) } else { Ok(recording) }
    }
}
