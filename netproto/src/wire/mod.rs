//! The messages of `proto/wwm/stream.proto`, and the limits on them.

// Committed, so that users need not build a protobuf compiler. A test keeps it current.
#[allow(unreachable_pub, dead_code, reason = "generated")]
mod generated {
    include!("generated.rs");
}
use std::time::Duration;

pub(crate) use generated::{
    Chunk, ClientDatagram, ClientMessage, DownloadRequest, Hello, InputAck, InputChange, Inputs, Reason,
    Refused, Request, ServerDatagram, ServerMessage, Welcome,
};

use crate::DecodeError;

/// The version of the stream's own format. Both ends must agree on it.
pub const WIRE_VERSION: u32 = 1;
/// The most bytes in a message from the server, and so about the most in a snapshot.
pub const MAX_SERVER_MESSAGE: usize = 16 << 20;
/// The most bytes in a message from a client.
pub const MAX_CLIENT_MESSAGE: usize = 64 << 10;
/// The most bytes in one command, input or greeting.
pub const MAX_COMMAND: usize = 16 << 10;
/// The most effects in a packet, and the most objects.
pub const MAX_PACKET_ITEMS: usize = 1 << 16;
/// The most bytes in a datagram, which fits QUIC's smallest packet. A larger frame goes on the stream.
pub const MAX_DATAGRAM: usize = 1100;
/// The most bytes in an input that is stamped with a tick.
pub const MAX_INPUT: usize = 128;
/// The most bytes in a download.
pub const MAX_DOWNLOAD: usize = 256 << 20;

/// The changes of input that either end keeps, and that one message holds.
pub(crate) const MAX_WAITING_INPUTS: usize = 256;
/// Motion on the stream is acknowledged after this many frames.
pub(crate) const MOTION_ACK_INTERVAL: u64 = 8;
/// The frames that both ends keep, for later datagrams to be coded against.
pub(crate) const DATAGRAM_BASELINES: usize = 32;
/// A client sends a datagram at least this often.
pub(crate) const DATAGRAM_KEEP_ALIVE: Duration = Duration::from_millis(200);
/// After this long without a datagram, an end goes back to the stream.
pub(crate) const DATAGRAM_TIMEOUT: Duration = Duration::from_millis(700);

/// A client's time as it is sent: milliseconds plus one, since zero means none.
pub(crate) fn timestamp(now: Duration) -> u64 {
    (now.as_millis() as u64).saturating_add(1)
}

pub(crate) fn time_of(timestamp: u64) -> Option<Duration> {
    timestamp.checked_sub(1).map(Duration::from_millis)
}

pub(crate) fn decode<M: prost::Message + Default>(bytes: &[u8], limit: usize) -> Result<M, DecodeError> {
    if bytes.len() > limit {
        return Err(DecodeError::TooLarge { what: "bytes in a message", limit });
    }
    M::decode(bytes).map_err(DecodeError::malformed)
}
