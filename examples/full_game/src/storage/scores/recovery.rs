//! Replaces a damaged database by a sound one with all the rows that can still be read.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rusqlite::types::Value;
use rusqlite::{Connection, ErrorCode, params_from_iter};

use super::{MIGRATIONS, PATIENCE, schema_version};
use crate::storage::unused_name;

/// What became of a damaged database.
#[derive(Debug)]
pub(super) struct Recovery {
    pub set_aside: PathBuf,
    pub matches_kept: u32,
}

/// Whether the file itself is at fault, so that trying again cannot help. A file that another copy of the game
/// has recovered meanwhile counts as read-only.
pub(super) fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{DatabaseCorrupt, NotADatabase};
    error.sqlite_error().is_some_and(|error| {
        matches!(error.code, DatabaseCorrupt | NotADatabase)
            || error.extended_code.get() == rusqlite::ffi::SQLITE_READONLY_DBMOVED
    })
}

/// Does nothing to a file that is sound or missing.
pub(super) fn recover_if_damaged(path: &Path) -> Result<Option<Recovery>> {
    if !path.exists() || is_sound(path)? {
        return Ok(None);
    }
    let lock = File::create(path.with_extension("lock"))?;
    lock.lock()?;
    // Another copy of the game may have held the lock for the same purpose.
    if is_sound(path)? {
        return Ok(None);
    }
    let scratch = tempfile::Builder::new().prefix(".wwm").tempdir_in(path.with_file_name("."))?;
    let damaged = open_whole_pages(path, &scratch.path().join("damaged"))?;
    let draft = scratch.path().join("draft");
    let matches_kept = copy_readable(&damaged, &mut Connection::open(&draft)?)?;

    let set_aside = unused_name(path, "damaged");
    fs::copy(path, &set_aside)?;
    fs::rename(&draft, path)?;
    Ok(Some(Recovery { set_aside, matches_kept }))
}

fn is_sound(path: &Path) -> Result<bool> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    match connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0)) {
        // SQLite reads the missing end of a page as zeros, and may not notice.
        Ok(verdict) => Ok(verdict == "ok" && path.metadata()?.len() % page_size(&connection)? == 0),
        Err(error) if is_damage(&error) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

fn page_size(connection: &Connection) -> rusqlite::Result<u64> {
    connection.pragma_query_value(None, "page_size", |row| row.get::<_, u32>(0)).map(u64::from)
}

/// Opens a copy of the file without its last page, if that is incomplete.
fn open_whole_pages(path: &Path, copy: &Path) -> Result<Connection> {
    let length = fs::copy(path, copy)?;
    let page_size = page_size(&Connection::open(copy)?).unwrap_or(4096);
    File::options().write(true).open(copy)?.set_len(length - length % page_size)?;
    let connection = Connection::open(copy)?;
    // Only with this does SQLite read a file that is shorter than its header says.
    connection.pragma_update(None, "writable_schema", true)?;
    Ok(connection)
}

/// Gives `new` the schema that `damaged` had, and its rows. Returns the number of matches.
fn copy_readable(damaged: &Connection, new: &mut Connection) -> Result<u32> {
    let version = schema_version(damaged).unwrap_or(0).max(1);
    ensure!(
        version as usize <= MIGRATIONS.len(),
        "they are damaged, and have version {version}, which is newer than this program; update the game"
    );
    // A score outlives its run's name and its texture.
    new.pragma_update(None, "foreign_keys", false)?;
    let new = new.transaction()?;
    for step in &MIGRATIONS[..version as usize] {
        new.execute_batch(step)?;
    }
    new.pragma_update(None, "user_version", version)?;
    for table in ["runs", "textures", "takes"] {
        copy_table(damaged, &new, table)?;
    }
    new.execute_batch(
        "DELETE FROM textures WHERE length(png) = 0;
         INSERT OR IGNORE INTO runs (id, name) SELECT run, '' FROM takes;",
    )?;
    let matches = new.query_row("SELECT count(*) FROM takes", [], |row| row.get(0))?;
    new.commit()?;
    Ok(matches)
}

/// A long value lies on pages of its own, so it can be lost while the rest of its row is not. It becomes empty.
fn copy_table(damaged: &Connection, new: &Connection, table: &str) -> Result<()> {
    let columns: Vec<String> = new
        .prepare("SELECT name FROM pragma_table_info(?1)")?
        .query_map([table], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let places = vec!["?"; columns.len()].join(", ");
    let mut insert = new.prepare(&format!("INSERT INTO {table} VALUES ({places})"))?;
    for id in readable_ids(damaged, table) {
        let values = columns.iter().map(|column| {
            let query = format!("SELECT {column} FROM {table} WHERE rowid = ?1");
            damaged.query_row(&query, [id], |row| row.get(0)).unwrap_or(Value::Blob(Vec::new()))
        });
        match insert.execute(params_from_iter(values)) {
            // The table's types refuse a row that has lost anything but a blob.
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => {}
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::TypeMismatch) => {}
            other => _ = other?,
        }
    }
    Ok(())
}

/// Reads from both ends, each as far as the first damage.
fn readable_ids(damaged: &Connection, table: &str) -> BTreeSet<i64> {
    let mut ids = BTreeSet::new();
    for order in ["ASC", "DESC"] {
        let query = format!("SELECT rowid FROM {table} NOT INDEXED ORDER BY rowid {order}");
        if let Ok(mut statement) = damaged.prepare(&query)
            && let Ok(rows) = statement.query_map([], |row| row.get::<_, i64>(0))
        {
            ids.extend(rows.map_while(Result::ok));
        }
    }
    ids
}
