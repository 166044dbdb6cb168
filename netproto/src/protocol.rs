//! How a game names its own types.

use crate::{DecodeError, Timing};

/// The types that one game sends. Use `()` for those it does not need.
pub trait Protocol {
    /// Raise it whenever the types change: ends with different versions refuse each other.
    const VERSION: u32;

    /// Everything that a client needs to become current.
    type State: Payload;
    /// What a player asks for. Takes effect exactly once, in order.
    type Command: Payload;
    /// One change of state. [`Effect`](crate::Effect) is ready-made.
    type Effect: Payload;
    /// A full object that travels beside a packet's effects, such as an inventory.
    type Object: Payload;
    /// What a player holds right now, such as a stick. A [`Predictor`](crate::Predictor) stamps it with ticks.
    type Input: Payload;
    /// What only one client is told with each motion frame, such as the data for its prediction.
    type Feedback: Payload;

    /// How long `effect` plays, and whether later effects wait for it. By default it is instant.
    fn timing(effect: &Self::Effect) -> Timing {
        let _ = effect;
        Timing::INSTANT
    }
}

/// A value with a form in bytes: every prost message and, with the `serde` feature, `Serde<T>`.
pub trait Payload: Sized {
    /// Appends the value to `out`.
    fn write(&self, out: &mut Vec<u8>);

    /// Reads a value from exactly the bytes that [`Payload::write`] appended.
    ///
    /// # Errors
    /// If they are not such bytes. They come from the network, so this must not panic.
    fn read(bytes: &[u8]) -> Result<Self, DecodeError>;

    /// The value's bytes, newly allocated.
    fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.write(&mut out);
        out
    }
}

impl<T: prost::Message + Default> Payload for T {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        self.encode_raw(out);
    }

    #[inline]
    fn read(bytes: &[u8]) -> Result<Self, DecodeError> {
        T::decode(bytes).map_err(DecodeError::malformed)
    }
}

/// Sends a serde type, in postcard's compact format. For games whose clients are all Rust.
///
/// Postcard puts no limit on nesting, so a type that clients send should not be recursive.
///
/// # Panics
/// Writing panics if `T`'s `Serialize` fails, as it does for `#[serde(flatten)]`.
#[cfg(feature = "serde")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Serde<T>(pub T);

#[cfg(feature = "serde")]
impl<T: serde::Serialize + serde::de::DeserializeOwned> Payload for Serde<T> {
    fn write(&self, out: &mut Vec<u8>) {
        *out = postcard::to_extend(&self.0, std::mem::take(out)).expect("postcard can serialise the type");
    }

    fn read(bytes: &[u8]) -> Result<Self, DecodeError> {
        match postcard::take_from_bytes(bytes).map_err(DecodeError::malformed)? {
            (value, []) => Ok(Self(value)),
            _ => Err(DecodeError::malformed("bytes are left after the value")),
        }
    }
}
