//! A live match, from its opening to its result.

use std::sync::Arc;
use std::time::Duration;

use wwm_game_sim::{Error, Mode, Phase, Session, Setup, TICK_RATE};

use super::activity::{Game, Origin};
use super::{Activity, Lesson, Overlay, PlayPhase, Screen};
use crate::phone::PhoneId;
use crate::ranking::Records;
use crate::scenery::OPENING_SECONDS;
use crate::sound::Sound;
use crate::view::Reaction;
use crate::{Device, LoadedStage, MatchView, Request, Score};

/// How long the result takes to count up.
pub(crate) const TALLY_SECONDS: f32 = 2.4;
/// When, in that time, the medal appears.
pub(crate) const MEDAL_SECONDS: f32 = 0.4;
pub(crate) const RESUME_SECONDS: f32 = 3.0;
pub(crate) const HINT_SECONDS: f32 = 4.0;
const RETRY_LEAD_IN: u32 = TICK_RATE / 4;
const OVERVIEW_SECONDS: f32 = 0.55;

impl Screen {
    /// Has the shell start a match. Its players share this screen: the `racers`, or else one.
    pub(super) fn start_match(
        &mut self,
        stage: Arc<LoadedStage>,
        setup: Setup,
        origin: Origin,
        racers: Option<Vec<Device>>,
    ) {
        let players = 0..racers.as_ref().map_or(1, Vec::len);
        let mut view = MatchView::new(Arc::clone(&stage), Session::local(), Some(players), &self.settings);
        let is_run = matches!(origin, Origin::Run(_));
        view.has_portals = is_run && setup.mode() != Mode::Race;
        view.opening = 0.0;
        let records = Records::of(&self.history.scores, stage.prepared.stage().identity());
        self.request(Request::StartMatch(stage, setup.clone()));
        self.request(Request::LoadScores);
        let game = Game { setup, racers, records, ..Game::new(view, origin) };
        self.go(Activity::Playing(Box::new(game), PlayPhase::Opening));
        // A room's lobby has already shown its stage.
        if self.settings.reduced_motion || !is_run {
            self.finish_opening();
        }
    }

    pub(super) fn take_scores(&mut self, scores: Vec<Score>) {
        if let Some(game) = self.activity.game_mut().filter(|game| !game.is_stored) {
            game.records = Records::of(&scores, game.view.stage().identity());
        }
        self.change_menu(|screen| screen.history.scores = scores);
    }

    /// A room has moved on from a stage that was won.
    pub(crate) fn can_retry(&self) -> bool {
        self.activity.game().is_some_and(|game| match game.origin {
            Origin::Run(_) => true,
            Origin::Alone(..) => !game.view.has_winner(),
            Origin::Race(_) => false,
        })
    }

    /// Plays the stage again, with the balls that it began with and no opening.
    pub(super) fn retry(&mut self) {
        let can_retry = self.can_retry();
        let Some(game) = self.activity.game_mut().filter(|_| can_retry) else { return };
        let is_abandoned = !std::mem::replace(&mut game.is_stored, true);
        let stage = Arc::clone(&game.view.loaded);
        let setup = game.setup.clone();
        if is_abandoned {
            self.request(Request::DiscardMatch);
        }
        self.retries += 1;
        match self.activity.run_mut() {
            Some(run) => {
                run.carried = run.carried.take().map(|_| setup);
                self.start_stage_after(0, RETRY_LEAD_IN);
                self.finish_opening();
            }
            None => {
                if let Some((room, session)) = self.take_room() {
                    self.start_match(
                        stage,
                        setup.with_lead_in(RETRY_LEAD_IN),
                        Origin::Alone(room, session),
                        None,
                    );
                }
            }
        }
    }

    /// Moves on to `phase`, and stops or resumes the clock of a match on this machine.
    pub(super) fn set_phase(&mut self, phase: PlayPhase) {
        let is_waiting = self.missing_device().is_some();
        let Activity::Playing(mut game, _) = std::mem::take(&mut self.activity) else {
            unreachable!("only a match has phases")
        };
        game.is_waiting = is_waiting;
        if !matches!(game.origin, Origin::Race(..)) {
            self.request(Request::SetPaused(phase != PlayPhase::Rolling));
        }
        self.go(Activity::Playing(game, phase));
    }

    pub(super) fn finish_opening(&mut self) {
        let Some(game) = self.activity.game_mut() else { return };
        game.view.opening = 1.0;
        // The next frames come here again.
        if self.is_loading_scenery() {
            return;
        }
        let can_play = self.missing_device().is_none() && self.has_focus;
        self.set_phase(if can_play { PlayPhase::Rolling } else { PlayPhase::Paused });
    }

