//! `tests/samples/messages-1.txt` holds each message of protocol 1 with every field set, and is never written anew.

use glam::Vec2;
use wwm_game_sim::{ClientMessage, Command, Feedback, Mode, Phase, Role, RoomRequest, Snapshot};
use wwm_netproto::Payload;

const STAGE: u64 = 0x0123_4567_89ab_cdef;

fn sample<T: Payload>(name: &str) -> T {
    let lines = include_str!("../samples/messages-1.txt").lines();
    let (_, hex) = lines.filter_map(|line| line.split_once(' ')).find(|(key, _)| *key == name).unwrap();
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
    let bytes: Vec<_> = (0..hex.len()).step_by(2).map(byte).collect();
    let message = T::read(&bytes).unwrap();
    assert_eq!(message.to_bytes(), bytes, "a field of {name} was lost");
    message
}

#[cfg(feature = "check-protos")]
#[test]
fn the_generated_messages_are_current() {
    use std::fs;
    use std::path::Path;

    use wwm_netproto::generate::Protos;

    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let protos = Protos::compile(package.join("proto"), ["game.proto", "recording.proto", "room.proto"]);
    let out = tempfile::tempdir().unwrap();
    protos.unwrap().with_non_exhaustive(true).write_rust(&out).unwrap();
    let (fresh, kept) = (out.path().join("game.rs"), package.join("src/generated.rs"));
    if std::env::var_os("WWM_UPDATE").is_some() {
        fs::copy(&fresh, &kept).unwrap();
    }
    assert!(fs::read(fresh).unwrap() == fs::read(kept).unwrap(), "run this test with WWM_UPDATE=1");
}

#[test]
fn orders_and_feedback_of_version_1_are_still_read() {
    let tilt = Vec2::new(-10.0, 25.0).map(f32::to_radians);
    let mut command = Command::steer(1, Some(tilt)).with_jump(true).with_retire(true);
    command.tick = 900;
    for (name, wish) in [
        ("steer", RoomRequest::Steer(command)),
        ("stance", RoomRequest::role(Role::Ready)),
        ("turn", RoomRequest::Turn(-1)),
        ("fetch", RoomRequest::Fetch(STAGE)),
        ("name", RoomRequest::Name("Zoë".into())),
        ("capture", RoomRequest::Capture("example.org".into())),
    ] {
        assert_eq!(sample::<ClientMessage>(name), wish.into());
    }
    let feedback = sample::<Feedback>("feedback");
    assert_eq!((feedback.applied, feedback.spin, feedback.island), (Some(command), vec![0.5, 0.0, -2.0], 7));
}

#[test]
fn a_view_of_version_1_is_still_read() {
    let view = sample::<Snapshot>("view");
    let (game, lobby, parcel) = (view.game.unwrap(), view.lobby.unwrap(), view.parcel.unwrap());
    assert_eq!((game.stage, game.mode(), game.start), (STAGE, Mode::Race, 479));
    assert_eq!((game.deadline, game.end, game.lifts[0].began), (Some(36_479), Some(6263), Some(700)));
    assert_eq!([game.small_taken, game.large_taken], [[true, false], [false, true]]);
    let player = &game.players[0];
    assert_eq!((&player.name[..], player.phase(), player.goal_time), ("Zoë", Phase::Finished, Some(5784)));
    assert_eq!(
        [player.score, player.time_bonus, player.small_items, player.large_items],
        [1480, 1050, 30, 4]
    );
    assert_eq!((player.spare_balls, player.balls_lost, player.portal), (2, 1, Some(0)));

    assert_eq!((&lobby.members[0].name[..], lobby.members[0].stance()), ("Ann", Role::Watching));
    assert_eq!(([lobby.you, lobby.index, lobby.count, lobby.races], lobby.seat), ([1, 3, 9, 5], Some(0)));
    assert_eq!((lobby.stage, &lobby.title[..], &lobby.capture_failure[..]), (STAGE, "News", "no such page"));
    assert_eq!((&parcel.stage[..], &parcel.texture[..]), (&b"{}"[..], &b"PNG"[..]));
}
