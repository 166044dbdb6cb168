//! `serve`, with clients on real sockets.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use wwm_game_screen::Level;
use wwm_game_sim::{Autopilot, Remote, Report, Stance, Wish};
use wwm_maze_core::TexturedStage;
use wwm_netproto::Status;
use wwm_netproto::websocket::{Dialer, random_token};

use crate::program::{PATIENCE, Running, Sandbox};

struct Guest {
    remote: Remote,
    dialer: Dialer,
    level: Option<Level>,
    pilot: Option<Autopilot>,
}

impl Guest {
    fn new(link: &str, name: &str) -> Self {
        let dialer = Dialer::new(link.parse().unwrap(), || ()).unwrap();
        Self { remote: Remote::new(random_token(), name), dialer, level: None, pilot: None }
    }

    fn update(&mut self, now: Duration) {
        self.dialer.pump(now, self.remote.client());
        for report in self.remote.update(now).unwrap() {
            if let Report::Parcel(parcel) = report {
                let level =
                    Level::new(TexturedStage::from_bytes(&parcel.stage, &parcel.texture).unwrap()).unwrap();
                self.remote.set_course(Arc::clone(&self.level.insert(level).course));
            }
        }
        let seat = self.remote.lobby().and_then(|lobby| lobby.seat);
        if let (Some(seat), Some(level), Some(state)) = (seat, &self.level, self.remote.predicted_state()) {
            let pilot =
                self.pilot.get_or_insert_with(|| Autopilot::new(Arc::clone(&level.course), seat as usize));
            pilot
                .steer(&state, self.remote.motion())
                .into_iter()
                .for_each(|command| _ = self.remote.steer(command));
        }
    }
}

#[test]
fn guests_with_the_link_race_and_others_are_told_why_not() {
    let sandbox = Sandbox::with_stage();
    let host = Running::start(&mut sandbox.command(&[
        "serve",
        "stage-1.json",
        "--listen",
        "127.0.0.1:0",
        "--rooms",
        "1",
        "--json",
    ]));
    let link = serde_json::from_str::<Value>(&host.line()).unwrap()["link"].as_str().unwrap().to_owned();
    let started = Instant::now();
    let until = |guests: &mut [Guest], is_done: &dyn Fn(&mut Guest) -> bool| {
        while !guests.iter_mut().all(is_done) {
            assert!(
                started.elapsed() < PATIENCE,
                "{:?}",
                guests.iter().map(|guest| guest.dialer.error()).collect::<Vec<_>>()
            );
            guests.iter_mut().for_each(|guest| guest.update(started.elapsed()));
            std::thread::sleep(Duration::from_millis(10));
        }
    };

    let mut racers = [Guest::new(&link, "left"), Guest::new(&link, "right\u{7}")];
    until(&mut racers, &|guest| {
        guest.remote.has_course() && guest.remote.lobby().unwrap().members.len() == 2
    });
    for (stranger, reason) in
        [(link.replace("/play/", "/play/x"), "link is wrong"), (link.replace('#', "/second#"), "full")]
    {
        let is_refused = |guest: &mut Guest| matches!(guest.remote.client().status(), Status::Refused(why) if why.to_string().contains(reason));
        until(&mut [Guest::new(&stranger, "")], &is_refused);
    }
    racers.iter_mut().for_each(|guest| _ = guest.remote.wish(Wish::Stance(Stance::Ready.into())));
    until(&mut racers, &|guest| guest.remote.state().is_some_and(|state| state.end.is_some()));

    let result = racers[0].remote.state().unwrap();
    assert_eq!(racers[1].remote.state(), Some(result));
    assert!(result.players.iter().any(|player| player.goal_time.is_some()));
    assert!(result.players.iter().all(|player| ["left", "right"].contains(&player.name.as_str())));
}