    pub(super) fn pause(&mut self, phase: PlayPhase) {
        if self.activity.game().is_some_and(|game| game.view.ended_at.is_none()) {
            self.set_phase(phase);
        }
    }

    pub(super) fn resume(&mut self) {
        if self.activity.phase() == Some(PlayPhase::Paused) {
            self.learn(Lesson::Map, Lesson::Goal);
        }
        self.go_on_without_absent();
        self.set_phase(PlayPhase::Rolling);
    }

    pub(super) fn set_window_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
        if !has_focus
            && self.activity.phase() == Some(PlayPhase::Rolling)
            && self.activity.remote_race().is_none()
        {
            self.pause(PlayPhase::Paused);
        }
    }

    pub(super) fn jump(&mut self, device: Device) {
        if let Some(seat) = self.seat_of(device)
            && let Some(seat) = self.activity.game_mut().and_then(|game| game.view.seats.get_mut(seat))
        {
            seat.wants_jump = true;
        }
        self.learn(Lesson::Jump, Lesson::Map);
    }

    /// Has a match on this machine stored, unless it ended earlier, and carries its score and balls over.
    pub(super) fn end_match(&mut self) {
        let Some(Game { view, origin, is_stored, setup, .. }) = self.activity.game_mut() else { return };
        if std::mem::replace(is_stored, true) {
            return;
        }
        let carried = (view.state().mode() == Mode::Solo && !view.state().players.is_empty())
            .then(|| view.state().carried_over());
        match origin {
            Origin::Race(..) => {
                let recorded = view.session.recording(&view.loaded.prepared).filter(|_| view.is_steered);
                let request =
                    recorded.map(|recorded| Request::StoreRace(Arc::clone(&view.loaded), Box::new(recorded)));
                return request.map_or((), |request| self.request(request));
            }
            Origin::Alone(room, session) => room.finish_stage(session, carried.filter(|_| view.has_winner())),
            Origin::Run(run) if run.lesson.is_some() => {
                self.settings.has_seen_tutorial = true;
                self.save_settings();
            }
            Origin::Run(run) => {
                if let Some(carried) = carried {
                    run.count_match(view.stage().identity(), setup, carried);
                }
            }
        }
        self.request(Request::EndMatch);
    }

    pub(super) fn receive(&mut self, bytes: &[u8]) {
        // Until the shell has heard of a new match, what it brings is the old one's.
        let is_stale = self.requests.iter().any(|request| matches!(request, Request::StartMatch(..)));
        let is_local = self.activity.remote_race().is_none();
        if let Some(game) = self.activity.game_mut().filter(|_| is_local && !is_stale)
            && let Err(error) = game.view.session.client().receive(self.now.unwrap_or_default(), bytes)
        {
            self.notify(self.words.problem(crate::Problem::Other, &error.to_string()));
        }
    }

    /// Hands the players' steering to the match. [`update`](Self::update) does it too; call this as soon as
    /// input arrives, so that it need not wait for the next frame.
    pub fn send_input(&mut self) {
        let is_rolling = self.activity.phase() == Some(PlayPhase::Rolling);
        let is_remote = self.activity.remote_race().is_some();
        let devices = self.steering_devices().to_vec();
        let Some(Game { view, .. }) = self.activity.game_mut() else { return };
        for (seat, device) in view.seats.iter_mut().zip(devices) {
            let held = self.devices.controllers.get(&device).map(|own| own.steering);
            seat.steering = held.filter(|_| is_rolling).unwrap_or_default();
            seat.steering.power |= self.settings.always_power && matches!(device, Device::Phone(_));
        }
        // A race on another machine goes on behind the menu, so the ball must let go.
        if (is_rolling || is_remote) && view.ended_at.is_none() {
            view.send_commands();
        }
        while !is_remote
            && let Some(bytes) = view.session.client().poll_transmit(self.now.unwrap_or_default())
        {
            self.requests.push_back(Request::Send(bytes));
        }
    }

    pub(super) fn advance_game(&mut self, now: Duration, seconds: f32) -> Result<(), Error> {
        let is_animating = self.is_animating();
        let is_loading = self.is_loading_scenery();
        let phase = self.activity.phase();
        let is_stopped =
            matches!(phase, Some(PlayPhase::Paused | PlayPhase::Resuming | PlayPhase::Portal(_)));
        let is_running = is_animating && (!is_stopped || self.activity.remote_race().is_some());
        let overlay = self.overlay();
        let Some(Game { view, .. }) = self.activity.game_mut() else { return Ok(()) };
        let is_photo = overlay == Some(Overlay::Photo);
        let shows_map = phase == Some(PlayPhase::Paused) && !is_photo || overlay == Some(Overlay::Card);
        view.orbit = is_photo.then(|| view.orbit.unwrap_or((0.0, 1.0)));
        if phase.is_none() {
            view.zoom = 1.0;
        }
        view.advance(now, if is_running { seconds } else { 0.0 }, &self.settings)?;
        let step =
            if self.settings.reduced_motion || !is_animating { 1.0 } else { seconds / OVERVIEW_SECONDS };
        view.overview = (view.overview + if shows_map { step } else { -step }).clamp(0.0, 1.0);
        if !is_loading {
            view.opening = (view.opening + seconds / OPENING_SECONDS).min(1.0);
        }
        for reaction in std::mem::take(&mut view.reactions) {
            self.perform(reaction);
        }
        self.send_input();
        self.explain_novelty();
        self.advance_phase(seconds);
        Ok(())
    }

    /// Shows the hint for a kind of element when a player first comes near one.
    fn explain_novelty(&mut self) {
        let Activity::Playing(game, PlayPhase::Rolling) = &mut self.activity else { return };
        // A hint gets half of its time before the next may replace it.
        let is_free = game.hint.is_none_or(|(_, since)| game.view.time - since > HINT_SECONDS / 2.0);
        let seen = &mut self.settings.hints_seen;
        if let Some(novelty) =
            game.view.novelty(|name| !is_free || !game.view.is_steered || seen.contains(name))
        {
            seen.insert(novelty.into());
            game.hint = Some((novelty, game.view.time));
            self.save_settings();
        }
    }

    fn advance_phase(&mut self, seconds: f32) {
        if self.view().is_some_and(|view| view.ended_at.is_some()) {
            self.end_match();
        }
        let Some(view) = self.view() else { return };
        let is_powered =
            view.state().players.first().is_some_and(|own| own.power && own.phase() == Phase::Rolling);
        let dwell = self.menus.dwell;
        let crossed = |interval: f32| (dwell / interval).floor() > ((dwell - seconds) / interval).floor();
        match (self.activity.phase(), self.activity.run().and_then(|run| run.lesson)) {
            (Some(PlayPhase::Opening), _) if view.opening >= 1.0 => self.finish_opening(),
            (Some(PlayPhase::Rolling), _) if view.is_over() => {
                if let Activity::Playing(game, _) = std::mem::take(&mut self.activity) {
                    self.go(Activity::Results(game));
                }
            }
            (Some(PlayPhase::Paused | PlayPhase::Portal(_)), _) if view.ended_at.is_some() => {
                self.set_phase(PlayPhase::Rolling)
            }
            (Some(PlayPhase::Rolling), Some(lesson @ Lesson::Roll(rolled))) if is_powered => {
                self.learn(lesson, if rolled > 2.0 { Lesson::Jump } else { Lesson::Roll(rolled + seconds) });
            }
            (Some(PlayPhase::Resuming), _) if dwell >= RESUME_SECONDS => self.resume(),
            (Some(PlayPhase::Resuming), _) if crossed(1.0) => self.play_sound(Sound::Countdown),
            (None, _) if self.is_tallying() && (dwell - seconds..dwell).contains(&MEDAL_SECONDS) => {
                let ticks = view.state().players.first().and_then(|own| own.goal_time);
                let times = view.loaded.medal_times().filter(|_| view.state().mode() == Mode::Solo);
                if let Some(medal) = times.zip(ticks).and_then(|(times, ticks)| times.medal_for(ticks)) {
                    self.play_sound(Sound::Medal(medal));
                }
            }
            (None, _) if self.is_tallying() && crossed(0.08) => self.play_sound(Sound::Tally),
            _ => {}
        }
    }

    fn perform(&mut self, reaction: Reaction) {
        let is_free = self.activity.run().is_some_and(|run| run.lesson.is_none());
        match reaction {
            Reaction::Sound(sound) => self.play_sound(sound),
            Reaction::Vibrate { player, strength } if !self.settings.reduced_motion => {
                let seat = if self.activity.racers().is_some() { player } else { 0 };
                if let Some(&Device::Phone(id)) = self.steering_devices().get(seat) {
                    self.devices.phones.vibrate(PhoneId(id), strength);
                }
            }
            Reaction::Portal(portal) if is_free && self.activity.phase() == Some(PlayPhase::Rolling) => {
                self.pause(PlayPhase::Portal(portal))
            }
            Reaction::Vibrate { .. } | Reaction::Portal(_) => {}
        }
    }
}
