//! A lobby and its races, for the clients of one server.

mod pages;
mod ranking;
mod uploads;

use std::sync::Arc;

use wwm_netproto::{ClientId, Server, ServerEvent};

use self::pages::PageJob;
pub(crate) use self::pages::PageSource;
pub use self::uploads::MAX_SCREENSHOT_BYTES;
use self::uploads::Upload;
use crate::leaderboard::Leaderboard;
use crate::{
    Error, Host, HostedStage, Lobby, MAX_PLAYERS, MazeProtocol, Member, Mode, Placing, Role, RoomRequest,
    RoomServerOptions, Setup, Snapshot, Submission, TICK_RATE,
};

/// The most characters in a name.
pub const MAX_NAME: usize = 16;
/// Once someone is ready, the undecided have this long. Then the race starts without them.
const GRACE_TICKS: u32 = 30 * TICK_RATE;
/// After a racer has come from another room, the race waits this long for more of them.
const GATHER_TICKS: u32 = 10 * TICK_RATE;
/// How long the result stands before the next stage is offered.
const RESULT_TICKS: u32 = 5 * TICK_RATE;
/// However often members change their minds, the others hear of it only this often.
const RESYNC_TICKS: u32 = TICK_RATE / 10;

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
    transfer: Option<(u64, bool)>,
    /// They asked to race when every place was taken.
    is_surplus: bool,
    upload: Option<Upload>,
    /// When they last submitted a run, on the room's clock.
    last_claim: Option<u32>,
    placing: Option<Placing>,
}

/// Up to eight racers and any number of spectators. It trusts nothing but their commands, owns no socket or
/// clock, and cannot be paused.
#[derive(Debug)]
pub struct Room {
    /// The host's, and then those of the page that was captured last.
    stages: Vec<Arc<HostedStage>>,
    offered: usize,
    current: usize,
    options: RoomServerOptions,
    page: PageJob,
    /// Captured stages, until no race is under way.
    arrivals: Option<Vec<Arc<HostedStage>>>,
    guests: Vec<Guest>,
    race: Option<Host>,
    races: u32,
    /// The ticks since someone got ready, or since the race ended.
    waited: u32,
    /// The ticks since the lobby changed, until everyone is told.
    change_age: Option<u32>,
    /// Its number among the rooms behind one link.
    number: u32,
    /// The ticks for which the race still waits for racers from other rooms.
    gathering: u32,
    /// The stage that the server offers for download.
    on_offer: Option<u64>,
    /// By how many stages someone has asked to go on when the result is closed.
    next_turn: Option<i32>,
    /// That of the current stage, as members are told it.
    leaderboard: Option<Arc<Leaderboard>>,
    submissions: Vec<Submission>,
    /// The ticks since the room was opened.
    clock: u32,
}

impl Room {
    /// An empty room, or `None` if there are no stages.
    pub fn new(stages: Vec<Arc<HostedStage>>) -> Option<Self> {
        (!stages.is_empty()).then(|| Self {
            offered: stages.len(),
            stages,
            current: 0,
            options: RoomServerOptions::default(),
            page: PageJob::Idle,
            arrivals: None,
            guests: Vec::new(),
            race: None,
            races: 0,
            waited: 0,
            change_age: None,
            number: 0,
            gathering: 0,
            on_offer: None,
            next_turn: None,
            leaderboard: None,
            submissions: Vec::new(),
            clock: 0,
        })
    }

    pub(crate) fn with_options(self, options: &RoomServerOptions) -> Self {
        Self { options: options.clone(), ..self }
    }

    pub(crate) fn with_number(self, number: u32) -> Self {
        Self { number, ..self }
    }

    pub(crate) fn is_racing(&self) -> bool {
        self.race.as_ref().is_some_and(|race| race.game().state().end.is_none())
    }

    /// Whether `client` has a ball in a race that is under way.
    pub(crate) fn is_racer(&self, client: ClientId) -> bool {
        self.is_racing() && self.guests.iter().any(|guest| guest.client == client && guest.seat.is_some())
    }

    /// Whether someone who came now would soon race.
    pub(crate) fn takes_racer(&self) -> bool {
        self.race.is_none() && self.count_ready() < MAX_PLAYERS
    }

    /// A member for whom the next race has no place, with their name, once they have no race to finish.
    pub(crate) fn poll_surplus_racer(&mut self) -> Option<(ClientId, String)> {
        let is_racing = self.is_racing();
        let has_place = self.count_ready() < MAX_PLAYERS;
        let guest =
            self.guests.iter_mut().find(|guest| guest.is_surplus && !(is_racing && guest.seat.is_some()))?;
        guest.is_surplus = false;
        if has_place {
            guest.member.set_stance(Role::Ready);
            self.change_age.get_or_insert(0);
            return None;
        }
        Some((guest.client, guest.member.name.clone()))
    }

    /// Makes ready a member who has just been moved here from `origin`. An empty room goes to the stage that they chose.
    pub(crate) fn welcome_racer(
        &mut self,
        client: ClientId,
        origin: &Self,
        server: &mut Server<MazeProtocol>,
    ) {
        if self.is_empty() {
            self.stages.clone_from(&origin.stages);
            self.current = origin.current;
        }
        self.handle_events(server);
        self.grant(client, RoomRequest::role(Role::Ready));
        self.gathering = GATHER_TICKS;
    }

