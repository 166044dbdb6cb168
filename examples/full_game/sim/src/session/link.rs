//! What a player should be told about the connection to a room.

use std::time::Duration;

use wwm_netproto::{Client, ClientOptions};

use crate::MazeProtocol;
use crate::room_server::RESUME_WINDOW;

/// Pings are frequent so that silence means trouble soon, also in a lobby where nothing else is sent.
pub(super) const CLIENT_OPTIONS: ClientOptions = ClientOptions::DEFAULT
    .with_ping_interval(Duration::from_millis(500))
    .with_timeout(Duration::from_secs(8));
const SILENCE: Duration = Duration::from_millis(1500);
/// How long a lost seat is reported once the player is back.
const NOTICE: Duration = Duration::from_secs(8);

/// How a [`Session`](crate::Session) stands with its room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkState {
    /// There is nothing to report.
    #[default]
    Good,
    /// The server has not been heard for a second and a half. The seat is kept.
    Silent,
    /// The server has not been heard for so long that it has given the seat up.
    Expired,
    /// The player has just come back, to find that the server had given the seat up.
    SeatLost,
}

#[derive(Debug, Default)]
pub(super) struct LinkWatch {
    sessions_lost: u32,
    notice_until: Duration,
}

impl LinkWatch {
    pub(super) fn update(&mut self, now: Duration, client: &Client<MazeProtocol>) -> LinkState {
        if self.sessions_lost != client.sessions_lost() {
            self.sessions_lost = client.sessions_lost();
            self.notice_until = now.saturating_add(NOTICE);
        }
        match client.silence(now) {
            silence if silence > RESUME_WINDOW => LinkState::Expired,
            silence if silence > SILENCE => LinkState::Silent,
            _ if now < self.notice_until => LinkState::SeatLost,
            _ => LinkState::Good,
        }
    }
}
