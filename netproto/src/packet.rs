//! One tick's effects and objects.
//!
//! This is `Packet` of `stream.proto`, coded by hand: generated code would allocate a byte vector for
//! every effect, and could not stop at [`MAX_PACKET_ITEMS`].

use prost::encoding::{self, DecodeContext, WireType};

use crate::{DecodeError, Effect, MAX_PACKET_ITEMS, Payload};

const TICK_KEY: u8 = 1 << 3;
const EFFECT_KEY: u8 = 2 << 3 | 2;
const OBJECT_KEY: u8 = 3 << 3 | 2;

/// Effects to play in order, with the full objects that they refer to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Packet<E = Effect, O = ()> {
    /// The game's own count of when this happened: a tick or a turn.
    pub tick: u32,
    /// The changes of state, in the order in which they play.
    pub effects: Vec<E>,
    /// Objects as they were at that time.
    pub objects: Vec<O>,
}

impl<E, O> Packet<E, O> {
    /// A packet of these parts.
    pub fn new(tick: u32, effects: Vec<E>, objects: Vec<O>) -> Self {
        Self { tick, effects, objects }
    }
}

impl<E: Payload, O: Payload> Payload for Packet<E, O> {
    fn write(&self, out: &mut Vec<u8>) {
        write_packet(self.tick, &self.effects, &self.objects, out);
    }

    fn read(mut bytes: &[u8]) -> Result<Self, DecodeError> {
        // Effects average about eight bytes, so this guess seldom grows and never outruns the input.
        let expected = (bytes.len() / 8).min(1024);
        let mut packet = Self::new(0, Vec::with_capacity(expected), Vec::new());
        while let Some((&key, rest)) = bytes.split_first() {
            match key {
                TICK_KEY => {
                    let (tick, rest) = read_varint(rest)?;
                    packet.tick = tick as u32;
                    bytes = rest;
                }
                EFFECT_KEY => bytes = read_item(rest, &mut packet.effects)?,
                OBJECT_KEY => bytes = read_item(rest, &mut packet.objects)?,
                _ => bytes = skip_unknown(bytes)?,
            }
        }
        Ok(packet)
    }
}

/// Returns how many effects or objects were written, whichever is more.
pub(crate) fn write_packet<'a, E: Payload + 'a, O: Payload + 'a>(
    tick: u32,
    effects: impl IntoIterator<Item = &'a E>,
    objects: impl IntoIterator<Item = &'a O>,
    out: &mut Vec<u8>,
) -> usize {
    if tick != 0 {
        out.push(TICK_KEY);
        encoding::encode_varint(tick.into(), out);
    }
    write_items(EFFECT_KEY, effects, out).max(write_items(OBJECT_KEY, objects, out))
}

fn write_items<'a, T: Payload + 'a>(
    key: u8,
    items: impl IntoIterator<Item = &'a T>,
    out: &mut Vec<u8>,
) -> usize {
    let mut count = 0;
    for item in items {
        // Nearly every length fits one byte, so fill it in afterwards and measure nothing twice.
        out.extend_from_slice(&[key, 0]);
        let start = out.len();
        item.write(out);
        let length = out.len() - start;
        if length < 0x80 {
            out[start - 1] = length as u8;
        } else {
            let mut prefix = Vec::new();
            encoding::encode_varint(length as u64, &mut prefix);
            out.splice(start - 1..start, prefix);
        }
        count += 1;
    }
    count
}

#[inline]
fn read_item<'a, T: Payload>(bytes: &'a [u8], items: &mut Vec<T>) -> Result<&'a [u8], DecodeError> {
    if items.len() == MAX_PACKET_ITEMS {
        return Err(DecodeError::TooLarge {
            what: "effects or objects in a packet",
            limit: MAX_PACKET_ITEMS,
        });
    }
    let (length, bytes) = read_varint(bytes)?;
    let (item, rest) = usize::try_from(length)
        .ok()
        .and_then(|length| bytes.split_at_checked(length))
        .ok_or_else(|| DecodeError::malformed("the packet ends inside an item"))?;
    items.push(T::read(item)?);
    Ok(rest)
}

#[inline]
fn read_varint(bytes: &[u8]) -> Result<(u64, &[u8]), DecodeError> {
    match *bytes {
        [low @ ..0x80, ref rest @ ..] => Ok((low.into(), rest)),
        [low, high @ ..0x80, ref rest @ ..] => Ok((u64::from(low & 0x7f) | u64::from(high) << 7, rest)),
        _ => {
            let mut rest = bytes;
            Ok((encoding::decode_varint(&mut rest).map_err(DecodeError::malformed)?, rest))
        }
    }
}

fn skip_unknown(mut bytes: &[u8]) -> Result<&[u8], DecodeError> {
    let (tag, wire_type) = encoding::decode_key(&mut bytes).map_err(DecodeError::malformed)?;
    if tag <= 3 || wire_type == WireType::StartGroup {
        return Err(DecodeError::malformed("a packet's field has the wrong type"));
    }
    encoding::skip_field(wire_type, tag, &mut bytes, DecodeContext::default())
        .map_err(DecodeError::malformed)?;
    Ok(bytes)
}
