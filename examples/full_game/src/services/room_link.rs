//! The connection to a room on another machine.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use wwm_game_screen::{RoomKind, Screen};
use wwm_game_sim::MazeProtocol;
use wwm_netproto::Client;
use wwm_netproto::websocket::{Dialer, Endpoint, random_token};

use super::EventSender;

/// How long a goodbye is given to get out. Without one, the room keeps the player's place for a minute.
const GOODBYE_WAIT: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub(super) struct RoomLink {
    dialer: Dialer,
    /// The screen's time at one instant.
    epoch: (Duration, Instant),
}

impl RoomLink {
    pub(super) fn open(endpoint: Endpoint, screen: &mut Screen, events: &EventSender) -> Result<Self> {
        let wake = Arc::clone(&events.wake);
        let dialer = Dialer::new(endpoint, move || wake())?;
        screen.join_room(random_token(), RoomKind::Shared);
        Ok(Self { dialer, epoch: (Duration::ZERO, Instant::now()) })
    }

    /// Returns whether a menu needs drawing again.
    pub(super) fn deliver(&mut self, screen: &mut Screen, now: Duration) -> bool {
        self.epoch = (now, Instant::now());
        self.flush(screen);
        screen.follow_room(now, self.dialer.error())
    }

    pub(super) fn flush(&mut self, screen: &mut Screen) {
        if let Some(client) = screen.room_client() {
            self.pump(client);
        }
    }

    pub(super) fn close(mut self, client: &mut Client<MazeProtocol>) {
        client.leave();
        self.pump(client);
        std::thread::sleep(GOODBYE_WAIT);
    }

    fn pump(&mut self, client: &mut Client<MazeProtocol>) {
        self.dialer.pump(self.epoch.0 + self.epoch.1.elapsed(), client);
    }
}
