use glam::Vec3;
use proptest::prelude::*;
use wwm_game_sim::{Error, Mode, RecordedMatch, Recording, ReplayPlayer, Setup, Trial, Verdict};

use crate::fixture::{seeded, three_islands};

fn take() -> RecordedMatch {
    Trial::run_with(&three_islands(), &Setup::new(Mode::Race, ["left", "right"])).unwrap().take
}

#[test]
fn a_recording_is_confirmed_and_its_replay_ends_where_the_match_did() {
    let file = Recording::new(vec![take()]).to_file();
    let take = &Recording::from_file(&file).unwrap().takes[0];
    assert_eq!(take.verify().unwrap(), Verdict::Confirmed);

    let mut replay = ReplayPlayer::new(take).unwrap();
    let mut state = replay.first_state().clone();
    while let Some((_, effects)) = replay.poll(replay.seconds()) {
        for effect in effects.iter() {
            state.apply(effect);
        }
    }
    assert_eq!(Some(&state), take.last.as_ref());
    let winner = replay.motion(f32::MAX).bodies[state.standings()[0]];
    assert!(Vec3::from(winner.position).distance(Vec3::new(35.0, 5.5, 6.0)) < 1.5);
}

#[test]
fn changed_commands_or_scores_diverge_and_other_versions_are_unverified() {
    let mut steered = take();
    steered.commands[3].tilt_z += 40;
    let soon_after = steered.commands[3].tick..steered.commands[3].tick + 30;
    assert!(matches!(steered.verify(), Ok(Verdict::Diverged(tick)) if soon_after.contains(&tick)));
    let mut boosted = take();
    boosted.last.as_mut().unwrap().players[0].score += 1;
    assert!(matches!(boosted.verify(), Ok(Verdict::Diverged(_))));
    steered.simulation = 999;
    assert_eq!(steered.verify().unwrap(), Verdict::Unverified);
}

#[test]
fn other_files_are_told_from_newer_recordings() {
    assert!(matches!(Recording::from_file(b"{}"), Err(Error::NotARecording)));
    assert!(matches!(Recording::from_file(b"WWMREC\r\n\x02\0\0\0\0\0\0\0"), Err(Error::NewerRecording(2))));
}

#[test]
fn a_small_file_cannot_ask_for_much_memory_or_time() {
    let read = |takes| Recording::from_file(&Recording::new(takes).to_file()).unwrap_err();
    assert!(matches!(read(vec![RecordedMatch::default(); 1001]), Error::RecordingTooLarge));
    let mut long_named = take();
    long_named.first.as_mut().unwrap().players[0].name = "a".repeat(10_000_000);
    assert!(matches!(read(vec![long_named]), Error::RecordingTooLarge));
    let mut endless = take();
    endless.ticks = 800_000;
    assert!(read(vec![endless]).to_string().contains("longer than its motion"));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn any_damage_is_noticed(at: prop::sample::Index, flip in 1_u8..=255) {
        let mut file = Recording::new(vec![take()]).to_file();
        let at = at.index(file.len());
        prop_assert!(Recording::from_file(&file[..at]).is_err());
        file[at] ^= flip;
        prop_assert!(Recording::from_file(&file).is_err());
    }
}

/// A debug build recorded the sample, so `cargo test --release` shows that release builds agree with it.
/// If it diverges because the physics or the meshes have changed, raise `SIMULATION_VERSION`.
#[test]
fn the_sample_of_format_1_opens_whole_and_gives_its_result() {
    let take = &Recording::from_file(include_bytes!("../samples/recording-1.wwmrec")).unwrap().takes[0];
    let expected =
        if wwm_game_sim::SIMULATION_VERSION == 1 { Verdict::Confirmed } else { Verdict::Unverified };
    assert_eq!(take.verify().unwrap(), expected);

    let stage = wwm_maze_core::TexturedStage::from_bytes(&take.stage, &take.texture).unwrap().stage;
    let end = ReplayPlayer::new(take).unwrap().motion(f32::MAX).bodies[0].position;
    assert!(Vec3::from(end).distance(stage.floor_at(stage.goal)) < 2.0);
}

#[test]
fn the_commands_alone_give_the_whole_recording_on_their_own_stage_only() {
    let commands = take().commands_only();
    assert_eq!(commands.simulate(three_islands()).unwrap(), take());
    assert!(commands.simulate(crate::fixture::built(1)).is_err());
}
