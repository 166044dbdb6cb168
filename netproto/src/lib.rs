#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod client;
mod effect;
mod error;
pub mod generate;
pub mod js;
mod motion;
mod packet;
mod playback;
mod predict;
mod protocol;
mod reconnect;
#[cfg(feature = "relay")]
pub mod relay;
mod server;
mod setters;
pub mod sim;
#[cfg(feature = "websocket")]
pub mod websocket;
mod wire;

pub use client::{Client, ClientOptions, Download, Progress, Status};
pub use effect::{Effect, Effects};
pub use error::{DecodeError, Refusal, SendError};
pub use motion::{
    Body, Frame, Interpolator, MAX_BODIES, MAX_VALUES, Motion, MotionBuffer, MotionDecoder, MotionEncoder,
    MotionFormat, RigidBody,
};
pub use packet::Packet;
pub use playback::{Cue, Playback, PlaybackOptions, Playing, Timing};
pub use predict::{Predictor, PredictorOptions, Simulation};
pub use prost;
#[cfg(feature = "serde")]
pub use protocol::Serde;
pub use protocol::{Payload, Protocol};
pub use reconnect::{LinkAction, Reconnector};
pub use server::{ClientId, ConnectionId, Server, ServerEvent, ServerOptions, Transmit};
pub use wire::{
    MAX_CLIENT_MESSAGE, MAX_COMMAND, MAX_DATAGRAM, MAX_DOWNLOAD, MAX_INPUT, MAX_PACKET_ITEMS,
    MAX_SERVER_MESSAGE, WIRE_VERSION,
};
