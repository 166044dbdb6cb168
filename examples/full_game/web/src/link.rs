//! Keeps a room's client connected through the page's WebSocket.

use std::time::Duration;

use wwm_game_sim::MazeProtocol;
use wwm_netproto::{Client, Status};

use crate::page::Page;

/// How long a socket may take to open.
const PATIENCE: Duration = Duration::from_secs(10);
const RETRY_STEP: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Socket {
    ClosedUntil(Duration),
    OpeningUntil(Duration),
    Open,
}

#[derive(Debug)]
pub(crate) struct Link {
    socket: Socket,
    failures: u32,
    /// Why it is down, while it is.
    pub trouble: Option<String>,
}

impl Link {
    pub(crate) const NEW: Self =
        Self { socket: Socket::ClosedUntil(Duration::ZERO), failures: 0, trouble: None };

    pub(crate) fn opened(&mut self, client: &mut Client<MazeProtocol>) {
        self.socket = Socket::Open;
        client.connect();
    }

    pub(crate) fn fail(&mut self, now: Duration, client: &mut Client<MazeProtocol>, page: &Page, why: &str) {
        page.hang_up();
        client.disconnect();
        self.socket = Socket::ClosedUntil(now + LONGEST_RETRY.min(RETRY_STEP * self.failures));
        (self.failures, self.trouble) = (self.failures.saturating_add(1), Some(why.into()));
    }

    /// Sends what the client has to say, and connects again when needed.
    pub(crate) fn pump(&mut self, now: Duration, client: &mut Client<MazeProtocol>, page: &Page) {
        while let Some(bytes) = client.poll_transmit(now) {
            page.send(bytes);
        }
        match (self.socket, client.status()) {
            (_, Status::Connected) => (self.failures, self.trouble) = (0, None),
            (Socket::ClosedUntil(then), Status::Disconnected) if now >= then => {
                self.socket = Socket::OpeningUntil(now + PATIENCE);
                page.dial();
            }
            (Socket::OpeningUntil(then), _) if now >= then => {
                self.fail(now, client, page, "the host does not answer")
            }
            (Socket::Open, Status::Disconnected) => self.fail(now, client, page, "the connection ended"),
            _ => {}
        }
    }
}
