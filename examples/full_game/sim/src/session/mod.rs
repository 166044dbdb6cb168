//! The one client of a match.

mod link;
mod predictor;
mod stages;
mod timeline;
mod uploads;

use std::sync::Arc;
use std::time::Duration;

use wwm_netproto::{Client, ClientOptions, Cue, Effect, Motion, Payload, Refusal, Status};

pub use self::link::LinkState;
use self::link::LinkWatch;
use self::predictor::Predictor;
use self::stages::StageFetcher;
use self::timeline::Timeline;
use self::uploads::Uploader;
use crate::recording::Observer;
use crate::room_server::WRONG_LINK;
use crate::{
    Command, Error, Lobby, MazeProtocol, PreparedStage, RecordedMatch, ReplayPlayer, RoomRequest, Snapshot,
    StageTransfer, State, TICK_RATE,
};

/// What has happened in a [`Session`]. Its state already includes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SessionEvent {
    /// A snapshot has replaced the state by this.
    State(State),
    /// The motion has reached an effect.
    Effect {
        /// What happened.
        effect: Effect,
        /// Whether the effect is too old to be shown or heard.
        is_stale: bool,
    },
}

#[derive(Debug)]
enum Source {
    /// A server in this process. The tick to show has a fraction.
    Local {
        shown_tick: f32,
    },
    Room(LinkWatch),
    Recording {
        replay: Box<ReplayPlayer>,
        seconds: f32,
    },
}

/// Follows a match in this process, in a room on another machine or in a recording: one state, and effects and
/// motion on one timeline. It owns no socket or clock.
#[derive(Debug)]
pub struct Session {
    source: Source,
    client: Client<MazeProtocol>,
    timeline: Timeline,
    /// Kept after its match, for the result.
    state: State,
    has_match: bool,
    motion: Motion,
    link_state: LinkState,
    lobby: Option<Lobby>,
    stages: StageFetcher,
    uploads: Uploader,
    prepared: Option<Arc<PreparedStage>>,
    predictor: Option<Predictor>,
    /// Records a room's latest race.
    observer: Option<Observer>,
}

impl Session {
    /// A session for a [`LocalHost`](crate::LocalHost), which lets it steer every player.
    pub fn local() -> Self {
        let mut client = Client::new([0; 16], ClientOptions::LOCAL);
        client.connect();
        Self::with_source(Source::Local { shown_tick: 0.0 }, client)
    }

    /// A session for a [`Room`](crate::Room). `token` must be random: whoever knows it is this player.
    pub fn remote(token: [u8; 16], name: &str) -> Self {
        let client = Client::new(token, link::CLIENT_OPTIONS).with_greeting(name);
        Self::with_source(Source::Room(LinkWatch::default()), client)
    }

    /// A session that plays a recorded match from its beginning.
    pub fn replay(recorded: &RecordedMatch) -> Result<Self, Error> {
        let replay = Box::new(ReplayPlayer::new(recorded)?);
        let first = SessionEvent::State(replay.first_state().clone());
        let idle_client = Client::new([0; 16], ClientOptions::LOCAL);
        let mut session = Self::with_source(Source::Recording { replay, seconds: 0.0 }, idle_client);
        session.apply(&first);
        Ok(session)
    }

    fn with_source(source: Source, client: Client<MazeProtocol>) -> Self {
        Self {
            source,
            client,
            timeline: Timeline::default(),
            state: State::default(),
            has_match: false,
            motion: Motion::default(),
            link_state: LinkState::Good,
            lobby: None,
            stages: StageFetcher::default(),
            uploads: Uploader::default(),
            prepared: None,
            predictor: None,
            observer: None,
        }
    }

    /// The client, for a transport to feed. That of a replay stays unconnected.
    pub fn client(&mut self) -> &mut Client<MazeProtocol> {
        &mut self.client
    }

