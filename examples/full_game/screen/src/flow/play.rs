//! A run: from a chosen page through its matches to their results.

use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::{Mode, Phase, Setup, TICK_RATE, Wish};

use super::{Place, Screen};
use crate::phone::PhoneId;
use crate::scenery::OPENING_SECONDS;
use crate::show::Reaction;
use crate::sound::Sound;
use crate::{Device, Level, PageChoice, Progress, Request, Show};

/// How long the result takes to count up.
pub(crate) const TALLY_SECONDS: f32 = 2.4;
pub(crate) const RESUME_SECONDS: f32 = 3.0;
const TUTORIAL_PAGE: &str = "welcome";
const OVERVIEW_SECONDS: f32 = 0.55;
/// Bundled pages link to each other under this address, which by RFC 2606 can never exist.
pub(crate) const BUNDLED_HOST: &str = "https://wwm.invalid/";

/// What the tutorial asks for next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lesson {
    Roll,
    Jump,
    Map,
    Goal,
}

/// Pages played one after another, with score and balls carried over.
#[derive(Debug)]
pub(crate) struct Run {
    /// For the next match.
    pub setup: Setup,
    /// The current page's stages, as far as they are made.
    pub levels: Vec<Arc<Level>>,
    pub count: usize,
    pub index: usize,
    pub lesson: Option<Lesson>,
    /// The seconds spent rolling under POWER in the first lesson.
    rolled: f32,
    /// What was typed, to be remembered once it has proved to be a page.
    typed: Option<String>,
    /// Whether the next page continues this run: a match has been played, and it was not the last ball's.
    pub can_go_on: bool,
}

impl Screen {
    /// The player has a way to steer.
    pub(super) fn begin_playing(&mut self) {
        match self.destination.take() {
            _ if self.online.is_some() => self.go(Place::Room),
            Some(kind) => self.request(Request::EnterRoom(kind)),
            None if self.is_guest => self.go(Place::Title),
            None if self.settings.has_seen_tutorial => self.go(Place::Choose),
            None => self.begin_tutorial(),
        }
    }

    pub(super) fn begin_tutorial(&mut self) {
        (self.run, self.mode) = (None, Mode::Practice);
        self.open(PageChoice::Bundled(TUTORIAL_PAGE.into()));
        self.run.iter_mut().for_each(|run| run.lesson = Some(Lesson::Roll));
    }

    pub(super) fn open(&mut self, page: PageChoice) {
        let (mode, names) = match self.mode {
            Mode::Race if !self.racers.is_empty() => {
                (Mode::Race, (0..self.racers.len()).map(|seat| self.racer_name(seat)).collect())
            }
            Mode::Race => (Mode::Solo, vec![self.settings.name.clone()]),
            mode => (mode, vec![self.settings.name.clone()]),
        };
        self.mode = mode;
        let earlier =
            self.run.take().filter(|run| run.can_go_on && run.setup.mode() == mode && mode == Mode::Solo);
        if earlier.is_none() {
            self.request(Request::BeginRun);
        }
        let lead_in = if mode == Mode::Race { 3 * TICK_RATE } else { TICK_RATE / 2 };
        self.run = Some(Run {
            can_go_on: earlier.is_some(),
            setup: earlier.map_or_else(
                || Setup::new(mode, names.iter().map(String::as_str)).with_lead_in(lead_in),
                |run| run.setup,
            ),
            levels: Vec::new(),
            count: 1,
            index: 0,
            lesson: None,
            rolled: 0.0,
            typed: if let PageChoice::Typed(text) = &page { Some(text.clone()) } else { None },
        });
        (self.progress, self.failure) = (Progress::Opening, None);
        self.request(Request::Load(page));
        self.go(Place::Building);
    }

    pub(super) fn take_level(&mut self, level: Arc<Level>, count: usize) {
        let Some(run) = &mut self.run else { return };
        run.levels.push(level);
        run.count = count;
        if let Some(typed) = run.typed.take() {
            self.settings.remember(&typed);
            self.address.clear();
            self.save_settings();
        }
        if self.place == Place::Building {
            self.start_stage();
        }
    }

