//! Sends frames to one connection: as datagrams while those get through, and otherwise on the stream.

use std::collections::VecDeque;
use std::time::Duration;

use prost::Message;

use super::ServerOptions;
use crate::motion::FrameEncoder;
use crate::wire::{
    DATAGRAM_BASELINES, DATAGRAM_KEEP_ALIVE, DATAGRAM_TIMEOUT, InputAck, MOTION_ACK_INTERVAL, ServerDatagram,
    ServerMessage,
};
use crate::{DecodeError, Frame, MAX_DATAGRAM, MotionFormat};

/// The least wait before a frame that may be lost, and has no successor, is sent again.
const RESEND_INTERVAL: Duration = Duration::from_millis(100);

/// What there is to send.
pub(super) struct Published<'a> {
    pub(super) frame: &'a Frame,
    /// Counts the frames published.
    pub(super) version: u64,
}

/// Exists once the client has sent a datagram.
#[derive(Debug, Default)]
struct Datagrams {
    /// The number of the last frame or datagram sent.
    sent: u64,
    /// The number of the client's newest datagram.
    received: u64,
    /// Until when datagrams count as working both ways.
    work_until: Duration,
    last_sent: Option<Duration>,
    owes_answer: bool,
    /// The encoder after each recent frame.
    baselines: VecDeque<(u64, FrameEncoder)>,
    acknowledged: u64,
}

/// The newest frame went as a datagram, and the client has not said that it arrived.
#[derive(Debug)]
struct Unconfirmed {
    first_number: u64,
    feedback: Option<Vec<u8>>,
    resend_at: Duration,
}

#[derive(Debug)]
pub(super) struct FrameSender {
    format: MotionFormat,
    encoder: FrameEncoder,
    /// Counts of the frames on the stream.
    sent: u64,
    received: u64,
    version: u64,
    due: Duration,
    datagrams: Option<Datagrams>,
    unconfirmed: Option<Unconfirmed>,
}

impl FrameSender {
    pub(super) fn new(format: MotionFormat) -> Self {
        Self {
            format,
            encoder: FrameEncoder::new(format),
            sent: 0,
            received: 0,
            version: 0,
            due: Duration::ZERO,
            datagrams: None,
            unconfirmed: None,
        }
    }

    /// The frames come from another server from now on.
    pub(super) fn restart(&mut self) {
        self.version = 0;
        self.unconfirmed = None;
    }

    pub(super) fn acknowledge_stream(&mut self, received: u64) -> Result<(), DecodeError> {
        if received > self.sent {
            return Err(DecodeError::Unexpected("an acknowledgement of something that was never sent"));
        }
        self.received = self.received.max(received);
        Ok(())
    }

    /// Takes the heading of a client's datagram.
    pub(super) fn acknowledge_datagram(&mut self, now: Duration, number: u64, hears: bool, frame: u64) {
        let datagrams = self.datagrams.get_or_insert_default();
        if number <= datagrams.received || frame > datagrams.sent {
            return;
        }
        datagrams.received = number;
        datagrams.acknowledged = datagrams.acknowledged.max(frame);
        datagrams.work_until = if hears { now.saturating_add(DATAGRAM_TIMEOUT) } else { Duration::ZERO };
        datagrams.owes_answer =
            datagrams.last_sent.is_none_or(|then| now.saturating_sub(then) >= DATAGRAM_KEEP_ALIVE / 2);
        self.unconfirmed.take_if(|unconfirmed| frame >= unconfirmed.first_number);
    }

    pub(super) fn uses_datagrams(&self, now: Duration) -> bool {
        self.datagrams.as_ref().is_some_and(|datagrams| now < datagrams.work_until)
    }

    /// When [`write`](Self::write) next has something to send.
    pub(super) fn poll_timeout(&self, version: u64, options: &ServerOptions) -> Option<Duration> {
        if self.datagrams.as_ref().is_some_and(|datagrams| datagrams.owes_answer) {
            return Some(Duration::ZERO);
        }
        self.frame_due(version, options)
    }

