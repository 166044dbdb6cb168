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

const FLAGS: [&str; 21] = [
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
    "--disable-features=Translate,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying",
    "--password-store=basic",
    "--use-mock-keychain",
];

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
        let scratch = tempfile::Builder::new().prefix("wwm-browser-").tempdir_in(scratch_parent(program))?;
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
        let mut profile = OsString::from("--user-data-dir=");
        profile.push(folder.join("profile"));
        command.args(FLAGS).arg(profile).args((!sandboxed).then_some("--no-sandbox")).arg("about:blank");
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
    pub(super) fn last_words(&self) -> String {
        let next = || self.connection.complaints.recv_timeout(Duration::from_millis(300)).ok();
        let lines: Vec<String> =
            std::iter::from_fn(next).take(200).filter(|line| !line.trim().is_empty()).collect();
        let telling =
            lines.iter().find(|line| line.to_lowercase().contains("sandbox") || line.contains("FATAL"));
        telling
            .or(lines.last())
            .map_or("it exited at once; is it Chrome, Chromium or Edge?".into(), |l| printable(l))
    }
}

/// A snap has a temporary folder of its own, so its files go where both sides can reach them.
fn scratch_parent(program: &Path) -> PathBuf {
    let may_be_snap = program.starts_with("/snap") || program.ends_with("chromium-browser");
    let shared = std::env::home_dir().map(|home| home.join("snap/chromium/common"));
    shared.filter(|shared| may_be_snap && shared.is_dir()).unwrap_or_else(std::env::temp_dir)
}

#[cfg(unix)]
fn belongs_to_root(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::uid(&metadata) == 0)
}

#[cfg(not(unix))]
fn belongs_to_root(_: &Path) -> bool {
    false
}
