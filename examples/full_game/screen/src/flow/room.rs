//! A room on another machine: its lobby, its races, and playing its stages alone.

use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::{
    Command, LinkState, Lobby, MazeProtocol, Mode, Phase, Role, RoomRequest, Session, Setup, TICK_RATE,
};
use wwm_netproto::{Client, Status};

use super::activity::{Game, Origin};
use super::{Activity, Overlay, PlayPhase, Screen};
use crate::words::Words;
use crate::{Device, LoadedStage, MatchView, Problem, Request, RoomKind};

/// The numbers of a room and of a race in it.
type RaceId = (u32, u32);

fn race_id(lobby: &Lobby) -> RaceId {
    (lobby.room, lobby.races)
}

#[derive(Debug)]
pub(crate) struct Room {
    pub kind: RoomKind,
    /// Why the link is down, while it is.
    trouble: Option<String>,
    link: LinkState,
    /// The stage that arrived last.
    stage: Option<Arc<LoadedStage>>,
    /// The last race that was shown.
    shown_race: Option<RaceId>,
    /// The index of its stage among the room's.
    raced_stage: u32,
    /// The score and balls of someone who plays alone, for their next stage.
    carried: Option<Setup>,
    /// Whether they have pressed Start, and wait for the stage.
    is_starting: bool,
    /// Whether the host has shown a leaderboard, and so takes runs.
    pub(super) is_ranked: bool,
}

impl Room {
    /// The stage that the room is at, once it is here.
    pub(crate) fn stage(&self, session: &Session) -> Option<&Arc<LoadedStage>> {
        self.stage.as_ref().filter(|_| session.has_stage())
    }

    /// What is wrong with the connection, if anything.
    pub(crate) fn warning(&self, words: &Words) -> Option<String> {
        let key = match (self.link, &self.trouble) {
            (LinkState::Expired, _) => "seat-expired",
            (_, Some(reason)) => return Some(words.with("link-down", [("reason", reason.as_str().into())])),
            (LinkState::Silent, _) => "link-silent",
            (LinkState::SeatLost, _) => "seat-lost",
            _ => return None,
        };
        Some(words.with(key, []))
    }

    /// Someone who has played alone goes on to the next stage with what they carry, or else begins anew.
    pub(super) fn finish_stage(&mut self, session: &mut Session, carried: Option<Setup>) {
        if carried.is_some() {
            session.request(RoomRequest::Turn(1));
        }
        self.carried = carried;
    }
}

impl Screen {
    /// Enters a room. From now on, connect [`room_client`](Self::room_client) to its server and call
    /// [`follow_room`](Self::follow_room). `token` must be random: whoever knows it is this player.
    pub fn join_room(&mut self, token: [u8; 16], kind: RoomKind) {
        self.end_match();
        let room = Room {
            kind,
            trouble: None,
            link: LinkState::Good,
            stage: None,
            shown_race: None,
            raced_stage: 0,
            carried: None,
            is_starting: false,
            is_ranked: false,
        };
        self.show_room(room, Box::new(Session::remote(token, &self.settings.name)));
        // The room may well be at the stage behind the title, which then need not be fetched.
        if let (Some(stage), Some((room, session))) = (self.backdrop.stage.clone(), self.activity.room_mut())
        {
            session.set_stage(Arc::clone(&stage.prepared));
            room.stage = Some(stage);
        }
    }

    fn show_room(&mut self, room: Room, session: Box<Session>) {
        self.go(Activity::Room(room, session));
        self.menus.text.clone_from(&self.settings.name);
    }

    /// The client that a transport must feed, while the player is in a room.
    pub fn room_client(&mut self) -> Option<&mut Client<MazeProtocol>> {
        Some(self.activity.room_mut()?.1.client())
    }

