//! Goes down a page as a person does, and takes a picture of each window. The window keeps its size, because
//! pages lay themselves out by it, and draw only what is in it.

use std::time::{Duration, Instant};

use base64::Engine;
use serde::Deserialize;
use serde_json::{Value, json};

use super::script::Script;
use super::stitch::{Screenshot, View, find_shift};
use super::tab::{Tab, text};
use super::{CaptureError, Step, Warning};
use crate::Page;

pub(super) const WINDOW_HEIGHT: u32 = 800;
/// A wider layout would be too small to read or to play on.
const WIDEST: u32 = 3 * Page::WIDTH;
/// Enough for the highest page in the shortest steps.
const MOST_WINDOWS: usize = 64;
/// How long a page may go on moving after one step.
const SETTLING: Duration = Duration::from_secs(4);
/// How long a frame or a canvas may go on changing.
const DRAWING: Duration = Duration::from_millis(1200);
/// How long after a step the requests that it caused may begin.
const REACTION: Duration = Duration::from_millis(500);

/// What `scrollOn` in the page's script returns.
#[derive(Deserialize)]
#[serde(tag = "next", rename_all = "camelCase")]
enum Next {
    Look,
    Wheel(Wheel),
    Cut,
    End,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wheel {
    x: f64,
    y: f64,
    distance: f64,
    /// Milliseconds to wait first.
    delay: u64,
    /// Whether the movement has to be found in the pictures.
    is_opaque: bool,
    is_frame: bool,
}

/// Sets the window's width in CSS pixels. Its shape, and the size of its pictures, are always the same.
pub(super) fn set_window(tab: &mut Tab<'_>, width: u32) -> Result<(), CaptureError> {
    let metrics = json!({
        "width": width,
        "height": width * WINDOW_HEIGHT / Page::WIDTH,
        "deviceScaleFactor": f64::from(Page::MAX_PICTURE_WIDTH) / f64::from(width),
        "mobile": false,
    });
    tab.call("Emulation.setDeviceMetricsOverride", metrics).map(drop)
}

/// The pictures of a page's windows, from top to bottom.
pub(super) struct Windows {
    pub(super) screenshots: Vec<Screenshot>,
    /// In CSS pixels.
    pub(super) width: u32,
    pub(super) warnings: Vec<Warning>,
}

pub(super) struct Scroller<'a, 'b> {
    tab: &'a mut Tab<'b>,
    script: &'a Script,
    /// How much longer requests may be waited for, in all.
    patience: Duration,
    windows: Windows,
}

impl<'a, 'b> Scroller<'a, 'b> {
    pub(super) fn new(tab: &'a mut Tab<'b>, script: &'a Script, patience: Duration) -> Self {
        let windows = Windows { screenshots: Vec::new(), width: Page::WIDTH, warnings: Vec::new() };
        Self { tab, script, patience, windows }
    }

    /// Covers the page down to `max_height` page pixels.
    pub(super) fn run(mut self, max_height: u32) -> Result<Windows, CaptureError> {
        self.fit_width()?;
        self.settle()?;
        self.script.call::<Value>(self.tab, "begin()")?;
        self.settle()?;
        self.look("0", None)?;

        let most = max_height * self.windows.width / Page::WIDTH;
        for count in 1.. {
            self.tab.begin(Step::Scrolling);
            let next = self.script.call(self.tab, &format!("scrollOn({most})"))?;
            match next {
                Next::End => break,
                Next::Look if count < MOST_WINDOWS => {
                    self.settle()?;
                    self.look("null", None)?;
                }
                Next::Wheel(wheel) if count < MOST_WINDOWS => self.turn_wheel(&wheel)?,
                _ => {
                    let offset = self.windows.screenshots.last().map_or(0.0, |last| last.view.offset);
                    let taken = offset * f64::from(Page::WIDTH) / f64::from(self.windows.width);
                    self.warn(Warning::CutOff(WINDOW_HEIGHT + taken.round() as u32));
                    break;
                }
            }
        }
        Ok(self.windows)
    }

