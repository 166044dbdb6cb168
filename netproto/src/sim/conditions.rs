//! What a simulated link does to its traffic.

use std::time::Duration;

use crate::setters::setters;

const MILLION: f32 = 1e6;

/// How a link treats messages, in each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// The least time under way: half the round trip.
    pub delay: Duration,
    /// Each message takes up to this much longer.
    pub jitter: Duration,
    /// Messages arrive only at multiples of this time, as under Nagle's algorithm or a dozing radio.
    pub clump: Duration,
    /// Bytes a second, shared by the stream and datagrams. More wait in a queue. Default: no limit.
    pub bandwidth: Option<u32>,
    /// Whether the link carries datagrams. Without, they vanish, as behind a firewall. Default: false.
    pub datagrams: bool,
    // Chances in parts per million, so that conditions can be compared.
    pub(super) loss: u32,
    pub(super) duplication: u32,
    pub(super) reordering: u32,
}

impl Conditions {
    /// Everything on the stream arrives at once.
    pub const PERFECT: Self = Self {
        delay: Duration::ZERO,
        jitter: Duration::ZERO,
        clump: Duration::ZERO,
        bandwidth: None,
        datagrams: false,
        loss: 0,
        duplication: 0,
        reordering: 0,
    };

    setters! {
        with_delay => delay: Duration,
        with_jitter => jitter: Duration,
        with_clump => clump: Duration,
        with_bandwidth => bandwidth: Option<u32>,
        with_datagrams => datagrams: bool,
    }

    /// Sets the chance, from 0 to 1, that a packet is lost. A datagram is then gone. On the stream the packet is
    /// sent again after one and a half round trips, and all behind it waits, as on TCP.
    #[must_use]
    pub const fn with_loss(self, chance: f32) -> Self {
        Self { loss: (chance * MILLION) as u32, ..self }
    }

    /// Sets the chance, from 0 to 1, that a datagram arrives twice.
    #[must_use]
    pub const fn with_duplication(self, chance: f32) -> Self {
        Self { duplication: (chance * MILLION) as u32, ..self }
    }

    /// Sets the chance, from 0 to 1, that a datagram is held up by as much as 200 ms, so that later ones overtake it.
    #[must_use]
    pub const fn with_reordering(self, chance: f32) -> Self {
        Self { reordering: (chance * MILLION) as u32, ..self }
    }
}
