//! The frames that wait for one member. Adding never waits, so a slow member holds nobody up.

use std::sync::Mutex;

use tokio::sync::Notify;

use super::frame::Frame;
use super::{Rejection, lock};

#[derive(Debug, Default)]
struct Queue {
    frames: Vec<Frame>,
    bytes: usize,
    closed: Option<Rejection>,
}

#[derive(Debug)]
pub(super) struct Outbox {
    queue: Mutex<Queue>,
    limit: usize,
    pub(super) ready: Notify,
}

impl Outbox {
    pub(super) fn new(limit: usize) -> Self {
        Self { queue: Mutex::default(), limit, ready: Notify::new() }
    }

    pub(super) fn push(&self, frame: Frame) {
        let mut queue = lock(&self.queue);
        queue.bytes += frame.len() + size_of::<Frame>();
        if queue.bytes > self.limit {
            queue.closed.get_or_insert(Rejection::TooSlow);
        }
        if queue.closed.is_none() {
            queue.frames.push(frame);
        }
        drop(queue);
        self.ready.notify_one();
    }

    pub(super) fn close(&self, reason: Rejection) {
        lock(&self.queue).closed.get_or_insert(reason);
        self.ready.notify_one();
    }

    /// Swaps the waiting frames into the empty `batch`, and says whether they are the last.
    pub(super) fn take(&self, batch: &mut Vec<Frame>) -> Option<Rejection> {
        let mut queue = lock(&self.queue);
        std::mem::swap(&mut queue.frames, batch);
        queue.bytes = 0;
        queue.closed
    }
}
