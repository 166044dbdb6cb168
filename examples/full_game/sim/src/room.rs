//! A lobby and its races, for the clients of one server.

use std::sync::Arc;

use wwm_netproto::{ClientId, Server, ServerEvent};

use crate::{
    Error, Host, Lobby, MAX_PLAYERS, MazeProtocol, Member, Mode, Setup, Stance, TICK_RATE, Track, View, Wish,
};

/// The most characters in a name.
pub const MAX_NAME: usize = 16;
/// Once someone is ready, the undecided have this long. Then the race starts without them.
const GRACE_TICKS: u32 = 30 * TICK_RATE;
/// How long the result stands before the next stage is offered.
const RESULT_TICKS: u32 = 5 * TICK_RATE;
/// However often members change their minds, the others hear of it only this often.
const NEWS_TICKS: u32 = TICK_RATE / 10;
/// The longest address that a member may have captured, in bytes.
const MAX_ADDRESS: usize = 4096;
/// The characters of a failure that members are told.
const MAX_FAILURE: usize = 300;

/// A name without control characters, and not too long.
pub fn clean_name(name: &str) -> String {
    name.chars().filter(|c| !c.is_control()).collect::<String>().trim().chars().take(MAX_NAME).collect()
}

#[derive(Debug)]
struct Guest {
    client: ClientId,
    member: Member,
    seat: Option<u32>,
    /// The stage that they were last sent on this connection, and whether that has yet to happen.
    parcel: Option<(u64, bool)>,
}

#[derive(Debug, PartialEq, Eq)]
enum Capture {
    Forbidden,
    /// With the reason why the last one failed, if it did.
    Idle(String),
    Wanted(String),
    Awaited,
}

/// Up to eight racers and any number of spectators. It trusts nothing but their commands, owns no socket or
/// clock, and cannot be paused.
#[derive(Debug)]
pub struct Room {
    /// The host's, and then those of the page that was captured last.
    tracks: Vec<Arc<Track>>,
    offered: usize,
    track: usize,
    capture: Capture,
    /// Captured stages, until no race is under way.
    arrivals: Option<Vec<Arc<Track>>>,
    guests: Vec<Guest>,
    race: Option<Host>,
    races: u32,
    /// The ticks since someone got ready, or since the race ended.
    waited: u32,
    /// The ticks since the lobby changed, until everyone is told.
    news_age: Option<u32>,
}

impl Room {
    /// An empty room, or `None` if there are no tracks.
    pub fn new(tracks: Vec<Arc<Track>>) -> Option<Self> {
        (!tracks.is_empty()).then(|| Self {
            offered: tracks.len(),
            tracks,
            track: 0,
            capture: Capture::Forbidden,
            arrivals: None,
            guests: Vec::new(),
            race: None,
            races: 0,
            waited: 0,
            news_age: None,
        })
    }

    pub(crate) fn with_capture(self, is_allowed: bool) -> Self {
        Self { capture: if is_allowed { Capture::Idle(String::new()) } else { Capture::Forbidden }, ..self }
    }

    pub(crate) fn tracks(&self) -> &[Arc<Track>] {
        &self.tracks
    }

    /// An address that a member has asked for. No other is taken until it is answered.
    pub(crate) fn poll_capture(&mut self) -> Option<String> {
        let Capture::Wanted(address) = &mut self.capture else { return None };
        let address = std::mem::take(address);
        self.capture = Capture::Awaited;
        Some(address)
    }

    pub(crate) fn finish_capture(&mut self, outcome: Result<Vec<Arc<Track>>, String>) {
        let failure = outcome.as_ref().err().map_or("", String::as_str).chars().take(MAX_FAILURE).collect();
        self.capture = Capture::Idle(failure);
        self.arrivals = outcome.ok().filter(|tracks| !tracks.is_empty());
        self.news_age.get_or_insert(0);
    }

    /// Whether nobody is in it or may come back.
    pub fn is_empty(&self) -> bool {
        self.guests.is_empty()
    }

    /// The race, while one is run or its result stands.
    pub fn race(&self) -> Option<&Host> {
        self.race.as_ref()
    }

    /// Takes the server's events and plays one tick. Flush the server with [`view`](Self::view) afterwards.
    pub fn step(&mut self, server: &mut Server<MazeProtocol>) -> Result<(), Error> {
        while let Some(event) = server.poll_event() {
            self.race.iter_mut().for_each(|race| race.handle(&event));
            self.handle(event);
        }
        let (races, had_race) = (self.races, self.race.is_some());
        match &mut self.race {
            Some(race) if race.game().state().end.is_none() => race.step(server)?,
            Some(_) if self.waited < RESULT_TICKS => self.waited += 1,
            Some(_) => (self.race, self.waited, self.track) = (None, 0, (self.track + 1) % self.tracks.len()),
            None if self.arrivals.is_some() => self.take_arrivals(),
            None => self.start_when_ready(server)?,
        }
        self.news_age = self.news_age.map(|age| age + 1);
        if (races, had_race) != (self.races, self.race.is_some()) || self.news_age >= Some(NEWS_TICKS) {
            self.news_age = None;
            server.resync_all();
        }
        Ok(())
    }

