//! One direction of a simulated link.

use std::collections::VecDeque;
use std::time::Duration;

use super::Conditions;

/// The payload of one TCP segment.
const SEGMENT: usize = 1400;
const MIN_RETRANSMISSION: Duration = Duration::from_millis(20);
/// A segment gets through at the latest after this many losses, each doubling the wait.
const MAX_LOSSES: u32 = 6;
const MAX_REORDERING: Duration = Duration::from_millis(200);
/// A router drops the datagrams that would wait longer than this.
const MAX_QUEUE: Duration = Duration::from_secs(1);

/// One direction of a link: an ordered stream of messages, and datagrams beside it.
#[derive(Clone, Debug)]
pub struct Pipe {
    conditions: Conditions,
    random: u64,
    stream: VecDeque<(Duration, Vec<u8>)>,
    /// In the order of arrival.
    datagrams: VecDeque<(Duration, Vec<u8>)>,
    /// When the link will have passed on all that it was given.
    busy_until: Duration,
    bytes_sent: u64,
    packets_sent: u64,
}

impl Pipe {
    /// An empty pipe.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        Self {
            conditions,
            random: seed,
            stream: VecDeque::new(),
            datagrams: VecDeque::new(),
            busy_until: Duration::ZERO,
            bytes_sent: 0,
            packets_sent: 0,
        }
    }

    /// Changes how the pipe treats what is sent from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
    }

    /// Puts a message on the stream.
    pub fn send(&mut self, now: Duration, bytes: Vec<u8>) {
        let segments = bytes.len().div_ceil(SEGMENT).max(1);
        let stall = (0..segments).map(|_| self.stall()).max().unwrap_or_default();
        let departure = self.depart(now, bytes.len());
        let arrival = self.arrival(departure + stall);
        self.packets_sent += segments as u64;
        self.stream.push_back((arrival, bytes));
    }

    /// Takes out the stream's next message, if it has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.stream.pop_front_if(|(arrival, _)| *arrival <= now).map(|(_, bytes)| bytes)
    }

    /// Puts a datagram in.
    pub fn send_datagram(&mut self, now: Duration, bytes: Vec<u8>) {
        let Conditions { datagrams, loss, duplication, reordering, .. } = self.conditions;
        if !datagrams || self.busy_until > now + MAX_QUEUE {
            return;
        }
        let departure = self.depart(now, bytes.len());
        self.packets_sent += 1;
        if self.happens(loss) {
            return;
        }
        let copies = if self.happens(duplication) { 2 } else { 1 };
        for bytes in std::iter::repeat_n(bytes, copies) {
            let mut arrival = self.arrival(departure);
            if self.happens(reordering) {
                arrival += MAX_REORDERING.mul_f64(self.next_fraction());
            }
            let place = self.datagrams.partition_point(|(other, _)| *other <= arrival);
            self.datagrams.insert(place, (arrival, bytes));
        }
    }

    /// Takes out the next datagram that has arrived by `now`.
    pub fn receive_datagram(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.datagrams.pop_front_if(|(arrival, _)| *arrival <= now).map(|(_, bytes)| bytes)
    }

    /// Loses all that is under way.
    pub fn cut(&mut self) {
        self.stream.clear();
        self.datagrams.clear();
        self.busy_until = Duration::ZERO;
    }

    /// The bytes put in so far, without the headers of any transport.
    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent
    }

    /// The datagrams and stream segments put in so far, each of which would carry headers.
    pub fn packets_sent(&self) -> u64 {
        self.packets_sent
    }

    pub(super) fn carries_datagrams(&self) -> bool {
        self.conditions.datagrams
    }

    pub(super) fn is_stream_empty(&self) -> bool {
        self.stream.is_empty()
    }

    /// When the last of these bytes has left the queue.
    fn depart(&mut self, now: Duration, length: usize) -> Duration {
        self.bytes_sent += length as u64;
        let Some(bandwidth) = self.conditions.bandwidth else { return now };
        let duration = Duration::from_secs_f64(length as f64 / f64::from(bandwidth.max(1)));
        self.busy_until = self.busy_until.max(now) + duration;
        self.busy_until
    }

    fn arrival(&mut self, departure: Duration) -> Duration {
        let Conditions { delay, jitter, clump, .. } = self.conditions;
        let arrival = departure + delay + jitter.mul_f64(self.next_fraction());
        if clump.is_zero() {
            return arrival;
        }
        Duration::from_nanos(arrival.as_nanos().next_multiple_of(clump.as_nanos()) as u64)
    }

    /// How long one segment is delayed by being lost and sent again.
    fn stall(&mut self) -> Duration {
        let losses = (0..MAX_LOSSES).take_while(|_| self.happens(self.conditions.loss)).count();
        (3 * self.conditions.delay).max(MIN_RETRANSMISSION) * ((1 << losses) - 1)
    }

    /// Draws no number for a chance of zero, so that adding one kind of fault leaves the others as they were.
    fn happens(&mut self, per_million: u32) -> bool {
        per_million > 0 && self.next_fraction() * 1e6 < f64::from(per_million)
    }

    /// SplitMix64.
    fn next_fraction(&mut self) -> f64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ (self.random >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }
}
