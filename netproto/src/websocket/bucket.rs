//! Rate limits.

use std::time::Duration;

use tokio::time::Instant;

/// A token bucket, kept as the time at which it will be full again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bucket {
    pub(crate) full_at: Instant,
    /// The time in which one token returns.
    pub(crate) interval: Duration,
    burst: u32,
}

impl Bucket {
    pub(crate) fn new(now: Instant, interval: Duration, burst: u32) -> Self {
        // The cap keeps the arithmetic on instants from overflowing.
        Self { full_at: now, interval: interval.min(Duration::from_secs(86_400)), burst }
    }

    /// Slows its caller down to the bucket's rate.
    pub(crate) async fn take_or_wait(&mut self) {
        if !self.take(Instant::now()) {
            tokio::time::sleep(self.interval).await;
        }
    }

    pub(crate) fn take(&mut self, now: Instant) -> bool {
        let full_at = self.full_at.max(now) + self.interval;
        let allowed = full_at - now <= self.interval.saturating_mul(self.burst);
        if allowed {
            self.full_at = full_at;
        }
        allowed
    }
}
