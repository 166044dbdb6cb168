use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Reads a file, unless it is longer than `limit`, as a device or a pipe without end would be.
pub(crate) fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let mut bytes = Vec::new();
        let is_short =
            file.metadata()?.len() <= limit && file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit;
        ensure!(is_short, "it is larger than the limit of {} MB", limit >> 20);
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file so that a crash or a full disk leaves its old content, and makes its folder if need be.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        // Renaming onto a link or a device such as /dev/stdout would replace it.
        if path.symlink_metadata().is_ok_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new()
            .prefix(".wwm")
            .make_in(folder, |draft| std::fs::File::create_new(draft))?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A name beside `path` that no file has: `scores.sqlite` with the label `damaged` gives `scores.damaged-1.sqlite`.
pub(crate) fn unused_name(path: &Path, label: &str) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    let mut names = (1u64..).map(|number| path.with_extension(format!("{label}-{number}.{extension}")));
    names.find(|name| !name.exists()).expect("no folder holds that many files")
}
