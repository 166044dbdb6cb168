//! The queue that turns packets into timed, strictly ordered cues.
//!
//! Every effect gets its place on a playback clock when its packet arrives. Polling only compares those
//! places with the clock, so polling seldom loses no time, and catching up is just moving the clock.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::setters::setters;
use crate::{Packet, Protocol};

/// How one effect plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// From its start to its end.
    pub duration: Duration,
    /// Whether later effects wait for its end.
    pub blocks: bool,
    /// Whether the server is told of its end.
    pub reports: bool,
}

impl Timing {
    /// Takes no time.
    pub const INSTANT: Self = Self::alongside(Duration::ZERO);

    /// Later effects wait for this one.
    pub const fn blocking(duration: Duration) -> Self {
        Self { duration, blocks: true, reports: false }
    }

    /// Later effects start at once.
    pub const fn alongside(duration: Duration) -> Self {
        Self { duration, blocks: false, reports: false }
    }

    /// The server gets [`ServerEvent::Finished`](crate::ServerEvent::Finished) when the effect has ended.
    #[must_use]
    pub const fn reported(self) -> Self {
        Self { reports: true, ..self }
    }
}

/// When and how a [`Playback`] catches up. It is *behind* by the time until its newest packet begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlaybackOptions {
    /// Further behind than this, it plays faster until it reaches the newest packet. Default: 10 s.
    pub hurry_after: Duration,
    /// How many times as fast it then plays. Default: 3.
    pub hurry_speed: u32,
    /// Further behind than this, it goes straight to the newest packet. Default: 30 s.
    pub skip_after: Duration,
    /// An effect that is already over is still presented if it began no longer ago. Default: 250 ms.
    pub grace: Duration,
}

impl PlaybackOptions {
    /// Hurries when 10 s behind, and skips when 30 s behind.
    pub const DEFAULT: Self = Self {
        hurry_after: Duration::from_secs(10),
        hurry_speed: 3,
        skip_after: Duration::from_secs(30),
        grace: Duration::from_millis(250),
    };

    setters! {
        with_hurry_after => hurry_after: Duration,
        with_hurry_speed => hurry_speed: u32,
        with_skip_after => skip_after: Duration,
        with_grace => grace: Duration,
    }
}

impl Default for PlaybackOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

type SharedPacket<P> = Arc<Packet<<P as Protocol>::Effect, <P as Protocol>::Object>>;

/// What the game must do next.
#[non_exhaustive]
pub enum Cue<P: Protocol> {
    /// Replace the whole state.
    Snapshot(P::State),
    /// A packet's turn has come: store its objects. Given only for packets that have some.
    Objects(SharedPacket<P>),
    /// Apply the effect to the state, always. Begin its animation or sound unless [`Playing::is_skipped`].
    Start(Playing<P>),
    /// The effect's time is over. Given only for effects that have a duration or are reported.
    End(Playing<P>),
}

/// An effect in its turn, with the data of its own packet.
pub struct Playing<P: Protocol> {
    packet: SharedPacket<P>,
    index: usize,
    start: Duration,
    timing: Timing,
    skipped: bool,
}

impl<P: Protocol> Playing<P> {
    /// The effect that is playing.
    pub fn effect(&self) -> &P::Effect {
        &self.packet.effects[self.index]
    }

    /// The packet that brought it: its tick, and its objects as they were then.
    pub fn packet(&self) -> &Packet<P::Effect, P::Object> {
        &self.packet
    }

    /// What [`Protocol::timing`] said of it.
    pub fn timing(&self) -> Timing {
        self.timing
    }

    /// Whether it was over before it could be shown. Its change of state still counts.
    pub fn is_skipped(&self) -> bool {
        self.skipped
    }

    fn end(&self) -> Duration {
        self.start.saturating_add(self.timing.duration)
    }
}

impl<P: Protocol> Clone for Playing<P> {
    fn clone(&self) -> Self {
        Self { packet: Arc::clone(&self.packet), ..*self }
    }
}

/// Plays snapshots and packets in order, each effect for its duration.
///
/// A [`Client`](crate::Client) has one inside. Use it alone to play from another source.
pub struct Playback<P: Protocol> {
    options: PlaybackOptions,
    queue: VecDeque<(Duration, Cue<P>)>,
    /// Started and not yet ended, by their end.
    active: VecDeque<Playing<P>>,
    last_now: Duration,
    clock: Duration,
    /// On the playback clock: the ends of the last blocking effect and of all, and the newest packet's start.
    blocked_until: Duration,
    busy_until: Duration,
    newest_start: Duration,
    /// Effects placed before this time were jumped over.
    skipped_until: Duration,
    hurrying: bool,
}

impl<P: Protocol> Playback<P> {
    /// An empty queue.
    pub fn new(options: PlaybackOptions) -> Self {
        Self {
            options,
            queue: VecDeque::new(),
            active: VecDeque::new(),
            last_now: Duration::ZERO,
            clock: Duration::ZERO,
            blocked_until: Duration::ZERO,
            busy_until: Duration::ZERO,
            newest_start: Duration::ZERO,
            skipped_until: Duration::ZERO,
            hurrying: false,
        }
    }

