//! Starting a headless browser.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::devtools::{Connection, Transport};
use super::gate::{self, Gate};
use super::process::Process;
use crate::text::printable;

const FLAGS: &[&str] = &[
    "--headless",
    "--window-size=1280,800",
    "--hide-scrollbars",
    "--mute-audio",
    "--force-color-profile=srgb",
    "--disable-lcd-text",
    "--disable-smooth-scrolling",
    "--block-new-web-contents",
    "--deny-permission-prompts",
    // Nothing is fetched, asked or stored on the browser's own account.
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-extensions",
    "--disable-default-apps",
    "--disable-breakpad",
    "--password-store=basic",
    "--use-mock-keychain",
    // On Windows the browser would start itself again, as a process that nobody waits for or ends.
    "--do-not-de-elevate",
    "--edge-skip-compat-layer-relaunch",
];

const DISABLED_FEATURES: [&str; 8] = [
    "Translate",
    "MediaRouter",
    "OptimizationHints",
    "NetworkTimeServiceQuerying",
    // An `http` address would be tried as `https`, or stop at a warning.
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsFirstModeV2ForEngagedSites",
    // On macOS each start would copy the application, and only an orderly exit removes the copy.
    "MacAppCodeSignClone",
];

/// With a new profile, Chrome on Windows tries to log on with a blank password to see whether the account has one,
/// and a few failed logons lock the account. It does not try if it holds an answer that is newer than the password.
const LOCAL_STATE: &str = r#"{"password_manager": {"os_password_blank": false, "os_password_last_changed": "9223372036854775807"}}"#;

pub(super) struct Browser {
    pub(super) connection: Connection,
    pub(super) process: Process,
    /// Private to this browser, and removed with it.
    pub(super) folder: PathBuf,
    pub(super) sandboxed: bool,
    pub(super) gate: Option<Gate>,
}

impl Browser {
    /// The sandbox is left off if `sandbox` is false, or for root, whom the browser refuses it.
    pub(super) fn launch(
        program: &Path,
        transport: Transport,
        sandbox: bool,
        public_only: bool,
    ) -> io::Result<Self> {
        let scratch = tempfile::Builder::new()
            .prefix("wwm-browser-")
            .tempdir_in(scratch_parent(program, std::env::home_dir()))?;
        let folder = std::path::absolute(scratch.path())?;
        let sandboxed = sandbox && !belongs_to_root(&folder);

        let mut command = match transport {
            Transport::Pipe => {
                let mut shell = Command::new("/bin/sh");
                shell.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#]).arg(program);
                shell.arg("--remote-debugging-pipe").stdin(Stdio::piped()).stdout(Stdio::piped());
                shell
            }
            #[cfg(any(not(unix), test))]
            Transport::WebSocket => {
                let mut direct = Command::new(program);
                direct.arg("--remote-debugging-port=0").stdin(Stdio::null()).stdout(Stdio::null());
                direct
            }
        };
        let gate = public_only.then(|| Gate::open(gate::is_public)).transpose()?;
        command.args(gate.iter().flat_map(Gate::browser_flags));
        let profile = folder.join("profile");
        std::fs::create_dir(&profile)?;
        std::fs::write(profile.join("Local State"), LOCAL_STATE)?;
        let mut profile_flag = OsString::from("--user-data-dir=");
        profile_flag.push(profile);
        command.args(FLAGS).arg(format!("--disable-features={}", DISABLED_FEATURES.join(",")));
        command.arg(profile_flag).args((!sandboxed).then_some("--no-sandbox")).arg("about:blank");
        command.env("BREAKPAD_DUMP_LOCATION", &folder).stderr(Stdio::piped());
        // The browser keeps a socket in the temporary folder, and a socket's path must be short.
        if folder.as_os_str().len() < 60 {
            command.env("TMPDIR", &folder);
        }
        let (process, connection) =
            Process::spawn(&mut command, scratch, |child| Connection::open(child, transport))?;
        Ok(Self { connection, process, folder, sandboxed, gate })
    }

    /// What a browser that has exited said, most telling line first.
    pub(super) fn failure_message(&self) -> String {
        let next = || self.connection.error_lines.recv_timeout(Duration::from_millis(300)).ok();
        let lines: Vec<String> =
            std::iter::from_fn(next).take(200).filter(|line| !line.trim().is_empty()).collect();
        let telling =
            lines.iter().find(|line| line.to_lowercase().contains("sandbox") || line.contains("FATAL"));
        telling
            .or(lines.last())
            .map_or("it exited at once; is it Chrome, Chromium or Edge?".into(), |l| printable(l))
    }
}

/// A snap or a Flatpak has a temporary folder of its own, so its files go where both sides can reach them.
fn scratch_parent(program: &Path, home: Option<PathBuf>) -> PathBuf {
    let shared = || {
        if program.parent()?.ends_with("flatpak/exports/bin") {
            let cache = home?.join(".var/app").join(program.file_name()?).join("cache");
            return std::fs::create_dir_all(&cache).is_ok().then_some(cache);
        }
        let common = home?.join("snap/chromium/common");
        let may_be_snap = program.starts_with("/snap") || program.ends_with("chromium-browser");
        (may_be_snap && common.is_dir()).then_some(common)
    };
    shared().unwrap_or_else(std::env::temp_dir)
}

#[cfg(unix)]
fn belongs_to_root(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::uid(&metadata) == 0)
}

#[cfg(not(unix))]
fn belongs_to_root(_: &Path) -> bool {
    false
}
