//! How a client reads the stream.

use std::time::Duration;

use super::held::Item;
use super::{Client, Status};
use crate::motion::FrameDecoder;
use crate::wire::{self, InputAck, ServerMessage, Welcome};
use crate::{
    ClientId, DecodeError, Frame, MAX_SERVER_MESSAGE, MotionBuffer, MotionFormat, Payload, Protocol, Refusal,
};

impl<P: Protocol> Client<P> {
    /// Takes one message.
    ///
    /// # Errors
    /// If it is malformed, too large or out of turn. The client is then [`Status::Disconnected`], with
    /// nothing lost.
    pub fn receive(&mut self, now: Duration, bytes: &[u8]) -> Result<(), DecodeError> {
        if !self.is_open() {
            return Ok(());
        }
        self.receive_partial(now);
        wire::decode(bytes, MAX_SERVER_MESSAGE)
            .and_then(|message| self.read(now, message))
            .inspect_err(|_| self.disconnect())
    }

    /// Tells the client that part of a message has arrived, so that a long snapshot on a slow link is not taken
    /// for silence.
    pub fn receive_partial(&mut self, now: Duration) {
        if self.is_open() {
            self.connection.waiting_since = None;
            self.last_heard = Some(now);
        }
    }

    fn read(&mut self, now: Duration, message: ServerMessage) -> Result<(), DecodeError> {
        if let Some(refused) = message.refused {
            self.status = Status::Refused(Refusal::from_wire(refused));
            return Ok(());
        }
        match (message.welcome, &self.status) {
            (Some(welcome), Status::Connecting) => self.welcome(welcome, message.last_request)?,
            (None, Status::Connected) => self.requests.acknowledge(message.last_request)?,
            _ => return Err(DecodeError::Unexpected("a connection begins with one welcome")),
        }
        if let Some(client) = message.client {
            self.id = Some(ClientId(client));
            self.inputs.forget();
            self.clock.reset();
        }
        if let Some(tick_rate) = message.tick_rate {
            if !MotionFormat::DEFAULT.with_tick_rate(tick_rate).is_valid() {
                return Err(DecodeError::malformed("the tick rate is out of range"));
            }
            self.set_tick_rate(tick_rate);
        }
        if let Some(chunk) = message.chunk {
            self.connection.chunks_received += u64::from(!chunk.bytes.is_empty());
            if let Some(download) = &mut self.download {
                download.receive(chunk)?;
            }
        }
        self.read_pong(now, message.pong);

        let feedback = message.feedback.as_deref().map(Payload::read).transpose()?;
        if let Some(ack) = message.input_ack {
            self.inputs.acknowledge(ack.newest);
        }
        if let (Some(motion), Some(decoder)) = (&message.motion, &mut self.connection.decoder) {
            decoder.decode(motion, message.identities.as_deref(), &mut self.incoming)?;
            self.connection.motion_received += 1;
            self.accept_frame(now, message.frame_number, feedback, message.input_ack);
        } else if feedback.is_some() {
            self.feedback = feedback;
        }

        if let Some(bytes) = message.snapshot {
            if message.sequence <= self.received {
                return Err(DecodeError::Unexpected("a snapshot out of order"));
            }
            self.enqueue(now, Item::Snapshot(Payload::read(&bytes)?));
            self.received = message.sequence;
        } else if let Some(bytes) = message.packet {
            if self.received == 0 || message.sequence.checked_sub(1) != Some(self.received) {
                return Err(DecodeError::Unexpected("a packet out of order"));
            }
            self.enqueue(now, Item::Packet(Payload::read(&bytes)?));
            self.received = message.sequence;
        }
        Ok(())
    }

    fn read_pong(&mut self, now: Duration, pong: u64) {
        if let Some(download) = &mut self.download {
            download.receive_pong(pong);
        }
        if let Some(trip) = wire::time_of(pong).and_then(|then| now.checked_sub(then)) {
            self.round_trip = Some(self.round_trip.map_or(trip, |old| old - old / 4 + trip / 4));
        }
    }

    /// Makes the frame that was just decoded the newest, unless a later one has overtaken it by the other way.
    pub(super) fn accept_frame(
        &mut self,
        now: Duration,
        number: u64,
        feedback: Option<P::Feedback>,
        input_ack: Option<InputAck>,
    ) {
        if number < self.connection.frame_number {
            return;
        }
        self.connection.frame_number = number;
        self.frames_accepted += 1;
        if feedback.is_some() {
            self.feedback = feedback;
        }
        let tick = self.incoming.tick();
        let previous_tick = self.latest.as_ref().map(Frame::tick);
        if let Some(buffer) = &mut self.buffer {
            buffer.push_frame(now, &self.incoming);
        }
        std::mem::swap(self.latest.get_or_insert_default(), &mut self.incoming);

        if previous_tick.is_some_and(|previous| tick < previous) {
            // The ticks that these wait for belong to a timeline that has ended.
            self.held.release(now, u32::MAX, &mut self.playback);
            self.inputs.forget();
            self.clock.reset();
        }
        if let (Some(round_trip), Some(tick_rate)) = (self.round_trip, self.tick_rate) {
            let stamped_at = input_ack.and_then(|ack| wire::time_of(ack.stamped_at));
            self.clock.observe(now, f64::from(tick) / f64::from(tick_rate), round_trip, stamped_at);
        }
    }

    fn enqueue(&mut self, now: Duration, item: Item<P>) {
        if !self.options.effects_follow_motion {
            return item.play(now, &mut self.playback);
        }
        let tick = match &item {
            // A snapshot has no tick, and is about as new as the newest frame.
            Item::Snapshot(_) => self.latest.as_ref().map_or(0, Frame::tick),
            Item::Packet(packet) => packet.tick,
        };
        self.held.push(now, tick, item);
    }

    fn welcome(&mut self, welcome: Welcome, last_request: u64) -> Result<(), DecodeError> {
        let Welcome { client, epoch, tick_rate, position_step, velocity_step, value_step, rotation_bits } =
            welcome;
        let format = MotionFormat { tick_rate, position_step, velocity_step, value_step, rotation_bits };
        if !format.is_valid() {
            return Err(DecodeError::malformed("the motion format is out of range"));
        }
        self.requests.resume(epoch == self.epoch, last_request);
        if epoch != self.epoch {
            self.sessions_lost = self.sessions_lost.saturating_add(self.id.is_some().into());
            self.epoch = epoch;
            self.received = 0;
        }
        self.id = Some(ClientId(client));
        self.status = Status::Connected;
        self.connection.acknowledged = self.received;
        self.connection.format = Some(format);
        self.connection.decoder = Some(FrameDecoder::new(format));
        self.set_tick_rate(tick_rate);
        self.inputs.forget();
        if let Some(download) = &mut self.download {
            download.resume();
        }
        Ok(())
    }

    fn set_tick_rate(&mut self, tick_rate: f32) {
        let buffer = MotionBuffer::new(tick_rate).with_teleport_distance(self.options.teleport_distance);
        self.buffer = self.options.buffer_motion.then_some(buffer);
        self.tick_rate = Some(tick_rate);
        self.clock.reset();
    }
}
