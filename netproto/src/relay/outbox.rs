//! The frames that wait for one member. Adding never waits, so a slow member holds nobody up.

use std::sync::{Mutex, MutexGuard};
use std::task::{Context, Poll, Waker};

use super::frame::Frame;
use super::{Rejection, lock};

#[derive(Debug, Default)]
struct Queue {
    frames: Vec<Frame>,
    bytes: usize,
    closed: Option<Rejection>,
    /// The member's task, while it waits.
    waker: Option<Waker>,
}

#[derive(Debug)]
pub(super) struct Outbox {
    queue: Mutex<Queue>,
    limit: usize,
}

impl Outbox {
    pub(super) fn new(limit: usize) -> Self {
        Self { queue: Mutex::default(), limit }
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
        wake(queue);
    }

    pub(super) fn close(&self, reason: Rejection) {
        let mut queue = lock(&self.queue);
        queue.closed.get_or_insert(reason);
        wake(queue);
    }

    /// Swaps the waiting frames into the empty `batch`, and says whether they are the last.
    pub(super) fn poll_take(&self, context: &Context<'_>, batch: &mut Vec<Frame>) -> Poll<Option<Rejection>> {
        let mut queue = lock(&self.queue);
        if queue.frames.is_empty() && queue.closed.is_none() {
            queue.waker.get_or_insert_with(|| context.waker().clone()).clone_from(context.waker());
            return Poll::Pending;
        }
        std::mem::swap(&mut queue.frames, batch);
        queue.bytes = 0;
        Poll::Ready(queue.closed)
    }
}

fn wake(mut queue: MutexGuard<'_, Queue>) {
    let waker = queue.waker.take();
    drop(queue);
    if let Some(waker) = waker {
        waker.wake();
    }
}