    /// The room, once its server has answered.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.lobby.as_ref()
    }

    /// The state of the match, while there is one.
    pub fn state(&self) -> Option<&State> {
        self.has_match.then_some(&self.state)
    }

    /// The state of the latest match, also when the room has moved on. Before the first it has no players.
    pub fn last_state(&self) -> &State {
        &self.state
    }

    /// The state with its elements as predicted: what a pilot should steer by.
    pub fn predicted_state(&self) -> Option<State> {
        self.state().map(|state| self.predictor.as_ref().map_or(state, Predictor::state).clone())
    }

    /// The seconds since a ball loosened a tile, as predicted; `None` if none ever has.
    pub fn tile_age(&self, tile: usize, clock: f32) -> Option<f32> {
        let state = self.predictor.as_ref().map_or(self.last_state(), Predictor::state);
        Some(clock - state.clock(state.tiles.get(tile)?.checked_sub(1)?))
    }

    /// What to draw. In a room the own ball and the elements are predicted, and the other balls interpolated.
    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    /// The seconds that a replay has left, which go below zero after its end; `None` for a live match.
    pub fn seconds_left(&self) -> Option<f32> {
        let Source::Recording { replay, seconds } = &self.source else { return None };
        Some(replay.seconds() - seconds)
    }

    /// The latest race in a room as it was seen here, without a texture. `prepared` must be its stage.
    pub fn recording(&self, prepared: &PreparedStage) -> Option<RecordedMatch> {
        self.observer.as_ref()?.recording(prepared, &self.state)
    }

    /// The files of the room's stage, once they have arrived. Prepare them for [`set_stage`](Self::set_stage).
    pub fn take_transfer(&mut self) -> Option<StageTransfer> {
        self.stages.take()
    }

    /// The share of the room's stage that has arrived, from 0 to 1, while it is being downloaded.
    pub fn download_fraction(&self) -> Option<f32> {
        let stage = self.lobby()?.stage;
        self.client
            .download_progress()
            .filter(|progress| progress.id == stage)
            .map(|progress| progress.fraction())
    }

    /// How the connection to the room stood at the last [`advance`](Self::advance).
    pub fn link_state(&self) -> LinkState {
        self.link_state
    }

    /// Takes the room's stage, without which the own ball can be neither predicted nor steered. A stage that is set
    /// beforehand is not fetched.
    pub fn set_stage(&mut self, prepared: Arc<PreparedStage>) {
        self.prepared = Some(prepared);
    }

    /// Whether the stage that was set is the one that the room is at.
    pub fn has_stage(&self) -> bool {
        self.prepared
            .as_ref()
            .zip(self.lobby())
            .is_some_and(|(prepared, lobby)| prepared.identity == lobby.stage)
    }

    /// Asks the server for something. Returns false if too much is waiting for a link that is down.
    pub fn request(&mut self, request: RoomRequest) -> bool {
        self.client.send(&request.into()).is_ok()
    }

    /// Sends the room a match that was played on this machine, to be ranked. [`Lobby::placing`] gives the outcome.
    pub fn submit_run(&mut self, recorded: &RecordedMatch) {
        if let Some(first) = &recorded.first {
            self.uploads.push(Some(first.stage), recorded.commands_only().to_bytes());
        }
    }

    /// Sends the room a picture's file to make stages of, if it [takes them](Lobby::takes_screenshots).
    pub fn offer_screenshot(&mut self, file: Vec<u8>) {
        self.uploads.push(None, file);
    }

    /// The host's best run on the stage with this identity, once it has arrived.
    pub fn ghost(&self, stage: u64) -> Option<&RecordedMatch> {
        self.stages
            .ghost
            .as_ref()
            .filter(|ghost| ghost.first.as_ref().is_some_and(|first| first.stage == stage))
    }

    /// Whether the host has said that it knows no such link.
    pub fn is_link_dead(&self) -> bool {
        matches!(self.client.status(), Status::Refused(Refusal::Dismissed(why)) if why.starts_with(WRONG_LINK))
    }

    /// Steers a ball; in a room it answers at once. Returns false if the command cannot be sent now.
    pub fn steer(&mut self, command: Command) -> bool {
        match (&self.source, &mut self.predictor) {
            (Source::Local { .. }, _) => self.request(RoomRequest::Steer(command)),
            (_, Some(predictor)) => {
                predictor.steer(command);
                // An input can be overtaken by the next, and giving up must not be.
                !command.retire || self.request(RoomRequest::Steer(command))
            }
            (_, None) => false,
        }
    }

    /// Moves on to `now`, the time since any fixed moment, and returns what has happened. The picture moves on by
    /// `seconds`, which are zero during a pause; a room cannot be paused, and ignores them.
    pub fn advance(&mut self, now: Duration, seconds: f32) -> Result<Vec<SessionEvent>, Error> {
        let mut events = self.receive(now);
        if let Some(shown) = self.client.motion(now) {
            self.motion.clone_from(shown);
            if let Some(observer) =
                self.observer.as_mut().filter(|_| self.has_match && self.state.end.is_none())
            {
                observer.see_motion(shown);
            }
        }
        match &mut self.source {
            Source::Local { shown_tick } => smooth_between_ticks(&mut self.motion, shown_tick, seconds),
            Source::Room(watch) => self.link_state = watch.update(now, &self.client),
            Source::Recording { replay, seconds: position } => {
                *position += seconds;
                self.motion.clone_from(replay.motion(*position));
                while let Some((_, effects)) = replay.poll(*position) {
                    events.extend(
                        effects.into_iter().map(|effect| SessionEvent::Effect { effect, is_stale: false }),
                    );
                }
            }
        }
        let seat = self.lobby().and_then(|lobby| lobby.seat).filter(|_| self.has_stage());
        let predicted =
            seat.zip(self.client.latest_motion()).map(|(seat, latest)| (seat as usize, latest.tick));
        events.extend(self.timeline.release(now, self.motion.tick, predicted));
        for event in &events {
            self.apply(event);
        }
        if let Some(seat) = seat.filter(|_| self.has_match) {
            self.predict(now, seat as usize)?;
        }
        Ok(events)
    }

    fn apply(&mut self, event: &SessionEvent) {
        match event {
            SessionEvent::State(state) => {
                self.state.clone_from(state);
                self.has_match = true;
            }
            SessionEvent::Effect { effect, .. } => {
                self.state.apply(effect);
                if let Some(observer) = &mut self.observer {
                    observer.see_effect(*effect);
                }
            }
        }
    }

    /// Puts what has arrived on the timeline, and returns what cannot wait.
    fn receive(&mut self, now: Duration) -> Vec<SessionEvent> {
        let mut events = Vec::new();
        while let Some(cue) = self.client.poll(now) {
            match cue {
                Cue::Snapshot(snapshot) => self.receive_snapshot(now, snapshot, &mut events),
                Cue::Start(playing) => {
                    let event =
                        SessionEvent::Effect { effect: *playing.effect(), is_stale: playing.is_skipped() };
                    self.timeline.push(now, playing.packet().tick, event);
                }
                _ => {}
            }
        }
        let has_stage = self.has_stage();
        self.stages.update(&mut self.client, has_stage, self.lobby.as_ref().map_or(0, |lobby| lobby.ghost));
        self.uploads.update(&mut self.client);
        events
    }

    fn receive_snapshot(&mut self, now: Duration, snapshot: Snapshot, events: &mut Vec<SessionEvent>) {
        let Snapshot { game, lobby, parcel: transfer } = snapshot;
        let race =
            |lobby: Option<&Lobby>| lobby.map(|lobby| (lobby.room, lobby.races, lobby.stage, lobby.seat));
        let is_same_match = self.has_match && race(self.lobby()) == race(lobby.as_ref());
        match game {
            // A snapshot has no tick, and is about as new as the newest frame.
            Some(state) if is_same_match => {
                let tick = self.client.latest_motion().map_or(0, |motion| motion.tick);
                self.timeline.push(now, tick, SessionEvent::State(state));
            }
            // Whatever still waits belongs to a match that is over.
            game => {
                self.timeline = Timeline::default();
                self.predictor = None;
                self.has_match = game.is_some();
                if let Some(first) = game.as_ref().filter(|_| lobby.is_some()) {
                    self.observer = Some(Observer::new(first));
                }
                *events = game.map(SessionEvent::State).into_iter().collect();
            }
        }
        self.lobby = lobby;
        let Some(stage) = self.lobby().map(|lobby| lobby.stage) else { return };
        if let Some(transfer) = transfer {
            self.stages.insert(stage, transfer);
        }
        self.stages.want(stage);
    }

    fn predict(&mut self, now: Duration, player: usize) -> Result<(), Error> {
        let takes_inputs = self.lobby().is_some_and(|lobby| lobby.takes_inputs);
        let predictor = match (&mut self.predictor, &self.prepared) {
            (Some(predictor), _) => predictor,
            (none, Some(prepared)) => none.insert(Predictor::new(Arc::clone(prepared), &self.state, player)?),
            (None, None) => return Ok(()),
        };
        predictor.advance(now, &mut self.client, takes_inputs, &self.state, &mut self.motion)
    }
}

/// Frames and ticks do not line up, so the newest tick is up to a tick early or late. Sliding the balls along
/// their velocity to an evenly running clock hides that, without the delay of a buffer.
fn smooth_between_ticks(motion: &mut Motion, shown_tick: &mut f32, seconds: f32) {
    let newest = motion.tick as f32;
    *shown_tick += seconds * TICK_RATE as f32;
    *shown_tick += (newest - *shown_tick) * (1.0 - (-4.0 * seconds).exp());
    *shown_tick = shown_tick.clamp(newest - 1.0, newest + 1.0);
    for body in &mut motion.bodies {
        for axis in [0, 2] {
            body.position[axis] += body.velocity[axis] * (*shown_tick - newest) / TICK_RATE as f32;
        }
    }
}
