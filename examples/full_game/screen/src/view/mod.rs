//! A match as it is seen and heard. It follows from a snapshot, effects and motion alone.

mod ball;
mod camera;
mod framing;
mod ghost;
mod guide;
mod hint;
mod progress;
mod reactions;

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use wwm_game_sim::{Command, Error, Mode, Phase, RecordedMatch, Session, SessionEvent, State};
use wwm_maze_core::Stage;
use wwm_netproto::Motion;
use wwm_physics::World;
use wwm_render::ChaseCamera;

pub(crate) use self::ball::{BallView, DRAW_IN_SECONDS};
use self::ghost::Ghost;
pub(crate) use self::guide::way_to_goal;
pub(crate) use self::hint::Novelty;
pub(crate) use self::reactions::{Reaction, Sign};
use crate::scenery::sea_level;
use crate::sound::Sound;
use crate::{LoadedStage, Settings, Steering};

/// A player who has a share of the screen.
#[derive(Debug)]
pub(crate) struct Seat {
    pub player: usize,
    pub chase: ChaseCamera,
    pub steering: Steering,
    pub wants_jump: bool,
    /// The big word in the middle of their view, and since when.
    pub sign: Option<(Sign, f32)>,
    sent: Command,
    /// Whether the camera has yet to be put behind a ball that has restarted.
    is_restarting: bool,
    /// The mode that the camera was last set up for.
    camera: crate::settings::CameraMode,
}

/// One match on one stage, live or recorded.
#[derive(Debug)]
pub struct MatchView {
    pub(crate) loaded: Arc<LoadedStage>,
    pub(crate) session: Session,
    pub(crate) balls: Vec<BallView>,
    pub(crate) seats: Vec<Seat>,
    /// Seconds on the view's own clock, which stops for a pause.
    pub(crate) time: f32,
    /// From 0 to 1 during the opening.
    pub(crate) opening: f32,
    /// From 0 behind the ball to 1 above the whole stage.
    pub(crate) overview: f32,
    /// Whether the seats play, and do not only watch.
    pub(crate) is_steered: bool,
    /// Portals lead to pages that only a player's own machine opens, and a race has one stage.
    pub(crate) has_portals: bool,
    /// When the match ended, on the view's clock.
    pub(crate) ended_at: Option<f32>,
    pub(crate) reactions: Vec<Reaction>,
    /// For each element, when a ball last touched it, on the view's clock.
    pub(crate) touches: Vec<f32>,
    /// Tells views apart, even on one stage.
    pub(crate) identity: Arc<()>,
    pub(crate) ghost: Option<Ghost>,
    pub(crate) progress: progress::Progress,
    /// How many times nearer than its whole view the map is.
    pub(crate) zoom: f32,
    /// In photo mode: the radians by which the camera has gone round the ball, and how many times further it is.
    pub(crate) orbit: Option<(f32, f32)>,
    obstacles: World,
}

impl MatchView {
    /// A recorded match, from its beginning. Up to four players get a share of the screen each.
    pub fn recorded(
        loaded: Arc<LoadedStage>,
        recorded: &RecordedMatch,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let mut view = Self::new(loaded, Session::replay(recorded)?, None, settings);
        view.has_portals = view.state().mode() != Mode::Race;
        view.advance(Duration::ZERO, 0.0, settings)?;
        Ok(view)
    }

    /// Plays a recording on for `seconds`, unheard, as if it had been watched at 30 frames a second.
    pub fn fast_forward(&mut self, seconds: f32, settings: &Settings) {
        let seconds = self.session.seconds_left().map_or(0.0, |left| seconds.min(left + 10.0));
        let frames = (seconds * 30.0).ceil();
        for _ in 0..frames as u32 {
            // Only prediction can fail, and a recording has none.
            _ = self.advance(Duration::ZERO, seconds / frames, settings);
        }
        self.reactions.clear();
    }

    /// Moves a recording on by `seconds` at once, however many they are.
    pub(crate) fn skip(&mut self, seconds: f32, settings: &Settings) {
        let watched = seconds.min(3.0);
        _ = self.advance(Duration::ZERO, seconds - watched, settings);
        for seat in &mut self.seats {
            seat.is_restarting = true;
            seat.sign = None;
        }
        self.fast_forward(watched, settings);
    }