    fn warn(&mut self, warning: Warning) {
        if !self.windows.warnings.contains(&warning) {
            self.windows.warnings.push(warning);
        }
    }

    fn fit_width(&mut self) -> Result<(), CaptureError> {
        let required: u32 = self.script.call(self.tab, "requiredWidth()")?;
        if required > WIDEST {
            self.warn(Warning::TooWide(WIDEST));
        }
        if required > Page::WIDTH {
            // With a multiple of 8 the window's height is whole too.
            self.windows.width = required.min(WIDEST).next_multiple_of(8);
            set_window(self.tab, self.windows.width)?;
            self.script.call::<Value>(self.tab, "disturb()")?;
        }
        Ok(())
    }

    /// Waits for the page's scripts, for what they fetch, and for what they make of that.
    fn settle(&mut self) -> Result<(), CaptureError> {
        for _ in 0..3 {
            let finished = self.tab.requests.finished();
            self.script.call::<Value>(self.tab, &format!("settle({})", SETTLING.as_millis()))?;
            let began = Instant::now();
            let is_complete = self.tab.wait_for_requests(Duration::ZERO, REACTION, self.patience)?;
            self.patience = self.patience.saturating_sub(began.elapsed());
            if !is_complete {
                self.warn(Warning::StillLoading);
            }
            if self.tab.requests.finished() == finished {
                break;
            }
        }
        Ok(())
    }

    /// Adds the window, unless nothing has moved. `png` is its picture, if that has been taken.
    fn look(&mut self, shift: &str, png: Option<Vec<u8>>) -> Result<(), CaptureError> {
        if let Some(view) = self.script.call::<Option<View>>(self.tab, &format!("look({shift})"))? {
            let png = match png {
                Some(png) => png,
                None if view.draws_unseen => self.steady_screenshot()?,
                None => self.screenshot()?,
            };
            self.windows.screenshots.push(Screenshot { view, png });
        }
        Ok(())
    }

    fn turn_wheel(&mut self, wheel: &Wheel) -> Result<(), CaptureError> {
        self.tab.pause(Duration::from_millis(wheel.delay))?;
        self.script.call::<Value>(self.tab, "disturb()")?;
        let event =
            json!({"type": "mouseWheel", "x": wheel.x, "y": wheel.y, "deltaX": 0, "deltaY": wheel.distance});
        self.tab.call("Input.dispatchMouseEvent", event)?;
        self.settle()?;
        if !wheel.is_opaque {
            return self.look("null", None);
        }
        let png = self.steady_screenshot()?;
        let before = self.windows.screenshots.last().expect("the first window is always taken");
        let shift = find_shift(before, &png, self.windows.width, wheel.distance)?;
        if shift.is_none() && wheel.is_frame {
            self.warn(Warning::LostFrame);
        }
        self.look(&shift.unwrap_or(0.0).to_string(), Some(png))
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, CaptureError> {
        let reply =
            self.tab.call("Page.captureScreenshot", json!({"format": "png", "optimizeForSpeed": true}))?;
        let png = base64::prelude::BASE64_STANDARD.decode(text(&reply["data"]));
        png.map_err(|error| CaptureError::Browser(format!("its picture is not Base64: {error}")))
    }

    /// Frames and charts begin to draw when they come into view, and nothing tells when they are done.
    fn steady_screenshot(&mut self) -> Result<Vec<u8>, CaptureError> {
        let mut last = self.screenshot()?;
        let began = Instant::now();
        for count in 0.. {
            if count >= 2 && began.elapsed() > DRAWING {
                break;
            }
            self.tab.pause(Duration::from_millis(150))?;
            let next = self.screenshot()?;
            if next == last {
                break;
            }
            last = next;
        }
        Ok(last)
    }
}
