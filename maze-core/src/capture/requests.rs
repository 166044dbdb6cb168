//! The requests that may still change what a page shows.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::tab::text;

/// Streams, beacons and media are not waited for.
const SHOWN: [&str; 6] = ["Image", "Font", "Stylesheet", "Script", "XHR", "Fetch"];

/// A body that the script never reads is never reported as finished, so it counts as that after this much silence.
const UNREAD: Duration = Duration::from_secs(1);

struct Request {
    began: Instant,
    /// When `fetch` last got a part of the response.
    last_data: Option<Instant>,
}

pub(super) struct Requests {
    pending: BTreeMap<String, Request>,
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
                    self.pending.entry(id).or_insert(Request { began: self.last_traffic, last_data: None });
                }
                return;
            }
            "Network.responseReceived" => {
                let kind = text(&params["response"]["mimeType"]);
                if let Some(request) = self.pending.get_mut(&id).filter(|_| params["type"] == "Fetch") {
                    request.last_data = Some(Instant::now());
                }
                kind == "text/event-stream" || kind == "multipart/x-mixed-replace"
            }
            "Network.dataReceived" => {
                if let Some(Request { last_data: Some(last_data), .. }) = self.pending.get_mut(&id) {
                    *last_data = Instant::now();
                }
                false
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
        self.active().next().is_none() && self.last_traffic.elapsed() >= calm
    }

    pub(super) fn any_began_before(&self, moment: Instant) -> bool {
        self.active().any(|request| request.began < moment)
    }

    fn active(&self) -> impl Iterator<Item = &Request> {
        self.pending.values().filter(|request| request.last_data.is_none_or(|last| last.elapsed() < UNREAD))
    }

    /// Stops waiting for those that are pending.
    pub(super) fn forget(&mut self) {
        self.pending.clear();
    }
}
