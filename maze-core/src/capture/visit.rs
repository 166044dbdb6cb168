//! The course of one capture.

use std::time::Duration;

use base64::Engine;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::browser::Browser;
use super::devtools::Transport;
use super::local::LocalPage;
use super::tab::{Tab, text};
use super::{CaptureError, CaptureOptions, Step, Warning, find_browser};
use crate::text::printable;
use crate::{Page, PageBox, Source};

const SCRIPT: &str = include_str!("page.js");
const WINDOW_HEIGHT: u32 = 800;
const DENSITY: u32 = 2;
/// Browsers cannot draw a picture of more than 16,384 rows everywhere.
const HIGHEST: u32 = 8000;
const MOST_REDIRECTS: usize = 6;
/// A page has settled when it has fetched nothing for this long.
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
    // `Source::Url` can be made by hand, so it is checked again.
    let mut local = if let Source::Html(path) = source { Some(LocalPage::html(path)?) } else { None };
    let mut url = if let Source::Url(url) = source
        && let Source::Url(url) = Source::web(url)?
    {
        url
    } else {
        String::new()
    };

    progress(Step::Starting);
    let mut tab = start(transport, options, true)?;
    if let Source::Mhtml(path) = source {
        local = Some(LocalPage::mhtml(path, &tab.browser.folder)?);
    }
    url = local.as_ref().map_or(url, LocalPage::url);
    tab.local = local;
    let mut visit = Visit { tab, options, progress, url, world: Value::Null, warnings: Vec::new() };
    visit.navigate()?;

    for _ in 0..MOST_REDIRECTS {
        visit.await_load()?;
        let navigations = visit.tab.navigations;
        let outcome = visit.photograph();
        // A page that is replaced takes the script with it, and the error may come before the news.
        if matches!(outcome, Err(CaptureError::Browser(_))) {
            visit.tab.wait(4 * CALM, |tab| tab.navigations != navigations)?;
        }
        if visit.tab.navigations == navigations {
            let (screenshot, survey) = outcome?;
            return visit.finish(source, &screenshot, survey);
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

/// What `tidy` in the page's script returns.
#[derive(Deserialize)]
struct Extent {
    height: u32,
    /// How much more is hidden in a container that scrolls instead of the page.
    hidden: u32,
}

struct Visit<'a> {
    tab: Tab<'a>,
    options: &'a CaptureOptions,
    progress: &'a mut dyn FnMut(Step),
    url: String,
    /// The script's own JavaScript context, which the page cannot tamper with.
    world: Value,
    warnings: Vec<Warning>,
}

impl Visit<'_> {
    fn begin(&mut self, step: Step) {
        (self.progress)(step);
        self.tab.begin(step);
    }

    fn resize(&mut self, height: u32) -> Result<(), CaptureError> {
        let metrics =
            json!({"width": Page::WIDTH, "height": height, "deviceScaleFactor": DENSITY, "mobile": false});
        self.tab.call("Emulation.setDeviceMetricsOverride", metrics).map(drop)
    }

    fn navigate(&mut self) -> Result<(), CaptureError> {
        let still = json!({"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]});
        self.tab.send("Emulation.setEmulatedMedia", still);
        self.resize(WINDOW_HEIGHT)?;

        self.begin(Step::Loading);
        let url = printable(&self.url);
        let navigated = match self.tab.call("Page.navigate", json!({"url": self.url})) {
            Err(CaptureError::Browser(problem)) if problem.contains("invalid URL") => {
                json!({"errorText": "ERR_INVALID_URL"})
            }
            other => other?,
        };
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

    fn await_load(&mut self) -> Result<(), CaptureError> {
        self.tab.begin(Step::Loading);
        self.warnings.clear();
        let patience = self.options.step_timeout / 3;
        if self.tab.wait(patience, |tab| !tab.is_loading && !tab.is_leaving)? {
            self.tab
                .wait_for_calm(if self.tab.local.is_some() { Duration::ZERO } else { CALM }, patience / 4)?;
        } else {
            self.tab.send("Page.stopLoading", json!({}));
            self.warnings.push(Warning::StillLoading);
        }
        self.check_status()
    }

    /// Calls a function of the page's script.
    fn run<T: DeserializeOwned>(&mut self, call: &str) -> Result<T, CaptureError> {
        let params =
            json!({"expression": call, "contextId": self.world, "awaitPromise": true, "returnByValue": true});
        let mut reply = self.tab.call("Runtime.evaluate", params)?;
        let failed =
            |problem: &str| CaptureError::Browser(printable(&format!("cannot examine the page: {problem}")));
        if let Some(exception) = reply.get("exceptionDetails") {
            return Err(failed(&text(&exception["exception"]["description"])));
        }
        serde_json::from_value(reply["result"]["value"].take()).map_err(|error| failed(&error.to_string()))
    }

    /// Returns the picture as a PNG in Base64.
    fn photograph(&mut self) -> Result<(Value, Survey), CaptureError> {
        self.begin(Step::Scrolling);
        let world = json!({"frameId": self.tab.frame, "worldName": "wwm"});
        self.world = self.tab.call("Page.createIsolatedWorld", world)?["executionContextId"].take();
        self.run::<Value>(&SCRIPT.replace("\nexport ", "\n"))?;
        let most = self.options.max_height.clamp(WINDOW_HEIGHT, HIGHEST);
        self.reveal(most)?;

        self.begin(Step::Picturing);
        let mut extent: Extent = self.run("tidy()")?;
        if extent.hidden > 0 {
            // A layout that fills the window shows more in a taller window; any other is unrolled by force.
            self.resize(most.min(WINDOW_HEIGHT.saturating_add(extent.hidden)))?;
            extent = self.run("unroll()")?;
        }
        if extent.height.saturating_add(extent.hidden) > most {
            self.warnings.push(Warning::CutOff(most));
        }
        let height = extent.height.clamp(WINDOW_HEIGHT, most);
        let survey = self.run(&format!("survey({height})"))?;
        let left: f64 = self.run("windowLeft()")?;
        let clip = json!({"x": left, "y": 0, "width": Page::WIDTH, "height": height, "scale": 1});
        let params =
            json!({"format": "png", "clip": clip, "captureBeyondViewport": true, "optimizeForSpeed": true});
        Ok((self.tab.call("Page.captureScreenshot", params)?["data"].take(), survey))
    }

    /// Scrolls down the page a window at a time, so that it loads and shows what waits to be seen.
    fn reveal(&mut self, most: u32) -> Result<(), CaptureError> {
        let patience = self.options.step_timeout / 15;
        let has_scripts =
            self.run::<bool>("prepare()")? && self.tab.document.mime_type != "multipart/related";
        if has_scripts {
            // A page that its script has yet to draw gets a little longer.
            while self.run::<bool>("isEmpty()")? && self.tab.time_left() > 13 * patience {
                self.tab.wait(CALM, |_| false)?;
            }
            let mut goes_on = true;
            while goes_on && self.tab.time_left() > 7 * patience {
                self.run::<Value>("nextFrame()")?;
                self.tab.wait_for_calm(CALM / 4, patience)?;
                goes_on = self.run(&format!("scrollOn({most})"))?;
            }
            self.run::<Value>("nextFrame()")?;
        }
        self.tab.wait_for_calm(Duration::ZERO, patience)
    }

    fn finish(
        self,
        source: &Source,
        screenshot: &Value,
        survey: Survey,
    ) -> Result<(Page, Vec<Warning>), CaptureError> {
        let Self { tab, mut warnings, .. } = self;
        if !tab.browser.sandboxed && matches!(source, Source::Url(_)) {
            warnings.push(Warning::NoSandbox);
        }
        warnings.extend(survey.missing_scripts.iter().map(|script| Warning::MissingFont(printable(script))));
        let browser = tab.browser;
        let page = std::thread::scope(|scope| {
            scope.spawn(move || drop(browser));
            let png = base64::prelude::BASE64_STANDARD.decode(screenshot.as_str().unwrap_or_default());
            Page::from_bytes(&png.unwrap_or_default(), None)
        })?;

        // A stage may be sent to other players, so it tells neither where a file lies nor a password.
        let name = match source {
            Source::Html(path) | Source::Mhtml(path) => {
                path.file_stem().unwrap_or_default().to_string_lossy()
            }
            _ => survey.url.as_str().into(),
        };
        let title = if survey.title.trim().is_empty() { &*name } else { &survey.title };
        Ok((page.with_title(title).with_url(&survey.url).with_boxes(survey.boxes), warnings))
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
        let (source, options) = (Source::Html(path), CaptureOptions::default());
        let (page, _) = visit_over(Transport::WebSocket, &source, &options, &mut |_| ()).unwrap();
        assert_eq!((page.title(), page.picture().dimensions()), ("Over a socket", (2560, 1600)));
    }
}
