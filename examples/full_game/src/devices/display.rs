//! Keeps the display awake while someone plays without touching keyboard or mouse.

/// Holds the system's promise while it is wanted. Where none is given, the display sleeps as usual.
#[derive(Default)]
pub(crate) struct Wakefulness {
    is_wanted: bool,
    promise: Option<Promise>,
}

impl Wakefulness {
    pub(crate) fn want(&mut self, is_wanted: bool) {
        if std::mem::replace(&mut self.is_wanted, is_wanted) != is_wanted {
            self.promise = is_wanted.then(ask).flatten();
        }
    }
}

#[cfg(any(target_os = "macos", target_os = "windows"))]
type Promise = keepawake::KeepAwake;

#[cfg(any(target_os = "macos", target_os = "windows"))]
fn ask() -> Option<Promise> {
    keepawake::Builder::default().display(true).reason("A game is being played").app_name("wwm").create().ok()
}

/// Dropping it ends the thread that nudges the desktop.
#[cfg(not(any(target_os = "macos", target_os = "windows")))]
type Promise = std::sync::mpsc::Sender<()>;

/// Desktops differ in how they are asked, and `xdg-screensaver` knows them all. A nudge now and then, unlike a
/// lasting request, cannot outlive a crash.
#[cfg(not(any(target_os = "macos", target_os = "windows")))]
fn ask() -> Option<Promise> {
    use std::process::{Command, Stdio};
    use std::sync::mpsc::{RecvTimeoutError, channel};

    let (promise, dropped) = channel();
    let nudge = move || {
        while dropped.recv_timeout(std::time::Duration::from_secs(20)) == Err(RecvTimeoutError::Timeout) {
            _ = Command::new("xdg-screensaver")
                .arg("reset")
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status();
        }
    };
    std::thread::Builder::new().spawn(nudge).ok().map(|_| promise)
}
