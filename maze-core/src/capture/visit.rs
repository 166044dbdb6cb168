//! The course of one capture.

use std::time::{Duration, Instant};

use base64::Engine;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::browser::Browser;
use super::devtools::Transport;
use super::download::Download;
use super::local::LocalPage;
use super::script::{HOOKS, Script};
use super::scroll::{Scroller, WINDOW_HEIGHT, Windows, set_window};
use super::stitch::stitch;
use super::tab::{Tab, text};
use super::{CaptureError, CaptureOptions, Step, Warning, find_browser};
use crate::page::Overflow;
use crate::text::printable;
use crate::{Page, PageBox, Source};

const HIGHEST: u32 = 8000;
const MOST_REDIRECTS: usize = 6;
/// A page has loaded when it has fetched nothing for this long.
const CALM: Duration = Duration::from_millis(120);

pub(super) fn visit(
    source: &Source,
    options: &CaptureOptions,
    progress: &mut dyn FnMut(Step),
) -> Result<(Page, Vec<Warning>), CaptureError> {
    visit_over(Transport::NATIVE, source, options, progress)
}

fn visit_over(
    transport: Transport,
    source: &Source,
    options: &CaptureOptions,
    progress: &mut dyn FnMut(Step),
) -> Result<(Page, Vec<Warning>), CaptureError> {
    let mut local = None;
    let mut url = String::new();
    match source {
        Source::Html(path) => local = Some(LocalPage::html(path)?),
        // `Source::Url` can be made by hand, so it is checked again.
        Source::Url(address) => url = crate::source::web_address(address)?,
        _ => {}
    }

    progress(Step::Starting);
    let mut tab = start(transport, options, true)?;
    if let Source::Mhtml(path) = source {
        local = Some(LocalPage::mhtml(path, &tab.browser.folder)?);
    }
    url = local.as_ref().map_or(url, LocalPage::url);
    tab.local = local;
    let mut visit =
        Visit { tab, options, progress, url, waiting_since: Instant::now(), warnings: Vec::new() };
    visit.prepare()?;
    visit.navigate()?;

    for _ in 0..MOST_REDIRECTS {
        match visit.attempt() {
            Ok(Attempt::Taken(windows, survey)) => return visit.finish(source, windows, survey),
            Ok(Attempt::File(download)) => return visit.finish_download(&download),
            Ok(Attempt::Replaced) => {}
            // The scripts of a saved page expect their site, and may send the reader to it or to its login.
            Ok(Attempt::Wiped) => visit.navigate_without_scripts()?,
            Err(CaptureError::Unreachable { .. } | CaptureError::Restless) if visit.is_saved_page() => {
                visit.navigate_without_scripts()?;
            }
            Err(error) => return Err(error),
        }
    }
    Err(CaptureError::Restless)
}

fn start(transport: Transport, options: &CaptureOptions, sandbox: bool) -> Result<Tab<'_>, CaptureError> {
    let program = options.browser.clone().or_else(find_browser).ok_or(CaptureError::NoBrowser)?;
    let failed = |reason| CaptureError::Launch { program: printable(&program.to_string_lossy()), reason };
    let browser = Browser::launch(&program, transport, sandbox, options.public_only)
        .map_err(|error| failed(error.to_string()))?;
    let mut tab = Tab::new(browser, options);
    match tab.attach() {
        Ok(()) => Ok(tab),
        Err(CaptureError::Browser(reason))
            if tab.browser.sandboxed && reason.to_lowercase().contains("sandbox") =>
        {
            start(transport, options, false)
        }
        Err(CaptureError::Browser(reason)) => Err(failed(reason)),
        Err(other) => Err(other),
    }
}

/// What `survey` in the page's script returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Survey {
    title: String,
    url: String,
    boxes: Vec<PageBox>,
    missing_scripts: Vec<String>,
}

/// What `readiness` in the page's script returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Readiness {
    looks_unfinished: bool,
    may_change: bool,
    /// Whether it is little more than a spinner or a request to wait.
    is_stand_in: bool,
    is_refusal: bool,
    is_wiped: bool,
}

/// What came of one document.
enum Attempt {
    Taken(Windows, Survey),
    File(Download),
    /// Another document has taken its place.
    Replaced,
    /// It is a saved page whose scripts have removed what was saved.
    Wiped,
}

struct Visit<'a> {
    tab: Tab<'a>,
    options: &'a CaptureOptions,
    progress: &'a mut dyn FnMut(Step),
    url: String,
    /// The time of the first response.
    waiting_since: Instant,
    warnings: Vec<Warning>,
}

