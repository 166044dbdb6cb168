//! Client-side prediction: the game's own step runs ahead of the server, and is rolled back to each of its frames.

mod options;
mod smoothing;

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

pub use options::PredictorOptions;
use smoothing::Smoothing;

use crate::{Client, Frame, Interpolator, Payload, Protocol};

/// The most steps beyond the server's frame, whatever tick rate the server claims.
const MAX_STEPS: f64 = 1024.0;

/// The part of a game that a [`Predictor`] runs ahead.
///
/// Only the bodies that [`save`](Self::save) writes are predicted; the others are shown interpolated. Save the
/// player's own alone, or also those that it can touch, so that a bump is felt at once.
///
/// `I` is the type of the stamped inputs. Name it only if it is not the protocol's [`Input`](Protocol::Input).
pub trait Simulation<P: Protocol, I = <P as Protocol>::Input> {
    /// Why a step can fail. Use [`Infallible`](std::convert::Infallible) if it cannot.
    type Error;

    /// Writes the predicted bodies into the empty `frame`. Values, if it writes any, replace the server's.
    fn save(&self, frame: &mut Frame);

    /// Goes back to the server's `frame`. `feedback` is the newest that the server has set for this client: it
    /// can carry what a frame does not, such as the other players' inputs.
    ///
    /// # Errors
    /// As the game sees fit.
    fn restore(&mut self, frame: &Frame, feedback: Option<&P::Feedback>) -> Result<(), Self::Error>;

    /// Advances from `tick` to the next, as the server does, with this player's `input`. A tick is stepped many
    /// times, so this should make no sound and spawn no particles.
    ///
    /// # Errors
    /// As the game sees fit.
    fn step(&mut self, tick: u32, input: &I) -> Result<(), Self::Error>;
}

/// Shows a player's input at once, however far away the server is.
///
/// It runs a [`Simulation`] ahead of the server by as long as an input takes to get there, and sends each input
/// stamped with its tick. With each frame from the server it restores that frame and steps through the inputs since
/// then again. What that changes is smoothed away. The server reads the inputs with
/// [`Server::take_inputs`](crate::Server::take_inputs). [The crate's first page](crate#action-games) has an example.
pub struct Predictor<P: Protocol, I = <P as Protocol>::Input> {
    options: PredictorOptions,
    /// The inputs of the ticks that the server has not confirmed, in order and ending at `current`.
    inputs: VecDeque<(u32, I)>,
    feedback: Option<P::Feedback>,
    /// The client's count of frames when the newest was restored, and that frame's tick.
    confirmed: Option<(u64, u32)>,
    /// The simulation as it is, and one tick earlier.
    current: Frame,
    previous: Frame,
    scratch: Frame,
    shown: Frame,
    smoothing: Smoothing,
    last_update: Duration,
}

impl<P: Protocol, I: Payload> Predictor<P, I> {
    /// A predictor that begins at the client's newest frame.
    pub fn new(options: PredictorOptions) -> Self {
        Self {
            options,
            inputs: VecDeque::new(),
            feedback: None,
            confirmed: None,
            current: Frame::default(),
            previous: Frame::default(),
            scratch: Frame::default(),
            shown: Frame::default(),
            smoothing: Smoothing::default(),
            last_update: Duration::ZERO,
        }
    }

