//! Stages, and a match that is played by hand.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use proptest::test_runner::{Config, RngSeed};
use wwm_game_sim::{
    Autopilot, Command, EffectKind, KEY_TILT, Match, Mode, Player, PreparedStage, Setup, State, TICK_RATE,
};
use wwm_maze_core::image::{Rgba, RgbaImage};
use wwm_maze_core::{Bridge, BridgeKind, BuildOptions, Difficulty, Island, Page, Rail, Spot, Stage};
use wwm_netproto::{Effect, Motion};

pub(crate) fn seeded(cases: u32) -> Config {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(2013), failure_persistence: None, ..Config::default() }
}

/// Three islands of 10 × 10 D in a row along x, 3 D apart: a level deck joins the first two, and a lift rises
/// 5 D to the third. Everything lies on the line z = 6.
pub(crate) fn three_islands() -> Arc<PreparedStage> {
    let mut stage = Stage::empty(0, 150);
    stage.image = "stage-1.png".into();
    for island in 0..3 {
        let left = 12.0 + 156.0 * island as f32;
        let at = |x: f32, y: f32| Vec2::new(left + x, 12.0 + y);
        let [a, b, c, d] = [at(0.0, 0.0), at(120.0, 0.0), at(120.0, 120.0), at(0.0, 120.0)];
        let mut land = Island::new(vec![a, b, c, d], Vec::new());
        land.height = if island == 2 { 60.0 } else { 0.0 };
        stage.islands.push(land);
        let (west, east) = ([at(0.0, 45.0), at(0.0, 75.0)], [at(120.0, 45.0), at(120.0, 75.0)]);
        let rails = match island {
            0 => vec![vec![east[0], b, a, d, c, east[1]]],
            1 => vec![vec![west[0], a, b, east[0]], vec![west[1], d, c, east[1]]],
            _ => vec![vec![west[0], a, b, c, d, west[1]]],
        };
        stage.rails.extend(rails.into_iter().map(|points| serde_json::from_value::<Rail>(serde_json::json!({"island": island, "points": points.iter().map(Vec2::to_array).collect::<Vec<_>>()})).unwrap()));
        stage.restarts.push(Spot { island, at: at(48.0, 60.0) });
        if island > 0 {
            stage.bridges.push(Bridge::new([island - 1, island], at(-36.0, 60.0), at(0.0, 60.0), 30.0));
        }
    }
    stage.bridges[1].kind = BridgeKind::Lift;
    let on_line = |island, x: f32| Spot { island, at: Vec2::new(x * 12.0, 72.0) };
    stage.start = on_line(0, 3.0);
    stage.goal = on_line(2, 35.0);
    stage.small_items = vec![on_line(0, 6.0), on_line(0, 8.0), Spot { island: 0, at: Vec2::new(84.0, 86.0) }];
    stage.large_items = vec![on_line(1, 20.0)];
    Arc::new(PreparedStage::new(&stage).unwrap())
}

/// A page of paragraphs and pictures, whose layout follows from `seed`, made into a maze.
pub(crate) fn built(seed: u64) -> Arc<PreparedStage> {
    built_at(Difficulty::Classic, seed)
}

