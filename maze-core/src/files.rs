//! Reading with a limit, and writing without leaving half a file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Error;
use crate::error::InFile;

pub(crate) const MAX_JSON_BYTES: u64 = 16 << 20;
pub(crate) const MAX_PICTURE_BYTES: u64 = 256 << 20;

/// Opens an ordinary file. Opening a pipe or a device could wait for ever.
pub(crate) fn open(path: &Path) -> Result<File, Error> {
    if !fs::metadata(path).in_file(path)?.is_file() {
        return Err(io::Error::other("this is not an ordinary file")).in_file(path);
    }
    File::open(path).in_file(path)
}

pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let file = open(path)?;
    let length = file.metadata().in_file(path)?.len();
    if length > limit {
        return Err(Error::TooLarge { limit }).in_file(path);
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit).read_to_end(&mut bytes).in_file(path)?;
    Ok(bytes)
}

/// Replaces the file in one step, and makes its folder if need be.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).in_file(folder)?;
    }
    // Two writers of one file each have a draft of their own.
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let draft = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let process = if cfg!(any(unix, windows)) { std::process::id() } else { 0 };
    let partial = path.with_added_extension(format!("{process}-{draft}.partial"));
    let written = fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path));
    if written.is_err() {
        let _ = fs::remove_file(&partial);
    }
    written.in_file(path)
}
