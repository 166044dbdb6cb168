//! The browser's side, as the sources of ES modules. They import each other by file name, so serve them from
//! one folder, as `text/javascript`. They need Safari 15, Chrome 85 or Firefox 90.

/// `client.js`: a stream's client, and what keeps it connected. It does not decode motion.
pub const CLIENT: &str = include_str!("../js/client.js");
/// `link.js`: one connection to a hub, by WebSocket with datagrams or by the fallback. It stands alone, and suits a
/// Rust client built for WebAssembly too.
pub const LINK: &str = include_str!("../js/link.js");
/// `playback.js`: the playback queue.
pub const PLAYBACK: &str = include_str!("../js/playback.js");
/// `protobuf.js`: codes messages by the schemas that [`generate`](crate::generate) writes.
pub const PROTOBUF: &str = include_str!("../js/protobuf.js");
/// `wire.js`: the stream's own schemas and limits.
pub const WIRE: &str = include_str!("../js/wire.js");
/// `relay.js`: a seat in a relay's room, by WebSocket or by the fallback. It stands alone.
pub const RELAY: &str = include_str!("../js/relay.js");

/// Every module, with its file name.
pub const MODULES: &[(&str, &str)] = &[
    ("client.js", CLIENT),
    ("link.js", LINK),
    ("playback.js", PLAYBACK),
    ("protobuf.js", PROTOBUF),
    ("wire.js", WIRE),
    ("relay.js", RELAY),
];
