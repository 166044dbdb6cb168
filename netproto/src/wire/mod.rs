//! The messages of `proto/wwm/stream.proto`, and the limits on them.

// Committed, so that users need not build a protobuf compiler. A test keeps it current.
#[allow(unreachable_pub, dead_code, reason = "generated")]
mod generated {
    include!("generated.rs");
}
pub(crate) use generated::{ClientMessage, Hello, Reason, Refused, Request, ServerMessage, Welcome};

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

pub(crate) fn decode<M: prost::Message + Default>(bytes: &[u8], limit: usize) -> Result<M, DecodeError> {
    if bytes.len() > limit {
        return Err(DecodeError::TooLarge { what: "bytes in a message", limit });
    }
    M::decode(bytes).map_err(DecodeError::malformed)
}
