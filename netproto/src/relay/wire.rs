//! Whatever carries frames: a WebSocket, or channels to the fallback, an embedded peer or another node.

use std::pin::pin;

use futures_util::future::poll_immediate;
use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::Rejection;
use super::frame::{BEAT, Frame};
use crate::websocket::{IO_TIMEOUT, LINGER, Socket, hang_up};

pub(super) enum Wire {
    Socket(Box<Socket>),
    Channel(Channel),
}

#[derive(Debug)]
pub(super) struct Channel {
    pub(super) sender: mpsc::Sender<Frame>,
    pub(super) receiver: mpsc::Receiver<Frame>,
}

impl Channel {
    /// Two ends, with room for `capacity` frames each way.
    pub(super) fn pair(capacity: usize) -> (Self, Self) {
        let (near_sender, receiver) = mpsc::channel(capacity);
        let (sender, near_receiver) = mpsc::channel(capacity);
        (Self { sender: near_sender, receiver: near_receiver }, Self { sender, receiver })
    }
}

/// The end of a connection, with what to tell the other side, if it can still hear.
pub(super) type Ending = Option<Rejection>;

impl Wire {
    /// A wire and its far end, with room for `capacity` frames each way.
    pub(super) fn channel(capacity: usize) -> (Self, Channel) {
        let (near, far) = Channel::pair(capacity);
        (Self::Channel(near), far)
    }

    /// Safe to cancel.
    pub(super) async fn receive(&mut self) -> Result<Frame, Ending> {
        match self {
            Self::Socket(socket) => match socket.next().await {
                Some(Ok(Message::Text(frame))) => Ok(frame),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => Ok(BEAT),
                Some(Ok(Message::Binary(_))) => Err(Some(Rejection::Malformed)),
                Some(Err(Error::Capacity(_))) => Err(Some(Rejection::TooLarge)),
                _ => Err(None),
            },
            Self::Channel(Channel { sender, receiver }) => tokio::select! {
                biased;
                frame = receiver.recv() => frame.ok_or(None),
                () = sender.closed() => Err(None),
            },
        }
    }

    /// Sends the frames in one write.
    pub(super) async fn send(&mut self, frames: impl IntoIterator<Item = Frame>) -> Result<(), Ending> {
        let write = async {
            for frame in frames {
                match self {
                    Self::Socket(socket) => socket.feed(Message::Text(frame)).await.ok()?,
                    Self::Channel(channel) => channel.sender.send(frame).await.ok()?,
                }
            }
            match self {
                Self::Socket(socket) => socket.flush().await.ok(),
                Self::Channel(_) => Some(()),
            }
        };
        // Nearly every write ends at once, and then needs no timer.
        let mut write = pin!(write);
        let written = match poll_immediate(&mut write).await {
            Some(written) => written,
            None => timeout(IO_TIMEOUT, write).await.ok().flatten(),
        };
        written.ok_or(None)
    }

    pub(super) async fn close(self) {
        match self {
            Self::Socket(mut socket) => hang_up(&mut socket).await,
            // Listen on for a moment, or the other side may fail to write before it has read the last frame.
            Self::Channel(Channel { sender, mut receiver }) => {
                drop(sender);
                timeout(LINGER, async { while receiver.recv().await.is_some() {} }).await.ok();
            }
        }
    }
}