    /// Takes in what the client has received. `trouble` is why the transport is down, if it is. Returns whether a
    /// menu needs drawing again.
    pub fn follow_room(&mut self, now: Duration, trouble: Option<&str>) -> bool {
        let Some((room, session)) = self.activity.room_mut() else { return false };
        let before = (session.lobby().cloned(), room.trouble.take(), room.link);
        room.trouble = trouble.map(String::from);
        if let Err((problem, reason)) = self.advance_room(now) {
            let is_link_dead = self.activity.room_mut().is_some_and(|(_, session)| session.is_link_dead());
            self.leave_room();
            match is_link_dead {
                true => self.open_overlay(Overlay::DeadLink),
                false => self.notify(self.words.problem(problem, &reason)),
            }
            self.request(Request::Report(reason));
        }
        let Some((room, session)) = self.activity.room_mut() else { return true };
        if session.link_state() == LinkState::SeatLost && room.link != LinkState::SeatLost {
            // A race that is still under way is shown anew, to watch.
            room.shown_race = None;
            // A new seat has the name that the player came with.
            session.request(RoomRequest::Name(self.settings.name.clone()));
        }
        room.is_ranked |= session.lobby().is_some_and(|lobby| lobby.is_ranked);
        let placing = session.lobby().and_then(|lobby| lobby.placing.clone());
        let placing =
            placing.filter(|new| before.0.as_ref().is_some_and(|old| old.placing.as_ref() != Some(new)));
        room.link = session.link_state();
        let has_changed = before != (session.lobby().cloned(), room.trouble.clone(), room.link)
            || session.download_fraction().is_some();
        let has_arrived = before.0.is_none() && session.lobby().is_some();
        if let Some(transfer) = session.take_transfer() {
            self.request(Request::Unpack(Box::new(transfer)));
        }
        if let Some(placing) = placing {
            self.announce_place(placing);
        }
        if has_arrived && self.overlay().is_none() {
            self.reset_focus();
        }
        self.follow_races();
        self.show_hosts_ghost();
        has_changed
    }

    fn advance_room(&mut self, now: Duration) -> Result<(), (Problem, String)> {
        if let Some(Status::Refused(refusal)) = self.room_client().map(|client| client.status()) {
            return Err((Problem::Refused, refusal.to_string()));
        }
        let outcome = match self.activity.game_mut() {
            Some(Game { view, origin: Origin::Race(..), .. }) => view.advance(now, 0.0, &self.settings),
            _ => self.activity.room_mut().map_or(Ok(()), |(_, session)| session.advance(now, 0.0).map(drop)),
        };
        outcome.map_err(|error| (Problem::of(&error), error.to_string()))
    }

    /// Shows each race of the room once, as soon as its stage is here.
    fn follow_races(&mut self) {
        let has_ended = self.view().is_some_and(|view| view.ended_at.is_some());
        let is_racing = self.activity.remote_race().is_some();
        let Some((room, session)) = self.activity.room_mut() else { return };
        let race = session.state().and(session.lobby()).map(race_id);
        let is_new = race.is_some() && race != room.shown_race;
        // Without a result, the race ended while the link was down.
        if is_racing && (is_new || race.is_none() && !has_ended) {
            self.return_to_room();
        }
        let Activity::Room(room, session) = &self.activity else { return };
        let Some(stage) = room.stage(session).filter(|_| is_new || room.is_starting).cloned() else { return };
        let Some((mut room, session)) = self.take_room() else { return };
        if std::mem::take(&mut room.is_starting) {
            let new =
                || Setup::new(Mode::Solo, [self.settings.name.as_str()]).with_lead_in(4 * TICK_RATE - 1);
            let setup = room.carried.take().unwrap_or_else(new);
            self.prefer_phone();
            return self.start_match(stage, setup, Origin::Alone(room, session), None);
        }
        room.shown_race = race;
        // Someone who has given up can only watch.
        let is_in_race = |&seat: &usize| {
            session.last_state().players.get(seat).is_some_and(|own| own.phase() != Phase::Out)
        };
        let seat = session.lobby().and_then(|lobby| lobby.seat).map(|seat| seat as usize).filter(is_in_race);
        let seat = seat.map(|seat| seat..seat + 1);
        room.raced_stage = session.lobby().map_or(0, |lobby| lobby.index);
        let mut view = MatchView::new(stage, *session, seat, &self.settings);
        if !view.is_steered {
            view.follow_next(0);
        }
        self.prefer_phone();
        self.go(Activity::Playing(Box::new(Game::new(view, Origin::Race(room))), PlayPhase::Rolling));
    }

