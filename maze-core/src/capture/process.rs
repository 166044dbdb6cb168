//! A browser's processes and profile, which never outlive their capture.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

static RUNNING: Mutex<Vec<Weak<Mutex<Option<Parts>>>>> = Mutex::new(Vec::new());

/// Ends the browser of every capture in progress and removes its profile, before it returns.
/// Those captures fail with `Cancelled`. Call it from a Ctrl-C handler's thread before the program exits.
///
/// On Linux and macOS the same happens a moment after the program dies in any other way.
pub fn stop_all_browsers() {
    let running = std::mem::take(&mut *RUNNING.lock().unwrap_or_else(PoisonError::into_inner));
    for parts in running.iter().filter_map(Weak::upgrade) {
        stop(&parts);
    }
}

fn stop(parts: &Mutex<Option<Parts>>) {
    // The lock is held while they are dropped, so that a second caller waits for the end too.
    *parts.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

/// Dropping this ends the browser.
pub(super) struct Process(Arc<Mutex<Option<Parts>>>);

struct Parts {
    browser: Child,
    watchdog: Option<Child>,
    folder: PathBuf,
}

impl Process {
    /// Starts the browser, and gives `connect` its pipes. `folder` is removed when it ends.
    pub(super) fn spawn<T>(
        command: &mut Command,
        folder: tempfile::TempDir,
        connect: impl FnOnce(&mut Child) -> T,
    ) -> io::Result<(Self, T)> {
        let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
        let mut browser = in_own_group(command).spawn()?;
        let pipes = connect(&mut browser);
        let watchdog = watch(&browser, folder.path());
        let parts = Arc::new(Mutex::new(Some(Parts { browser, watchdog, folder: folder.keep() })));
        running.retain(|other| other.strong_count() > 0);
        running.push(Arc::downgrade(&parts));
        Ok((Self(parts), pipes))
    }

    pub(super) fn was_stopped(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).is_none()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        stop(&self.0);
    }
}

impl Drop for Parts {
    fn drop(&mut self) {
        if let Some(watchdog) = &mut self.watchdog {
            // Waiting closes its input, which sets it off.
            let _ = watchdog.wait();
        }
        if cfg!(windows) {
            let tree = ["/T", "/F", "/PID", &self.browser.id().to_string()];
            let _ = Command::new("taskkill").args(tree).stdout(Stdio::null()).stderr(Stdio::null()).status();
        }
        let _ = self.browser.kill();
        let _ = self.browser.wait();
        // Files stay locked, or are still being written, for a moment.
        for _ in 0..40 {
            if std::fs::remove_dir_all(&self.folder).is_ok() || !self.folder.exists() {
                break;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

/// Keeps the terminal's Ctrl-C from the process, and lets it be ended together with its children.
fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

/// A shell that cleans up as soon as its input closes, which it does even if this program is killed.
fn watch(browser: &Child, folder: &Path) -> Option<Child> {
    const SCRIPT: &str =
        r#"read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }"#;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT, "wwm-watchdog", &browser.id().to_string()]).arg(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    if cfg!(unix) { in_own_group(&mut command).spawn().ok() } else { None }
}
