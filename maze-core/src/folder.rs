//! Changes to the files of a capture or a build, made whole or not at all.
//!
//! The folder may hold anything else too, so it cannot simply be swapped. New files are written into `DRAFT`
//! inside it, and renaming that to `COMMITTED` decides the change. They are then moved into place, by the writer or,
//! if it dies, by the next program that opens the folder. A lock keeps writers apart, and readers from writers.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::error::InFile;

const DRAFT: &str = ".wwm-draft-1";
const COMMITTED: &str = ".wwm-commit-1";
/// Within a draft, a folder with an empty file for each that is to be removed.
const OBSOLETE: &str = ".obsolete";
/// Other programs know a folder by these, so they are the first to go and the last to come.
const ENTRY_POINTS: [&str; 2] = ["stage-1.json", "page.png"];

/// A change in the making. Dropping it leaves the folder as it was.
pub(crate) struct Change {
    folder: PathBuf,
    _lock: Option<File>,
}

impl Change {
    /// Makes the folder if need be, and waits for others who use it.
    pub(crate) fn begin(folder: &Path) -> Result<Self, Error> {
        let folder = or_current(folder);
        fs::create_dir_all(folder).in_file(folder)?;
        let change = Self { folder: folder.into(), _lock: lock(folder, File::lock) };
        complete(folder).in_file(folder)?;
        _ = fs::remove_dir_all(folder.join(DRAFT));
        fs::create_dir_all(folder.join(DRAFT).join(OBSOLETE)).in_file(folder)?;
        Ok(change)
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let target = self.folder.join(name);
        // Found now, this stops the change before it is decided.
        if target.is_dir() {
            return Err(io::Error::from(io::ErrorKind::IsADirectory)).in_file(&target);
        }
        if ENTRY_POINTS.contains(&name) {
            self.remove(name)?;
        }
        fs::write(self.folder.join(DRAFT).join(name), bytes).in_file(&target)
    }

    /// Removes a file of the folder as it was, if it is there.
    pub(crate) fn remove(&self, name: &str) -> Result<(), Error> {
        fs::write(self.folder.join(DRAFT).join(OBSOLETE).join(name), []).in_file(&self.folder)
    }

    pub(crate) fn commit(self) -> Result<(), Error> {
        fs::rename(self.folder.join(DRAFT), self.folder.join(COMMITTED)).in_file(&self.folder)?;
        complete(&self.folder).in_file(&self.folder)
    }
}

impl Drop for Change {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.folder.join(DRAFT));
    }
}

/// Completes a change whose writer died, and keeps others from changing the folder while the result lives.
pub(crate) fn open_for_reading(folder: &Path) -> Result<Option<File>, Error> {
    let folder = or_current(folder);
    let shared = lock(folder, File::lock_shared);
    if !is_real_folder(&folder.join(COMMITTED)) {
        return Ok(shared);
    }
    #[cfg_attr(target_family = "wasm", allow(clippy::drop_non_drop, reason = "a file is empty there"))]
    drop(shared);
    let exclusive = lock(folder, File::lock);
    complete(folder).in_file(folder)?;
    Ok(exclusive)
}

fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// A folder that someone else made may hold links to anywhere.
fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

/// `None` where there are no locks, as on some network drives.
fn lock(folder: &Path, take: fn(&File) -> io::Result<()>) -> Option<File> {
    // Windows cannot lock a folder.
    let file = if cfg!(windows) {
        File::options().create(true).append(true).read(true).open(folder.join(".wwm-lock"))
    } else {
        File::open(folder)
    };
    file.ok().filter(|file| take(file).is_ok())
}

/// Can be interrupted anywhere, and run again.
fn complete(folder: &Path) -> io::Result<()> {
    let committed = folder.join(COMMITTED);
    if !is_real_folder(&committed) {
        return Ok(());
    }
    let names_in = |folder: &Path| -> io::Result<Vec<_>> {
        let mut names =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        names.sort_by_key(|name| ENTRY_POINTS.iter().any(|entry| name == entry));
        Ok(names)
    };
    let obsolete = committed.join(OBSOLETE);
    if is_real_folder(&obsolete) {
        for name in names_in(&obsolete)?.iter().rev() {
            if folder.join(name).symlink_metadata().is_ok_and(|metadata| !metadata.is_dir()) {
                fs::remove_file(folder.join(name))?;
            }
        }
        fs::remove_dir_all(&obsolete)?;
    }
    for name in names_in(&committed)? {
        fs::rename(committed.join(&name), folder.join(&name))?;
    }
    fs::remove_dir(&committed)
}
