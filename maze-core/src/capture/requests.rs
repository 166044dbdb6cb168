//! The requests that may still change what a page shows.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::tab::text;

/// Streams, beacons and media are not waited for.
const SHOWN: [&str; 6] = ["Image", "Font", "Stylesheet", "Script", "XHR", "Fetch"];

pub(super) struct Requests {
    /// When each began.
    pending: BTreeMap<String, Instant>,
    finished: usize,
    last_traffic: Instant,
}

impl Requests {
    pub(super) fn new() -> Self {
        Self { pending: BTreeMap::new(), finished: 0, last_traffic: Instant::now() }
    }

    /// Takes an event of DevTools' `Network` domain.
    pub(super) fn handle(&mut self, event: &str, params: &Value) {
        let id = text(&params["requestId"]);
        let has_ended = match event {
            "Network.requestWillBeSent" => {
                // A worker's script is asked for here, but its end is reported to the worker.
                let is_for_worker = params["loaderId"] == "";
                if SHOWN.iter().any(|&kind| params["type"] == kind) && !is_for_worker {
                    self.last_traffic = Instant::now();
                    self.pending.entry(id).or_insert(self.last_traffic);
                }
                return;
            }
            "Network.responseReceived" => {
                let kind = text(&params["response"]["mimeType"]);
                let is_stream = kind == "text/event-stream" || kind == "multipart/x-mixed-replace";
                // A body that the script never reads is never reported as finished.
                let is_unread =
                    params["type"] == "Fetch" && params["response"]["status"].as_u64() >= Some(400);
                is_stream || is_unread || params["response"]["status"] == 204
            }
            "Network.loadingFailed" | "Network.loadingFinished" => true,
            _ => false,
        };
        if has_ended && self.pending.remove(&id).is_some() {
            self.finished += 1;
            self.last_traffic = Instant::now();
        }
    }

    /// How many have ended so far.
    pub(super) fn finished(&self) -> usize {
        self.finished
    }

    /// Whether none is pending, nor has been for `calm`.
    pub(super) fn are_calm(&self, calm: Duration) -> bool {
        self.pending.is_empty() && self.last_traffic.elapsed() >= calm
    }

    pub(super) fn any_began_before(&self, moment: Instant) -> bool {
        self.pending.values().any(|&began| began < moment)
    }

    /// Stops waiting for those that are pending.
    pub(super) fn forget(&mut self) {
        self.pending.clear();
    }
}
