//! [`Effect`] as the message of `effect.proto`.
//!
//! By hand because that measured several times as fast as generated code: nearly every field is a one-byte
//! key and one or two bytes of value. A property test holds it to prost's own coding.

use prost::DecodeError;
use prost::bytes::{Buf, BufMut};
use prost::encoding::{self, DecodeContext, WireType, int32, sint32};

use super::Effect;

#[inline]
fn zigzag(number: i32) -> u64 {
    u64::from(((number << 1) ^ (number >> 31)) as u32)
}

#[inline]
fn unzigzag(varint: i32) -> i32 {
    (varint >> 1) ^ -(varint & 1)
}

#[inline(always)]
fn put(number: u8, varint: u64, out: &mut impl BufMut) {
    match varint {
        0 => {}
        1..0x80 => out.put_slice(&[number << 3, varint as u8]),
        0x80..0x4000 => out.put_slice(&[number << 3, varint as u8 | 0x80, (varint >> 7) as u8]),
        _ => encoding::uint64::encode(number.into(), &varint, out),
    }
}

/// Takes the field `number` from the front of `bytes` if it is there and short, and is zero otherwise.
#[inline(always)]
fn take_short(number: u8, bytes: &mut &[u8]) -> i32 {
    let varint;
    (varint, *bytes) = match *bytes {
        [key, ..] if *key != number << 3 => return 0,
        [_, low @ ..0x80, rest @ ..] => (i32::from(*low), rest),
        [_, low, high @ ..0x80, rest @ ..] => (i32::from(low & 0x7f) | i32::from(*high) << 7, rest),
        _ => return 0,
    };
    varint
}

/// Apart, so that the usual effect never has to leave the registers.
#[cold]
#[inline(never)]
fn merge_rest(mut effect: Effect, rest: impl Buf) -> Result<Effect, DecodeError> {
    prost::Message::merge(&mut effect, rest).map(|()| effect)
}

impl prost::Message for Effect {
    #[inline]
    fn encode_raw(&self, out: &mut impl BufMut) {
        put(1, self.kind as u64, out);
        put(2, zigzag(self.target), out);
        put(3, zigzag(self.place), out);
        put(4, zigzag(self.value), out);
        put(5, zigzag(self.subtype), out);
    }

    fn encoded_len(&self) -> usize {
        let signed = [self.target, self.place, self.value, self.subtype].map(zigzag);
        let present = signed.into_iter().chain([self.kind as u64]).filter(|&varint| varint != 0);
        present.map(|varint| 1 + encoding::encoded_len_varint(varint)).sum()
    }

    #[inline]
    fn decode(mut bytes: impl Buf) -> Result<Self, DecodeError> {
        let mut rest = bytes.chunk();
        let effect = Self {
            kind: take_short(1, &mut rest),
            target: unzigzag(take_short(2, &mut rest)),
            place: unzigzag(take_short(3, &mut rest)),
            value: unzigzag(take_short(4, &mut rest)),
            subtype: unzigzag(take_short(5, &mut rest)),
        };
        if rest.is_empty() && bytes.chunk().len() == bytes.remaining() {
            // The caller may have passed `&mut` its buffer.
            bytes.advance(bytes.remaining());
            return Ok(effect);
        }
        bytes.advance(bytes.chunk().len() - rest.len());
        merge_rest(effect, bytes)
    }

    fn merge_field(
        &mut self,
        number: u32,
        wire: WireType,
        bytes: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        match number {
            1 => int32::merge(wire, &mut self.kind, bytes, context),
            2 => sint32::merge(wire, &mut self.target, bytes, context),
            3 => sint32::merge(wire, &mut self.place, bytes, context),
            4 => sint32::merge(wire, &mut self.value, bytes, context),
            5 => sint32::merge(wire, &mut self.subtype, bytes, context),
            _ => encoding::skip_field(wire, number, bytes, context),
        }
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}
