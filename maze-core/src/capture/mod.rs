//! Takes pictures of web pages with the user's own Chrome, Chromium or Edge.
//!
//! ```no_run
//! use wwm_maze_core::Source;
//! use wwm_maze_core::capture::{CaptureOptions, capture};
//!
//! let captured = capture(&Source::web("example.org")?, &CaptureOptions::default(), |step| eprintln!("{step}"))?;
//! captured.page.save("example")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each capture starts a headless browser with a throwaway profile, and removes both before it returns.

mod browser;
mod cache;
mod devtools;
mod download;
mod error;
mod find;
mod gate;
mod local;
mod options;
mod process;
mod requests;
mod script;
mod scroll;
mod stitch;
mod tab;
mod visit;

pub use self::error::{CaptureError, Warning};
pub use self::find::find_browser;
pub use self::options::{Cancel, CaptureOptions, Step};
pub use self::process::stop_all_browsers;
use crate::builder::Content;
use crate::page::Overflow;
use crate::{Page, Source};

/// A page, and what went wrong without stopping its capture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Captured {
    /// The picture at twice the page's density, and the boxes of its elements.
    pub page: Page,
    /// Worth showing to the user.
    pub warnings: Vec<Warning>,
    /// Whether it came from the cache, without a browser.
    pub cached: bool,
}

/// Captures an address, an HTML file or an MHTML file. A [`Source::Picture`], or an address that leads to one, is
/// simply loaded; of a PDF that is too long, the first pages are taken with a warning.
///
/// Blocks until it is done, has failed or is cancelled; `progress` is told as each step begins.
///
/// # Errors
/// If there is no browser, the page cannot be had or shows nothing, a step takes too long, or the capture is
/// cancelled. Each message says what to try.
pub fn capture(
    source: &Source,
    options: &CaptureOptions,
    mut progress: impl FnMut(Step),
) -> Result<Captured, CaptureError> {
    if options.public_only && !matches!(source, Source::Url(_)) {
        return Err(CaptureError::NotPublic);
    }
    let entry = match source {
        Source::Picture(path) => {
            let (page, is_cut) = Page::read(path, Overflow::Cut)?;
            let warnings = Vec::from_iter(is_cut.then_some(Warning::CutOff(page.height())));
            return Ok(Captured { page, warnings, cached: false });
        }
        Source::Url(url) => cache::Entry::of(url, options),
        Source::Html(_) | Source::Mhtml(_) => None,
        Source::StageFolder(_) | Source::StageFile(_) => return Err(CaptureError::AlreadyBuilt),
    };
    if let Some(page) = entry.as_ref().and_then(cache::Entry::read) {
        return Ok(Captured { page, warnings: Vec::new(), cached: true });
    }

    let (page, warnings) = visit::visit(source, options, &mut progress)?;
    if Content::find(&page).slices().is_empty() {
        return Err(CaptureError::Blank);
    }
    // A picture that a second try could improve is not kept.
    let is_final = !warnings.iter().any(|warning| {
        matches!(warning, Warning::StillLoading | Warning::MissingFont(_) | Warning::LostFrame)
    });
    if let Some(entry) = entry.filter(|_| is_final) {
        entry.write(&page);
    }
    Ok(Captured { page, warnings, cached: false })
}
