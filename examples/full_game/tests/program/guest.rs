//! A host, and native clients on real sockets that the autopilot steers.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use serde_json::Value;
use wwm_game_screen::LoadedStage;
use wwm_game_sim::{Autopilot, Role, RoomRequest, Session};
use wwm_maze_core::TexturedStage;
use wwm_netproto::websocket::{Dialer, random_token};

use crate::program::{PATIENCE, Running, Sandbox};

/// Serves the sandbox's stage. Returns the link too.
pub(crate) fn host(sandbox: &Sandbox, options: &[&str]) -> (Running, String) {
    host_at("127.0.0.1:0", sandbox, options)
}

pub(crate) fn host_at(address: &str, sandbox: &Sandbox, options: &[&str]) -> (Running, String) {
    let arguments = ["serve", "stage-1.json", "--listen", address, "--json"];
    let host = Running::start(sandbox.command(&arguments).args(options));
    let link = serde_json::from_str::<Value>(&host.line()).unwrap()["link"].as_str().unwrap().to_owned();
    (host, link)
}

/// A NATS server with these options, and its address.
#[cfg(feature = "nats")]
pub(crate) fn nats(options: &[&str]) -> (Running, String) {
    let mut command = std::process::Command::new("nats-server");
    let nats =
        Running::start(command.args(["-a", "127.0.0.1", "-p", "-1", "--log", "/dev/stdout"]).args(options));
    let line =
        std::iter::repeat_with(|| nats.line()).find(|line| line.contains("client connections")).unwrap();
    (nats, format!("nats://127.0.0.1:{}", line.rsplit(':').next().unwrap()))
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

    /// Races alone, and returns the place that the host gives.
    pub(crate) fn earn_place(&mut self) -> u32 {
        let placing = |guest: &mut Self| guest.session.lobby().and_then(|lobby| lobby.placing.clone());
        until(std::slice::from_mut(self), |guest| guest.session.has_stage());
        self.session.request(RoomRequest::role(Role::Ready));
        until(std::slice::from_mut(self), |guest| placing(guest).is_some());
        placing(self).unwrap().place
    }

    /// Whether the leaderboard is led by `name`, and its ghost has arrived.
    pub(crate) fn sees_leader(&self, name: &str) -> bool {
        self.session.lobby().is_some_and(|lobby| {
            lobby.leaders.first().is_some_and(|leader| leader.name == name)
                && self.session.ghost(lobby.stage).is_some()
        })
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
