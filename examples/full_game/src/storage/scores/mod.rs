//! Scores and their recordings, in SQLite. Every change is one transaction, so a crash, a full disk or a second
//! copy of the game can fail a write but cannot damage what is there.

mod recovery;
#[cfg(test)]
mod tests;

use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use wwm_game_screen::{Board, Entry, Level, RecordingId};
use wwm_game_sim::{Mode, RecordedMatch, Recording, SIMULATION_VERSION};
use wwm_maze_core::rules::Medal;

use super::Home;

/// Entry N takes a database from version N to the next. Add to the end; never change one.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];
/// How long a write waits for another copy of the game.
const PATIENCE: Duration = Duration::from_secs(10);

/// A match to be stored.
#[derive(Debug)]
pub(crate) struct Played {
    pub level: Arc<Level>,
    pub take: RecordedMatch,
}

#[derive(Debug)]
pub(crate) struct Scores {
    connection: Connection,
    path: PathBuf,
    /// The run that this copy of the game wrote to last.
    latest_run: Option<i64>,
    warning: Option<String>,
}

impl Scores {
    /// A damaged file is set aside and replaced by what can be read of it; see [`Scores::take_warning`].
    pub(crate) fn open(home: &Home) -> Result<Self> {
        let path = home.folder().join("scores.sqlite");
        let (connection, warning) = std::fs::create_dir_all(home.folder())
            .map_err(anyhow::Error::from)
            .and_then(|()| connect(&path))
            .with_context(|| format!("cannot open the scores in {}", path.display()))?;
        Ok(Self { connection, path, latest_run: None, warning })
    }

    /// What the player should be told, once, after a damaged file was replaced.
    pub(crate) fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }

    /// Adds a match to `run`, or to a new one, and returns the run.
    pub(crate) fn add(&mut self, run: Option<i64>, played: &Played) -> Result<i64> {
        let mut added = insert(&mut self.connection, run, played);
        if added.as_ref().is_err_and(|error| error.downcast_ref().is_some_and(recovery::is_damage)) {
            added = self.reconnect().and_then(|()| insert(&mut self.connection, run, played));
        }
        let run = added.with_context(|| format!("cannot store the score in {}", self.path.display()))?;
        Ok(*self.latest_run.insert(run))
    }

    fn reconnect(&mut self) -> Result<()> {
        // Windows cannot replace a file that is open. A connection reads nothing until it is used, so if
        // recovery fails, the next write meets the damage again.
        self.connection = Connection::open_in_memory()?;
        match connect(&self.path) {
            Ok((connection, warning)) => {
                self.connection = connection;
                self.warning = warning;
                Ok(())
            }
            Err(error) => {
                self.connection = Connection::open(&self.path)?;
                Err(error)
            }
        }
    }

    pub(crate) fn rename(&self, run: i64, name: &str) -> Result<()> {
        let renamed = self.connection.execute("UPDATE runs SET name = ?2 WHERE id = ?1", params![run, name]);
        renamed.map(drop).with_context(|| format!("cannot store the name in {}", self.path.display()))
    }

    pub(crate) fn ranking(&self, board: Board, skip: usize, count: usize) -> Result<Vec<Entry>> {
        const TAKES: &str = "SELECT takes.id, run, stage, name, title, score, seconds, iif(is_finished AND is_ranked, par, NULL)";
        const JOINED: &str = "FROM takes JOIN runs ON runs.id = run";
        // A stage's scores compare only within one version of the simulation. Older ones stay among the runs
        // and the recordings.
        let finished = format!("WHERE is_ranked AND is_finished AND simulation = {SIMULATION_VERSION}");
        // Beside a single min() or max(), SQLite takes the bare columns from the row that has it.
        let query = match board {
            Board::Runs => format!(
                "SELECT min(takes.id), run, stage, name, title, sum(score) AS total, sum(seconds) AS time, NULL {JOINED} \
                 WHERE is_ranked GROUP BY run HAVING total > 0 ORDER BY total DESC, time, run"
            ),
            Board::Stages => {
                format!("{TAKES}, max(score) {JOINED} {finished} GROUP BY stage ORDER BY takes.id DESC")
            }
            Board::Stage(stage) => format!(
                "{TAKES} {JOINED} {finished} AND stage = {} ORDER BY score DESC, seconds, takes.id",
                stage.cast_signed()
            ),
            _ => format!("{TAKES} {JOINED} ORDER BY takes.id DESC"),
        };
        let entry = |row: &Row<'_>| {
            let (run, seconds, par): (i64, f64, Option<u32>) = (row.get(1)?, row.get(6)?, row.get(7)?);
            let recording =
                if board == Board::Runs { RecordingId::Run(run) } else { RecordingId::Stage(row.get(0)?) };
            let mut entry = Entry::new(recording, row.get::<_, i64>(2)?.cast_unsigned());
            (entry.name, entry.title, entry.seconds) = (row.get(3)?, row.get(4)?, seconds as f32);
            entry.score = row.get::<_, i64>(5)?.try_into().unwrap_or(u32::MAX);
            entry.medal = par
                .and_then(|par| Medal::for_time((seconds * 1000.0).round() as u32, par.saturating_mul(1000)));
            entry.is_latest = self.latest_run == Some(run);
            Ok(entry)
        };
        let read = || -> rusqlite::Result<_> {
            self.connection
                .prepare(&format!("{query} LIMIT ?1 OFFSET ?2"))?
                .query_map([count as i64, skip as i64], entry)?
                .collect()
        };
        read().with_context(|| format!("cannot read the scores in {}", self.path.display()))
    }

    pub(crate) fn recording(&self, id: RecordingId) -> Result<Recording> {
        let (column, id) = match id {
            RecordingId::Run(id) => ("run", id),
            RecordingId::Stage(id) => ("takes.id", id),
            _ => anyhow::bail!("{id:?} is not stored"),
        };
        let query = format!(
            "SELECT recording, png FROM takes LEFT JOIN textures ON textures.id = texture WHERE {column} = ?1 ORDER BY takes.id"
        );
        let (mut statement, mut takes) = (self.connection.prepare(&query)?, Vec::new());
        for row in statement
            .query_map([id], |row| Ok((row.get::<_, Vec<u8>>(0)?, row.get::<_, Option<Vec<u8>>>(1)?)))?
        {
            let (file, texture) = row?;
            let texture = texture
                .filter(|_| !file.is_empty())
                .context("the recording was lost when the scores were damaged")?;
            takes.extend(Recording::from_file(&file)?.takes.pop().map(|take| take.with_texture(texture)));
        }
        ensure!(!takes.is_empty(), "the recording is gone");
        Ok(Recording::new(takes))
    }

    /// The quickest finish of a stage, without its texture.
    pub(crate) fn ghost(&self, stage: u64) -> Result<Option<RecordedMatch>> {
        let query = "SELECT recording FROM takes WHERE stage = ?1 AND simulation = ?2 AND is_ranked AND is_finished \
                     AND length(recording) > 0 ORDER BY seconds LIMIT 1";
        let file =
            self.connection.query_row(query, params![stage.cast_signed(), SIMULATION_VERSION], |row| {
                row.get::<_, Vec<u8>>(0)
            });
        Ok(file
            .optional()?
            .map(|file| Recording::from_file(&file))
            .transpose()?
            .and_then(|mut recording| recording.takes.pop()))
    }
}

