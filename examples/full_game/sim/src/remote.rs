//! A client's end of a room.

use std::sync::Arc;
use std::time::Duration;

use wwm_netproto::{Client, ClientOptions, Cue, Effect, Motion};

use crate::predictor::Predictor;
use crate::{Command, Course, Error, Lobby, MazeProtocol, Parcel, State, Wish};

/// What a [`Remote`] has learnt, in order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Report {
    /// The match is now this.
    State(State),
    /// This happened in it.
    Effect {
        /// What.
        effect: Effect,
        /// Whether it is too late to show.
        is_stale: bool,
    },
    /// The room's stage has arrived. Prepare it, and give it to [`Remote::set_course`].
    Parcel(Parcel),
}

/// Follows a room, fetches its stages, and predicts the player's own ball. It owns no socket or clock.
#[derive(Debug)]
pub struct Remote {
    client: Client<MazeProtocol>,
    lobby: Option<Lobby>,
    state: Option<State>,
    course: Option<Arc<Course>>,
    /// The stage that has arrived last.
    fetched: Option<u64>,
    predictor: Option<Predictor>,
    motion: Motion,
    last_update: Option<Duration>,
}

impl Remote {
    /// `token` must be random: whoever knows it is this player.
    pub fn new(token: [u8; 16], name: &str) -> Self {
        let mut options = ClientOptions::DEFAULT;
        options.timeout = Duration::from_secs(30); // a stage is one long message
        let (client, motion) = (Client::new(token, options).with_greeting(name), Motion::default());
        Self {
            client,
            lobby: None,
            state: None,
            course: None,
            fetched: None,
            predictor: None,
            motion,
            last_update: None,
        }
    }

    /// The client, for a transport to feed.
    pub fn client(&mut self) -> &mut Client<MazeProtocol> {
        &mut self.client
    }

    /// The room, once the server has answered.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.lobby.as_ref()
    }

    /// The race, while there is one.
    pub fn state(&self) -> Option<&State> {
        self.state.as_ref()
    }

    /// What to draw: the own ball and the lifts predicted, the other balls interpolated.
    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    /// Whether the room's stage has been fetched and prepared.
    pub fn has_course(&self) -> bool {
        self.course
            .as_ref()
            .zip(self.lobby.as_ref())
            .is_some_and(|(course, lobby)| course.identity == lobby.stage)
    }

    /// Takes the stage of a [`Report::Parcel`].
    pub fn set_course(&mut self, course: Arc<Course>) {
        self.course = Some(course);
    }

    /// Asks the room for something. Returns false if too much is waiting for a link that is down.
    pub fn wish(&mut self, wish: Wish) -> bool {
        self.client.send(&wish.into()).is_ok()
    }

    /// Steers the own ball, which answers at once. Returns false if the command cannot be sent now.
    pub fn steer(&mut self, command: Command) -> bool {
        self.predictor
            .as_mut()
            .map(|predictor| predictor.stamp(command))
            .is_some_and(|command| self.wish(Wish::Steer(command)))
    }

    /// Moves on to `now`, and returns what has happened.
    pub fn update(&mut self, now: Duration) -> Result<Vec<Report>, Error> {
        let seconds = now.saturating_sub(self.last_update.replace(now).unwrap_or(now)).as_secs_f32();
        let reports = self.listen(now);
        let seat = self.lobby.as_ref().and_then(|lobby| lobby.seat).filter(|_| self.has_course());
        let Some(state) = &self.state else { return Ok(reports) };
        if let (None, Some(seat), Some(course)) = (&self.predictor, seat, &self.course) {
            self.predictor = Some(Predictor::new(Arc::clone(course), state, seat as usize)?);
        }
        if let Some(shown) = self.client.motion(now) {
            self.motion.clone_from(shown);
        }
        if let Some(predictor) = &mut self.predictor {
            let (feedback, round_trip) =
                (self.client.take_feedback(), self.client.round_trip().unwrap_or_default());
            if let Some((feedback, latest)) = feedback.zip(self.client.latest_motion()) {
                predictor.correct(state, latest, &feedback, round_trip)?;
            }
            predictor.advance(state, seconds, &mut self.motion)?;
        }
        Ok(reports)
    }

    /// The race with its lifts as predicted: what a pilot should steer by.
    pub fn predicted_state(&self) -> Option<State> {
        let state = self.state.clone()?;
        Some(State {
            lifts: self.predictor.as_ref().map_or(state.lifts.clone(), |predictor| predictor.trips().into()),
            ..state
        })
    }

    fn listen(&mut self, now: Duration) -> Vec<Report> {
        let mut reports = Vec::new();
        while let Some(cue) = self.client.poll(now) {
            match cue {
                Cue::Snapshot(view) => {
                    let lobby = view.lobby.unwrap_or_default();
                    if view.game.is_none()
                        || self.lobby.as_ref().is_none_or(|known| known.races != lobby.races)
                    {
                        self.predictor = None;
                    }
                    if let Some(parcel) = view.parcel {
                        self.fetched = Some(lobby.stage);
                        reports.push(Report::Parcel(parcel));
                    } else if self.fetched != Some(lobby.stage) {
                        self.wish(Wish::Fetch(lobby.stage));
                    }
                    reports.extend(view.game.clone().map(Report::State));
                    (self.lobby, self.state) = (Some(lobby), view.game);
                }
                Cue::Start(playing) => {
                    self.state.iter_mut().for_each(|state| state.apply(playing.effect()));
                    reports
                        .push(Report::Effect { effect: *playing.effect(), is_stale: playing.is_skipped() });
                }
                _ => {}
            }
        }
        reports
    }
}