    pub(crate) fn stages(&self) -> &[Arc<HostedStage>] {
        &self.stages
    }

    /// Whether nobody is in it or may come back.
    pub fn is_empty(&self) -> bool {
        self.guests.is_empty()
    }

    /// The race, while one is run or its result stands.
    pub fn race(&self) -> Option<&Host> {
        self.race.as_ref()
    }

    /// Takes the server's events and plays one tick. Flush the server with [`snapshot`](Self::snapshot) afterwards.
    pub fn step(&mut self, server: &mut Server<MazeProtocol>) -> Result<(), Error> {
        self.clock = self.clock.wrapping_add(1);
        self.handle_events(server);
        self.drop_stalled_uploads();
        let before = self.progress();
        match &mut self.race {
            Some(race) if race.game().state().end.is_none() => {
                race.step(server)?;
                if race.game().state().end.is_some() {
                    self.submit_race();
                }
            }
            Some(_) if self.waited < RESULT_TICKS => self.waited += 1,
            Some(_) => self.close_race(),
            None if self.arrivals.is_some() => self.take_arrivals(),
            None => self.start_when_ready(server)?,
        }
        self.offer_stage(server);
        self.follow_leaderboard(server);
        self.change_age = self.change_age.map(|age| age + 1);
        if before != self.progress() || self.change_age >= Some(RESYNC_TICKS) {
            self.change_age = None;
            server.resync_all();
        }
        Ok(())
    }

    /// What everyone is told of at once when it changes.
    fn progress(&self) -> (u32, bool, Option<u32>) {
        (self.races, self.race.is_some(), self.seconds_to_start())
    }

    fn seconds_to_start(&self) -> Option<u32> {
        let is_counting = self.race.is_none() && self.waited > 0;
        let has_undecided =
            self.guests.iter().any(|guest| guest.member.connected && guest.member.stance() == Role::Waiting);
        let grace = if has_undecided { GRACE_TICKS.saturating_sub(self.waited) } else { 0 };
        is_counting.then(|| grace.max(self.gathering).div_ceil(TICK_RATE))
    }

    /// The snapshot for `client`.
    pub fn snapshot(&mut self, client: ClientId) -> Snapshot {
        let stage = &self.stages[self.current];
        let you = self.guests.iter().position(|guest| guest.client == client);
        let member = |guest: &Guest| Member {
            is_racing: self.is_racing() && guest.seat.is_some(),
            ..guest.member.clone()
        };
        let board = self.leaderboard.as_deref();
        let lobby = Lobby {
            members: self.guests.iter().map(member).collect(),
            seconds_to_start: self.seconds_to_start(),
            you: you.unwrap_or(self.guests.len()) as u32,
            seat: you.and_then(|you| self.guests[you].seat),
            stage: stage.prepared.identity,
            title: stage.prepared.stage().title.clone(),
            index: self.current as u32,
            count: self.stages.len() as u32,
            races: self.races,
            room: self.number,
            takes_inputs: true,
            can_capture: self.options.allows_capture,
            takes_screenshots: self.options.allows_screenshots,
            is_capturing: self.page.is_busy(),
            capture_failure: if let PageJob::Failed(failure) = &self.page {
                failure.clone()
            } else {
                String::new()
            },
            is_ranked: board.is_some(),
            leaders: board.map(|board| board.leaders.clone()).unwrap_or_default(),
            ghost: board.and_then(|board| board.ghost.as_ref()).map_or(0, |(id, _)| *id),
            placing: you.and_then(|you| self.guests[you].placing.clone()),
        };
        let wanted =
            you.and_then(|you| self.guests[you].transfer.as_mut()).filter(|(stage, _)| *stage == lobby.stage);
        let transfer =
            wanted.is_some_and(|(_, is_due)| std::mem::take(is_due)).then(|| stage.transfer.clone());
        Snapshot {
            game: self.race.as_ref().map(|race| race.game().state().clone()),
            lobby: Some(lobby),
            parcel: transfer,
        }
    }

    fn handle_events(&mut self, server: &mut Server<MazeProtocol>) {
        while let Some(event) = server.poll_event() {
            if let Some(race) = &mut self.race {
                race.handle(&event);
            }
            self.handle(event);
        }
    }

    fn offer_stage(&mut self, server: &mut Server<MazeProtocol>) {
        let stage = &self.stages[self.current];
        if self.on_offer != Some(stage.prepared.identity) {
            if let Some(old) = self.on_offer.replace(stage.prepared.identity) {
                server.withdraw(old);
            }
            server.offer(stage.prepared.identity, Arc::clone(&stage.packed));
        }
    }

