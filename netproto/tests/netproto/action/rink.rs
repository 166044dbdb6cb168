//! A small action game: balls that are steered around a walled rink, and bump each other. The tests and the
//! benchmark share it. Lengths are ball diameters, and speeds those of the maze game.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;

use wwm_netproto::sim::{Conditions, Network};
use wwm_netproto::{
    ClientId, ClientOptions, Cue, Effect, Frame, Predictor, Protocol, RigidBody, Server, ServerOptions,
    Simulation,
};

pub(crate) const TICK_RATE: u32 = 120;
const TICK: f32 = 1.0 / TICK_RATE as f32;
/// The acceleration for each unit of a stick.
const PUSH: f32 = 0.23;
const DAMPING: f32 = 1.2;
const HALF_WIDTH: f32 = 30.0;

/// From −100 to 100.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub(crate) struct Stick {
    #[prost(sint32, tag = "1")]
    pub(crate) x: i32,
    #[prost(sint32, tag = "2")]
    pub(crate) z: i32,
}

pub(crate) struct Game;

impl Protocol for Game {
    const VERSION: u32 = 1;
    /// How many effects there have been. Each effect's value is its number.
    type State = i32;
    type Command = ();
    type Effect = Effect;
    type Object = ();
    type Input = Stick;
    type Feedback = ();
}

#[derive(Default)]
pub(crate) struct Rink {
    pub(crate) balls: Vec<RigidBody>,
    /// The tick at which each ball last touched another.
    pub(crate) touched: BTreeMap<u32, u32>,
}

impl Rink {
    fn step(&mut self, tick: u32, stick_of: impl Fn(u32) -> Stick) {
        for ball in &mut self.balls {
            let stick = stick_of(ball.id);
            for (axis, push) in [(0, stick.x), (2, stick.z)] {
                ball.velocity[axis] += (push as f32 * PUSH - ball.velocity[axis] * DAMPING) * TICK;
                ball.position[axis] += ball.velocity[axis] * TICK;
                if ball.position[axis].abs() > HALF_WIDTH {
                    ball.position[axis] = HALF_WIDTH.copysign(ball.position[axis]);
                    ball.velocity[axis] *= -0.5;
                }
            }
            roll(ball);
        }
        for second in 1..self.balls.len() {
            let (earlier, later) = self.balls.split_at_mut(second);
            for first in earlier {
                if bump(first, &mut later[0]) {
                    self.touched.extend([(first.id, tick), (later[0].id, tick)]);
                }
            }
        }
    }

    fn save(&self, frame: &mut Frame) {
        for ball in &self.balls {
            frame.insert(*ball);
        }
    }
}

fn roll(ball: &mut RigidBody) {
    ball.spin = [2.0 * ball.velocity[2], 0.0, -2.0 * ball.velocity[0]];
    let [a, _, c] = ball.spin.map(|spin| spin * TICK / 2.0);
    let [x, y, z, w] = ball.rotation;
    let turned = [x + a * w - c * y, y + c * x - a * z, z + a * y + c * w, w - a * x - c * z];
    let length = turned.iter().map(|part| part * part).sum::<f32>().sqrt();
    ball.rotation = turned.map(|part| part / length);
}

/// An elastic collision of equal masses. Returns whether they touch.
fn bump(a: &mut RigidBody, b: &mut RigidBody) -> bool {
    let gap = distance(a, b);
    if !(1e-3..1.0).contains(&gap) {
        return false;
    }
    let normal = [0, 1, 2].map(|axis| (b.position[axis] - a.position[axis]) / gap);
    let closing: f32 = (0..3).map(|axis| (a.velocity[axis] - b.velocity[axis]) * normal[axis]).sum();
    for (axis, part) in normal.into_iter().enumerate() {
        a.velocity[axis] -= closing.max(0.0) * part;
        b.velocity[axis] += closing.max(0.0) * part;
    }
    true
}

pub(crate) fn distance(a: &RigidBody, b: &RigidBody) -> f32 {
    (a.position[0] - b.position[0]).hypot(a.position[2] - b.position[2])
}

