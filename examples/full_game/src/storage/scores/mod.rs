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
use rusqlite::{Connection, Row, TransactionBehavior, params};
use wwm_game_screen::{Board, Entry, LoadedStage, RecordingId, Score};
use wwm_game_sim::{RecordedMatch, Recording};

use wwm_maze_core::{Difficulty, Stage};

use super::Home;

/// Entry N takes a database from version N to the next. Add to the end; never change one.
const MIGRATIONS: [&str; 2] = [include_str!("schema-1.sql"), include_str!("schema-2.sql")];
/// How long a write waits for another copy of the game.
const PATIENCE: Duration = Duration::from_secs(10);

/// A match to be stored.
#[derive(Clone, Debug)]
pub(crate) struct Played {
    pub level: Arc<LoadedStage>,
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
        Ok(board.rank(&self.all()?, self.latest_run).into_iter().skip(skip).take(count).collect())
    }

    pub(crate) fn all(&self) -> Result<Vec<Score>> {
        self.select("true")
    }

    fn select(&self, condition: &'static str) -> Result<Vec<Score>> {
        let query = format!(
            "SELECT takes.id, run, name, stage, title, simulation, is_ranked, is_finished, score, seconds, par, gold, \
             is_attempt, url, stage_index, difficulty, has_large_gems FROM takes JOIN runs ON runs.id = run WHERE {condition} ORDER BY takes.id"
        );
        let score = |row: &Row<'_>| {
            let mut score = Score::default();
            score.id = row.get("id")?;
            score.run = row.get("run")?;
            score.name = row.get("name")?;
            score.stage = row.get::<_, i64>("stage")?.cast_unsigned();
            score.title = row.get("title")?;
            score.simulation = row.get("simulation")?;
            score.is_ranked = row.get("is_ranked")?;
            score.is_finished = row.get("is_finished")?;
            score.points = row.get("score")?;
            score.seconds = row.get("seconds")?;
            score.par = row.get("par")?;
            score.gold = row.get("gold")?;
            score.is_attempt = row.get("is_attempt")?;
            score.url = row.get("url")?;
            score.index = row.get("stage_index")?;
            let difficulty: String = row.get("difficulty")?;
            score.difficulty =
                Difficulty::ALL.iter().copied().find(|known| known.name() == difficulty).unwrap_or_default();
            score.has_large_gems = row.get("has_large_gems")?;
            Ok(score)
        };
        let read =
            || -> rusqlite::Result<_> { self.connection.prepare(&query)?.query_map([], score)?.collect() };
        read().with_context(|| format!("cannot read the scores in {}", self.path.display()))
    }

    pub(crate) fn recording(&self, id: RecordingId) -> Result<Recording> {
        let ids = match id {
            RecordingId::Run(run) => Score::of_run(&self.all()?, run).iter().map(|score| score.id).collect(),
            RecordingId::Stage(id) => vec![id],
            _ => anyhow::bail!("{id:?} is not stored"),
        };
        let query = "SELECT recording, png FROM takes LEFT JOIN textures ON textures.id = texture WHERE takes.id = ?1";
        let mut takes = Vec::new();
        for id in ids {
            let row = self.connection.query_row(query, [id], |row| Ok((row.get(0)?, row.get(1)?)));
            let (file, texture): (Vec<u8>, Option<Vec<u8>>) = row.context("the recording is gone")?;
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
        // Recovering a damaged file can leave a score without its recording.
        let scores = self.select("length(recording) > 0")?;
        let Some(id) = Score::quickest(&scores, stage).map(|score| score.id) else { return Ok(None) };
        let file: Vec<u8> =
            self.connection.query_row("SELECT recording FROM takes WHERE id = ?1", [id], |row| row.get(0))?;
        Ok(Recording::from_file(&file)?.takes.pop())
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
    if found < 2 {
        describe_old_matches(&transaction)?;
    }
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(transaction.commit()?)
}

/// A row whose recording cannot be read keeps the columns' defaults.
fn describe_old_matches(connection: &Connection) -> Result<()> {
    let ids: Vec<i64> = connection
        .prepare("SELECT id FROM takes")?
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    for id in ids {
        let file: Vec<u8> =
            connection.query_row("SELECT recording FROM takes WHERE id = ?1", [id], |row| row.get(0))?;
        if let Some(recorded) =
            Recording::from_file(&file).ok().and_then(|mut recording| recording.takes.pop())
            && let Ok(stage) = serde_json::from_slice::<Stage>(&recorded.stage)
        {
            let mut score = Score::default();
            score.describe(&stage, &recorded);
            describe(connection, id, &score)?;
        }
    }
    Ok(())
}

fn describe(connection: &Connection, id: i64, score: &Score) -> rusqlite::Result<usize> {
    connection.execute(
        "UPDATE takes SET url = ?2, stage_index = ?3, difficulty = ?4, has_large_gems = ?5 WHERE id = ?1",
        params![id, score.url, score.index, score.difficulty.name(), score.has_large_gems],
    )
}

fn insert(connection: &mut Connection, run: Option<i64>, Played { level, take }: &Played) -> Result<i64> {
    let score = Score::of(level, take).context("the match has no players")?;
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
    transaction.execute("INSERT OR IGNORE INTO runs (id, name) VALUES (?1, ?2)", params![run, score.name])?;
    let run = run.unwrap_or_else(|| transaction.last_insert_rowid());
    transaction.execute(
        "INSERT INTO takes (run, played_at, stage, simulation, title, is_ranked, is_finished, score, seconds, par, texture, recording, gold, is_attempt) \
         VALUES (?1, unixepoch(), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, 1)",
        params![
            run,
            score.stage.cast_signed(),
            score.simulation,
            score.title,
            score.is_ranked,
            score.is_finished,
            score.points,
            score.seconds,
            score.par,
            texture,
            Recording::new(vec![take.clone()]).to_file(),
            score.gold,
        ],
    )?;
    describe(&transaction, transaction.last_insert_rowid(), &score)?;
    transaction.commit()?;
    Ok(run)
}