    /// Has a spectator follow the one player who is `by` places after the one that they follow now.
    pub(crate) fn follow_next(&mut self, by: isize) {
        let count = self.balls.len().max(1) as isize;
        self.seats.truncate(1);
        for seat in &mut self.seats {
            seat.player = (seat.player as isize + by).rem_euclid(count) as usize;
            seat.is_restarting = true;
            seat.sign = None;
        }
    }

    /// Plays a recording to its end, and returns the share of that time in which the first camera looked down the
    /// page, within 45°, so that lettering was upside down.
    pub fn upside_down_share(mut self, settings: &Settings) -> f32 {
        let mut frames = 0_u32;
        let mut upside_down = 0_u32;
        while self.session.seconds_left().is_some_and(|left| left > 0.0) {
            self.fast_forward(1.0 / 30.0, settings);
            frames += 1;
            upside_down +=
                u32::from(self.seats.first().is_some_and(|seat| seat.chase.heading().y > FRAC_1_SQRT_2));
        }
        upside_down as f32 / frames.max(1) as f32
    }

    /// Chooses between the view from behind the ball and the whole stage from above.
    pub fn set_map_view(&mut self, is_map: bool) {
        self.overview = is_map.into();
    }

    /// Shows a session to the players who are `steered` here or, without any, follows the first four.
    pub(crate) fn new(
        loaded: Arc<LoadedStage>,
        session: Session,
        steered: Option<Range<usize>>,
        settings: &Settings,
    ) -> Self {
        let start = loaded.prepared.ball_at(loaded.prepared.stage().start);
        let chase = camera::behind(start, way_to_goal(&loaded, start).unwrap_or(Vec2::Y), settings);
        let seat = |player| Seat {
            player,
            chase: chase.clone(),
            steering: Steering::default(),
            wants_jump: false,
            sign: None,
            sent: Command::default(),
            is_restarting: false,
            camera: settings.camera,
        };
        let state = session.last_state().clone();
        let mut view = Self {
            obstacles: loaded.prepared.obstacles().expect("the meshes of a prepared stage are valid"),
            is_steered: steered.is_some(),
            touches: vec![f32::MIN; loaded.prepared.elements().len()],
            seats: steered.unwrap_or(0..state.players.len().min(4)).map(seat).collect(),
            loaded,
            session,
            balls: Vec::new(),
            time: 0.0,
            opening: 1.0,
            overview: 0.0,
            has_portals: false,
            ended_at: None,
            reactions: Vec::new(),
            identity: Arc::new(()),
            ghost: None,
            progress: progress::Progress::default(),
            zoom: 1.0,
            orbit: None,
        };
        view.adopt(&state);
        view
    }

    pub(crate) fn stage(&self) -> &Stage {
        self.loaded.prepared.stage()
    }

    pub(crate) fn state(&self) -> &State {
        self.session.last_state()
    }

    pub(crate) fn motion(&self) -> &Motion {
        self.session.motion()
    }

    /// Whether anyone has reached the goal.
    pub(crate) fn has_winner(&self) -> bool {
        self.state().players.iter().any(|player| player.goal_time.is_some())
    }

    /// Whether a player on their own has no ball left.
    pub(crate) fn is_game_over(&self) -> bool {
        self.state().mode() == Mode::Solo
            && self.state().players.iter().any(|player| player.phase() == Phase::Out)
    }

    /// Whether there is nothing more to see: the match or its recording ended a while ago.
    pub(crate) fn is_over(&self) -> bool {
        let since_end =
            self.session.seconds_left().map(|left| -left).or(self.ended_at.map(|then| self.time - then));
        since_end > Some(if self.has_winner() { 3.4 } else { 2.0 })
    }

    /// The speed of the fastest ball on the ground that this screen follows.
    pub(crate) fn rolling_speed(&self) -> f32 {
        let is_grounded =
            |seat: &&Seat| self.state().players.get(seat.player).is_some_and(|own| own.grounded);
        let balls = self.seats.iter().filter(is_grounded).filter_map(|seat| self.balls.get(seat.player));
        balls.map(|ball| ball.velocity.with_y(0.0).length()).fold(0.0, f32::max)
    }

    pub(crate) fn set_ghost(&mut self, recorded: &RecordedMatch, name: String) {
        if recorded.first.as_ref().is_some_and(|first| first.stage == self.stage().identity()) {
            self.ghost =
                Ghost::new(recorded, name, self.loaded.prepared.navigator(), self.stage().islands.len());
        }
    }

