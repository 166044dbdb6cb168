//! Finds the browser build, and offers to make it where the source is at hand.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::bundle::Bundle;
use crate::cli::Serve;
use crate::storage::Home;
use crate::terminal::note;

const SCRIPT: &str = if cfg!(windows) { "web.cmd" } else { "web" };

pub(super) fn find_or_build(job: &Serve, home: &Home) -> Result<Bundle> {
    let folder = job.web.clone().or_else(beside_program).unwrap_or_else(|| home.folder().join("web"));
    let missing = match Bundle::load(&folder) {
        Ok(bundle) => return Ok(bundle),
        Err(error) => error,
    };
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts").join(SCRIPT);
    ensure!(
        script.is_file(),
        "{missing:#}. Build it with `scripts/web \"{}\"` in wwm's source folder",
        folder.display()
    );
    ensure!(
        job.build_web || agrees(&missing)?,
        "{missing:#}. Start with --build-web, or run `scripts/web \"{}\"`",
        folder.display()
    );
    note("Building the game for browsers. The first time, this takes several minutes.");
    let built = Command::new(&script).arg(std::path::absolute(&folder)?).stdout(std::io::stderr()).status();
    ensure!(built.context("cannot run scripts/web")?.success(), "scripts/web has failed");
    Bundle::load(&folder)
}

/// Where a release's archive has it.
fn beside_program() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.with_file_name("site"))
        .filter(|folder| folder.join("wwm.wasm.gz").is_file())
}

/// Asks, if someone is there to answer. A host that a script has started must not wait.
fn agrees(missing: &anyhow::Error) -> Result<bool> {
    if !(std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && std::io::stderr().is_terminal())
    {
        return Ok(false);
    }
    note(format_args!("Guests cannot play in a browser yet: {missing:#}."));
    note("Build it now? [Y/n]");
    let mut answer = String::new();
    let has_answered = std::io::stdin().read_line(&mut answer)? > 0;
    Ok(has_answered && !answer.trim_start().starts_with(['n', 'N']))
}
