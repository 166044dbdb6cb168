//! A host, and native clients on real sockets that the autopilot steers.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use serde_json::Value;
use wwm_game_screen::LoadedStage;
use wwm_game_sim::{Autopilot, Session};
use wwm_maze_core::TexturedStage;
use wwm_netproto::websocket::{Dialer, random_token};

use crate::program::{PATIENCE, Running, Sandbox};

/// Serves the sandbox's stage. Returns the link too.
pub(crate) fn host(sandbox: &Sandbox, options: &[&str]) -> (Running, String) {
    let arguments = ["serve", "stage-1.json", "--listen", "127.0.0.1:0", "--json"];
    let host = Running::start(sandbox.command(&arguments).args(options));
    let link = serde_json::from_str::<Value>(&host.line()).unwrap()["link"].as_str().unwrap().to_owned();
    (host, link)
}

#[track_caller]
pub(crate) fn until(guests: &mut [Guest], is_done: impl Fn(&mut Guest) -> bool) {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    let started = Instant::now();
    while !guests.iter_mut().all(&is_done) {
        let errors: Vec<_> = guests.iter().map(|guest| guest.dialer.error()).collect();
        assert!(started.elapsed() < PATIENCE, "{errors:?}");
        for guest in guests.iter_mut() {
            guest.update(EPOCH.elapsed());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub(crate) struct Guest {
    pub session: Session,
    dialer: Dialer,
    level: Option<LoadedStage>,
    pilot: Option<Autopilot>,
    now: Duration,
}

impl Guest {
    pub(crate) fn new(link: &str, name: &str) -> Self {
        let dialer = Dialer::new(link.parse().unwrap(), || ()).unwrap();
        Self {
            session: Session::remote(random_token(), name),
            dialer,
            level: None,
            pilot: None,
            now: Duration::ZERO,
        }
    }

    pub(crate) fn uses_datagrams(&mut self) -> bool {
        self.session.client().uses_datagrams(self.now)
    }

    fn update(&mut self, now: Duration) {
        self.now = now;
        self.dialer.pump(now, self.session.client());
        self.session.advance(now, 0.0).unwrap();
        if let Some(transfer) = self.session.take_transfer() {
            let level =
                LoadedStage::new(TexturedStage::from_bytes(&transfer.stage, &transfer.texture).unwrap())
                    .unwrap();
            self.session.set_stage(Arc::clone(&self.level.insert(level).prepared));
        }
        let seat = self.session.lobby().and_then(|lobby| lobby.seat);
        if let (Some(seat), Some(level), Some(state)) = (seat, &self.level, self.session.predicted_state()) {
            let pilot =
                self.pilot.get_or_insert_with(|| Autopilot::new(Arc::clone(&level.prepared), seat as usize));
            pilot
                .steer(&state, self.session.motion())
                .into_iter()
                .for_each(|command| _ = self.session.steer(command));
        }
    }
}
