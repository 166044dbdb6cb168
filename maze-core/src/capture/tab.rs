//! One tab of a browser: commands with deadlines, and what its events say about the page.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::browser::Browser;
use super::download::Download;
use super::local::LocalPage;
use super::requests::Requests;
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

/// A refresh or a redirect by script that the page has announced.
pub(super) struct Scheduled {
    pub(super) delay: Duration,
    pub(super) url: String,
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
    pub(super) scheduled: Option<Scheduled>,
    /// A picture or a PDF that is on its way into the main frame.
    pub(super) download: Option<Download>,
    pub(super) requests: Requests,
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
            scheduled: None,
            download: None,
            requests: Requests::new(),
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
                None => self.pause(TICK)?,
            }
        }
        self.send("Browser.setDownloadBehavior", json!({"behavior": "deny"}));
        let attached =
            self.call("Target.attachToTarget", json!({"targetId": self.frame, "flatten": true}))?;
        self.session = Some(text(&attached["sessionId"]));
        self.send("Inspector.enable", json!({}));
        self.send("Page.enable", json!({}));
        self.send("Network.enable", json!({"maxTotalBufferSize": 0, "maxPostDataSize": 0}));
        let patterns = json!([
            {"urlPattern": "file:*", "resourceType": "Document"},
            {"urlPattern": "http*", "resourceType": "Document", "requestStage": "Response"},
        ]);
        self.send("Fetch.enable", json!({"patterns": patterns}));
        Ok(())
    }

    /// Starts the clock for a step.
    pub(super) fn begin(&mut self, step: Step) {
        self.step = step;
        self.began = Instant::now();
    }

    fn time_left(&self) -> Duration {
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
        // The browser holds back commands for the page while a navigation waits, as it does for a download.
        let reply = self.await_reply(id, method, |tab| tab.download.is_some())?;
        match self.download {
            Some(_) => Err(CaptureError::Browser("the page has left for a file".into())),
            None => Ok(reply),
        }
    }

    /// Returns the browser's reply, which is null if the address has led to a [`Download`].
    pub(super) fn navigate(&mut self, url: &str) -> Result<Value, CaptureError> {
        self.navigations = 0;
        let id = self.send("Page.navigate", json!({"url": url}));
        self.await_reply(id, "Page.navigate", |tab| tab.download.is_some())
    }

    fn await_reply(
        &mut self,
        id: u64,
        method: &str,
        is_moot: fn(&Self) -> bool,
    ) -> Result<Value, CaptureError> {
        while !is_moot(self) {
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
        Ok(Value::Null)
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

    /// Handles events for a while.
    pub(super) fn pause(&mut self, duration: Duration) -> Result<(), CaptureError> {
        self.wait(duration, |_| false).map(drop)
    }

    /// Waits until nothing has been fetched for `calm`, or else until the requests that begin within `early` have
    /// ended. Returns false if they outlast `patience`; they are not waited for again.
    pub(super) fn wait_for_requests(
        &mut self,
        calm: Duration,
        early: Duration,
        patience: Duration,
    ) -> Result<bool, CaptureError> {
        let cutoff = Instant::now() + early;
        let navigations = self.navigations;
        self.wait(patience, |tab| {
            let are_late = Instant::now() >= cutoff && !tab.requests.any_began_before(cutoff);
            tab.requests.are_calm(calm)
                || are_late
                || tab.navigations != navigations
                || tab.download.is_some()
        })?;
        let is_complete = !self.requests.any_began_before(cutoff);
        if !is_complete {
            self.requests.forget();
        }
        Ok(is_complete)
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
            Err(_) => return Err(CaptureError::Browser(self.browser.failure_message())),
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
                let delay = Duration::try_from_secs_f64(params["delay"].as_f64().unwrap_or(0.0));
                self.scheduled =
                    Some(Scheduled { delay: delay.unwrap_or(Duration::MAX), url: text(&params["url"]) });
            }
            "Page.frameClearedScheduledNavigation" if in_main_frame => self.scheduled = None,
            "Page.frameNavigated" if params["frame"]["id"] == self.frame.as_str() => {
                self.navigations += 1;
                self.scheduled = None;
                self.requests.forget();
            }
            "Fetch.requestPaused" if !text(&params["request"]["url"]).starts_with("file:") => {
                match Download::of(params, self.navigations > 0).filter(|_| in_main_frame) {
                    Some(download) => self.download = Some(download),
                    None => _ = self.send("Fetch.continueRequest", json!({"requestId": request})),
                }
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
            "Network.responseReceived" if is_document => {
                self.document.status = params["response"]["status"].as_u64().unwrap_or(0) as u16;
                self.document.mime_type = text(&params["response"]["mimeType"]);
            }
            "Network.loadingFailed" if is_document => {
                self.document.failure = Some(text(&params["errorText"]))
            }
            _ => self.requests.handle(event, params),
        }
    }
}

pub(super) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
