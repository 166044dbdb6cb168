//! Racing in a room on another machine.

use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::{Command, MazeProtocol, Mode, Remote, Report, Stance, Wish};
use wwm_netproto::{Client, Status};

use super::menu::{Choice, Item, Look};
use super::{Place, Screen};
use crate::{Device, Level, Request, RoomKind, Show};

#[derive(Debug)]
pub(crate) struct Online {
    pub remote: Remote,
    pub kind: RoomKind,
    /// The stage that arrived last.
    level: Option<Arc<Level>>,
    /// The number of the race that the screen shows.
    race: Option<u32>,
    /// Why the link is down, while it is.
    pub trouble: Option<String>,
}

impl Online {
    /// The room's stage, once it is here.
    pub(crate) fn level(&self) -> Option<&Arc<Level>> {
        self.level.as_ref().filter(|_| self.remote.has_course())
    }

    fn stance(&self) -> Stance {
        self.remote
            .lobby()
            .and_then(|lobby| lobby.members.get(lobby.you as usize))
            .map_or(Stance::Waiting, |own| own.stance())
    }
}

impl Screen {
    /// Makes it a screen that has no pages or scores of its own, and plays only in a host's rooms.
    pub fn for_guest(self) -> Self {
        Self { is_guest: true, ..self }
    }

    /// Enters a room. From now on, connect [`room_client`](Self::room_client) to its server and call
    /// [`follow_room`](Self::follow_room). `token` must be random: whoever knows it is this player.
    pub fn join_room(&mut self, token: [u8; 16], kind: RoomKind) {
        let remote = Remote::new(token, &self.settings.name);
        (self.online, self.mode) =
            (Some(Online { remote, kind, level: None, race: None, trouble: None }), Mode::Solo);
        self.go(Place::Room);
    }

    /// The client that a transport must feed, while the player is in a room.
    pub fn room_client(&mut self) -> Option<&mut Client<MazeProtocol>> {
        Some(self.online.as_mut()?.remote.client())
    }

    /// Takes in what the client has received. `trouble` is why the transport is down, if it is. Returns whether a
    /// menu needs drawing again.
    pub fn follow_room(&mut self, now: Duration, trouble: Option<&str>) -> bool {
        let Some(online) = &mut self.online else { return false };
        let before = (
            online.remote.lobby().cloned(),
            std::mem::replace(&mut online.trouble, trouble.map(String::from)),
        );
        let outcome = match online.remote.client().status() {
            Status::Refused(refusal) => Err(refusal.to_string()),
            _ => online.remote.update(now).map_err(|error| error.to_string()),
        };
        let has_changed = before != (online.remote.lobby().cloned(), online.trouble.clone());
        match outcome.and_then(|reports| self.show_race(reports)) {
            Ok(()) => has_changed,
            Err(reason) => {
                self.leave_room();
                self.request(Request::Report(reason.clone()));
                self.notify(reason);
                true
            }
        }
    }

    fn show_race(&mut self, reports: Vec<Report>) -> Result<(), String> {
        let Some(online) = &mut self.online else { return Ok(()) };
        let (lobby, state) = (online.remote.lobby(), online.remote.state());
        let race = lobby.zip(state).map(|(lobby, _)| lobby.races);
        let is_shown = race.is_some() && race == online.race;
        for report in reports {
            match (report, &mut self.game) {
                (Report::Parcel(parcel), _) => self.requests.push_back(Request::Unpack(Box::new(parcel))),
                (report, Some(game)) if is_shown => game.hear(report),
                _ => {}
            }
        }
        if is_shown {
            self.game.iter_mut().for_each(|game| game.see(online.remote.motion()));
        } else if let (Some(level), Some(lobby), Some(state)) = (online.level(), lobby, state) {
            let show = Show::remote(Arc::clone(level), state.clone(), lobby.seat, &self.settings);
            (self.game, online.race) = (Some(show.map_err(|error| error.to_string())?), race);
            // Whoever has connected a phone means to steer with it, even if they chose by mouse or touch.
            let phone = self.phones().next().filter(|_| self.device == Device::Keyboard);
            self.device = phone.unwrap_or(self.device);
            self.go(Place::Play);
        } else if race.is_none() && self.game.take_if(|game| game.ended_at.is_none()).is_some() {
            self.go(Place::Room); // the race ended while the link was down
        }
        Ok(())
    }

    pub(super) fn take_room_level(&mut self, level: Arc<Level>) {
        if let Some(online) = &mut self.online {
            online.remote.set_course(Arc::clone(&level.course));
            (online.level, self.backdrop, self.film) = (Some(Arc::clone(&level)), Some(level), None);
        }
    }

    pub(super) fn wish(&mut self, wish: Wish) {
        if let Some(online) = &mut self.online {
            online.remote.wish(wish);
        }
    }

    pub(super) fn retire(&mut self) {
        if let Some(seat) = self.online.as_ref().and_then(|online| online.remote.lobby()?.seat) {
            self.wish(Wish::Steer(Command::steer(seat as usize, None).with_retire(true)));
        }
        self.go(Place::Room);
    }

    pub(super) fn leave_room(&mut self) {
        if let Some(online) = self.online.take() {
            self.request(Request::LeftRoom(Box::new(online.remote)));
            self.game = None;
            self.go(Place::Title);
        }
    }

    pub(super) fn room_rows(&self) -> Vec<Vec<Item>> {
        let leave = self.item("leave", Look::Plain, Choice::Back);
        let Some((online, lobby)) =
            self.online.as_ref().and_then(|online| Some((online, online.remote.lobby()?)))
        else {
            return vec![vec![leave]];
        };
        let toggle = |key, stance| {
            let is_on = online.stance() == stance;
            self.item(key, Look::Tab(is_on), Choice::Stance(if is_on { Stance::Waiting } else { stance }))
        };
        let plain = |key, choice| self.item(key, Look::Plain, choice);
        let stage = Look::Value(format!("{} / {}", lobby.index.saturating_add(1), lobby.count));
        let stage = self.item("stage", stage, Choice::Change(super::options::Setting::Stage));
        let is_shared = online.kind == RoomKind::Shared;
        let others = [
            lobby.can_capture.then(|| plain("other-page", Choice::Capture)),
            is_shared.then(|| plain("rename", Choice::Descend(Place::Spelling))),
            (!self.has_phones()).then(|| plain("phone", Choice::Connect)),
            Some(leave),
        ];
        let first = if is_shared {
            vec![toggle("ready", Stance::Ready), toggle("watch", Stance::Watching)]
        } else {
            vec![self.item("start", Look::Primary, Choice::Stance(Stance::Ready))]
        };
        vec![first, vec![stage], others.into_iter().flatten().collect()]
    }
}
