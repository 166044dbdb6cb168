//! One tab of a browser: commands with deadlines, and what its events say about the page.

use std::collections::BTreeSet;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::browser::Browser;
use super::local::LocalPage;
use super::{CaptureError, CaptureOptions, Step};
use crate::text::printable;

/// How often the cancel flag is looked at.
const TICK: Duration = Duration::from_millis(20);
/// A chain of pages that each leave at once never finishes loading, so it is counted here.
const MOST_NAVIGATIONS: usize = 20;

/// What is known of the main frame's latest document.
#[derive(Debug, Default)]
pub(super) struct Document {
    request: String,
    pub(super) url: String,
    pub(super) status: u16,
    pub(super) mime_type: String,
    /// The browser's name for why it could not be fetched.
    pub(super) failure: Option<String>,
}

pub(super) struct Tab<'a> {
    pub(super) browser: Browser,
    options: &'a CaptureOptions,
    step: Step,
    began: Instant,
    last_id: u64,
    session: Option<String>,
    pub(super) frame: String,
    pub(super) local: Option<LocalPage>,
    pub(super) document: Document,
    /// How many documents the main frame has shown.
    pub(super) navigations: usize,
    pub(super) is_loading: bool,
    /// Whether the page has asked to be replaced at once.
    pub(super) is_leaving: bool,
    requests: BTreeSet<String>,
    last_traffic: Instant,
}

impl<'a> Tab<'a> {
    pub(super) fn new(browser: Browser, options: &'a CaptureOptions) -> Self {
        Self {
            browser,
            options,
            step: Step::Starting,
            began: Instant::now(),
            last_id: 0,
            session: None,
            frame: String::new(),
            local: None,
            document: Document::default(),
            navigations: 0,
            is_loading: false,
            is_leaving: false,
            requests: BTreeSet::new(),
            last_traffic: Instant::now(),
        }
    }

    /// Takes over the tab that the browser opens with.
    pub(super) fn attach(&mut self) -> Result<(), CaptureError> {
        while self.frame.is_empty() {
            let targets = self.call("Target.getTargets", json!({}))?;
            match targets["targetInfos"]
                .as_array()
                .into_iter()
                .flatten()
                .find(|target| target["type"] == "page")
            {
                Some(page) => self.frame = text(&page["targetId"]),
                None => drop(self.wait(TICK, |_| false)?),
            }
        }
        self.send("Browser.setDownloadBehavior", json!({"behavior": "deny"}));
        let attached =
            self.call("Target.attachToTarget", json!({"targetId": self.frame, "flatten": true}))?;
        self.session = Some(text(&attached["sessionId"]));
        self.send("Inspector.enable", json!({}));
        self.send("Page.enable", json!({}));
        self.send("Network.enable", json!({"maxTotalBufferSize": 0, "maxPostDataSize": 0}));
        self.send(
            "Fetch.enable",
            json!({"patterns": [{"urlPattern": "file:*", "resourceType": "Document"}]}),
        );
        Ok(())
    }

    /// Starts the clock for a step.
    pub(super) fn begin(&mut self, step: Step) {
        (self.step, self.began) = (step, Instant::now());
    }

    pub(super) fn time_left(&self) -> Duration {
        self.options.step_timeout.saturating_sub(self.began.elapsed())
    }