    /// Whoever has connected a phone means to steer with it, even if they chose by mouse or touch.
    pub(super) fn prefer_phone(&mut self) {
        let phone =
            self.devices.connected_phones().next().filter(|_| self.devices.current == Device::Keyboard);
        self.devices.current = phone.unwrap_or(self.devices.current);
    }

    /// Ends the activity if it is in a room, and returns that room.
    pub(super) fn take_room(&mut self) -> Option<(Room, Box<Session>)> {
        self.activity.room_mut()?;
        self.end_match();
        match std::mem::take(&mut self.activity) {
            Activity::Room(room, session) => Some((room, session)),
            Activity::Playing(game, _) | Activity::Results(game) => match game.origin {
                Origin::Race(room) => Some((room, Box::new(game.view.session))),
                Origin::Alone(room, session) => Some((room, session)),
                Origin::Run(_) => None,
            },
            _ => None,
        }
    }

    pub(super) fn add_room_stage(&mut self, stage: Arc<LoadedStage>) {
        let Some((room, session)) = self.activity.room_mut() else { return };
        session.set_stage(Arc::clone(&stage.prepared));
        room.stage = Some(Arc::clone(&stage));
        self.backdrop.stage = Some(stage);
        self.backdrop.view = None;
    }

    pub(super) fn ask_room(&mut self, request: RoomRequest) {
        if let Some((_, session)) = self.activity.room_mut() {
            session.request(request);
        }
    }

    /// Starts the stage that a room of one's own shows: on this machine if the shell can, so that it can be paused.
    pub(super) fn start_alone(&mut self) {
        self.tell_room_name(&self.menus.text.clone());
        match &mut self.activity {
            Activity::Room(room, _) if self.capabilities.run_matches => room.is_starting = true,
            _ => self.ask_room(RoomRequest::role(Role::Ready)),
        }
        self.follow_races();
    }

    /// Goes back to the room's lobby, and gives up a race that is under way.
    pub(super) fn return_to_room(&mut self) {
        let Some((room, mut session)) = self.take_room() else { return };
        let lobby = session.lobby().filter(|lobby| Some(race_id(lobby)) == room.shown_race);
        if let Some(seat) = lobby.and_then(|lobby| lobby.seat)
            && session.state().is_some_and(|state| state.end.is_none())
        {
            session.request(RoomRequest::Steer(Command::steer(seat as usize, None).with_retire(true)));
        }
        self.show_room(room, session);
    }

    /// Goes from a race's result to the lobby, ready for another. The stage turns back unless someone has agreed to the next.
    pub(super) fn get_ready_again(&mut self, is_same_stage: bool) {
        self.return_to_room();
        let Some((room, session)) = self.activity.room_mut() else { return };
        let offered = session.lobby().map_or(0, |lobby| lobby.index);
        let stays = offered == room.raced_stage;
        session.request(RoomRequest::Turn(match is_same_stage {
            true => room.raced_stage as i32 - offered as i32,
            false => i32::from(stays),
        }));
        session.request(RoomRequest::role(Role::Ready));
    }

    pub(super) fn spectate(&mut self) {
        if let Some((room, _)) = self.activity.room_mut() {
            room.shown_race = None;
        }
        self.follow_races();
    }

    pub(super) fn leave_room(&mut self) {
        if let Some((_, session)) = self.take_room() {
            self.request(Request::CancelLoad);
            self.request(Request::LeftRoom(session));
            self.go(Activity::Title);
        }
    }
}
