use std::time::Duration;

use super::Step;

/// Why a page could not be captured. Text in it is safe to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CaptureError {
    /// No browser was named and none was found.
    #[error(
        "no Chrome, Chromium or Edge was found: install one, or set WWM_BROWSER to its program; \
         a screenshot of the page works without a browser"
    )]
    NoBrowser,
    /// The browser did not start.
    #[error("the browser {program} did not start: {reason}")]
    Launch {
        /// Its program.
        program: String,
        /// What it or the system said.
        reason: String,
    },
    /// No response came from the host.
    #[error("cannot reach {url}: {} ({code})", explain(code))]
    Unreachable {
        /// The address that was asked for.
        url: String,
        /// The browser's name for the failure, such as `ERR_NAME_NOT_RESOLVED`.
        code: String,
    },
    /// The server answered with an error.
    #[error("{url} answered with HTTP error {status}: {}", advise(*status))]
    Http {
        /// The address that answered, after any redirects.
        url: String,
        /// 400 or more.
        status: u16,
    },
    /// The address leads to a file to save, such as an archive.
    #[error("{url} is a file to download, not a web page; give the address of a page")]
    Download {
        /// The address that was asked for.
        url: String,
    },
    /// With `public_only`, the source is a file or leads to this machine or a local network.
    #[error("only pages on the public internet can be opened this way, and this one is local or private")]
    NotPublic,
    /// The page shows nothing.
    #[error("the page is blank; it may need a login or refuse automated browsers, so try a screenshot of it")]
    Blank,
    /// The page replaces itself again and again.
    #[error("the page keeps reloading or redirecting; try a screenshot of it")]
    Restless,
    /// A step missed its deadline.
    #[error("gave up {step} after {:.0} s; try again, or try a screenshot of the page", after.as_secs_f32())]
    Timeout {
        /// The step.
        step: Step,
        /// How long it was given.
        after: Duration,
    },
    /// The browser crashed or refused a command.
    #[error("the browser failed: {0}")]
    Browser(String),
    /// The source is a stage, not a page.
    #[error("this is a built stage, not a page, so there is nothing to capture")]
    AlreadyBuilt,
    /// [`Cancel::cancel`](super::Cancel::cancel) or [`stop_all_browsers`](super::stop_all_browsers) was called.
    #[error("cancelled")]
    Cancelled,
    /// A file could not be read, or the picture could not be used.
    #[error(transparent)]
    Page(#[from] crate::Error),
    /// The site shows a test for humans or a refusal in place of the page.
    #[error("{url} refuses automated browsers; open it in your own browser, and play a screenshot of it")]
    Refused {
        /// The address that answered, after any redirects.
        url: String,
    },
}

fn explain(code: &str) -> &'static str {
    match code.trim_start_matches("ERR_") {
        "NAME_NOT_RESOLVED" | "NAME_RESOLUTION_FAILED" => {
            "no such host; check the spelling and your connection"
        }
        "CONNECTION_REFUSED" => "nothing answers there; check the address and its port",
        "TOO_MANY_REDIRECTS" => "it redirects in a circle",
        "UNSAFE_REDIRECT" | "BLOCKED_BY_CLIENT" => "it leads somewhere that a page may not go",
        "UNSAFE_PORT" => "browsers do not use this port",
        "INVALID_URL" => "this is not a valid address",
        code if code.starts_with("CERT") => "its certificate is not trusted",
        code if code.starts_with("SSL") => "it has no working HTTPS; try the address with http://",
        _ => "check the address and your connection",
    }
}

fn advise(status: u16) -> &'static str {
    match status {
        404 | 410 => "there is no such page; check the address",
        401 | 403 | 407 => "it wants a login or refuses automated browsers; try a screenshot of the page",
        429 | 503 => {
            "it is busy or refuses automated browsers; try again later, or try a screenshot of the page"
        }
        500.. => "the server is in trouble; try again later",
        _ => "check the address",
    }
}

/// Something that the user may want to know about a capture that succeeded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// Text in this script, such as "Han", shows as empty boxes.
    #[error(
        "this machine has no font for the page's {0} text, so it shows as boxes; install one, such as Noto"
    )]
    MissingFont(String),
    /// The page goes on below this height.
    #[error("the page is very long: only its first {0} pixels were taken")]
    CutOff(u32),
    /// The page had not finished loading, or still showed a spinner or a notice in place of its content.
    #[error("the page was still loading, so parts of it may be missing; if so, try a screenshot of it")]
    StillLoading,
    /// The browser's sandbox cannot run here.
    #[error("the browser ran without its sandbox, which does not work for this user or on this system")]
    NoSandbox,
    /// The page goes on beside this width.
    #[error("the page is very wide: only {0} pixels of its width were taken")]
    TooWide(u32),
    /// The page lies in a frame of another site, whose scrolling could not be followed to its end.
    #[error("the page lies in a frame that could not be followed to its end; try the frame's own address")]
    LostFrame,
}
