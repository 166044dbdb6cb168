//! Counts, in Prometheus's text format.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Debug, Default)]
pub(super) struct Metrics {
    pub(super) messages: AtomicU64,
    pub(super) bytes: AtomicU64,
    pub(super) wrong_codes: AtomicU64,
    pub(super) rejections: AtomicU64,
    pub(super) turned_away: AtomicU64,
}

impl Metrics {
    pub(super) fn render(&self, connections: usize, rooms: usize) -> String {
        [
            ("connections", "Open connections.", connections as u64),
            ("rooms", "Rooms on this node.", rooms as u64),
            ("messages_total", "Messages passed on.", self.messages.load(Relaxed)),
            ("message_bytes_total", "Bytes in those messages.", self.bytes.load(Relaxed)),
            ("wrong_codes_total", "Codes that opened no room.", self.wrong_codes.load(Relaxed)),
            ("rejections_total", "Connections ended with an error.", self.rejections.load(Relaxed)),
            ("turned_away_total", "Connections beyond the limits.", self.turned_away.load(Relaxed)),
        ]
        .map(|(name, help, value)| {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            format!(
                "# HELP wwm_relay_{name} {help}\n# TYPE wwm_relay_{name} {kind}\nwwm_relay_{name} {value}\n"
            )
        })
        .concat()
    }
}
