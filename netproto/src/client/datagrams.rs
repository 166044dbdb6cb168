//! A client's datagrams.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Client, Status};
use crate::motion::FrameDecoder;
use crate::wire::{
    self, ClientDatagram, DATAGRAM_BASELINES, DATAGRAM_KEEP_ALIVE, DATAGRAM_TIMEOUT, ServerDatagram,
};
use crate::{DecodeError, MAX_DATAGRAM, Payload, Protocol};

/// The least time between datagrams that only acknowledge a frame.
const ACK_INTERVAL: Duration = Duration::from_millis(40);

/// What is known of one connection's datagrams.
#[derive(Debug, Default)]
pub(super) struct Datagrams {
    sent: u64,
    last_sent: Option<Duration>,
    /// The number of the server's newest datagram.
    received: u64,
    work_until: Duration,
    /// The decoder after each recent frame.
    baselines: VecDeque<(u64, FrameDecoder)>,
    acknowledged: u64,
}

impl Datagrams {
    pub(super) fn work(&self, now: Duration) -> bool {
        now < self.work_until
    }

    /// When an acknowledgement or a sign of life is due. `None` until the transport has first asked for one.
    pub(super) fn due(&self) -> Option<Duration> {
        let has_news = self.newest_frame() != self.acknowledged;
        Some(self.last_sent?.saturating_add(if has_news { ACK_INTERVAL } else { DATAGRAM_KEEP_ALIVE }))
    }

    fn newest_frame(&self) -> u64 {
        self.baselines.back().map_or(0, |(number, _)| *number)
    }
}

impl<P: Protocol> Client<P> {
    /// The next datagram to send, of at most [`MAX_DATAGRAM`] bytes. A transport that has datagrams calls this until
    /// it returns `None`, whenever it calls [`poll_transmit`](Self::poll_transmit).
    ///
    /// Datagrams may be lost, repeated and reordered. The transport must keep out those of strangers and of
    /// earlier connections, as QUIC and DTLS do. Both ends find out by themselves whether datagrams get through,
    /// and use the stream while they do not.
    pub fn poll_datagram(&mut self, now: Duration) -> Option<Vec<u8>> {
        if self.status != Status::Connected {
            return None;
        }
        let datagrams = &mut self.connection.datagrams;
        let hears = datagrams.work(now);
        let inputs = if hears { self.inputs.poll(now, false) } else { None };
        if inputs.is_none() && datagrams.due().is_some_and(|due| now < due) {
            return None;
        }
        datagrams.sent += 1;
        datagrams.last_sent = Some(now);
        datagrams.acknowledged = datagrams.newest_frame();
        Some(
            ClientDatagram { number: datagrams.sent, hears, frame: datagrams.acknowledged, inputs }
                .to_bytes(),
        )
    }

    /// Takes one datagram. One that comes twice, or after a newer one, is passed over.
    ///
    /// # Errors
    /// If it is malformed or too large. It is dropped, and the connection goes on.
    pub fn receive_datagram(&mut self, now: Duration, bytes: &[u8]) -> Result<(), DecodeError> {
        let (Status::Connected, Some(format)) = (&self.status, self.connection.format) else { return Ok(()) };
        let datagram: ServerDatagram = wire::decode(bytes, MAX_DATAGRAM)?;
        let datagrams = &mut self.connection.datagrams;
        if datagram.number <= datagrams.received {
            return Ok(());
        }
        let feedback = datagram.feedback.as_deref().map(Payload::read).transpose()?;
        if let Some(motion) = &datagram.motion {
            let mut decoder = if datagram.base == 0 {
                FrameDecoder::new(format)
            } else {
                let wanted = datagram.number.checked_sub(datagram.base);
                let base = datagrams.baselines.iter().find(|(number, _)| Some(*number) == wanted);
                base.ok_or(DecodeError::Unexpected("a frame coded against an unknown one"))?.1.clone()
            };
            decoder.decode(motion, datagram.identities.as_deref(), &mut self.incoming)?;
            if datagrams.baselines.len() == DATAGRAM_BASELINES {
                datagrams.baselines.pop_front();
            }
            datagrams.baselines.push_back((datagram.number, decoder));
        }

        let follows_loss =
            datagram.number > datagrams.received.max(self.connection.frame_number).saturating_add(1);
        datagrams.received = datagram.number;
        datagrams.work_until = now.saturating_add(DATAGRAM_TIMEOUT);
        self.last_heard = Some(now);
        if follows_loss && let Some(buffer) = &mut self.buffer {
            buffer.note_loss();
        }
        if let Some(ack) = datagram.input_ack {
            self.inputs.acknowledge(ack.newest);
        }
        if datagram.motion.is_some() {
            self.accept_frame(now, datagram.number, feedback, datagram.input_ack);
        }
        Ok(())
    }

    /// Whether motion and stamped inputs travel as datagrams now.
    pub fn uses_datagrams(&self, now: Duration) -> bool {
        self.status == Status::Connected && self.connection.datagrams.work(now)
    }
}
