//! Captures of web addresses, kept for a while. A cache that cannot be used is a miss, never an error.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::CaptureOptions;
use crate::Page;
use crate::random::Hash;

/// Begins the name of every entry. Nothing else in the folder is ever touched.
const PREFIX: &str = "capture-1-";

pub(super) struct Entry<'a> {
    cache: &'a Path,
    folder: PathBuf,
    options: &'a CaptureOptions,
}

impl<'a> Entry<'a> {
    pub(super) fn of(url: &str, options: &'a CaptureOptions) -> Option<Self> {
        let mut hash = Hash::default();
        hash.add_bytes(url.as_bytes());
        hash.add(options.max_height.into());
        hash.add(options.public_only.into());
        let cache = options.cache.as_deref()?;
        Some(Self { cache, folder: cache.join(format!("{PREFIX}{:016x}", hash.finish())), options })
    }

    pub(super) fn read(&self) -> Option<Page> {
        let age = fs::metadata(self.folder.join("page.json")).ok()?.modified().ok()?.elapsed().ok()?;
        if age < self.options.cache_age { Page::load(&self.folder).ok() } else { None }
    }

    pub(super) fn write(&self, page: &Page) -> Option<()> {
        fs::create_dir_all(self.cache).ok()?;
        // The entry appears whole or not at all, also for another process.
        let draft = tempfile::Builder::new().prefix(PREFIX).tempdir_in(self.cache).ok()?;
        page.save(draft.path()).ok()?;
        let _ = fs::remove_dir_all(&self.folder);
        fs::rename(draft.path(), &self.folder).ok()?;
        self.trim()
    }

    fn trim(&self) -> Option<()> {
        let measure = |entry: fs::DirEntry| -> Option<(SystemTime, u64, PathBuf)> {
            entry.file_name().to_str()?.strip_prefix(PREFIX)?;
            let files = fs::read_dir(entry.path()).ok()?.flatten();
            let bytes = files.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
            Some((entry.metadata().ok()?.modified().ok()?, bytes, entry.path()))
        };
        let mut entries: Vec<_> = fs::read_dir(self.cache).ok()?.flatten().filter_map(measure).collect();
        entries.sort();
        let mut kept = 0;
        for (_, bytes, folder) in entries.into_iter().rev() {
            if kept + bytes > self.options.cache_bytes {
                let _ = fs::remove_dir_all(folder);
            } else {
                kept += bytes;
            }
        }
        Some(())
    }
}