    /// The snapshot for `client`.
    pub fn view(&mut self, client: ClientId) -> View {
        let track = &self.tracks[self.track];
        let you = self.guests.iter().position(|guest| guest.client == client);
        let lobby = Lobby {
            members: self.guests.iter().map(|guest| guest.member.clone()).collect(),
            you: you.unwrap_or(self.guests.len()) as u32,
            seat: you.and_then(|you| self.guests[you].seat),
            stage: track.course.identity,
            title: track.course.stage().title.clone(),
            index: self.track as u32,
            count: self.tracks.len() as u32,
            races: self.races,
            can_capture: self.capture != Capture::Forbidden,
            is_capturing: matches!(self.capture, Capture::Wanted(_) | Capture::Awaited),
            capture_failure: if let Capture::Idle(failure) = &self.capture {
                failure.clone()
            } else {
                String::new()
            },
        };
        let wanted =
            you.and_then(|you| self.guests[you].parcel.as_mut()).filter(|(stage, _)| *stage == lobby.stage);
        let parcel = wanted.is_some_and(|(_, is_due)| std::mem::take(is_due)).then(|| track.parcel.clone());
        View { game: self.race.as_ref().map(|race| race.game().state().clone()), lobby: Some(lobby), parcel }
    }

    fn handle(&mut self, event: ServerEvent<MazeProtocol>) {
        match event {
            ServerEvent::Joined { client, greeting } => {
                let member = Member {
                    name: clean_name(&String::from_utf8_lossy(&greeting)),
                    connected: true,
                    ..Member::default()
                };
                self.guests.push(Guest { client, member, seat: None, parcel: None });
            }
            ServerEvent::Left(client) => self.guests.retain(|guest| guest.client != client),
            ServerEvent::Disconnected(client) | ServerEvent::Reconnected(client) => {
                for guest in self.guests.iter_mut().filter(|guest| guest.client == client) {
                    (guest.member.connected, guest.parcel) =
                        (matches!(event, ServerEvent::Reconnected(_)), None);
                }
            }
            ServerEvent::Command(client, order) => match order.wish {
                None | Some(Wish::Steer(_)) => return,
                Some(wish) => self.grant(client, wish),
            },
            _ => return,
        }
        self.news_age.get_or_insert(0);
    }

    fn grant(&mut self, client: ClientId, wish: Wish) {
        let ready = self.guests.iter().filter(|guest| guest.member.stance() == Stance::Ready).count();
        let Some(guest) = self.guests.iter_mut().find(|guest| guest.client == client) else { return };
        match wish {
            Wish::Stance(stance) if stance != Stance::Ready as i32 || ready < MAX_PLAYERS => {
                guest.member.stance = stance
            }
            Wish::Name(name) => guest.member.name = clean_name(&name),
            Wish::Fetch(stage) if stage == self.tracks[self.track].course.identity => {
                guest.parcel = guest.parcel.filter(|&(sent, _)| sent == stage).or(Some((stage, true)));
            }
            // Nobody changes the stage under someone who has agreed to it.
            Wish::Turn(by) if self.race.is_none() && ready == 0 => {
                self.track =
                    (self.track as i64 + i64::from(by)).rem_euclid(self.tracks.len() as i64) as usize;
            }
            Wish::Capture(address) if matches!(self.capture, Capture::Idle(_)) => {
                self.capture = match address.len() {
                    ..=MAX_ADDRESS => Capture::Wanted(address),
                    _ => Capture::Idle(format!("an address may have {MAX_ADDRESS} bytes")),
                }
            }
            _ => {}
        }
    }

    /// Whoever was ready agreed to another stage, and is asked again.
    fn take_arrivals(&mut self) {
        self.tracks.truncate(self.offered);
        self.tracks.extend(self.arrivals.take().unwrap_or_default());
        self.track = self.offered;
        for guest in self.guests.iter_mut().filter(|guest| guest.member.stance() == Stance::Ready) {
            guest.member.set_stance(Stance::Waiting);
        }
        self.news_age.get_or_insert(0);
    }

    fn start_when_ready(&mut self, server: &mut Server<MazeProtocol>) -> Result<(), Error> {
        let has = |guest: &Guest, stance| guest.member.connected && guest.member.stance() == stance;
        let racers: Vec<_> = self.guests.iter().filter(|guest| has(guest, Stance::Ready)).collect();
        self.waited = if racers.is_empty() { 0 } else { self.waited + 1 };
        if racers.is_empty()
            || self.waited < GRACE_TICKS && self.guests.iter().any(|guest| has(guest, Stance::Waiting))
        {
            return Ok(());
        }
        // Alone there is nobody to beat but the clock.
        let mode = if racers.len() == 1 { Mode::Solo } else { Mode::Race };
        let setup = Setup {
            lead_in: 4 * TICK_RATE - 1,
            ..Setup::new(mode, racers.iter().map(|guest| guest.member.name.as_str()))
        };
        let (mut race, mut seats) = (Host::new(Arc::clone(&self.tracks[self.track].course), &setup)?, 0..);
        for guest in &mut self.guests {
            guest.seat = has(guest, Stance::Ready).then(|| seats.next()).flatten();
            guest.seat.into_iter().for_each(|seat| race.seat(guest.client, seat as usize..seat as usize + 1));
            if guest.member.stance() == Stance::Ready {
                guest.member.set_stance(Stance::Waiting);
            }
        }
        if let Capture::Idle(failure) = &mut self.capture {
            failure.clear();
        }
        race.publish_motion(server);
        (self.race, self.races, self.waited) = (Some(race), self.races.wrapping_add(1), 0);
        Ok(())
    }
}
