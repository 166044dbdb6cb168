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

#[test]
fn a_folder_with_a_page_and_stages_takes_a_new_seed_and_a_new_page() {
    let sandbox = Sandbox::new();
    let title = || {
        serde_json::from_slice::<serde_json::Value>(&fs::read(sandbox.path("d/stage-1.json")).unwrap())
            .unwrap()["title"]
            .clone()
    };
    sandbox.json(&["capture", "welcome", "--out", "d"]);
    for seed in [1, 2] {
        assert_eq!(sandbox.json(&["build", "d", "--out", "d", "--seed", &seed.to_string()])[0]["seed"], seed);
    }
    let captured = sandbox.json(&["capture", "dashboard", "--out", "d"]);
    sandbox.json(&["build", "d", "--out", "d"]);
    assert_eq!(title(), captured[0]["title"]);

    let output = sandbox.command(&["build", "d/stage-1.json", "--out", "e", "--seed", "3"]).output().unwrap();
    assert!(output.status.success() && crate::program::errors(&output).contains("--seed does not apply"));
}

#[test]
fn no_command_overwrites_what_it_reads() {
    let sandbox = Sandbox::with_stage();
    let files = || ["stage-1.json", "stage-1.png"].map(|name| fs::read(sandbox.path(name)).unwrap());
    let before = files();
    for arguments in [
        &["autoplay", "stage-1.json", "--record", "./stage-1.json"][..],
        &["autoplay", ".", "--trace", "stage-1.json"],
        &["shot", "stage-1.json", "--out", "stage-1.png"],
        &["build", "stage-1.json", "--out", "."],
    ] {
        assert!(sandbox.refusal(arguments, 1).contains("would be overwritten"), "{arguments:?}");
    }
    assert!(files() == before);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure_with_its_cause() {
    let sandbox = Sandbox::with_stage();
    let full = || fs::File::options().write(true).open("/dev/full").unwrap();
    let outputs = [
        sandbox.command(&["autoplay", "stage-1.json", "--json"]).stdout(full()).output(),
        sandbox.command(&["autoplay", "stage-1.json", "--trace", "/dev/full"]).output(),
        sandbox.command(&["relay", "--listen", "127.0.0.1:0"]).stdout(full()).output(),
    ];
    for output in outputs.map(Result::unwrap) {
        let errors = crate::program::errors(&output);
        assert!(output.status.code() == Some(1) && errors.contains("No space left"), "{errors}");
    }
}

#[test]
fn a_relay_speaks_json_and_says_in_one_line_what_is_wrong_with_its_certificate() {
    let sandbox = Sandbox::new();
    let relay = ["relay", "--listen", "127.0.0.1:0", "--json"];
    fs::write(sandbox.path("cut.pem"), "-----BEGIN CERTIFICATE-----\nMIIB").unwrap();
    let error = sandbox.refusal(&[&relay[..], &["--certificate", "cut.pem", "--key", "cut.pem"]].concat(), 1);
    assert_eq!(error.matches("cut short").count(), 1, "{error}");

    let newer = sandbox.path("home/relay-certificate.json");
    fs::create_dir(sandbox.path("home")).unwrap();
    fs::write(&newer, r#"{"format": 2}"#).unwrap();
    assert!(sandbox.refusal(&relay, 1).contains("format 2"));
    assert_eq!(fs::read_to_string(&newer).unwrap(), r#"{"format": 2}"#);

    // No folder can be made inside a file.
    let log = fs::File::create(sandbox.path("log")).unwrap();
    let running =
        crate::program::Running::start(sandbox.command(&relay).env("WWM_HOME", "cut.pem/home").stderr(log));
    let line: serde_json::Value = serde_json::from_str(&running.line()).unwrap();
    assert!(line["address"].as_str().unwrap().starts_with("https://127.0.0.1:"));
    assert!(
        fs::read_to_string(sandbox.path("log")).unwrap().contains("warning: cannot keep the certificate")
    );
}