    /// Moves everything on by `seconds`, which are zero during a pause.
    pub(crate) fn advance(&mut self, now: Duration, seconds: f32, settings: &Settings) -> Result<(), Error> {
        self.time += seconds;
        for event in self.session.advance(now, seconds)? {
            match event {
                SessionEvent::State(state) => self.adopt(&state),
                SessionEvent::Effect { effect, is_stale } => self.react(&effect, is_stale),
                _ => {}
            }
        }
        self.move_balls(seconds, settings);
        self.move_ghost();
        self.measure_progress();
        self.move_cameras(seconds, settings);
        Ok(())
    }

    /// Sends the commands of the seats whose steering has changed.
    pub(crate) fn send_commands(&mut self) {
        for seat in self.seats.iter_mut().filter(|_| self.is_steered) {
            let velocity =
                self.balls.get(seat.player).map_or(Vec2::ZERO, |ball| seat.chase.to_view(ball.velocity));
            let tilt = seat.steering.power.then(|| seat.chase.to_world(seat.steering.tilt_at(velocity)));
            let command = Command::steer(seat.player, tilt).with_jump(std::mem::take(&mut seat.wants_jump));
            if command.differs_from(&seat.sent) && self.session.steer(command) {
                seat.sent = command;
            }
        }
    }

    fn adopt(&mut self, state: &State) {
        self.balls.resize_with(state.players.len(), BallView::formed);
        for (ball, player) in self.balls.iter_mut().zip(&state.players) {
            ball.finished_at = player.goal_time.map(|_| ball.finished_at.unwrap_or(-60.0));
        }
        self.ended_at = state.end.map(|_| self.ended_at.unwrap_or(self.time));
    }

    fn move_balls(&mut self, seconds: f32, settings: &Settings) {
        let surroundings = ball::Surroundings {
            goal: self.loaded.prepared.ball_at(self.stage().goal),
            sea: sea_level(self.stage()),
            forming_seconds: wwm_game_sim::seconds(self.loaded.prepared.forming_ticks()),
            reduced_motion: settings.reduced_motion,
        };
        let players = self.session.last_state().players.iter().zip(&self.session.motion().bodies);
        for (index, (ball, (player, body))) in self.balls.iter_mut().zip(players).enumerate() {
            let has_splashed = ball.update(player, body, (self.time, seconds), &surroundings);
            if has_splashed && self.seats.iter().any(|seat| seat.player == index) {
                self.reactions.push(Reaction::Sound(Sound::Splash));
            }
        }
    }

    fn move_cameras(&mut self, seconds: f32, settings: &Settings) {
        for seat in &mut self.seats {
            let player = self.session.last_state().players.get(seat.player);
            let Some((ball, player)) = self.balls.get(seat.player).zip(player) else { continue };
            // The camera watches a ball fall, or fly from the goal, without going after it.
            if !matches!(player.phase(), Phase::Forming | Phase::Rolling) || ball.splash.is_some() {
                continue;
            }
            // Interpolated motion shows a restart only with its next frame, a little after the effect.
            let has_jumped =
                player.phase() == Phase::Forming && seat.chase.focus().distance(ball.position) > 1.0;
            let is_newly_upright = std::mem::replace(&mut seat.camera, settings.camera) != settings.camera
                && settings.camera == crate::settings::CameraMode::Fixed;
            if std::mem::take(&mut seat.is_restarting) || has_jumped || is_newly_upright {
                let heading = way_to_goal(&self.loaded, ball.position).unwrap_or(seat.chase.heading());
                seat.chase = camera::behind(ball.position, heading, settings);
            }
            seat.follow(seconds, ball, player.grounded, &self.obstacles, settings);
        }
    }

    fn move_ghost(&mut self) {
        let time = self.state().clock(self.motion().tick);
        let Some(ghost) = &mut self.ghost else { return };
        let spot =
            self.balls.first().and_then(|ball| self.loaded.prepared.navigator().spot_at(ball.position));
        let was_ahead = ghost.split.map(|split| split < 0.0);
        ghost.advance(time, spot.map(|spot| spot.island));
        if let Some(is_ahead) = ghost.split.map(|split| split < 0.0).filter(|&is| was_ahead != Some(is)) {
            self.reactions.push(Reaction::Sound(crate::sound::Sound::Lead(is_ahead)));
        }
    }
}