    /// Starts the run's current stage, or waits for it to be made.
    pub(super) fn start_stage(&mut self) {
        let Some(run) = &mut self.run else { return };
        let Some(level) = run.levels.get(run.index).cloned() else { return self.go(Place::Building) };
        let setup = run.setup.clone();
        match Show::local(Arc::clone(&level), setup.entrants.len(), &self.settings) {
            Ok(mut show) => {
                (show.opening, run.can_go_on) = (0.0, true);
                self.game = Some(show);
            }
            Err(error) => {
                self.go(Place::Building);
                return self.fail(error.to_string());
            }
        }
        let ghost =
            (self.settings.ghost && setup.mode() == Mode::Solo).then(|| level.course.stage().identity());
        self.request(Request::StartMatch(level, setup));
        self.requests.extend(ghost.map(Request::LoadGhost));
        self.go(Place::Opening);
        if self.settings.reduced_motion {
            self.finish_opening();
        }
    }

    pub(super) fn finish_opening(&mut self) {
        self.game.iter_mut().for_each(|game| game.opening = 1.0);
        if self.missing_device().is_some() || !self.has_focus {
            self.pause(Place::Paused)
        } else {
            self.resume()
        }
    }

    pub(super) fn pause(&mut self, place: Place) {
        if self.game.as_ref().is_some_and(|game| game.ended_at.is_none()) {
            self.request(Request::SetPaused(true));
            self.go(place);
        }
    }

    pub(super) fn resume(&mut self) {
        if self.place == Place::Paused {
            self.learn(Lesson::Map, Lesson::Goal);
        }
        self.request(Request::SetPaused(false));
        self.go(Place::Play);
    }

    pub(super) fn jump(&mut self, device: Device) {
        let seat = self.seat_of(device);
        if let Some(seat) = self.game.as_mut().zip(seat).and_then(|(game, seat)| game.seats.get_mut(seat)) {
            seat.wants_jump = true;
        }
        self.learn(Lesson::Jump, Lesson::Map);
    }

    fn learn(&mut self, lesson: Lesson, next: Lesson) {
        if let Some(run) = self.run.as_mut().filter(|run| run.lesson == Some(lesson)) {
            run.lesson = Some(next);
            self.play_sound(Sound::Confirm);
        }
    }

    /// Has the match stored, and carries its score and balls over.
    pub(super) fn end_match(&mut self) {
        self.request(Request::EndMatch);
        let (Some(run), Some(game)) = (&mut self.run, &self.game) else { return };
        if run.setup.mode() == Mode::Solo && !game.state.players.is_empty() {
            run.setup = game.state.carried_over();
            run.can_go_on = game.state.players.iter().all(|player| player.phase() != Phase::Out);
        }
        if run.lesson.is_some() {
            self.settings.has_seen_tutorial = true;
            self.save_settings();
        }
    }

    pub(super) fn follow_portal(&mut self, portal: usize) {
        let portal = self.game.as_ref().and_then(|game| game.level.course.stage().portals.get(portal));
        let Some(url) = portal.map(|portal| portal.url.clone()) else { return };
        self.end_match();
        self.open(
            url.strip_prefix(BUNDLED_HOST)
                .map_or(PageChoice::Linked(url.clone()), |name| PageChoice::Bundled(name.into())),
        );
    }

    /// Leaves the run behind: by way of the ranking, if it has a score for it.
    pub(super) fn finish_run(&mut self, otherwise: Place) {
        self.request(Request::CancelLoad);
        let run = self.run.take();
        let has_score =
            |run: &Run| run.setup.mode() == Mode::Solo && run.setup.entrants.iter().any(|own| own.score > 0);
        if run.as_ref().is_some_and(|run| run.lesson.is_some()) {
            self.mode = Mode::Solo;
        }
        if run.as_ref().is_some_and(has_score) {
            self.name.clone_from(&self.settings.name);
            self.go(Place::NameEntry);
        } else {
            self.game = None;
            self.go(otherwise);
        }
    }

    pub(super) fn receive(&mut self, bytes: &[u8]) {
        let now = self.now.unwrap_or_default();
        if let Some(Err(error)) =
            self.game.as_mut().and_then(Show::client).map(|client| client.receive(now, bytes))
        {
            self.notify(error.to_string());
        }
    }

