use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Stage;

/// How to capture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaptureOptions {
    /// The browser's program. Default: the one that [`find_browser`](super::find_browser) finds.
    pub browser: Option<PathBuf>,
    /// Longer pages are cut off here, in page pixels, from 800 to 8,000. Default: 6,400, which makes four stages.
    pub max_height: u32,
    /// How long each [`Step`] may take, and while scrolling, each window. Default: 30 s. Content is waited for
    /// during a third of it after the first response; then the page is taken as it is, with a warning.
    pub step_timeout: Duration,
    /// Where captures of web addresses are kept. Default: nowhere.
    pub cache: Option<PathBuf>,
    /// The oldest captures are removed to keep the cache below this. Default: 256 MB.
    pub cache_bytes: u64,
    /// Older captures are taken again. Default: an hour.
    pub cache_age: Duration,
    /// Refuses files, and lets the browser reach only public addresses: not this machine nor its local
    /// networks, whether by a redirect, a frame or a picture. Set it for every address that someone other than
    /// the machine's user chose. The system's proxy is not used then. Default: off.
    pub public_only: bool,
    /// Stops the capture from another thread.
    pub cancel: Cancel,
}

impl Default for CaptureOptions {
    fn default() -> Self {
        Self {
            browser: None,
            max_height: 4 * (Stage::MAX_HEIGHT - 100),
            step_timeout: Duration::from_secs(30),
            cache: None,
            cache_bytes: 256 << 20,
            cache_age: Duration::from_secs(3600),
            public_only: false,
            cancel: Cancel::default(),
        }
    }
}

impl CaptureOptions {
    /// Sets the browser's program.
    #[must_use]
    pub fn with_browser(self, program: impl Into<PathBuf>) -> Self {
        Self { browser: Some(program.into()), ..self }
    }

    /// Sets the height at which pages are cut off.
    #[must_use]
    pub fn with_max_height(self, max_height: u32) -> Self {
        Self { max_height, ..self }
    }

    /// Sets how long each step may take.
    #[must_use]
    pub fn with_step_timeout(self, step_timeout: Duration) -> Self {
        Self { step_timeout, ..self }
    }

    /// Sets the cache's folder.
    #[must_use]
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// Sets the cache's limits.
    #[must_use]
    pub fn with_cache_limits(self, cache_bytes: u64, cache_age: Duration) -> Self {
        Self { cache_bytes, cache_age, ..self }
    }

    /// Sets whether only public addresses may be reached.
    #[must_use]
    pub fn with_public_only(self, public_only: bool) -> Self {
        Self { public_only, ..self }
    }

    /// Sets the flag that cancels the capture.
    #[must_use]
    pub fn with_cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }
}

/// A flag that stops a capture within a few hundredths of a second. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes every capture that holds this flag clean up and fail with `Cancelled`.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Cancel::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// What a capture is doing. The steps come in this order; a page that redirects repeats some.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Step {
    /// Starting the browser.
    Starting,
    /// Waiting for the page.
    Loading,
    /// Scrolling through it, with a picture of each window.
    Scrolling,
    /// Making one picture of them.
    Picturing,
}

impl Step {
    /// Roughly how much of a capture is over when this step begins, from 0 to 1.
    pub fn fraction(self) -> f32 {
        match self {
            Self::Starting => 0.0,
            Self::Loading => 0.15,
            Self::Scrolling => 0.4,
            Self::Picturing => 0.9,
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Starting => "starting the browser",
            Self::Loading => "loading the page",
            Self::Scrolling => "scrolling through the page",
            Self::Picturing => "taking the picture",
        })
    }
}
