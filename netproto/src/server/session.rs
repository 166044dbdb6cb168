//! What a server remembers of one client, and of the connection that it has now.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::frames::{FrameSender, Published};
use super::inputs::InputQueue;
use super::upload::Upload;
use super::{ClientId, ConnectionId, ServerOptions};
use crate::DecodeError;
use crate::wire::{ClientMessage, ServerMessage, Welcome};

/// Charged against the backlog and the window for each packet, so that tiny ones are bounded too.
const PACKET_OVERHEAD: usize = 32;

/// The packets that a client has not acknowledged.
#[derive(Debug, Default)]
pub(super) struct Backlog {
    packets: VecDeque<Arc<[u8]>>,
    bytes: usize,
    /// The number of the last packet or snapshot.
    newest: u64,
    /// Only a snapshot can make the client current, so packets are not kept.
    stale: bool,
}

impl Backlog {
    /// The number just before the oldest packet kept.
    fn base(&self) -> u64 {
        self.newest - self.packets.len() as u64
    }

    pub(super) fn push(&mut self, packet: Arc<[u8]>, limit: usize) {
        if self.stale {
            return;
        }
        self.newest += 1;
        self.bytes += packet.len() + PACKET_OVERHEAD;
        self.packets.push_back(packet);
        if self.bytes > limit {
            self.give_up();
        }
    }

    pub(super) fn give_up(&mut self) {
        *self = Self { newest: self.newest, stale: true, ..Self::default() };
    }

    fn acknowledge(&mut self, received: u64) {
        let count = received.min(self.newest).saturating_sub(self.base()) as usize;
        self.bytes -= self.packets.drain(..count).map(|packet| packet.len() + PACKET_OVERHEAD).sum::<usize>();
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }
}

#[derive(Debug)]
pub(super) struct Attachment {
    pub(super) connection: ConnectionId,
    welcomed: bool,
    /// The client has yet to hear its id on another server.
    has_moved: bool,
    /// The number of the last packet or snapshot sent.
    sent: u64,
    /// The number and cost of each that is on its way.
    in_flight: VecDeque<(u64, usize)>,
    in_flight_bytes: usize,
    pub(super) frames: FrameSender,
    pub(super) inputs: InputQueue,
    pub(super) upload: Upload,
    reported_tick_rate: f32,
    reported_request: u64,
    pub(super) pong: u64,
}

#[derive(Debug)]
pub(super) struct Session {
    pub(super) token: [u8; 16],
    epoch: u32,
    pub(super) backlog: Backlog,
    pub(super) last_request: u64,
    pub(super) feedback: Option<Vec<u8>>,
    pub(super) attachment: Option<Attachment>,
    pub(super) last_heard: Duration,
}

impl Session {
    /// `known_epoch` is the client's. Going one past it tells the client that its numbering is void, even if
    /// this server has restarted and the first welcome gets lost.
    pub(super) fn new(token: [u8; 16], known_epoch: u32) -> Self {
        Self {
            token,
            epoch: known_epoch.checked_add(1).unwrap_or(1),
            backlog: Backlog::default(),
            last_request: 0,
            feedback: None,
            attachment: None,
            last_heard: Duration::ZERO,
        }
    }

    pub(super) fn attach(
        &mut self,
        connection: ConnectionId,
        epoch: u32,
        received: u64,
        options: &ServerOptions,
    ) {
        let kept = self.backlog.base().max(1)..=self.backlog.newest;
        if epoch == self.epoch && kept.contains(&received) {
            self.backlog.acknowledge(received);
        } else {
            self.backlog.give_up();
        }
        self.attachment = Some(Attachment {
            connection,
            welcomed: false,
            has_moved: false,
            sent: self.backlog.base(),
            in_flight: VecDeque::new(),
            in_flight_bytes: 0,
            frames: FrameSender::new(options.motion_format),
            inputs: InputQueue::default(),
            upload: Upload::new(),
            reported_tick_rate: options.motion_format.tick_rate,
            reported_request: 0,
            pong: 0,
        });
    }

    /// Drops all that concerns the game of the server that the session leaves.
    pub(super) fn restart(&mut self) {
        self.backlog.give_up();
        self.feedback = None;
        if let Some(link) = &mut self.attachment {
            link.has_moved = true;
            link.frames.restart();
            link.inputs.clear();
        }
    }