    /// Moves on to `now` and returns what to draw, or `None` before the server's first frame. Call it once a frame,
    /// before the client's messages are sent. It takes the client's feedback.
    ///
    /// `input` is asked once for each new tick, so a button press can be handed out exactly once.
    ///
    /// # Errors
    /// If the simulation fails. The next update starts again from the server's frame.
    ///
    /// # Panics
    /// If an input takes more than [`MAX_INPUT`](crate::MAX_INPUT) bytes.
    pub fn update<S: Simulation<P, I>>(
        &mut self,
        now: Duration,
        client: &mut Client<P>,
        simulation: &mut S,
        input: impl FnMut(u32) -> I,
    ) -> Result<Option<&Frame>, S::Error> {
        let Some(interpolated) = client.frame(now) else { return Ok(None) };
        self.shown.clone_from(interpolated);
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.last_update, now));
        let half_lives = elapsed.div_duration_f32(self.options.half_life.max(Duration::from_nanos(1)));
        self.smoothing.fade(0.5_f32.powf(half_lives));
        self.predict(now, client, simulation, input).inspect_err(|_| self.confirmed = None)?;
        Ok(Some(&self.shown))
    }

    /// The tick that the simulation is at, once prediction has begun.
    pub fn tick(&self) -> Option<u32> {
        self.confirmed.map(|_| self.current.tick())
    }

    /// How far the server's frame moved this body's prediction, if one arrived in the last update.
    pub fn correction(&self, id: u32) -> Option<f32> {
        self.smoothing.correction(id)
    }

    fn predict<S: Simulation<P, I>>(
        &mut self,
        now: Duration,
        client: &mut Client<P>,
        simulation: &mut S,
        mut input: impl FnMut(u32) -> I,
    ) -> Result<(), S::Error> {
        let (Some(clock), Some(tick_rate)) = (client.input_tick(now), client.tick_rate()) else {
            return Ok(());
        };
        if let Some(feedback) = client.take_feedback() {
            self.feedback = Some(feedback);
        }
        let Some(frame) = client.latest_frame() else { return Ok(()) };
        let most_steps = (self.options.max_ahead.as_secs_f64() * f64::from(tick_rate)).min(MAX_STEPS);
        let clock = clock.clamp(frame.tick().into(), f64::from(frame.tick()) + most_steps);
        let target = clock.ceil() as u32;

        let is_new = self.confirmed.is_none_or(|(count, _)| count != client.frames_accepted());
        if is_new || target < self.current.tick() {
            self.roll_back(frame, target, simulation)?;
            self.confirmed = Some((client.frames_accepted(), frame.tick()));
        }
        for tick in self.current.tick()..target {
            let input = input(tick);
            client.push_input(now, tick, &input).expect("an input is within MAX_INPUT");
            simulation.step(tick, &input)?;
            self.inputs.push_back((tick, input));
            std::mem::swap(&mut self.previous, &mut self.current);
            save(simulation, tick + 1, &mut self.current);
        }
        self.show(clock, tick_rate);
        Ok(())
    }

    /// Restores `frame`, and steps through the known inputs again, as far as `limit`.
    fn roll_back<S: Simulation<P, I>>(
        &mut self,
        frame: &Frame,
        limit: u32,
        simulation: &mut S,
    ) -> Result<(), S::Error> {
        let continues = self.confirmed.is_some_and(|(_, tick)| tick <= frame.tick());
        self.inputs.retain(|(tick, _)| continues && (frame.tick()..limit).contains(tick));
        let end = self.inputs.back().map_or(frame.tick(), |(tick, _)| tick + 1);

        simulation.restore(frame, self.feedback.as_ref())?;
        if self.inputs.is_empty() {
            save(simulation, end, &mut self.previous);
        }
        for (tick, input) in &self.inputs {
            if tick + 1 == end {
                save(simulation, *tick, &mut self.previous);
            }
            simulation.step(*tick, input)?;
        }
        std::mem::swap(&mut self.scratch, &mut self.current);
        save(simulation, end, &mut self.current);
        if continues && self.scratch.tick() == end {
            self.smoothing.correct(&self.scratch, &self.current, self.options.snap_distance);
        } else {
            self.smoothing.clear();
        }
        Ok(())
    }

    /// Lays the predicted bodies, as they are between two ticks, over the interpolated ones.
    fn show(&mut self, clock: f64, tick_rate: f32) {
        let interpolator = Interpolator::new(tick_rate).with_teleport_distance(self.options.snap_distance);
        interpolator.blend_frames(&self.previous, &self.current, clock, &mut self.scratch);
        for body in self.scratch.bodies() {
            self.shown.insert(self.smoothing.apply(body));
        }
        if !self.scratch.values().is_empty() {
            self.shown.values_mut().clone_from(&self.scratch.motion.values);
        }
        self.shown.motion.tick = self.scratch.tick();
    }
}

fn save<P: Protocol, I>(simulation: &impl Simulation<P, I>, tick: u32, frame: &mut Frame) {
    frame.reset(tick);
    simulation.save(frame);
    frame.motion.tick = tick;
}

impl<P: Protocol, I: Payload> Default for Predictor<P, I> {
    fn default() -> Self {
        Self::new(PredictorOptions::DEFAULT)
    }
}

impl<P: Protocol, I: Payload> fmt::Debug for Predictor<P, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Predictor").field("tick", &self.tick()).finish_non_exhaustive()
    }
}
