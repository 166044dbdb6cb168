use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::{FixedClock, Interpolate};

/// How late `park_timeout` may wake: on Windows it goes by a clock that ticks every 15.6 ms. `sleep` is precise
/// there but cannot be interrupted, so it takes only the end of a wait.
const COARSE_WAIT: Duration = Duration::from_millis(20);

/// Calls a step function at a fixed rate on a thread of its own, and keeps what it shows (`V`, often
/// poses) for drawing. However slowly you draw, the steps are the same. Dropping it stops the thread.
///
/// Not on WebAssembly: use a [`FixedClock`] there.
#[derive(Debug)]
pub struct Runner<V> {
    shared: Arc<Shared<V>>,
    thread: Option<JoinHandle<()>>,
    step_duration: Duration,
}

#[derive(Debug)]
struct Shared<V> {
    views: Mutex<Views<V>>,
    is_paused: AtomicBool,
    should_stop: AtomicBool,
}

#[derive(Clone, Debug)]
struct Views<V> {
    previous: V,
    latest: V,
    /// When the latest step was due, which unlike when it ran has no jitter.
    due: Instant,
    steps: u64,
}

impl<V> Shared<V> {
    fn views(&self) -> MutexGuard<'_, Views<V>> {
        self.views.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<V: Clone + Send + 'static> Runner<V> {
    /// Starts the thread. Each call of `step` advances your simulation and updates the view.
    ///
    /// # Errors
    /// If the system cannot start a thread.
    pub fn spawn(
        clock: FixedClock,
        view: V,
        step: impl FnMut(&mut V) + Send + 'static,
    ) -> std::io::Result<Self> {
        let views = Views { previous: view.clone(), latest: view.clone(), due: Instant::now(), steps: 0 };
        let shared =
            Arc::new(Shared { views: Mutex::new(views), is_paused: false.into(), should_stop: false.into() });
        let step_duration = clock.step_duration();
        let theirs = Arc::clone(&shared);
        let thread = thread::Builder::new().name("fixed-rate".into());
        let thread = thread.spawn(move || run(&theirs, clock, view, step))?;
        Ok(Self { shared, thread: Some(thread), step_duration })
    }

    /// The view after the latest step.
    pub fn latest(&self) -> V {
        self.shared.views().latest.clone()
    }

    /// The view for a picture drawn now: between the last two steps, so it moves evenly at any frame rate.
    pub fn interpolated(&self) -> V
    where
        V: Interpolate,
    {
        let views = self.shared.views().clone();
        views
            .previous
            .interpolate(&views.latest, views.due.elapsed().div_duration_f32(self.step_duration).min(1.0))
    }
}

impl<V> Runner<V> {
    /// How many steps have run.
    pub fn steps(&self) -> u64 {
        self.shared.views().steps
    }

    /// Pauses or resumes. A paused thread sleeps, and the time is not caught up.
    pub fn set_paused(&self, is_paused: bool) {
        if self.shared.is_paused.swap(is_paused, Ordering::AcqRel) != is_paused {
            self.wake();
        }
    }

    /// False once the step function has panicked.
    pub fn is_alive(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    fn wake(&self) {
        if let Some(thread) = &self.thread {
            thread.thread().unpark();
        }
    }
}

impl<V> Drop for Runner<V> {
    fn drop(&mut self) {
        self.shared.should_stop.store(true, Ordering::Release);
        self.wake();
        if let Some(thread) = self.thread.take() {
            // A panic in the step function was reported when it happened, and by `is_alive`.
            let _ = thread.join();
        }
    }
}

fn run<V: Clone>(shared: &Shared<V>, mut clock: FixedClock, mut view: V, mut step: impl FnMut(&mut V)) {
    let mut last = Instant::now();
    while !shared.should_stop.load(Ordering::Acquire) {
        if shared.is_paused.load(Ordering::Acquire) {
            thread::park();
            last = Instant::now();
            continue;
        }
        let now = Instant::now();
        for _ in 0..clock.advance(now - last) {
            step(&mut view);
            let views = &mut *shared.views();
            std::mem::swap(&mut views.previous, &mut views.latest);
            views.latest.clone_from(&view);
            views.due = now.checked_sub(clock.step_duration().mul_f32(clock.share())).unwrap_or(now);
            views.steps += 1;
        }
        last = now;
        let wait = clock.until_next_step().saturating_sub(now.elapsed());
        if wait > COARSE_WAIT {
            thread::park_timeout(wait - COARSE_WAIT);
        } else {
            thread::sleep(wait);
        }
    }
}