    /// Puts a frame that is due into `message`, or returns it as a datagram.
    pub(super) fn write(
        &mut self,
        now: Duration,
        published: &Published<'_>,
        feedback: &mut Option<Vec<u8>>,
        input_ack: Option<InputAck>,
        options: &ServerOptions,
        message: &mut ServerMessage,
    ) -> Option<Vec<u8>> {
        if self.frame_due(published.version, options).is_none_or(|due| now < due) {
            return self.answer(now, input_ack);
        }
        let repeated = self.unconfirmed.take().filter(|_| self.version == published.version);
        let first_number = repeated.as_ref().map(|repeated| repeated.first_number);
        let feedback = repeated.map_or_else(|| feedback.take(), |repeated| repeated.feedback);
        self.version = published.version;
        // Keep the beat despite a flush that comes a little late, but never burst after a gap.
        let beat = self.due.saturating_add(options.motion_interval);
        self.due = if beat > now { beat } else { now.saturating_add(options.motion_interval) };

        let heading = ServerDatagram { feedback: feedback.clone(), input_ack, ..ServerDatagram::default() };
        if let Some((number, bytes)) = self.datagram(now, published.frame, heading) {
            let resend_at = self.due.max(now.saturating_add(RESEND_INTERVAL));
            self.unconfirmed =
                Some(Unconfirmed { first_number: first_number.unwrap_or(number), feedback, resend_at });
            return Some(bytes);
        }
        let (motion, identities) = self.encoder.encode(published.frame);
        message.motion = Some(motion);
        message.identities = identities;
        message.feedback = feedback;
        message.input_ack = input_ack;
        self.sent += 1;
        if let Some(datagrams) = &mut self.datagrams {
            datagrams.sent += 1;
            message.frame_number = datagrams.sent;
        }
        self.answer(now, input_ack)
    }

    fn frame_due(&self, version: u64, options: &ServerOptions) -> Option<Duration> {
        let window = u64::from(options.motion_window).max(2 * MOTION_ACK_INTERVAL);
        if self.sent - self.received >= window {
            None
        } else if self.version != version {
            Some(self.due)
        } else {
            self.unconfirmed.as_ref().map(|unconfirmed| unconfirmed.resend_at)
        }
    }

    /// Codes `frame` against the newest that the client is known to have. `None` if it must go on the stream.
    fn datagram(&mut self, now: Duration, frame: &Frame, heading: ServerDatagram) -> Option<(u64, Vec<u8>)> {
        let datagrams = self.datagrams.as_mut().filter(|datagrams| now < datagrams.work_until)?;
        let number = datagrams.sent + 1;
        while datagrams.baselines.pop_front_if(|(base, _)| *base < datagrams.acknowledged).is_some() {}
        let (base, mut encoder) = match datagrams.baselines.front() {
            Some((base, encoder)) if *base == datagrams.acknowledged => (number - base, encoder.clone()),
            _ => (0, FrameEncoder::new(self.format)),
        };
        let (motion, identities) = encoder.encode(frame);
        let bytes =
            ServerDatagram { number, base, motion: Some(motion), identities, ..heading }.encode_to_vec();
        if bytes.len() > MAX_DATAGRAM {
            return None;
        }
        if datagrams.baselines.len() == DATAGRAM_BASELINES {
            datagrams.baselines.pop_front();
        }
        datagrams.baselines.push_back((number, encoder));
        datagrams.sent = number;
        datagrams.last_sent = Some(now);
        datagrams.owes_answer = false;
        Some((number, bytes))
    }

    /// A datagram without a frame, by which the client learns that datagrams work.
    fn answer(&mut self, now: Duration, input_ack: Option<InputAck>) -> Option<Vec<u8>> {
        let datagrams = self.datagrams.as_mut().filter(|datagrams| datagrams.owes_answer)?;
        datagrams.owes_answer = false;
        datagrams.last_sent = Some(now);
        datagrams.sent += 1;
        Some(
            ServerDatagram { number: datagrams.sent, input_ack, ..ServerDatagram::default() }.encode_to_vec(),
        )
    }
}
