//! The host's loop: it feeds the rooms from the sockets, plays their ticks on all cores, and sends the result.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::Thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;
use wwm_game_sim::{RoomServer, RoomTask, TICK_RATE};
use wwm_netproto::websocket::{Hub, HubEvent};

use super::batching::Batching;
use super::capture_queue::CaptureQueue;
use super::cluster::Cluster;
use super::load::Load;
use super::ranker::Ranker;
use crate::terminal::{note, say_json};

/// Waking another thread is worth it only for this many rooms.
const ROOMS_PER_THREAD: usize = 16;
/// A longer stall is a pause, whose ticks are not played.
const MAX_CATCH_UP: u64 = TICK_RATE as u64 / 4;

/// How other threads reach the one that runs the loop.
#[derive(Clone, Debug)]
pub(super) struct Alarm {
    thread: Thread,
    should_stop: Arc<AtomicBool>,
    /// While there are rooms, the next tick is soon enough for any message, and nothing need wake the thread.
    is_idle: Arc<AtomicBool>,
}

impl Alarm {
    pub(super) fn for_this_thread() -> Self {
        Self { thread: std::thread::current(), should_stop: Arc::default(), is_idle: Arc::default() }
    }

    pub(super) fn wake_if_idle(&self) {
        if self.is_idle.load(Ordering::SeqCst) {
            self.thread.unpark();
        }
    }

    pub(super) fn stop(&self) {
        self.should_stop.store(true, Ordering::Relaxed);
        self.thread.unpark();
    }
}

pub(super) struct Stepper {
    pub rooms: RoomServer,
    pub hub: Hub,
    pub captures: CaptureQueue,
    pub ranker: Ranker,
    pub cluster: Option<Cluster>,
    pub alarm: Alarm,
}

impl Stepper {
    /// Goes on until the alarm says stop.
    pub(super) fn run(mut self, reports_load: bool) -> Result<()> {
        let started = Instant::now();
        let mut played = 0;
        let mut load = Load::default();
        let mut batching = Batching::default();
        while !self.alarm.should_stop.load(Ordering::Relaxed) {
            let now = started.elapsed();
            let was_empty = self.rooms.is_empty();
            self.alarm.is_idle.store(was_empty, Ordering::SeqCst);
            self.receive(now)?;
            self.captures.serve(&mut self.rooms);
            self.ranker.serve(&mut self.rooms);
            let due = tick_at(now);
            if was_empty || due - played > MAX_CATCH_UP {
                played = played.max(due.saturating_sub(1));
            }
            let ticks = (due - played) as u32;
            self.play(played + 1..=due);
            played = due;
            let busy = started.elapsed() - now;
            batching.record(now + busy, busy);
            self.rooms.set_batch_ticks(batching.ticks());
            if was_empty {
                load = Load::since(now);
            } else if let Some(report) = load.record(now, ticks, busy, batching.ticks(), &self.rooms)
                && reports_load
            {
                say_json(&report);
            }
            std::thread::park_timeout(match was_empty && self.rooms.is_empty() {
                true => Duration::from_millis(250),
                false => time_of(played + 1).saturating_sub(now + busy),
            });
        }
        Ok(())
    }

    fn receive(&mut self, now: Duration) -> Result<()> {
        if let Some(cluster) = &mut self.cluster {
            return cluster.receive(now, &mut self.hub, &mut self.rooms);
        }
        while let Some(event) = self.hub.poll_event() {
            feed(&mut self.rooms, now, event);
        }
        Ok(())
    }

    fn play(&mut self, ticks: RangeInclusive<u64>) {
        let mut outgoing = Vec::new();
        let mut datagrams = Vec::new();
        for tick in ticks {
            // The tick's own time, since a batch that came a moment early would miss its motion frame.
            for failure in self.rooms.step_with(time_of(tick), run_tasks, |transmit| outgoing.push(transmit))
            {
                note(format_args!("warning: a room was closed: {failure}"));
            }
            datagrams.extend(self.rooms.drain_datagrams());
        }
        if let Some(cluster) = &mut self.cluster {
            cluster.send(&mut outgoing, &mut datagrams, &mut self.rooms);
        }
        // All at once, so that the sockets' thread is woken once and not for each room.
        self.hub.send(outgoing);
        self.hub.send_datagrams(datagrams);
    }
}

/// The last tick that is due at `time`.
fn tick_at(time: Duration) -> u64 {
    (time * TICK_RATE).as_secs()
}

/// Rounded up, so that the tick is due by then.
fn time_of(tick: u64) -> Duration {
    (Duration::from_secs(tick) + Duration::from_nanos(u64::from(TICK_RATE) - 1)) / TICK_RATE
}

pub(super) fn feed(rooms: &mut RoomServer, now: Duration, event: HubEvent) {
    match event {
        HubEvent::Opened { connection, path, .. } => {
            rooms.connect(now, connection, path.strip_prefix(super::PATH).unwrap_or_default())
        }
        HubEvent::Message(connection, bytes) => rooms.receive(now, connection, &bytes),
        HubEvent::Datagram(connection, bytes) => rooms.receive_datagram(now, connection, &bytes),
        HubEvent::Closed(connection) => rooms.disconnect(connection),
        _ => {}
    }
}

fn run_tasks(tasks: &mut [RoomTask<'_>]) {
    if tasks.len() < 2 * ROOMS_PER_THREAD || rayon::current_num_threads() == 1 {
        tasks.iter_mut().for_each(RoomTask::run);
    } else {
        tasks.par_iter_mut().with_min_len(ROOMS_PER_THREAD).for_each(RoomTask::run);
    }
}