    /// Queues a snapshot. It does not wait: whatever is before it is applied without being shown.
    pub fn push_snapshot(&mut self, now: Duration, state: P::State) {
        self.skip(now);
        self.queue.push_back((self.clock, Cue::Snapshot(state)));
    }

    /// Queues a packet that arrived at `now`.
    pub fn push_packet(&mut self, now: Duration, packet: Packet<P::Effect, P::Object>) {
        self.advance(now);
        let packet = Arc::new(packet);
        let mut start = self.clock.max(self.blocked_until);
        self.newest_start = start;
        if !packet.objects.is_empty() {
            self.queue.push_back((start, Cue::Objects(Arc::clone(&packet))));
        }
        for (index, effect) in packet.effects.iter().enumerate() {
            let timing = P::timing(effect);
            let playing = Playing { packet: Arc::clone(&packet), index, start, timing, skipped: false };
            let end = playing.end();
            self.queue.push_back((start, Cue::Start(playing)));
            self.busy_until = self.busy_until.max(end);
            if timing.blocks {
                start = end;
            }
        }
        self.blocked_until = start;
        if self.behind() > self.options.skip_after {
            self.jump_to(self.newest_start);
        }
        self.hurrying |= self.behind() > self.options.hurry_after;
    }

    /// The next cue that is due at `now`. Call it until it returns `None`.
    pub fn poll(&mut self, now: Duration) -> Option<Cue<P>> {
        self.advance(now);
        let next_start = self.queue.front().map_or(Duration::MAX, |(start, _)| *start);
        if self.active.front().is_some_and(|playing| playing.end() <= self.clock.min(next_start)) {
            return self.active.pop_front().map(Cue::End);
        }
        if next_start > self.clock {
            return None;
        }
        let (start, mut cue) = self.queue.pop_front()?;
        if let Cue::Start(playing) = &mut cue {
            let over = playing.end() <= self.clock;
            playing.skipped = over && (start < self.skipped_until || self.clock - start > self.options.grace);
            if playing.timing.reports || !playing.timing.duration.is_zero() {
                let place = self.active.partition_point(|other| other.end() <= playing.end());
                self.active.insert(place, playing.clone());
            }
        }
        Some(cue)
    }

    /// The effects that are playing as of the last poll, each with its progress from 0 to 1.
    pub fn active(&self) -> impl Iterator<Item = (&Playing<P>, f32)> {
        self.active.iter().map(|playing| {
            let elapsed = self.clock - playing.start;
            let duration = playing.timing.duration;
            (playing, if elapsed < duration { elapsed.div_duration_f32(duration) } else { 1.0 })
        })
    }

    /// Ends everything queued so far, as a "skip" button would. Its cues still come, in order.
    pub fn skip(&mut self, now: Duration) {
        self.advance(now);
        self.jump_to(self.busy_until);
    }

    /// How long until the newest packet begins, at normal speed.
    pub fn behind(&self) -> Duration {
        self.newest_start.saturating_sub(self.clock)
    }

    /// Whether nothing is playing or waiting.
    pub fn is_idle(&self) -> bool {
        self.queue.is_empty() && self.active.is_empty()
    }

    /// When [`poll`](Self::poll) next has a cue, unless something is pushed first.
    pub fn poll_timeout(&self) -> Option<Duration> {
        let start = self.queue.front().map(|(start, _)| *start);
        let due = start.into_iter().chain(self.active.front().map(Playing::end)).min()?;
        let wait = due.saturating_sub(self.clock);
        let hurried = if self.hurrying { wait.min(self.behind()) } else { Duration::ZERO };
        let speed = self.options.hurry_speed.max(1);
        let saved = hurried / speed * (speed - 1);
        self.last_now.checked_add(wait - saved)
    }

    fn jump_to(&mut self, time: Duration) {
        if time > self.clock {
            self.clock = time;
            self.skipped_until = time;
        }
    }

    fn advance(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(self.last_now);
        self.last_now += elapsed;
        self.clock = self.clock.saturating_add(elapsed);
        if self.hurrying {
            let extra = elapsed.saturating_mul(self.options.hurry_speed.saturating_sub(1));
            self.clock += extra.min(self.behind());
            self.hurrying = !self.behind().is_zero();
        }
    }
}

impl<P: Protocol> fmt::Debug for Playback<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback")
            .field("queued", &self.queue.len())
            .field("active", &self.active)
            .finish_non_exhaustive()
    }
}

impl<P: Protocol> fmt::Debug for Playing<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playing")
            .field("tick", &self.packet.tick)
            .field("index", &self.index)
            .field("skipped", &self.skipped)
            .finish_non_exhaustive()
    }
}

impl<P: Protocol> fmt::Debug for Cue<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Snapshot(_) => f.write_str("Snapshot"),
            Self::Objects(packet) => f.debug_struct("Objects").field("tick", &packet.tick).finish(),
            Self::Start(playing) => f.debug_tuple("Start").field(playing).finish(),
            Self::End(playing) => f.debug_tuple("End").field(playing).finish(),
        }
    }
}
