//! Lets a busy network thread serve its sockets in batches.
//!
//! Waking a thread for one small message costs as much as the message, and a part of that falls on the sender. So a thread
//! that is woken more often than once a millisecond sleeps until the millisecond is over, as a network card coalesces its
//! interrupts. Below that rate nothing waits. This suits a game's server, which reads its messages only once a tick.

use std::cell::Cell;
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(1);
/// How far a thread may run ahead of that rate, so that a handshake or a burst never waits.
const BURST: Duration = Duration::from_millis(50);

thread_local! {
    /// When this thread's wakes so far would have ended at the steady rate.
    static PAID_UNTIL: Cell<Instant> = Cell::new(Instant::now());
}

/// To be called whenever a thread has run out of work.
pub(super) fn before_waiting() {
    let now = Instant::now();
    let paid_until = PAID_UNTIL.get().max(now) + INTERVAL;
    PAID_UNTIL.set(paid_until);
    std::thread::sleep((paid_until - now).saturating_sub(BURST));
}
