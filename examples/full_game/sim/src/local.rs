use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use wwm_netproto::{ConnectionId, DecodeError, Server, ServerEvent, ServerOptions, Transmit};

use crate::{Error, Host, MazeProtocol, PreparedStage, Setup, Snapshot, TICK_RATE};

const LINK: ConnectionId = ConnectionId(0);
/// A local server has no timeouts and no pacing, so it needs no clock.
const NOW: Duration = Duration::ZERO;
const BOT_SPEED: u32 = 8;

/// A [`Host`] with a server for the one screen of its own process, which steers every player.
#[derive(Debug)]
pub struct LocalHost {
    host: Host,
    server: Server<MazeProtocol>,
    outbox: VecDeque<Vec<u8>>,
}

impl LocalHost {
    /// A match that waits for its screen's client to say hello.
    pub fn new(prepared: Arc<PreparedStage>, setup: &Setup) -> Result<Self, Error> {
        let mut server = Server::new(ServerOptions::LOCAL.with_tick_rate(TICK_RATE as f32));
        server.connect(NOW, LINK);
        Ok(Self { host: Host::new(prepared, setup)?, server, outbox: VecDeque::new() })
    }

    /// The host that runs and records the match.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// Takes a message from the screen. It is answered at once, even while nobody steps the match.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), DecodeError> {
        let outcome = self.server.receive(NOW, LINK, bytes);
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined { client, .. } = event {
                self.host.seat(client, 0..crate::MAX_PLAYERS);
                self.host.publish_motion(&mut self.server);
            }
            self.host.handle(&event);
        }
        self.flush();
        outcome
    }

    /// Plays one tick, or several once only bots are left, so that nobody waits long for the result.
    pub fn step(&mut self) -> Result<(), Error> {
        for _ in 0..if self.host.waits_for_bots() { BOT_SPEED } else { 1 } {
            self.host.step(&mut self.server)?;
        }
        self.flush();
        Ok(())
    }

    /// The next message for the screen.
    pub fn poll_transmit(&mut self) -> Option<Vec<u8>> {
        self.outbox.pop_front()
    }

    fn flush(&mut self) {
        let snapshot = |_| Snapshot { game: Some(self.host.game().state().clone()), ..Snapshot::default() };
        for transmit in self.server.flush(NOW, snapshot) {
            if let Transmit::Send(_, bytes) = transmit {
                self.outbox.push_back(bytes);
            }
        }
    }
}