    /// Hands the players' steering to the match. [`update`](Self::update) does it too; call this as soon as
    /// input arrives, so that it need not wait for the next frame.
    pub fn send_input(&mut self) {
        let Some(game) = &mut self.game else { return };
        for (index, seat) in game.seats.iter_mut().enumerate() {
            let device =
                if self.mode == Mode::Race { self.racers.get(index).copied() } else { Some(self.device) };
            let held = device.and_then(|device| self.controllers.get(&device)).map(|own| own.steering);
            seat.steering = held.filter(|_| self.place == Place::Play).unwrap_or_default();
            seat.steering.power |= self.settings.always_power && matches!(device, Some(Device::Phone(_)));
        }
        // A race on another machine goes on behind the menu, so the ball must let go.
        let is_heard = (self.place == Place::Play || self.online.is_some()) && game.ended_at.is_none();
        for command in if is_heard { game.take_commands() } else { Vec::new() } {
            // Only thousands of unanswered commands fail, and by then the link is being made anew.
            match &mut self.online {
                Some(online) => _ = online.remote.steer(command),
                None => _ = game.client().map(|client| client.send(&Wish::Steer(command).into())),
            }
        }
        let now = self.now.unwrap_or_default();
        while let Some(bytes) = game.client().and_then(|client| client.poll_transmit(now)) {
            self.requests.push_back(Request::Send(bytes));
        }
    }

    pub(super) fn advance_game(&mut self, now: Duration, seconds: f32) {
        let (base, is_animating) = (self.base(), self.is_animating());
        let Some(game) = &mut self.game else { return };
        let is_running = is_animating
            && (self.online.is_some() || matches!(self.place, Place::Opening | Place::Play | Place::Result));
        let had_ended = game.ended_at.is_some();
        game.advance(now, if is_running { seconds } else { 0.0 }, &self.settings);
        let step =
            if self.settings.reduced_motion || !is_animating { 1.0 } else { seconds / OVERVIEW_SECONDS };
        game.overview = (game.overview + if base == Place::Paused { step } else { -step }).clamp(0.0, 1.0);
        if self.place == Place::Opening {
            game.opening = (game.opening + seconds / OPENING_SECONDS).min(1.0);
        }
        let is_rolling =
            game.state.players.first().is_some_and(|own| own.power && own.phase() == Phase::Rolling);
        let (has_ended, is_over, has_opened) = (game.ended_at.is_some(), game.is_over(), game.opening >= 1.0);
        for reaction in std::mem::take(&mut game.reactions) {
            self.perform(reaction);
        }
        self.send_input();
        if has_ended && !had_ended {
            self.end_match();
        }
        let crossed =
            |interval: f32| (self.dwell / interval).floor() > ((self.dwell - seconds) / interval).floor();
        match self.place {
            Place::Opening if has_opened => self.finish_opening(),
            Place::Play if is_over => self.go(Place::Result),
            Place::Paused | Place::Portal(_) if has_ended => self.go(Place::Play),
            Place::Play if is_rolling => {
                let rolled = self
                    .run
                    .iter_mut()
                    .map(|run| {
                        run.rolled += seconds;
                        run.rolled
                    })
                    .last();
                if rolled > Some(2.0) {
                    self.learn(Lesson::Roll, Lesson::Jump);
                }
            }
            Place::Resuming if self.dwell >= RESUME_SECONDS => self.resume(),
            Place::Resuming if crossed(1.0) => self.play_sound(Sound::Countdown),
            Place::Result if self.dwell < TALLY_SECONDS && crossed(0.08) => self.play_sound(Sound::Tally),
            _ => {}
        }
    }

    fn perform(&mut self, reaction: Reaction) {
        match reaction {
            Reaction::Sound(sound) => self.play_sound(sound),
            Reaction::Vibrate { player, strength } if !self.settings.reduced_motion => {
                let device = if self.mode == Mode::Race {
                    self.racers.get(player).copied()
                } else {
                    Some(self.device)
                };
                if let Some(Device::Phone(id)) = device {
                    self.handsets.vibrate(PhoneId(id), strength);
                }
            }
            Reaction::Portal(portal)
                if self.place == Place::Play && self.run.as_ref().is_some_and(|run| run.lesson.is_none()) =>
            {
                self.pause(Place::Portal(portal));
            }
            Reaction::Vibrate { .. } | Reaction::Portal(_) => {}
        }
    }
}
