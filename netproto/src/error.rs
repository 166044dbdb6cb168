//! What can go wrong on a stream.

use crate::wire::{Reason, Refused};

/// Bytes that do not mean what they should.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The bytes end too early or break the format.
    #[error("malformed message: {0}")]
    Malformed(String),
    /// A stated limit is exceeded.
    #[error("more than {limit} {what}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// A well-formed message that the stream does not allow at this point.
    #[error("unexpected message: {0}")]
    Unexpected(&'static str),
}

impl DecodeError {
    /// A [`DecodeError::Malformed`] that quotes `cause`.
    #[cold]
    pub fn malformed(cause: impl std::fmt::Display) -> Self {
        Self::Malformed(cause.to_string())
    }
}

/// Why a command, an input or a relay's message was not taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// It encodes to more than [`MAX_COMMAND`](crate::MAX_COMMAND) bytes.
    #[error("{0} bytes are more than the {max} that a command may have", max = crate::MAX_COMMAND)]
    TooLarge(usize),
    /// Too much is waiting for the other end.
    #[error("too many messages are waiting to be sent")]
    Backlog,
    /// The relay refused this peer, which has stopped.
    #[error("the connection has ended for good")]
    Stopped,
    /// A stamped input encodes to more than [`MAX_INPUT`](crate::MAX_INPUT) bytes.
    #[error("{0} bytes are more than the {max} that an input may have", max = crate::MAX_INPUT)]
    InputTooLarge(usize),
}

/// Why a server turned a client away. Connecting again by itself would not help.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The ends run different versions.
    #[error("the server runs another version: {0}")]
    Version(String),
    /// The server has no room.
    #[error("the server is full")]
    Full,
    /// Another connection took over this session, with the same token.
    #[error("this session continues on another connection")]
    Replaced,
    /// The server could not read what the client sent.
    #[error("the server rejected a message: {0}")]
    Malformed(String),
    /// The game sent the client away, with this reason.
    #[error("{0}")]
    Dismissed(String),
}

impl Refusal {
    pub(crate) fn from_wire(refused: Refused) -> Self {
        match refused.reason() {
            Reason::Version => Self::Version(refused.detail),
            Reason::Full => Self::Full,
            Reason::Replaced => Self::Replaced,
            Reason::Malformed => Self::Malformed(refused.detail),
            Reason::Dismissed => Self::Dismissed(refused.detail),
        }
    }
}