/// A client's copy of the rink.
pub(crate) struct Local {
    pub(crate) own: u32,
    pub(crate) predicts_others: bool,
    pub(crate) rink: Rink,
}

impl Simulation<Game> for Local {
    type Error = Infallible;

    fn save(&self, frame: &mut Frame) {
        self.rink.save(frame);
    }

    fn restore(&mut self, frame: &Frame, _: Option<&()>) -> Result<(), Infallible> {
        self.rink.balls = frame.bodies().filter(|ball| self.predicts_others || ball.id == self.own).collect();
        Ok(())
    }

    fn step(&mut self, tick: u32, stick: &Stick) -> Result<(), Infallible> {
        self.rink.step(tick, |id| if id == self.own { *stick } else { Stick::default() });
        Ok(())
    }
}

/// A ball's id is not its index, so that any confusion of the two shows.
pub(crate) fn ball_of(client: ClientId) -> u32 {
    10 + 3 * client.0
}

pub(crate) struct Player {
    pub(crate) predictor: Predictor<Game>,
    pub(crate) local: Local,
    pub(crate) stick: Stick,
    pub(crate) shown: Frame,
    /// The number of the last effect, each of which must follow the one before.
    pub(crate) effects: i32,
    pub(crate) snapshots: u32,
}

/// A server at 120 Hz, and players who draw at 60 Hz.
pub(crate) struct Session {
    pub(crate) net: Network<Game>,
    pub(crate) rink: Rink,
    pub(crate) players: Vec<Player>,
    pub(crate) tick: u32,
    pub(crate) effects: i32,
    sticks: BTreeMap<u32, Stick>,
}

impl Session {
    pub(crate) fn new(players: u32, conditions: Conditions, seed: u64) -> Self {
        let mut net =
            Network::new(Server::new(ServerOptions::DEFAULT.with_tick_rate(TICK_RATE as f32)), seed);
        let mut join = |_| {
            net.join(ClientOptions::DEFAULT.with_effects_follow_motion(true), conditions);
            Player {
                predictor: Predictor::default(),
                local: Local { own: 0, predicts_others: false, rink: Rink::default() },
                stick: Stick::default(),
                shown: Frame::default(),
                effects: 0,
                snapshots: 0,
            }
        };
        let ball = |index| RigidBody::new(ball_of(ClientId(index)), [6.0 * index as f32 - 21.0, 0.0, 0.0]);
        let rink = Rink { balls: (0..players).map(ball).collect(), ..Rink::default() };
        let players = (0..players).map(&mut join).collect();
        Self { net, rink, players, tick: 0, effects: 0, sticks: BTreeMap::new() }
    }

    /// Every stick swings as a restless hand would, and changes with each frame.
    pub(crate) fn steer_about(&mut self) {
        let seconds = self.net.now().as_secs_f32();
        for (index, player) in self.players.iter_mut().enumerate() {
            let phase = index as f32;
            let heading = 3.0 * (0.9 * seconds + phase).sin() + (4.3 * seconds + 2.0 * phase).sin();
            player.stick = Stick { x: (100.0 * heading.cos()) as i32, z: (100.0 * heading.sin()) as i32 };
        }
    }

    /// Two ticks of the server, and then one frame of each player.
    pub(crate) fn frame(&mut self) {
        self.step_server();
        self.step_server();
        let now = self.net.now();
        for (peer, player) in self.net.peers.iter_mut().zip(&mut self.players) {
            while let Some(cue) = peer.client.poll(now) {
                match cue {
                    Cue::Snapshot(effects) => {
                        player.effects = effects;
                        player.snapshots += 1;
                    }
                    Cue::Start(playing) => {
                        player.effects += 1;
                        assert_eq!(
                            playing.effect().value,
                            player.effects,
                            "an effect is lost or out of order"
                        );
                    }
                    _ => {}
                }
            }
            player.local.own = peer.client.id().map_or(0, ball_of);
            let Ok(shown) =
                player.predictor.update(now, &mut peer.client, &mut player.local, |_| player.stick);
            if let Some(shown) = shown {
                player.shown.clone_from(shown);
            }
        }
    }