    pub(super) fn acknowledge(&mut self, now: Duration, message: &ClientMessage) -> Result<(), DecodeError> {
        let received = message.received;
        let Some(link) = &mut self.attachment else { return Ok(()) };
        if received > link.sent {
            return Err(DecodeError::Unexpected("an acknowledgement of something that was never sent"));
        }
        link.frames.acknowledge_stream(message.motion_received)?;
        link.upload.acknowledge(now, message.chunks_received)?;
        while let Some((_, cost)) = link.in_flight.pop_front_if(|(sequence, _)| *sequence <= received) {
            link.in_flight_bytes -= cost;
        }
        self.backlog.acknowledge(received);
        Ok(())
    }

    /// When there is next something to send.
    pub(super) fn poll_timeout(&self, frame_version: u64, options: &ServerOptions) -> Option<Duration> {
        let link = self.attachment.as_ref()?;
        let has_packet = self.backlog.stale || link.sent < self.backlog.newest;
        let is_urgent = !link.welcomed
            || link.pong != 0
            || link.reported_request != self.last_request
            || link.upload.answer.is_some()
            || link.upload.can_send()
            || has_packet && link.in_flight_bytes < options.window.max(1);
        if is_urgent { Some(Duration::ZERO) } else { link.frames.poll_timeout(frame_version, options) }
    }

    /// The welcome, acknowledgements, pong and motion that are due, as one message and one datagram.
    pub(super) fn urgent_messages(
        &mut self,
        now: Duration,
        client: ClientId,
        published: &Published<'_>,
        tick_rate: f32,
        options: &ServerOptions,
    ) -> (Option<ServerMessage>, Option<Vec<u8>>) {
        let Some(link) = &mut self.attachment else { return (None, None) };
        let mut message = ServerMessage {
            pong: std::mem::take(&mut link.pong),
            chunk: link.upload.answer.take(),
            client: std::mem::take(&mut link.has_moved).then_some(client.0),
            ..ServerMessage::default()
        };
        if !std::mem::replace(&mut link.welcomed, true) {
            let format = options.motion_format;
            message.welcome = Some(Welcome {
                client: client.0,
                epoch: self.epoch,
                tick_rate: format.tick_rate,
                position_step: format.position_step,
                velocity_step: format.velocity_step,
                value_step: format.value_step,
                rotation_bits: format.rotation_bits,
            });
        }
        if link.reported_request != self.last_request {
            link.reported_request = self.last_request;
            message.last_request = self.last_request;
        }
        if link.reported_tick_rate != tick_rate {
            link.reported_tick_rate = tick_rate;
            message.tick_rate = Some(tick_rate);
        }
        let datagram =
            link.frames.write(now, published, &mut self.feedback, link.inputs.ack, options, &mut message);
        ((message != ServerMessage::default()).then_some(message), datagram)
    }

    /// The next chunk of a download, if its window has room for it.
    pub(super) fn chunk_message(&mut self, now: Duration) -> Option<ServerMessage> {
        let chunk = self.attachment.as_mut()?.upload.next_chunk(now)?;
        Some(ServerMessage { chunk: Some(chunk), ..ServerMessage::default() })
    }

    /// The next snapshot or packet, if the window has room for it.
    pub(super) fn stream_message(
        &mut self,
        window: usize,
        snapshot: impl FnOnce() -> Vec<u8>,
    ) -> Option<ServerMessage> {
        let link = self.attachment.as_mut().filter(|link| link.in_flight_bytes < window.max(1))?;
        let mut message = ServerMessage::default();
        let length = if std::mem::take(&mut self.backlog.stale) {
            self.backlog.newest += 1;
            link.sent = self.backlog.newest;
            message.snapshot.insert(snapshot()).len()
        } else {
            let packet = self.backlog.packets.get((link.sent - self.backlog.base()) as usize)?;
            link.sent += 1;
            message.packet.insert(packet.to_vec()).len()
        };
        message.sequence = link.sent;
        link.in_flight.push_back((link.sent, length + PACKET_OVERHEAD));
        link.in_flight_bytes += length + PACKET_OVERHEAD;
        Some(message)
    }
}
