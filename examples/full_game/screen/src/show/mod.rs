//! A match as it is seen and heard. It follows from a snapshot, effects and motion alone.

mod actor;
pub(crate) mod camera;
mod feed;
mod framing;
mod guide;
mod reactions;

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use wwm_game_sim::{Command, Error, MazeProtocol, Mode, Phase, Reel, Report, State, Take};
use wwm_netproto::{Client, Motion};
use wwm_physics::World;

pub(crate) use self::actor::{Actor, DRAW_IN_SECONDS};
use self::camera::Chase;
use self::feed::{Feed, News};
pub(crate) use self::guide::way_to_goal;
pub(crate) use self::reactions::{Reaction, Sign};
use crate::scenery::sea_level;
use crate::{Level, Settings, Steering};

/// A player who has a share of the screen.
#[derive(Debug)]
pub(crate) struct Seat {
    pub player: usize,
    pub chase: Chase,
    pub steering: Steering,
    pub wants_jump: bool,
    /// The big word in the middle of their view, and since when.
    pub sign: Option<(Sign, f32)>,
    sent: Command,
}

/// One match on one level, live or recorded.
#[derive(Debug)]
pub struct Show {
    pub(crate) level: Arc<Level>,
    pub(crate) state: State,
    pub(crate) motion: Motion,
    pub(crate) actors: Vec<Actor>,
    pub(crate) seats: Vec<Seat>,
    /// Seconds on the show's own clock, which stops for a pause.
    pub(crate) time: f32,
    /// From 0 to 1 during the opening.
    pub(crate) opening: f32,
    /// From 0 behind the ball to 1 above the whole stage.
    pub(crate) overview: f32,
    has_pause_menu: bool,
    /// Whether the seats play, and do not only watch.
    pub(crate) is_steered: bool,
    /// When the match ended, on the show's clock.
    pub(crate) ended_at: Option<f32>,
    pub(crate) reactions: Vec<Reaction>,
    /// Tells shows apart, even on one level.
    pub(crate) identity: Arc<()>,
    feed: Feed,
    ghost: Option<(Reel, Option<crate::scenery::Ball>)>,
    obstacles: World,
}

impl Show {
    /// A recorded match, from its beginning. Up to four players get a view each.
    pub fn recorded(level: Arc<Level>, take: &Take, settings: &Settings) -> Result<Self, Error> {
        let reel = Box::new(Reel::new(take)?);
        let state = reel.first_state().clone();
        let players = 0..state.players.len().min(4);
        let mut show = Self::new(level, Feed::Recorded { reel, seconds: 0.0 }, players, settings)?;
        show.adopt(state);
        show.advance(Duration::ZERO, 0.0, settings);
        Ok(show)
    }

    /// Plays on for `seconds`, unheard, as if it had been watched at 30 frames a second.
    pub fn fast_forward(&mut self, seconds: f32, settings: &Settings) {
        let seconds = match &self.feed {
            Feed::Recorded { reel, .. } => seconds.min(reel.seconds() + 10.0),
            _ => 0.0,
        };
        let frames = (seconds * 30.0).ceil();
        for _ in 0..frames as u32 {
            self.advance(Duration::ZERO, seconds / frames, settings);
        }
        self.reactions.clear();
    }

    /// Chooses between the view from behind the ball and the whole stage from above.
    pub fn set_map_view(&mut self, is_map: bool) {
        self.overview = is_map.into();
    }

    /// A match of this process, whose first `players` share the screen.
    pub(crate) fn local(level: Arc<Level>, players: usize, settings: &Settings) -> Result<Self, Error> {
        Self::new(level, Feed::local(), 0..players, settings)
    }

    /// A race on another machine, from the player's `seat` or, for a spectator, from the first four.
    pub(crate) fn remote(
        level: Arc<Level>,
        state: State,
        seat: Option<u32>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let players = seat.map_or(0..state.players.len().min(4), |seat| seat as usize..seat as usize + 1);
        let feed = Feed::Remote { heard: vec![News::Snapshot(state)], seen: Motion::default() };
        Ok(Self { is_steered: seat.is_some(), ..Self::new(level, feed, players, settings)? })
    }

    pub(crate) fn hear(&mut self, report: Report) {
        match (&mut self.feed, report) {
            (Feed::Remote { heard, .. }, Report::State(state)) => heard.push(News::Snapshot(state)),
            (Feed::Remote { heard, .. }, Report::Effect { effect, is_stale }) => {
                heard.push(News::Effect { effect, is_stale })
            }
            _ => {}
        }
    }

    pub(crate) fn see(&mut self, motion: &Motion) {
        if let Feed::Remote { seen, .. } = &mut self.feed {
            seen.clone_from(motion);
        }
    }