    fn step_server(&mut self) {
        let server = &mut self.net.server;
        while server.poll_event().is_some() {}
        for client in server.clients().collect::<Vec<_>>() {
            if let Some(stick) = server.take_inputs(client, self.tick).last() {
                self.sticks.insert(ball_of(client), stick);
            }
        }
        self.rink.step(self.tick, |id| self.sticks.get(&id).copied().unwrap_or_default());
        self.tick += 1;
        if self.tick.is_multiple_of(TICK_RATE / 4) {
            self.effects += 1;
            server.publish(self.tick, &[Effect::new(1).with_value(self.effects)]);
        }
        let mut frame = Frame::new(self.tick);
        self.rink.save(&mut frame);
        server.publish_frame(&frame);
        self.net
            .step(Duration::from_secs(1) / TICK_RATE, |_| self.effects)
            .expect("both ends understand each other");
    }
}

/// What eight restless players experience on one kind of link.
#[derive(Debug)]
pub(crate) struct Experience {
    /// The 95th percentile of the own ball's corrections, when nobody has touched it for a second.
    pub(crate) correction: f32,
    /// The share of frames in which the other balls stand still.
    pub(crate) frozen: f32,
    /// The most that one player receives in a second: without headers, and with 60 bytes of them for each packet.
    pub(crate) bytes: [u64; 2],
    /// The most frames between a push of the stick and the own ball's answer on the screen.
    pub(crate) response: u32,
    /// The effects that every player got, once and in order.
    pub(crate) effects: i32,
}

impl Experience {
    pub(crate) fn measure(conditions: Conditions, seconds: u32, seed: u64) -> Self {
        let mut session = Session::new(8, conditions, seed);
        let mut corrections = Vec::new();
        let mut frozen = 0;
        let warm_up = 4 * 60;
        for frame in 0..warm_up + seconds * 60 {
            let before: Vec<_> = session.players.iter().map(|player| player.shown.clone()).collect();
            session.steer_about();
            session.frame();
            for (player, before) in session.players.iter().zip(before).filter(|_| frame >= warm_up) {
                let own = player.local.own;
                if session.rink.touched.get(&own).is_none_or(|tick| session.tick - tick > TICK_RATE) {
                    corrections.extend(player.predictor.correction(own));
                }
                let mut others = player.shown.bodies().filter(|ball| ball.id != own);
                frozen += u32::from(others.all(|ball| before.body(ball.id) == Some(ball)));
            }
        }
        let per_second = |headers: u64| {
            let totals = session
                .net
                .peers
                .iter()
                .map(|peer| peer.down.bytes_sent() + headers * peer.down.packets_sent());
            totals.max().unwrap_or(0) / session.net.now().as_secs_f32().round() as u64
        };
        let bytes = [per_second(0), per_second(60)];
        corrections.sort_by(f32::total_cmp);
        let effects = session.effects;
        let response = session.response();
        assert!(session.players.iter().all(|player| player.effects >= effects && player.snapshots == 1));
        Self {
            correction: corrections[corrections.len() * 95 / 100],
            frozen: frozen as f32 / (8 * seconds * 60) as f32,
            bytes,
            response,
            effects,
        }
    }
}

impl Session {
    /// Lets everything come to rest.
    pub(crate) fn settle(&mut self) {
        for player in &mut self.players {
            player.stick = Stick::default();
        }
        for _ in 0..10 * 60 {
            self.frame();
        }
    }

    fn response(&mut self) -> u32 {
        self.settle();
        for player in &mut self.players {
            player.stick = Stick { x: 0, z: 100 };
        }
        let has_answered =
            |player: &Player| player.shown.body(player.local.own).is_some_and(|own| own.velocity[2] > 0.02);
        let mut frames = 0;
        while !self.players.iter().all(has_answered) && frames < 60 {
            self.frame();
            frames += 1;
        }
        frames
    }
}
