//! What a host remembers, in SQLite: the code in its link, and each name's best time on each stage.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use wwm_game_sim::{Leader, RecordedMatch, Recording, SIMULATION_VERSION};

use super::Home;

const VERSION: u32 = 1;
const SCHEMA: &str = "
    CREATE TABLE link (id INTEGER PRIMARY KEY CHECK (id = 1), code TEXT NOT NULL);
    CREATE TABLE times (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        stage INTEGER NOT NULL,
        simulation INTEGER NOT NULL,
        name TEXT NOT NULL,
        ticks INTEGER NOT NULL,
        recording BLOB,
        UNIQUE (stage, simulation, name)
    );
    CREATE INDEX places ON times (stage, simulation, ticks, id);";
/// The names that are kept for each stage. Guests choose their names, and must not be able to fill the disk.
const MAX_PLACES: u32 = 1000;

/// One name's finish on one stage.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RankedRun {
    pub stage: u64,
    pub leader: Leader,
    /// The file of the match, if this name won it. Only the best of a stage is kept.
    pub recording: Option<Vec<u8>>,
}

#[derive(Debug)]
pub(crate) struct HostStore(Connection);

impl HostStore {
    pub(crate) fn open(home: &Home) -> Result<Self> {
        let path = home.folder().join("host.sqlite");
        let open = || {
            std::fs::create_dir_all(home.folder())?;
            Self::on(Connection::open(&path)?)
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    /// A store that lasts as long as the process.
    pub(crate) fn in_memory() -> Result<Self> {
        Self::on(Connection::open_in_memory()?)
    }

    fn on(mut connection: Connection) -> Result<Self> {
        // Several hosts may share a folder.
        connection.busy_timeout(Duration::from_secs(10))?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let found: u32 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
        ensure!(
            found <= VERSION,
            "it has version {found}, which is newer than this program; update the game"
        );
        if found == 0 {
            transaction.execute_batch(SCHEMA)?;
            transaction.pragma_update(None, "user_version", VERSION)?;
        }
        transaction.commit()?;
        Ok(Self(connection))
    }

    /// The stored code. If there is none, that is `new` from now on.
    pub(crate) fn code_or(&self, new: &str) -> Result<String> {
        self.0.execute("INSERT OR IGNORE INTO link VALUES (1, ?1)", [new])?;
        Ok(self.0.query_row("SELECT code FROM link", [], |row| row.get(0))?)
    }

    pub(crate) fn set_code(&self, code: &str) -> Result<()> {
        Ok(self.0.execute("REPLACE INTO link VALUES (1, ?1)", [code]).map(drop)?)
    }

    /// Keeps the run if it is its name's best. Of equal times, the earlier ranks higher. Returns that name's place,
    /// or `None` if it is beyond the last.
    pub(crate) fn add(&mut self, RankedRun { stage, leader, recording }: &RankedRun) -> Result<Option<u32>> {
        let board = "stage = ?1 AND simulation = ?2";
        let stage = stage.cast_signed();
        let transaction = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let is_better = 0 < transaction.execute(
            &format!(
                "REPLACE INTO times (stage, simulation, name, ticks, recording) SELECT ?1, ?2, ?3, ?4, ?5 \
                 WHERE NOT EXISTS (SELECT 1 FROM times WHERE {board} AND name = ?3 AND ticks <= ?4)"
            ),
            params![stage, SIMULATION_VERSION, leader.name, leader.ticks, recording],
        )?;
        let after = |places| {
            format!("SELECT id FROM times WHERE {board} ORDER BY ticks, id LIMIT -1 OFFSET {places}")
        };
        if is_better {
            let own = params![stage, SIMULATION_VERSION];
            transaction.execute(&format!("DELETE FROM times WHERE id IN ({})", after(MAX_PLACES)), own)?;
            let beaten = format!("recording IS NOT NULL AND id IN ({})", after(1));
            transaction.execute(&format!("UPDATE times SET recording = NULL WHERE {beaten}"), own)?;
        }
        let places =
            format!("SELECT name, row_number() OVER (ORDER BY ticks, id) AS place FROM times WHERE {board}");
        let place = transaction.query_row(
            &format!("SELECT place FROM ({places}) WHERE name = ?3"),
            params![stage, SIMULATION_VERSION, leader.name],
            |row| row.get(0),
        );
        let place = place.optional()?;
        transaction.commit()?;
        Ok(place)
    }

    /// The first `count` places of a stage.
    pub(crate) fn best(&self, stage: u64, count: u32) -> Result<Vec<RankedRun>> {
        let query = "SELECT name, ticks, recording FROM times WHERE stage = ?1 AND simulation = ?2 ORDER BY ticks, id LIMIT ?3";
        let mut statement = self.0.prepare(query)?;
        let runs = statement.query_map(params![stage.cast_signed(), SIMULATION_VERSION, count], |row| {
            Ok(RankedRun {
                stage,
                leader: Leader::new(&row.get::<_, String>(0)?, row.get(1)?),
                recording: row.get(2)?,
            })
        })?;
        Ok(runs.collect::<Result<_, _>>()?)
    }
}

impl RankedRun {
    pub(crate) fn recorded(&self) -> Option<RecordedMatch> {
        Recording::from_file(self.recording.as_ref()?).ok()?.takes.pop()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(name: &str, ticks: u32) -> RankedRun {
        RankedRun {
            stage: u64::MAX,
            leader: Leader::new(name, ticks),
            recording: Some(ticks.to_le_bytes().into()),
        }
    }

    #[test]
    fn each_name_keeps_its_best_time_and_only_the_first_its_recording() {
        let mut store = HostStore::in_memory().unwrap();
        let runs = [("a", 500), ("'; --", 400), ("c", 400), ("a", 600), ("a", 300)];
        assert_eq!(runs.map(|(name, ticks)| store.add(&run(name, ticks)).unwrap().unwrap()), [1, 1, 2, 3, 1]);
        let bare = |run| RankedRun { recording: None, ..run };
        assert_eq!(
            store.best(u64::MAX, 5).unwrap(),
            [run("a", 300), bare(run("'; --", 400)), bare(run("c", 400))]
        );
        assert_eq!(store.best(1, 5).unwrap(), []);
    }

    #[test]
    fn a_damaged_or_newer_file_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (home, path) = (Home::at(folder.path()), folder.path().join("host.sqlite"));
        HostStore::open(&home).unwrap().0.pragma_update(None, "user_version", 2).unwrap();
        assert!(format!("{:#}", HostStore::open(&home).unwrap_err()).contains("newer"));
        std::fs::write(&path, [7; 4096]).unwrap();
        assert!(format!("{:#}", HostStore::open(&home).unwrap_err()).contains("not a database"));
        assert_eq!(std::fs::read(&path).unwrap(), [7; 4096]);
    }
}