    fn new(
        level: Arc<Level>,
        feed: Feed,
        players: std::ops::Range<usize>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let start = level.course.ball_at(level.course.stage().start);
        let chase = Chase::new(start, way_to_goal(&level, start).unwrap_or(Vec2::Y), settings);
        let seat = |player| Seat {
            player,
            chase: chase.clone(),
            steering: Steering::default(),
            wants_jump: false,
            sign: None,
            sent: Command::default(),
        };
        Ok(Self {
            obstacles: level.course.obstacles()?,
            seats: players.map(seat).collect(),
            level,
            state: State::default(),
            motion: Motion::default(),
            actors: Vec::new(),
            time: 0.0,
            opening: 1.0,
            overview: 0.0,
            has_pause_menu: !matches!(feed, Feed::Recorded { .. }),
            is_steered: matches!(feed, Feed::Live { .. }),
            ended_at: None,
            reactions: Vec::new(),
            identity: Arc::new(()),
            ghost: None,
            feed,
        })
    }

    pub(crate) fn client(&mut self) -> Option<&mut Client<MazeProtocol>> {
        match &mut self.feed {
            Feed::Live { client, .. } => Some(client),
            _ => None,
        }
    }

    /// Portals lead to pages that only a player's own machine opens, and a race has one stage.
    pub(crate) fn has_portals(&self) -> bool {
        self.state.mode() != Mode::Race && !matches!(self.feed, Feed::Remote { .. })
    }

    /// Whether there is nothing more to see: the match or its recording ended a while ago.
    pub(crate) fn is_over(&self) -> bool {
        let afterglow =
            if self.state.players.iter().any(|player| player.goal_time.is_some()) { 3.4 } else { 2.0 };
        match &self.feed {
            Feed::Recorded { reel, seconds } => *seconds > reel.seconds() + afterglow,
            _ => self.ended_at.is_some_and(|then| self.time > then + afterglow),
        }
    }

    pub(crate) fn race_against(&mut self, take: &Take) {
        let is_same_stage =
            take.first.as_ref().is_some_and(|first| first.stage == self.level.course.stage().identity());
        self.ghost = Reel::new(take).ok().filter(|_| is_same_stage).map(|reel| (reel, None));
    }

    /// Moves everything on by `seconds`, which are zero during a pause.
    pub(crate) fn advance(&mut self, now: Duration, seconds: f32, settings: &Settings) {
        self.time += seconds;
        let mut news = Vec::new();
        self.feed.advance(now, seconds, &mut news, &mut self.motion);
        for item in news {
            match item {
                News::Snapshot(state) => self.adopt(state),
                News::Effect { effect, is_stale } => {
                    self.state.apply(&effect);
                    self.react(&effect, is_stale, settings);
                }
            }
        }
        self.move_actors(seconds);
        self.move_ghost();
        for seat in &mut self.seats {
            let (Some(actor), Some(player)) =
                (self.actors.get(seat.player), self.state.players.get(seat.player))
            else {
                continue;
            };
            // The camera watches a ball fall, or fly from the goal, without going after it.
            if matches!(player.phase(), Phase::Forming | Phase::Rolling) {
                seat.chase.steer(seconds, actor.velocity, seat.steering, settings);
                seat.chase.follow(seconds, (actor.position, player.grounded), &self.obstacles, settings);
            }
        }
    }

    /// The commands of the seats whose steering has changed.
    pub(crate) fn take_commands(&mut self) -> Vec<Command> {
        let changed = |seat: &mut Seat| {
            let velocity =
                self.actors.get(seat.player).map_or(Vec2::ZERO, |actor| seat.chase.to_view(actor.velocity));
            let tilt = seat.steering.power.then(|| seat.chase.to_world(seat.steering.tilt_at(velocity)));
            let command = Command::steer(seat.player, tilt).with_jump(std::mem::take(&mut seat.wants_jump));
            command.differs_from(&std::mem::replace(&mut seat.sent, command)).then_some(command)
        };
        self.seats.iter_mut().filter(|_| self.is_steered).filter_map(changed).collect()
    }

    fn adopt(&mut self, state: State) {
        self.actors.resize_with(state.players.len(), Actor::formed);
        for (actor, player) in self.actors.iter_mut().zip(&state.players) {
            actor.finished_at = player.goal_time.map(|_| actor.finished_at.unwrap_or(-60.0));
        }
        self.ended_at = state.end.map(|_| self.ended_at.unwrap_or(self.time));
        self.state = state;
    }

    fn move_actors(&mut self, seconds: f32) {
        let course = &self.level.course;
        let (goal, sea) = (course.ball_at(course.stage().goal), sea_level(course.stage()));
        let balls = self.state.players.iter().zip(&self.motion.bodies);
        for (index, (actor, (player, body))) in self.actors.iter_mut().zip(balls).enumerate() {
            if actor.update(player, body, (self.time, seconds), goal, sea)
                && self.seats.iter().any(|seat| seat.player == index)
            {
                self.reactions.push(Reaction::Sound(crate::sound::Sound::Splash));
            }
        }
    }

    fn move_ghost(&mut self) {
        let Some((reel, ball)) = &mut self.ghost else { return };
        let since_start = self.motion.tick.saturating_sub(self.state.start);
        let seconds = wwm_game_sim::seconds(reel.first_state().start.saturating_add(since_start));
        let is_racing = since_start > 0 && seconds < reel.seconds();
        *ball = reel.motion(seconds).bodies.first().filter(|_| is_racing).map(|body| crate::scenery::Ball {
            position: body.position.into(),
            rotation: glam::Quat::from_array(body.rotation).normalize(),
            is_ghost: true,
            ..Default::default()
        });
    }
}