    fn handle(&mut self, event: ServerEvent<MazeProtocol>) {
        match event {
            ServerEvent::Joined { client, greeting } => {
                let member = Member {
                    name: clean_name(&String::from_utf8_lossy(&greeting)),
                    connected: true,
                    ..Member::default()
                };
                self.guests.push(Guest {
                    client,
                    member,
                    seat: None,
                    transfer: None,
                    is_surplus: false,
                    upload: None,
                    last_claim: None,
                    placing: None,
                });
            }
            ServerEvent::Left(client) => self.guests.retain(|guest| guest.client != client),
            ServerEvent::Disconnected(client) | ServerEvent::Reconnected(client) => {
                let is_race_full = self.count_ready() >= MAX_PLAYERS;
                for guest in self.guests.iter_mut().filter(|guest| guest.client == client) {
                    // While they were away, their place in the race was free for others.
                    if !guest.member.connected && guest.member.stance() == Role::Ready && is_race_full {
                        guest.member.set_stance(Role::Waiting);
                        guest.is_surplus = true;
                    }
                    guest.member.connected = matches!(event, ServerEvent::Reconnected(_));
                    guest.transfer = None;
                }
            }
            ServerEvent::Command(client, message) => match message.wish {
                None | Some(RoomRequest::Steer(_)) => return,
                Some(RoomRequest::Upload(part)) => return self.receive_part(client, part),
                Some(request) => self.grant(client, request),
            },
            _ => return,
        }
        self.change_age.get_or_insert(0);
    }

    fn grant(&mut self, client: ClientId, request: RoomRequest) {
        let ready = self.count_ready();
        let has_result = self.race.is_some() && !self.is_racing();
        let Some(guest) = self.guests.iter_mut().find(|guest| guest.client == client) else { return };
        match request {
            RoomRequest::Stance(role) => {
                guest.is_surplus =
                    role == Role::Ready as i32 && guest.member.stance != role && ready >= MAX_PLAYERS;
                if !guest.is_surplus {
                    guest.member.stance = role;
                }
            }
            RoomRequest::Name(name) => guest.member.name = clean_name(&name),
            RoomRequest::Fetch(stage) if stage == self.stages[self.current].prepared.identity => {
                guest.transfer = guest.transfer.filter(|&(sent, _)| sent == stage).or(Some((stage, true)));
            }
            // Nobody changes the stage under someone who has agreed to it.
            RoomRequest::Turn(by) if self.race.is_none() && ready == 0 => self.turn(by),
            // A result that still stands keeps its stage, so the turn waits.
            RoomRequest::Turn(by) if has_result && ready == 0 => self.next_turn = Some(by),
            RoomRequest::Capture(address) if self.options.allows_capture && !self.page.is_busy() => {
                self.page = PageJob::for_address(address)
            }
            _ => {}
        }
    }

    fn count_ready(&self) -> usize {
        self.guests
            .iter()
            .filter(|guest| guest.member.connected && guest.member.stance() == Role::Ready)
            .count()
    }

    /// Offers the next stage, unless someone has already agreed to the one that is shown.
    fn close_race(&mut self) {
        self.race = None;
        self.waited = 0;
        let usual = i32::from(self.count_ready() == 0);
        let by = self.next_turn.take().unwrap_or(usual);
        self.turn(by);
    }

    fn turn(&mut self, by: i32) {
        self.current = (self.current as i64 + i64::from(by)).rem_euclid(self.stages.len() as i64) as usize;
    }

    fn start_when_ready(&mut self, server: &mut Server<MazeProtocol>) -> Result<(), Error> {
        let has = |guest: &Guest, role| guest.member.connected && guest.member.stance() == role;
        let racers: Vec<_> =
            self.guests.iter().zip(1..).filter(|(guest, _)| has(guest, Role::Ready)).collect();
        self.waited = if racers.is_empty() { 0 } else { self.waited + 1 };
        self.gathering = if racers.len() < MAX_PLAYERS { self.gathering.saturating_sub(1) } else { 0 };
        if racers.is_empty()
            || self.gathering > 0
            || self.waited < GRACE_TICKS && self.guests.iter().any(|guest| has(guest, Role::Waiting))
        {
            return Ok(());
        }
        // Alone there is nobody to beat but the clock.
        let mode = if racers.len() == 1 { Mode::Solo } else { Mode::Race };
        let mut setup = Setup::new(mode, racers.iter().map(|(guest, _)| guest.member.name.as_str()))
            .with_lead_in(4 * TICK_RATE - 1);
        // A racer without a name keeps the number that the lobby shows for them.
        for (entrant, &(_, number)) in setup.entrants.iter_mut().zip(&racers) {
            entrant.number = number;
        }
        let mut race = Host::new(Arc::clone(&self.stages[self.current].prepared), &setup)?;
        let mut seats = 0..;
        for guest in &mut self.guests {
            guest.seat = has(guest, Role::Ready).then(|| seats.next()).flatten();
            if let Some(seat) = guest.seat {
                race.seat(guest.client, seat as usize..seat as usize + 1);
            }
            if guest.member.stance() == Role::Ready {
                guest.member.set_stance(Role::Waiting);
            }
        }
        if !self.page.is_busy() {
            self.page = PageJob::Idle;
        }
        race.publish_motion(server);
        self.follow_leaderboard(server);
        self.race = Some(race);
        self.races = self.races.wrapping_add(1);
        self.waited = 0;
        Ok(())
    }
}
