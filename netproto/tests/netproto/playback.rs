use wwm_netproto::{Cue, Effect, Packet, Playback, PlaybackOptions};

use crate::{BLOCKS, History, Ledger, ms, value};

fn blocking(number: i32, milliseconds: i32) -> Effect {
    value(number).with_place(milliseconds).with_subtype(BLOCKS)
}

fn queue(packets: impl IntoIterator<Item = Vec<Effect>>) -> Playback<Ledger> {
    let mut playback = Playback::new(PlaybackOptions::DEFAULT);
    for effects in packets {
        playback.push_packet(ms(0), Packet::new(0, effects, Vec::new()));
    }
    playback
}

/// `+n` starts, `~n` starts without being shown, and `-n` ends.
fn cues(playback: &mut Playback<Ledger>, now: u64) -> String {
    let describe = |cue: Cue<Ledger>| match cue {
        Cue::Start(playing) => {
            format!("{}{}", if playing.is_skipped() { '~' } else { '+' }, playing.effect().value)
        }
        Cue::End(playing) => format!("-{}", playing.effect().value),
        other => format!("{other:?}"),
    };
    std::iter::from_fn(|| playback.poll(ms(now))).map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn effects_block_or_run_alongside() {
    let mut playback =
        queue([vec![value(1).with_place(300), blocking(2, 100), value(3)], vec![blocking(4, 100)]]);
    assert_eq!(cues(&mut playback, 0), "+1 +2");
    assert_eq!(cues(&mut playback, 75), "");
    assert_eq!(playback.active().map(|(_, progress)| progress).collect::<Vec<_>>(), [0.75, 0.25]);
    assert_eq!(cues(&mut playback, 100), "-2 +3 +4");
    assert_eq!(cues(&mut playback, 300), "-4 -1");
    assert!(playback.is_idle());
}

#[test]
fn ten_seconds_in_one_packet_play_at_normal_speed() {
    let mut playback = queue([(0..10).map(|number| blocking(number, 1000)).collect(), vec![value(10)]]);
    for second in 0..=10 {
        assert!(cues(&mut playback, second * 1000).ends_with(&format!("+{second}")));
    }
}

#[test]
fn each_effect_sees_the_objects_of_its_own_packet() {
    let mut playback = queue([]);
    for gold in [5, 9] {
        playback.push_packet(
            ms(0),
            Packet::new(0, vec![blocking(gold, 100)], vec![History { values: vec![gold] }]),
        );
    }
    let mut seen = Vec::new();
    while let Some(cue) = playback.poll(ms(500)) {
        match cue {
            Cue::Objects(packet) => seen.push(-packet.objects[0].values[0]),
            Cue::Start(playing) | Cue::End(playing) => seen.push(playing.packet().objects[0].values[0]),
            _ => {}
        }
    }
    assert_eq!(seen, [-5, 5, 5, -9, 9, 9]);
}

#[test]
fn a_hidden_tab_loses_no_time_and_no_change_of_state() {
    let mut playback = queue([(0..10).map(|number| blocking(number, 100)).collect()]);
    assert_eq!(cues(&mut playback, 500), "~0 -0 ~1 -1 ~2 -2 +3 -3 +4 -4 +5");
    assert!(cues(&mut playback, 1000).ends_with("+9 -9") && playback.is_idle());
}

#[test]
fn a_client_that_is_behind_hurries_and_one_far_behind_skips() {
    let mut behind = queue((0..16).map(|number| vec![blocking(number, 1000)]));
    let shown: Vec<_> = (0..=50).map(|tenth| cues(&mut behind, tenth * 100)).collect();
    assert_eq!((shown.concat().matches('+').count(), shown[50].as_str()), (16, "-14 +15"));
    assert_eq!([cues(&mut behind, 5900), cues(&mut behind, 6000)], ["", "-15"]);

    let mut far = queue((0..4).map(|number| vec![blocking(number, 11_000)]));
    assert_eq!(cues(&mut far, 0), "~0 -0 ~1 -1 ~2 -2 +3");
}

#[test]
fn a_snapshot_does_not_wait_for_animations() {
    let mut playback = queue([vec![blocking(1, 5000), blocking(2, 5000)]]);
    assert_eq!(cues(&mut playback, 0), "+1");
    playback.push_snapshot(ms(10), History::default());
    assert_eq!(cues(&mut playback, 10), "-1 ~2 -2 Snapshot");
}
