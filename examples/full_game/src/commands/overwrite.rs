//! Keeps a command from writing over what it reads, or over the game's own files.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use wwm_maze_core::{Source, Stage};

use crate::cli::{Command, Options};
use crate::storage::{Home, read_at_most};

const MAX_STAGE_BYTES: u64 = 16 << 20;

pub(super) fn check(page: Option<&OsStr>, command: Option<&Command>, options: &Options) -> Result<()> {
    let (input, output) = match command {
        None => (page, None),
        Some(Command::Capture(job) | Command::Build(job)) => (Some(&*job.page), None),
        Some(Command::Autoplay { page, record, .. }) => (Some(&**page), record.as_deref()),
        Some(Command::Replay { file, .. }) => (Some(file.as_os_str()), None),
        Some(Command::Shot(job)) => (Some(&*job.page), Some(&*job.out)),
        Some(Command::Scores { out, .. }) => (None, out.as_deref()),
        Some(Command::Serve(job)) => (job.page.as_deref(), None),
        Some(_) => (None, None),
    };
    let mut outputs: Vec<PathBuf> =
        output.into_iter().chain(options.trace.as_deref()).map(Into::into).collect();
    if let [output, trace] = &outputs[..]
        && (output == trace || is_same_file(output, trace))
    {
        bail!("{} is named both for the result and for --trace; choose another name", trace.display());
    }
    // A folder may be built again in place, but one file of it would take the place of all.
    if let Some(Command::Build(job)) = command
        && !Path::new(&job.page).is_dir()
    {
        outputs.extend(files_in(&job.out, &["stage-", "plan-"]));
    }
    if outputs.is_empty() {
        return Ok(());
    }

    let mut needed = input.map(files_of).unwrap_or_default();
    needed.extend(options.certificate.iter().chain(&options.key).cloned());
    needed.extend(files_in(Home::find().folder(), &["scores.", "settings.", "relay-certificate."]));
    if let Some(output) = outputs.iter().find(|output| needed.iter().any(|file| is_same_file(file, output))) {
        bail!(
            "{} would be overwritten, and it is an input; choose another place to write to",
            output.display()
        );
    }
    Ok(())
}

/// Every file that is read when `argument` is opened.
fn files_of(argument: &OsStr) -> Vec<PathBuf> {
    let mut files = vec![PathBuf::from(argument)];
    match Source::identify(argument) {
        Ok(Source::StageFolder(folder) | Source::Picture(folder)) if folder.is_dir() => {
            files.extend(files_in(&folder, &["stage-", "page."]));
        }
        Ok(Source::Picture(file)) => {
            files.extend([file.with_extension("json"), file.with_added_extension("json"), file])
        }
        Ok(Source::StageFile(file)) => {
            if let Ok(bytes) = read_at_most(&file, MAX_STAGE_BYTES)
                && let Ok(stage) = Stage::from_json(&bytes)
            {
                files.push(file.with_file_name(stage.image));
            }
            files.push(file);
        }
        Ok(Source::Html(file) | Source::Mhtml(file)) => files.push(file),
        _ => {}
    }
    files
}

/// The files of a folder that have the program's own extensions, and whose names begin with one of `prefixes`.
fn files_in(folder: &Path, prefixes: &[&str]) -> Vec<PathBuf> {
    let is_own = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        prefixes.iter().any(|prefix| name.starts_with(prefix))
            && [".json", ".png", ".sqlite"].iter().any(|extension| name.ends_with(extension))
    };
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(is_own)
        .collect()
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b && a.is_file())
}
