//! What a client writes to the stream, and when.

use std::time::Duration;

use super::download::Downloader;
use super::{Client, Status};
use crate::wire::{self, ClientMessage, Hello, MOTION_ACK_INTERVAL};
use crate::{Payload, Protocol, WIRE_VERSION};

/// How often to look whether the motion has reached a packet that waits for it.
const HELD_INTERVAL: Duration = Duration::from_millis(8);

impl<P: Protocol> Client<P> {
    /// The next message to send. Call it until it returns `None`, at least once a second.
    pub fn poll_transmit(&mut self, now: Duration) -> Option<Vec<u8>> {
        if self.deadline().is_some_and(|deadline| now >= deadline) {
            self.disconnect();
        }
        let message = match self.status {
            Status::Connecting if !self.connection.hello_sent => self.hello(now),
            Status::Connected => self.report(now)?,
            _ => return None,
        };
        Some(message.to_bytes())
    }

    /// When [`poll`](Self::poll), [`poll_transmit`](Self::poll_transmit) or [`poll_datagram`](Self::poll_datagram)
    /// next has something to do, unless a message arrives or the game gives a command first. A time that has
    /// passed means at once. Drawing motion needs frames of its own.
    pub fn poll_timeout(&self, now: Duration) -> Option<Duration> {
        let link = &self.connection;
        let sending = match self.status {
            Status::Connecting if !link.hello_sent => Some(now),
            Status::Connected if self.has_report() => Some(now),
            Status::Connected => {
                let ping = Some(link.ping_due).filter(|&due| due != Duration::MAX);
                [ping, self.inputs.due(!link.datagrams.work(now)), link.datagrams.due()]
                    .into_iter()
                    .flatten()
                    .min()
            }
            _ => None,
        };
        let held = (!self.held.is_empty()).then(|| now.saturating_add(HELD_INTERVAL));
        [sending, self.deadline(), held, self.playback.poll_timeout()].into_iter().flatten().min()
    }

    /// The first moment at which a silent server counts as lost.
    fn deadline(&self) -> Option<Duration> {
        let since = self.connection.waiting_since.filter(|_| self.is_open())?;
        since.checked_add(self.options.timeout)?.checked_add(Duration::from_nanos(1))
    }

    fn hello(&mut self, now: Duration) -> ClientMessage {
        self.connection.hello_sent = true;
        self.connection.waiting_since = Some(now);
        let hello = Hello {
            wire_version: WIRE_VERSION,
            game_version: P::VERSION,
            token: self.token.to_vec(),
            epoch: self.epoch,
            received: self.received,
            greeting: self.greeting.clone(),
        };
        ClientMessage { hello: Some(hello), ..ClientMessage::default() }
    }

    /// Whether [`report`](Self::report) has something to say whatever the time.
    fn has_report(&self) -> bool {
        let link = &self.connection;
        self.input.is_some()
            || self.leaving
            || !self.requests.all_sent()
            || self.download.as_ref().is_some_and(Downloader::is_wanted)
            || link.acknowledged != self.received
            || link.chunks_acknowledged != link.chunks_received
            || link.motion_received - link.motion_acknowledged >= MOTION_ACK_INTERVAL
    }

    fn report(&mut self, now: Duration) -> Option<ClientMessage> {
        let link = &mut self.connection;
        let mut message = ClientMessage { input: self.input.take(), ..ClientMessage::default() };
        self.requests.fill(&mut message);
        if message.requests.is_empty() && !link.datagrams.work(now) {
            message.inputs = self.inputs.poll(now, true);
        }
        if link.acknowledged != self.received {
            link.acknowledged = self.received;
            message.received = self.received;
        }
        if link.motion_received - link.motion_acknowledged >= MOTION_ACK_INTERVAL {
            link.motion_acknowledged = link.motion_received;
            message.motion_received = link.motion_received;
        }
        if link.chunks_acknowledged != link.chunks_received {
            link.chunks_acknowledged = link.chunks_received;
            message.chunks_received = link.chunks_received;
        }
        let download = self.download.as_mut().filter(|download| download.is_wanted());
        if now >= link.ping_due || download.is_some() {
            link.ping_due = now.saturating_add(self.options.ping_interval);
            link.waiting_since.get_or_insert(now);
            // No two are equal, so that a pong names its ping.
            link.last_ping = wire::timestamp(now).max(link.last_ping.saturating_add(1));
            message.ping = link.last_ping;
            message.download = download.map(|download| download.request(link.last_ping));
        }
        if self.leaving && self.requests.all_sent() {
            message.goodbye = true;
            self.status = Status::Left;
        }
        (message != ClientMessage::default()).then_some(message)
    }
}
