//! A packet of effects as plain prost derives it, with typed effects rather than a byte vector for each.

use prost::Message;
use wwm_netproto::Payload;

#[derive(Clone, Copy, PartialEq, Message)]
struct Effect {
    #[prost(int32, tag = "1")]
    kind: i32,
    #[prost(sint32, tag = "2")]
    target: i32,
    #[prost(sint32, tag = "3")]
    place: i32,
    #[prost(sint32, tag = "4")]
    value: i32,
    #[prost(sint32, tag = "5")]
    subtype: i32,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Packet {
    #[prost(uint32, tag = "1")]
    tick: u32,
    #[prost(message, repeated, tag = "2")]
    effects: Vec<Effect>,
}

impl Packet {
    /// Checks that both sides put the same bytes on the wire.
    pub(crate) fn same_as(ours: &wwm_netproto::Packet) -> Self {
        let mut bytes = Vec::new();
        ours.write(&mut bytes);
        let packet = Self::decode(&bytes[..]).unwrap();
        assert_eq!(packet.encode_to_vec(), bytes);
        packet
    }
}
