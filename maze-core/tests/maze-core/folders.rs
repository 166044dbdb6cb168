//! A folder of stages is replaced whole or not at all.

use std::fs;
use std::path::Path;

use wwm_maze_core::{Error, Source, TexturedStage};

use crate::pages::{first_stage, plain_page};

/// `count` stages, which are known by their seed.
fn stages(count: usize, seed: u64) -> Vec<TexturedStage> {
    let page = plain_page();
    let mut textured = TexturedStage::new(first_stage(&page), &page);
    textured.stage.seed = seed;
    vec![textured; count]
}

fn seeds(folder: &Path) -> Vec<u64> {
    TexturedStage::load_all(folder).unwrap().iter().map(|textured| textured.stage.seed).collect()
}

#[test]
fn a_gap_is_an_error() {
    for missing in [1, 2] {
        let folder = tempfile::tempdir().unwrap();
        let paths = TexturedStage::save_all(&stages(3, 1), &folder).unwrap();
        fs::remove_file(&paths[missing - 1]).unwrap();
        assert_eq!(Source::identify(folder.path()).unwrap(), Source::StageFolder(folder.path().into()));
        let error = TexturedStage::load_all(&folder).unwrap_err();
        assert!(
            matches!(error.root_cause(), Error::MissingStage { number } if *number == missing),
            "{error}"
        );
    }
}

#[test]
fn a_later_stage_can_become_the_only_one_and_other_files_stay() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let paths = TexturedStage::save_all(&stages(3, 1), &folder).unwrap();
    TexturedStage::save_all(&[TexturedStage::load(&paths[2]).unwrap()], &folder).unwrap();
    assert_eq!(seeds(folder.path()), [1]);
    let mut names: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.retain(|name| !(cfg!(windows) && name == ".wwm-lock"));
    names.sort();
    assert_eq!(names, ["notes.txt", "plan-1.png", "stage-1.json", "stage-1.png"]);
}

#[test]
fn a_build_that_fails_halfway_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    TexturedStage::save_all(&stages(2, 1), &folder).unwrap();
    fs::create_dir(folder.path().join("plan-3.png")).unwrap();
    assert!(TexturedStage::save_all(&stages(3, 2), &folder).is_err());
    assert_eq!(seeds(folder.path()), [1, 1]);
}

#[test]
fn a_build_that_died_while_moving_its_files_is_completed_by_the_next_reader() {
    let folder = tempfile::tempdir().unwrap();
    TexturedStage::save_all(&stages(2, 1), &folder).unwrap();
    let committed = folder.path().join(".wwm-commit-1");
    TexturedStage::save_all(&stages(2, 2), &committed).unwrap();
    fs::rename(committed.join("stage-2.json"), folder.path().join("stage-2.json")).unwrap();
    assert_eq!(seeds(folder.path()), [2, 2]);
    assert!(!committed.exists());
}

#[test]
fn builds_at_once_never_mix() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for seed in 1..=3 {
            let folder = folder.path();
            scope.spawn(move || {
                TexturedStage::save_all(&stages(seed as usize, seed), folder).unwrap();
                let found = seeds(folder);
                assert_eq!(found, vec![found[0]; found[0] as usize]);
            });
        }
    });
}