pub(crate) fn built_at(difficulty: Difficulty, seed: u64) -> Arc<PreparedStage> {
    let scramble =
        |n: u32| (u64::from(n) + 1).wrapping_mul(seed | 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
    let picture = RgbaImage::from_fn(1280, 900, |x, y| {
        let cell = scramble(x / 256 * 8 + y / 150) as u32;
        let is_inside =
            (20..100 + cell % 140).contains(&(x % 256)) && (16..50 + cell / 140 % 90).contains(&(y % 150));
        let is_ink = is_inside && x % 7 < 3 && (y % 14 < 9 || cell.is_multiple_of(3));
        Rgba(if is_ink { [30, 30, 60, 255] } else { [255; 4] })
    });
    let page = Page::from_picture(picture).unwrap();
    let stage = wwm_maze_core::build_stage(
        &page,
        0,
        &BuildOptions::DEFAULT.with_seed(seed).with_difficulty(difficulty),
    )
    .unwrap();
    Arc::new(PreparedStage::new(&stage).unwrap())
}

pub(crate) struct Fixture {
    pub game: Match,
    pub motion: Motion,
    pub log: Vec<Effect>,
    /// What a client has, from the first state and the effects alone.
    mirror: State,
    commands: Vec<Command>,
}

impl Fixture {
    pub(crate) fn new(prepared: &Arc<PreparedStage>, setup: &Setup) -> Self {
        let game = Match::new(Arc::clone(prepared), setup).unwrap();
        let mut motion = Motion::default();
        game.write_motion(&mut motion);
        Self { mirror: game.state().clone(), game, motion, log: Vec::new(), commands: Vec::new() }
    }

    pub(crate) fn of(mode: Mode, players: usize) -> Self {
        Self::new(&three_islands(), &Setup::new(mode, vec![""; players]))
    }

    pub(crate) fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub(crate) fn step(&mut self) {
        let effects = self.game.step(&std::mem::take(&mut self.commands)).unwrap();
        self.game.write_motion(&mut self.motion);
        for effect in effects.iter() {
            self.mirror.apply(effect);
        }
        assert!(effects.is_empty() || self.mirror == *self.game.state());
        self.log.extend(effects.iter());
    }

    pub(crate) fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds * TICK_RATE as f32) as u32 {
            self.step();
        }
    }

    #[track_caller]
    pub(crate) fn until(&mut self, seconds: u32, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..seconds * TICK_RATE {
            if is_done(self) {
                return;
            }
            self.step();
        }
        panic!("it did not happen in {seconds} s: {:?}", self.motion);
    }

    /// Tilts toward a point, slowing down near it.
    pub(crate) fn aim(&mut self, player: usize, x: f32, z: f32) {
        let error = Vec3::new(x, 0.0, z) - self.ball(player) - self.velocity(player) * 0.5;
        self.send(Command::steer(
            player,
            Some((Vec2::new(error.x, error.z) * 0.3).clamp_length_max(KEY_TILT)),
        ));
    }

    #[track_caller]
    pub(crate) fn park(&mut self, player: usize, x: f32, z: f32) {
        self.until(20, |fixture| {
            fixture.aim(player, x, z);
            let ball = fixture.ball(player);
            Vec2::new(ball.x - x, ball.z - z).length() < 0.1 && fixture.velocity(player).length() < 0.1
        });
        self.send(Command::steer(player, None));
    }

    /// Rolls onto the deck and off its side.
    pub(crate) fn fall(&mut self, player: usize) {
        let falls = self.count(EffectKind::Fell);
        self.park(player, 12.5, 6.0);
        self.send(Command::steer(player, Some(Vec2::Y * KEY_TILT)));
        self.until(5, |fixture| fixture.count(EffectKind::Fell) > falls);
        self.send(Command::steer(player, None));
    }

    #[track_caller]
    pub(crate) fn fly_home(&mut self, player: usize) {
        let mut pilot = Autopilot::new(Arc::clone(self.game.prepared_stage()), player);
        self.until(60, |fixture| {
            fixture.commands.extend(pilot.steer(fixture.game.state(), &fixture.motion));
            fixture.player(player).goal_time.is_some()
        });
    }

    pub(crate) fn ball(&self, player: usize) -> Vec3 {
        self.motion.bodies[player].position.into()
    }

    pub(crate) fn velocity(&self, player: usize) -> Vec3 {
        self.motion.bodies[player].velocity.into()
    }

    pub(crate) fn player(&self, player: usize) -> &Player {
        &self.game.state().players[player]
    }

    pub(crate) fn count(&self, kind: EffectKind) -> usize {
        self.log.iter().filter(|effect| effect.kind == kind as i32).count()
    }
}
