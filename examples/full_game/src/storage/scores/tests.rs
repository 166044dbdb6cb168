use std::sync::LazyLock;

use wwm_game_screen::PageStages;
use wwm_game_sim::{Mode, Setup, Trial, Verdict};
use wwm_maze_core::rules::Medal;

use super::*;
use crate::pages::BUNDLED;

static LEVEL: LazyLock<Arc<LoadedStage>> = LazyLock::new(|| {
    let mut textured = PageStages::build(BUNDLED[0].page().unwrap(), None).unwrap().stage(0);
    textured.texture =
        image::RgbaImage::from_pixel(128, textured.stage.height.div_ceil(10), image::Rgba([9, 9, 9, 255]));
    Arc::new(LoadedStage::new(textured).unwrap())
});

fn played() -> Played {
    Played { level: Arc::clone(&LEVEL), take: LEVEL.trial.take.clone() }
}

fn scratch() -> (tempfile::TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path().join("made on demand"));
    (folder, home)
}

fn count(scores: &Scores, board: Board) -> usize {
    scores.ranking(board, 0, 1000).unwrap().len()
}

#[test]
fn a_run_is_the_sum_of_its_stages_and_keeps_their_recordings() {
    let (_folder, home) = scratch();
    let mut scores = Scores::open(&home).unwrap();
    let carried = LEVEL.trial.take.last.as_ref().unwrap().carried_over();
    scores.add(None, &played()).unwrap();
    let run = scores.add(None, &played()).unwrap();
    let mut second = LEVEL.textured.clone();
    second.stage.restarts.push(second.stage.start);
    let level = Arc::new(LoadedStage::new(second).unwrap());
    let take = Trial::run_with(&level.prepared, &carried).unwrap().take;
    scores.add(Some(run), &Played { level, take }).unwrap();
    // A second attempt at the first stage adds nothing.
    scores.add(Some(run), &played()).unwrap();
    scores.rename(run, "x'); DROP TABLE runs; --").unwrap();
    let practice = Trial::run_with(&LEVEL.prepared, &Setup::new(Mode::Practice, [""])).unwrap().take;
    scores.add(None, &Played { take: practice, ..played() }).unwrap();

    let scores = Scores::open(&home).unwrap();
    let runs = scores.ranking(Board::Runs, 0, 10).unwrap();
    let single = carried.entrants[0].score;
    assert_eq!(runs.iter().map(|entry| entry.score).collect::<Vec<_>>(), [2 * single, single]);
    assert_eq!(runs[0].name, "x'); DROP TABLE runs; --");
    let stage = runs[0].stage;
    assert_eq!(
        [Board::Stages, Board::Stage(stage), Board::Recent].map(|board| count(&scores, board)),
        [2, 3, 5]
    );
    assert_eq!(scores.ranking(Board::Stages, 0, 1).unwrap()[0].medal, Some(Medal::Gold));

    let recording = scores.recording(runs[0].recording).unwrap();
    assert_eq!(recording.takes.len(), 2);
    assert_eq!(recording.takes[1].verify().unwrap(), Verdict::Confirmed);
    assert_eq!(
        LoadedStage::from_files(&recording.takes[1].stage, &recording.takes[1].texture).unwrap().texture(),
        LEVEL.texture()
    );
    assert_eq!(scores.ghost(stage).unwrap().map(|take| take.ticks), Some(LEVEL.trial.take.ticks));
    assert_eq!(scores.ghost(stage ^ 1).unwrap(), None);
}

#[test]
fn copies_that_run_at_once_lose_nothing() {
    let (_folder, home) = scratch();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let mut scores = Scores::open(&home).unwrap();
                for _ in 0..5 {
                    scores.add(None, &played()).unwrap();
                }
            });
        }
    });
    assert_eq!(count(&Scores::open(&home).unwrap(), Board::Runs), 15);
}

#[test]
fn a_full_disk_fails_the_write_and_nothing_else() {
    let (_folder, home) = scratch();
    let mut scores = Scores::open(&home).unwrap();
    scores.add(None, &played()).unwrap();
    scores.connection.pragma_update(None, "max_page_count", 1).unwrap();
    let error = format!("{:#}", scores.add(None, &played()).unwrap_err());
    assert!(error.contains("full"), "{error}");
    assert_eq!(count(&Scores::open(&home).unwrap(), Board::Recent), 1);
}