    /// Sends a command without waiting for its result.
    pub(super) fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.as_str().into();
        }
        // If the browser has gone, the next read says so.
        let _ = self.browser.connection.outgoing.send(message.to_string());
        self.last_id
    }

    pub(super) fn call(&mut self, method: &str, params: Value) -> Result<Value, CaptureError> {
        let id = self.send(method, params);
        loop {
            if self.time_left().is_zero() {
                return Err(CaptureError::Timeout { step: self.step, after: self.options.step_timeout });
            }
            if let Some(mut reply) = self.receive(TICK)?.filter(|reply| reply["id"] == id) {
                return match reply["error"]["message"].as_str() {
                    Some(problem) => Err(CaptureError::Browser(printable(&format!("{method}: {problem}")))),
                    None => Ok(reply["result"].take()),
                };
            }
        }
    }

    /// Handles events until `done` or for `patience`, and returns whether it was done.
    pub(super) fn wait(
        &mut self,
        patience: Duration,
        done: impl Fn(&Self) -> bool,
    ) -> Result<bool, CaptureError> {
        let began = Instant::now();
        while !done(self) {
            let left = patience.saturating_sub(began.elapsed());
            if left.is_zero() {
                return Ok(false);
            }
            self.receive(left.min(TICK))?;
        }
        Ok(true)
    }

    /// Waits until nothing has been fetched for `calm`. Requests that outlast `patience` are not waited for again.
    pub(super) fn wait_for_calm(&mut self, calm: Duration, patience: Duration) -> Result<(), CaptureError> {
        if !self.wait(patience, |tab| tab.requests.is_empty() && tab.last_traffic.elapsed() >= calm)? {
            self.requests.clear();
        }
        Ok(())
    }

    /// Returns the next message if it is a reply.
    fn receive(&mut self, patience: Duration) -> Result<Option<Value>, CaptureError> {
        if self.options.cancel.is_cancelled() {
            return Err(CaptureError::Cancelled);
        }
        let bytes = match self.browser.connection.incoming.recv_timeout(patience) {
            Ok(bytes) => bytes,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(_) if self.browser.process.was_stopped() => return Err(CaptureError::Cancelled),
            Err(_) => return Err(CaptureError::Browser(self.browser.last_words())),
        };
        // An event that is not valid JSON quotes half a character from the page, and is not needed.
        let message: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        match message["method"].as_str() {
            Some("Inspector.targetCrashed") => Err(CaptureError::Browser("the page crashed its tab".into())),
            Some(event) => {
                self.handle(event, &message["params"]);
                if self.navigations > MOST_NAVIGATIONS { Err(CaptureError::Restless) } else { Ok(None) }
            }
            None => Ok(Some(message)),
        }
    }

    fn handle(&mut self, event: &str, params: &Value) {
        let in_main_frame = params["frameId"] == self.frame.as_str();
        let request = text(&params["requestId"]);
        let is_document = request == self.document.request;
        match event {
            "Page.javascriptDialogOpening" => {
                self.send("Page.handleJavaScriptDialog", json!({"accept": params["type"] == "beforeunload"}));
            }
            "Page.frameStartedLoading" if in_main_frame => self.is_loading = true,
            "Page.frameStoppedLoading" if in_main_frame => self.is_loading = false,
            "Page.frameScheduledNavigation" if in_main_frame => {
                self.is_leaving = params["delay"].as_f64() < Some(2.0)
            }
            "Page.frameClearedScheduledNavigation" if in_main_frame => self.is_leaving = false,
            "Page.frameNavigated" if params["frame"]["id"] == self.frame.as_str() => {
                self.navigations += 1;
                self.is_leaving = false;
                self.requests.clear();
            }
            "Fetch.requestPaused" => {
                let (method, answer) = match &self.local {
                    Some(local) => local.answer(&params["requestId"], &text(&params["request"]["url"])),
                    None => {
                        ("Fetch.failRequest", json!({"requestId": request, "errorReason": "BlockedByClient"}))
                    }
                };
                self.send(method, answer);
            }
            "Network.requestWillBeSent" if in_main_frame && params["type"] == "Document" => {
                self.document =
                    Document { request, url: text(&params["request"]["url"]), ..Document::default() };
            }
            "Network.requestWillBeSent" if SHOWN.iter().any(|&kind| params["type"] == kind) => {
                self.requests.insert(request);
                self.last_traffic = Instant::now();
            }
            "Network.responseReceived" if is_document => {
                self.document.status = params["response"]["status"].as_u64().unwrap_or(0) as u16;
                self.document.mime_type = text(&params["response"]["mimeType"]);
            }
            "Network.loadingFailed" if is_document => {
                self.document.failure = Some(text(&params["errorText"]))
            }
            "Network.loadingFailed" | "Network.loadingFinished" if self.requests.remove(&request) => {
                self.last_traffic = Instant::now();
            }
            _ => {}
        }
    }
}

/// The kinds of request that can change what a page shows. Streams and beacons are not waited for.
const SHOWN: [&str; 6] = ["Image", "Font", "Stylesheet", "Script", "XHR", "Fetch"];

pub(super) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