/// Also returns a warning, if the file was damaged.
fn connect(path: &Path) -> Result<(Connection, Option<String>)> {
    let warning = recovery::recover_if_damaged(path)?.map(|recovery| {
        format!(
            "The scores were damaged. Matches that could be read and are kept: {}. The damaged file is now {}",
            recovery.matches_kept,
            recovery.set_aside.display()
        )
    });
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    migrate(&mut connection)?;
    Ok((connection, warning))
}

fn schema_version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

fn migrate(connection: &mut Connection) -> Result<()> {
    if schema_version(connection)? as usize == MIGRATIONS.len() {
        return Ok(());
    }
    // Read again under the lock: another copy may have been quicker.
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let found = schema_version(&transaction)?;
    let steps = MIGRATIONS.get(found as usize..);
    for step in steps.with_context(|| {
        format!("they have version {found}, which is newer than this program; update the game")
    })? {
        transaction.execute_batch(step)?;
    }
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(transaction.commit()?)
}

fn insert(connection: &mut Connection, run: Option<i64>, Played { level, take }: &Played) -> Result<i64> {
    let (first, last) = take.first.as_ref().zip(take.last.as_ref()).context("the match has no state")?;
    let winner = last.standings().first().copied().context("the match has no players")?;
    let (player, score_before) =
        (&last.players[winner], first.players.get(winner).map_or(0, |player| player.score));

    let mut hasher = std::hash::DefaultHasher::new();
    hasher.write(level.texture());
    let texture = hasher.finish().cast_signed();
    let is_known = connection.prepare("SELECT 1 FROM textures WHERE id = ?1")?.exists([texture])?;
    let png = (!is_known).then(|| level.textured.texture_png()).transpose()?; // slow, so before the lock

    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if let Some(png) = png {
        transaction.execute("INSERT OR IGNORE INTO textures VALUES (?1, ?2)", params![texture, png])?;
    }
    // Without an id this begins a run. With one it changes nothing, unless recovery has lost that run.
    transaction
        .execute("INSERT OR IGNORE INTO runs (id, name) VALUES (?1, ?2)", params![run, player.name])?;
    let run = run.unwrap_or_else(|| transaction.last_insert_rowid());
    transaction.execute(
        "INSERT INTO takes (run, played_at, stage, simulation, title, is_ranked, is_finished, score, seconds, par, texture, recording) \
         VALUES (?1, unixepoch(), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
        params![
            run,
            last.stage.cast_signed(),
            take.simulation,
            level.textured.stage.title,
            last.mode() == Mode::Solo,
            player.goal_time.is_some(),
            player.score.saturating_sub(score_before),
            wwm_game_sim::seconds(player.goal_time.unwrap_or(take.ticks.saturating_sub(last.start))),
            level.trial.par_seconds(),
            texture,
            Recording::new(vec![take.clone()]).to_file(),
        ],
    )?;
    transaction.commit()?;
    Ok(run)
}
