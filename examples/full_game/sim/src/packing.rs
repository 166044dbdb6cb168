//! Messages as they are downloaded: gzipped.

use std::io::Read;

use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use wwm_netproto::Payload;

/// More than the largest texture and the largest stage file together.
const MAX_UNPACKED_BYTES: u64 = 64 << 20;

pub(crate) fn pack(message: &impl Payload) -> Vec<u8> {
    let mut packed = Vec::new();
    let bytes = message.to_bytes();
    GzEncoder::new(bytes.as_slice(), Compression::default())
        .read_to_end(&mut packed)
        .expect("memory can be read");
    packed
}

pub(crate) fn unpack<Message: Payload>(packed: &[u8]) -> Option<Message> {
    let mut bytes = Vec::new();
    GzDecoder::new(packed).take(MAX_UNPACKED_BYTES).read_to_end(&mut bytes).ok()?;
    Message::read(&bytes).ok()
}
