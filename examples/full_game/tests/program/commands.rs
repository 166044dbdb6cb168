use std::fs;

use crate::program::Sandbox;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples");

#[test]
fn a_built_folder_plays_like_its_page_and_its_recording_is_confirmed() {
    let sandbox = Sandbox::new();
    let built = sandbox.json(&["build", "article", "--seed", "5", "--out", "ein #Ordner é"]);
    assert!(built.len() > 1 && built.iter().all(|stage| stage["seed"] == 5));
    for name in ["stage-1.json", "stage-1.png", "plan-1.png", "stage-2.json"] {
        assert!(sandbox.path("ein #Ordner é").join(name).is_file(), "{name}");
    }
    let played = sandbox.json(&["autoplay", "ein #Ordner é", "--record", "new/run.wwmrec"]);
    assert_eq!(played, sandbox.json(&["autoplay", "article", "--seed", "5"]));
    assert!(
        played.len() == built.len()
            && played.iter().all(|stage| stage["finished"] == true && stage["balls_lost"] == 0)
    );

    let mut replayed = sandbox.json(&["replay", "new/run.wwmrec"]);
    assert!(
        replayed
            .iter_mut()
            .all(|stage| stage.as_object_mut().unwrap().remove("verified") == Some(true.into()))
    );
    assert_eq!(replayed, played);

    let whole = fs::read(sandbox.path("new/run.wwmrec")).unwrap();
    fs::write(sandbox.path("cut.wwmrec"), &whole[..whole.len() / 2]).unwrap();
    assert!(sandbox.refusal(&["replay", "cut.wwmrec"], 1).contains("cut.wwmrec: the recording is damaged"));
}

#[test]
fn the_sample_scores_of_version_1_open_with_their_recordings() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("home")).unwrap();
    fs::copy(format!("{SAMPLES}/scores-1.sqlite"), sandbox.path("home/scores.sqlite")).unwrap();
    let best = sandbox.json(&["scores"]).remove(0);
    assert_eq!((&best["name"], &best["rank"]), (&"tama".into(), &1.into()));
    assert!(
        sandbox
            .command(&["scores", "--export", "1", "--out", "best.wwmrec"])
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(sandbox.json(&["replay", "best.wwmrec"]).last().unwrap()["score"], best["score"]);
}

#[test]
fn wrong_usage_is_2_and_failure_is_1_with_the_cause() {
    let sandbox = Sandbox::new();
    assert!(sandbox.refusal(&["build", "welcome"], 2).contains("--out"));
    assert!(
        sandbox.refusal(&["shot", "welcome", "--out", "a.png", "--size", "0x9"], 2).contains("WIDTHxHEIGHT")
    );
    assert!(sandbox.refusal(&["--lang", "tlh"], 2).contains("en, ja, de and ru"));
    assert!(sandbox.refusal(&["autoplay", "./missing.png"], 1).contains("missing.png"));
    fs::write(sandbox.path("taken"), "").unwrap();
    assert!(sandbox.refusal(&["build", "welcome", "--out", "taken"], 1).contains("taken"));
    assert!(sandbox.refusal(&["replay", "taken"], 1).contains("not a wwm recording"));
    assert!(sandbox.json(&["scores"]).is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_or_an_adapter_it_still_plays_and_writes_the_plan() {
    use crate::program::errors;

    let sandbox = Sandbox::new();
    let output = sandbox.command(&[]).env("WGPU_BACKEND", "metal").output().unwrap();
    assert!(output.status.success(), "{}", errors(&output));
    assert!(errors(&output).contains("DISPLAY") && errors(&output).contains("no graphics adapter"));
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(report.contains("stage 1: finished") && report.contains("wwm-out/plan-1.png"), "{report}");
    assert_eq!(image::open(sandbox.path("wwm-out/plan-1.png")).unwrap().width(), 1280);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn shots_show_the_run_in_few_draw_calls() {
    let sandbox = Sandbox::new();
    let shoot = |options: &[&str]| {
        let stats = sandbox
            .json(&[&["shot", "news", "--out", "shot.png", "--size", "480x270"], options].concat())
            .remove(0);
        assert!(
            (1..=40).contains(&stats["draw_calls"].as_u64().unwrap())
                && stats["triangles"].as_u64() > Some(1000),
            "{stats}"
        );
        image::open(sandbox.path("shot.png")).unwrap().into_rgb8()
    };
    let pictures = [shoot(&[]), shoot(&["--at", "9"]), shoot(&["--view", "map", "--quality", "lowest"])];
    for (index, picture) in pictures.iter().enumerate() {
        let is_rail = |pixel: &&image::Rgb<u8>| pixel[0] > 200 && pixel[1] > 160 && pixel[2] < 130;
        assert_eq!(picture.dimensions(), (480, 270));
        assert!(picture.pixels().filter(is_rail).count() > 50, "picture {index} shows yellow rails");
        assert!(!pictures[..index].contains(picture));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn an_html_file_is_captured_and_played() {
    let sandbox = Sandbox::new();
    let cards: String = (0..20).map(|n| format!("<p style='float:left;width:180px;margin:30px'>Card {n}: some words that wrap over a few lines of text.")).collect();
    fs::write(sandbox.path("my page.html"), format!("<title>Cards</title>{cards}")).unwrap();
    assert_eq!(sandbox.json(&["capture", "my page.html", "--out", "captured"])[0]["title"], "Cards");
    assert_eq!(sandbox.json(&["autoplay", "captured"])[0]["finished"], true);
}