impl Visit<'_> {
    fn begin(&mut self, step: Step) {
        (self.progress)(step);
        self.tab.begin(step);
    }

    /// How long content is waited for.
    fn patience(&self) -> Duration {
        self.options.step_timeout / 3
    }

    fn prepare(&mut self) -> Result<(), CaptureError> {
        let features = json!([
            {"name": "prefers-reduced-motion", "value": "reduce"},
            // The same page gives the same maze, whatever the desktop's theme.
            {"name": "prefers-color-scheme", "value": "light"},
        ]);
        self.tab.send("Emulation.setEmulatedMedia", json!({"features": features}));
        self.tab.send("Page.addScriptToEvaluateOnNewDocument", json!({"source": HOOKS}));
        set_window(&mut self.tab, Page::WIDTH)
    }

    fn navigate(&mut self) -> Result<(), CaptureError> {
        self.begin(Step::Loading);
        let navigated = match self.tab.navigate(&self.url) {
            Err(CaptureError::Browser(problem)) if problem.contains("invalid URL") => {
                json!({"errorText": "ERR_INVALID_URL"})
            }
            other => other?,
        };
        self.waiting_since = Instant::now();
        let url = printable(&self.url);
        let failure = text(&navigated["errorText"]);
        if navigated["isDownload"] == true {
            Err(CaptureError::Download { url })
        } else if failure.ends_with("ERR_ABORTED") {
            Err(CaptureError::Blank)
        } else if failure.is_empty() {
            self.tab.is_loading = true;
            Ok(())
        } else {
            self.check_status()?;
            Err(self.unreachable(url, &failure))
        }
    }

    fn is_saved_page(&self) -> bool {
        self.tab.local.as_ref().is_some_and(|local| local.saved_html().is_some())
    }

    fn navigate_without_scripts(&mut self) -> Result<(), CaptureError> {
        if let Some(local) = &mut self.tab.local {
            local.runs_scripts = false;
        }
        self.navigate()
    }

    fn unreachable(&self, url: String, code: &str) -> CaptureError {
        match &self.tab.browser.gate {
            Some(gate) if gate.has_refused() && code.contains("SOCKS") => CaptureError::NotPublic,
            _ => CaptureError::Unreachable { url, code: code.replace("net::", "") },
        }
    }

    fn check_status(&self) -> Result<(), CaptureError> {
        let document = &self.tab.document;
        let url = printable(&document.url);
        match (document.status, document.failure.as_deref()) {
            (status @ 400.., _) => Err(CaptureError::Http { url, status }),
            (_, Some("net::ERR_INVALID_AUTH_CREDENTIALS")) => Err(CaptureError::Http { url, status: 401 }),
            (0, Some(code)) if !code.ends_with("ERR_ABORTED") => Err(self.unreachable(url, code)),
            _ if document.mime_type == "application/pdf" => Err(CaptureError::Download { url }),
            _ => Ok(()),
        }
    }

    fn attempt(&mut self) -> Result<Attempt, CaptureError> {
        self.await_load()?;
        let navigations = self.tab.navigations;
        let outcome = if self.tab.download.is_some() { Ok(Attempt::Replaced) } else { self.take_document() };
        // A page that is replaced takes the script with it, and the error may come before the news.
        if matches!(outcome, Err(CaptureError::Browser(_))) {
            self.tab.wait(4 * CALM, |tab| tab.navigations != navigations)?;
        }
        if let Some(download) = self.tab.download.take() {
            Ok(Attempt::File(download))
        } else if self.tab.navigations != navigations {
            Ok(Attempt::Replaced)
        } else {
            outcome
        }
    }

    fn await_load(&mut self) -> Result<(), CaptureError> {
        self.tab.begin(Step::Loading);
        self.warnings.clear();
        let has_loaded = |tab: &Tab<'_>| {
            let is_leaving = tab.scheduled.as_ref().is_some_and(|next| next.delay < Duration::from_secs(2));
            tab.download.is_some() || !(tab.is_loading || is_leaving)
        };
        if !self.tab.wait(self.patience(), has_loaded)? {
            self.tab.send("Page.stopLoading", json!({}));
            self.tab.requests.forget();
            self.warnings.push(Warning::StillLoading);
        }
        Ok(())
    }

    fn take_document(&mut self) -> Result<Attempt, CaptureError> {
        // A busy site's waiting page comes with an error status, and asks to be loaded again.
        let left = self.patience().saturating_sub(self.waiting_since.elapsed());
        if self.tab.document.status >= 400
            && self.tab.scheduled.as_ref().is_some_and(|next| next.delay < left)
        {
            let navigations = self.tab.navigations;
            if self.tab.wait(left, |tab| tab.navigations != navigations)? {
                return Ok(Attempt::Replaced);
            }
        }
        self.check_status()?;
        let script = Script::inject(&mut self.tab)?;
        if let Some(html) = self.tab.local.as_ref().and_then(LocalPage::saved_html) {
            let call = format!("rememberSaved('{}')", base64::prelude::BASE64_STANDARD.encode(html));
            script.call::<Value>(&mut self.tab, &call)?;
        }
        if let Some(outcome) = self.await_content(&script)? {
            return Ok(outcome);
        }

        self.begin(Step::Scrolling);
        let patience = self.patience();
        let max_height = self.options.max_height.clamp(WINDOW_HEIGHT, HIGHEST);
        let windows = Scroller::new(&mut self.tab, &script, patience).run(max_height)?;
        if script.call(&mut self.tab, "isWiped()")? {
            return Ok(Attempt::Wiped);
        }
        self.begin(Step::Picturing);
        Ok(Attempt::Taken(windows, script.call(&mut self.tab, "survey()")?))
    }

    /// Waits while the page fetches, or shows a stand-in. Returns an outcome if this document is not to be taken.
    fn await_content(&mut self, script: &Script) -> Result<Option<Attempt>, CaptureError> {
        let navigations = self.tab.navigations;
        let calm = if self.tab.local.is_some() { Duration::ZERO } else { CALM };
        loop {
            let left = |visit: &Self| visit.patience().saturating_sub(visit.waiting_since.elapsed());
            // Advertisements fetch for ever, so only what begins early is waited for to its end.
            let early = (self.patience() / 4).saturating_sub(self.waiting_since.elapsed());
            let is_complete = self.tab.wait_for_requests(calm, early, left(self))?;
            if self.tab.navigations != navigations || self.tab.download.is_some() {
                return Ok(Some(Attempt::Replaced));
            }
            let left = left(self);
            let call =
                format!("readiness({}, {})", self.waiting_since.elapsed().as_millis(), left.as_millis());
            let readiness: Readiness = script.call(&mut self.tab, &call)?;
            if readiness.is_wiped {
                return Ok(Some(Attempt::Wiped));
            }
            // A page with content that refreshes itself is a live one, and no waiting page.
            let leaves = self.tab.scheduled.as_ref().filter(|next| {
                readiness.looks_unfinished
                    || (next.url != self.tab.document.url && next.delay < self.patience())
            });
            let leaves_soon = leaves.is_some_and(|next| next.delay < self.patience());
            let is_fetching = self.tab.is_loading || !self.tab.requests.are_calm(Duration::ZERO);
            let goes_on = leaves_soon || readiness.may_change || (readiness.looks_unfinished && is_fetching);
            if goes_on && !left.is_zero() {
                self.tab.pause(CALM)?;
                continue;
            }
            if readiness.is_refusal && self.tab.local.is_none() {
                return Err(CaptureError::Refused { url: printable(&self.tab.document.url) });
            }
            let is_notice = leaves.is_some_and(|next| next.url != self.tab.document.url) || leaves_soon;
            if !is_complete || readiness.is_stand_in || is_notice {
                self.warnings.push(Warning::StillLoading);
            }
            if self.tab.scheduled.is_some() {
                script.call::<Value>(&mut self.tab, "window.stop()")?;
            }
            return Ok(None);
        }
    }

    fn sandbox_warning(&self) -> Option<Warning> {
        (!self.tab.browser.sandboxed && self.tab.local.is_none()).then_some(Warning::NoSandbox)
    }

    fn finish_download(mut self, download: &Download) -> Result<(Page, Vec<Warning>), CaptureError> {
        self.begin(Step::Picturing);
        let bytes = download.read(&mut self.tab, self.options)?;
        let mut warnings = Vec::from_iter(self.sandbox_warning());
        drop(self);
        let (page, is_cut) = Page::decode(&bytes, Overflow::Cut)?;
        warnings.extend(is_cut.then_some(Warning::CutOff(page.height())));

        let Ok(mut url) = Url::parse(&download.url) else { return Ok((page, warnings)) };
        // Neither can fail on an address with a host.
        _ = url.set_username("");
        _ = url.set_password(None);
        let name = url.path_segments().and_then(Iterator::last).filter(|name| !name.is_empty());
        let title = percent_encoding::percent_decode_str(name.unwrap_or(url.as_str())).decode_utf8_lossy();
        Ok((page.with_title(&title).with_url(url.as_str()), warnings))
    }

    fn finish(
        mut self,
        source: &Source,
        windows: Windows,
        survey: Survey,
    ) -> Result<(Page, Vec<Warning>), CaptureError> {
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.extend(windows.warnings);
        warnings.dedup();
        warnings.extend(self.sandbox_warning());
        warnings.extend(survey.missing_scripts.iter().map(|script| Warning::MissingFont(printable(script))));
        let browser = self.tab.browser;
        let page = std::thread::scope(|scope| {
            scope.spawn(move || drop(browser));
            Page::from_picture(stitch(&windows.screenshots, windows.width)?)
        })?;

        // A stage may be sent to other players, so it tells neither where a file lies nor a password.
        let name = match source {
            Source::Html(path) | Source::Mhtml(path) => {
                path.file_stem().unwrap_or_default().to_string_lossy()
            }
            _ => survey.url.as_str().into(),
        };
        let title = if survey.title.trim().is_empty() { &*name } else { &survey.title };
        let scale = Page::WIDTH as f32 / windows.width as f32;
        let boxes = survey.boxes.into_iter().map(|area| area.scaled(scale));
        Ok((page.with_title(title).with_url(&survey.url).with_boxes(boxes), warnings))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs Chrome, Chromium or Edge"]
    fn the_websocket_transport_carries_a_whole_capture() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("page.html");
        std::fs::write(&path, "<title>Over a socket</title><h1>Hello</h1>").unwrap();
        let source = Source::Html(path);
        let options = CaptureOptions::default();
        let (page, _) = visit_over(Transport::WebSocket, &source, &options, &mut |_| ()).unwrap();
        assert_eq!((page.title(), page.picture().dimensions()), ("Over a socket", (2560, 1600)));
    }
}