#[test]
fn a_crash_in_mid_write_is_rolled_back() {
    let (_folder, home) = scratch();
    let (_other, wreck) = scratch();
    let mut scores = Scores::open(&home).unwrap();
    scores.add(None, &played()).unwrap();
    // With hardly any cache, the unfinished change reaches the file. A copy made now is what a crash leaves.
    scores
        .connection
        .execute_batch(
            "PRAGMA cache_size = 1; BEGIN; UPDATE takes SET score = 0, recording = zeroblob(9999999);",
        )
        .unwrap();
    std::fs::create_dir_all(wreck.folder()).unwrap();
    for name in ["scores.sqlite", "scores.sqlite-journal"] {
        std::fs::copy(home.folder().join(name), wreck.folder().join(name)).unwrap();
    }
    assert_eq!(count(&Scores::open(&wreck).unwrap(), Board::Runs), 1);
}

#[test]
fn a_newer_file_is_refused_untouched_and_a_foreign_one_set_aside() {
    let (_folder, home) = scratch();
    let path = home.folder().join("scores.sqlite");
    Scores::open(&home).unwrap().connection.pragma_update(None, "user_version", 99).unwrap();
    assert!(format!("{:#}", Scores::open(&home).unwrap_err()).contains("version 99"));
    std::fs::write(&path, "my notes, which are no database at all").unwrap();
    assert!(Scores::open(&home).unwrap().take_warning().unwrap().contains("scores.damaged-1.sqlite"));
    let kept = std::fs::read_to_string(home.folder().join("scores.damaged-1.sqlite")).unwrap();
    assert_eq!(kept, "my notes, which are no database at all");
}

#[test]
fn a_file_that_is_cut_short_keeps_what_can_be_read_and_takes_new_scores() {
    let (_folder, home) = scratch();
    let mut scores = Scores::open(&home).unwrap();
    for _ in 0..6 {
        scores.add(None, &played()).unwrap();
    }
    let whole = std::fs::read(&scores.path).unwrap();
    let cuts = [(whole.len() - 1, 3), (whole.len() - 4096, 3), (whole.len() * 2 / 3, 1), (5000, 0), (50, 0)];
    for ((length, at_least), is_open) in cuts.into_iter().flat_map(|cut| [(cut, false), (cut, true)]) {
        let (_folder, home) = scratch();
        let running = Scores::open(&home).unwrap();
        std::fs::write(&running.path, &whole[..length]).unwrap();
        // An open connection cannot tell that a part of a page is missing; the next start does.
        let mut scores =
            if is_open && length < whole.len() - 1 { running } else { Scores::open(&home).unwrap() };
        let run = scores.add(Some(6), &played()).unwrap();
        assert!(scores.take_warning().is_some(), "cut at {length}");
        assert!(count(&scores, Board::Recent) > at_least, "cut at {length}");
        assert!(scores.ghost(played().take.last.unwrap().stage).unwrap().is_some());
        assert_eq!(run, 6);
        assert!(std::fs::read(home.folder().join("scores.damaged-1.sqlite")).unwrap() == whole[..length]);
        assert_eq!(Scores::open(&home).unwrap().take_warning(), None);
    }
}

#[test]
fn the_sample_of_version_1_is_migrated_with_nothing_lost() {
    let (_folder, home) = scratch();
    let path = home.folder().join("scores.sqlite");
    std::fs::create_dir_all(home.folder()).unwrap();
    std::fs::write(&path, include_bytes!("../../../tests/samples/scores-1.sqlite")).unwrap();
    let rows = || {
        let connection = Connection::open(&path).unwrap();
        let mut query = connection.prepare("SELECT * FROM takes JOIN runs ON runs.id = run").unwrap();
        let old_columns =
            |row: &Row<'_>| (0..13).map(|column| row.get(column)).chain([row.get("name")]).collect();
        let rows = query.query_map([], old_columns).unwrap();
        rows.collect::<Result<Vec<Vec<rusqlite::types::Value>>, _>>().unwrap()
    };
    let before = rows();
    let scores = Scores::open(&home).unwrap();
    assert!(!before.is_empty() && rows() == before);
    assert_eq!(schema_version(&scores.connection).unwrap(), 2);
    for score in scores.all().unwrap() {
        let last = scores.recording(RecordingId::Stage(score.id)).unwrap().takes.remove(0).last.unwrap();
        assert_eq!((score.is_attempt, score.has_large_gems), (false, !last.large_taken.contains(&false)));
    }
}
