//! What a server remembers of one client, and of the connection that it has now.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::{ClientId, ConnectionId, ServerOptions};
use crate::client::MOTION_ACK_INTERVAL;
use crate::wire::{ServerMessage, Welcome};
use crate::{DecodeError, Motion, MotionEncoder};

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
    /// The number of the last packet or snapshot sent.
    sent: u64,
    /// The number and cost of each that is on its way.
    in_flight: VecDeque<(u64, usize)>,
    in_flight_bytes: usize,
    encoder: MotionEncoder,
    motion_sent: u64,
    motion_received: u64,
    motion_version: u64,
    motion_due: Duration,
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
            sent: self.backlog.base(),
            in_flight: VecDeque::new(),
            in_flight_bytes: 0,
            encoder: MotionEncoder::new(options.motion_format),
            motion_sent: 0,
            motion_received: 0,
            motion_version: 0,
            motion_due: Duration::ZERO,
            reported_request: 0,
            pong: 0,
        });
    }

    pub(super) fn acknowledge(&mut self, received: u64, motion_received: u64) -> Result<(), DecodeError> {
        let Some(link) = &mut self.attachment else { return Ok(()) };
        if received > link.sent || motion_received > link.motion_sent {
            return Err(DecodeError::Unexpected("an acknowledgement of something that was never sent"));
        }
        link.motion_received = link.motion_received.max(motion_received);
        while let Some((_, cost)) = link.in_flight.pop_front_if(|(sequence, _)| *sequence <= received) {
            link.in_flight_bytes -= cost;
        }
        self.backlog.acknowledge(received);
        Ok(())
    }

    /// The welcome, acknowledgement, pong and motion that are due, as one message.
    pub(super) fn urgent_message(
        &mut self,
        now: Duration,
        client: ClientId,
        (motion, motion_version): (&Motion, u64),
        options: &ServerOptions,
    ) -> Option<ServerMessage> {
        let link = self.attachment.as_mut()?;
        let mut message = ServerMessage { pong: std::mem::take(&mut link.pong), ..ServerMessage::default() };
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
        let window = u64::from(options.motion_window).max(2 * MOTION_ACK_INTERVAL);
        let has_room = link.motion_sent - link.motion_received < window;
        if link.motion_version != motion_version && now >= link.motion_due && has_room {
            link.encoder.encode(motion, message.motion.insert(Vec::new()));
            message.feedback = self.feedback.take();
            link.motion_version = motion_version;
            link.motion_sent += 1;
            // Keep the beat despite a flush that comes a little late, but never burst after a gap.
            let beat = link.motion_due.saturating_add(options.motion_interval);
            link.motion_due = if beat > now { beat } else { now.saturating_add(options.motion_interval) };
        }
        (message != ServerMessage::default()).then_some(message)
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
