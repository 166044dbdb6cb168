//! The real window under Xvfb, with real key events.

use std::process::Command;

use serde_json::Value;

use crate::browser::Browser;
use crate::program::{PATIENCE, Running, Sandbox};

/// The game on a display of its own.
struct Desk {
    game: Running,
    display: String,
    _server: Running,
    /// What a phone opens.
    link: String,
}

impl Desk {
    fn at_title(sandbox: &Sandbox) -> Self {
        let options = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24"];
        let server = Running::start(Command::new("Xvfb").args(options));
        let display = format!(":{}", server.line());
        let arguments = ["--json", "--listen", "127.0.0.1:0", "--trace", "trace.json"];
        let game = Running::start(sandbox.command(&arguments).env("DISPLAY", &display));
        let link = serde_json::from_str::<Value>(&game.line()).unwrap()["link"].as_str().unwrap().into();
        let desk = Self { game, display, _server: server, link };
        desk.reach("title");
        desk.xdotool("search --sync --onlyvisible --name ^wwm$ windowsize 640 400 windowfocus --sync");
        desk
    }

    fn xdotool(&self, lines: &str) {
        for line in lines.split("; ") {
            assert!(
                Command::new("xdotool")
                    .args(line.split(' '))
                    .env("DISPLAY", &self.display)
                    .status()
                    .unwrap()
                    .success()
            );
        }
    }

    #[track_caller]
    fn reach(&self, screen: &str) {
        println!("waiting for {screen}");
        while serde_json::from_str::<Value>(&self.game.line()).unwrap()["screen"] != screen {}
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, a graphics adapter, Node and Chromium"]
fn a_phone_pairs_calibrates_and_tilts_the_ball_to_the_goal() {
    let sandbox = Sandbox::with_stage();
    std::fs::create_dir(sandbox.path("home")).unwrap();
    std::fs::write(sandbox.path("home/settings.json"), r#"{"has_seen_tutorial": true}"#).unwrap();
    let desk = Desk::at_title(&sandbox);
    let mut browser = Browser::start(&[]);
    browser.run(&format!(
        "await phone.open({:?}); await phone.tilt(35, 0); await phone.tap('#begin')",
        desk.link
    ));
    desk.reach("choose");
    desk.xdotool("type stage-1.json; key Return");
    desk.reach("play");
    browser.run("await phone.press('#power'); await phone.tilt(10, 0)");
    desk.reach("result");
    assert!(sandbox.json(&["scores"])[0]["score"].as_u64() > Some(100));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn keys_lead_from_the_title_to_a_saved_score() {
    let sandbox = Sandbox::with_stage();
    let mut desk = Desk::at_title(&sandbox);
    for (input, screen) in [
        ("key Return", "connect"),
        ("key Return", "opening"),
        ("key Return", "play"),
        ("key Escape", "paused"),
        ("key Up Return", "choose"),
        ("type stage-1.json; key Return", "opening"),
        ("key Return", "play"),
        ("key space keydown Up", "result"),
        ("keyup Up key r", "play"),
        ("keydown Up", "result"),
        ("keyup Up key Down Return Down Return", "play"),
        ("keydown Up", "result"),
        ("keyup Up key Left Return", "name-entry"),
        ("type tama; key Return", "ranking"),
        ("key Escape", "title"),
    ] {
        desk.xdotool(input);
        desk.reach(screen);
    }
    desk.xdotool("key Up Return");
    assert!(desk.game.1.recv_timeout(PATIENCE).is_err() && desk.game.0.wait().unwrap().success());

    let best = sandbox.json(&["scores"]).remove(0);
    assert_eq!((&best["name"], &best["title"]), (&"tama".into(), &"Two islands".into()));
    assert!(best["score"].as_u64() > Some(1000), "{best}");
    assert!(best["score"].as_u64() < Some(2000), "a stage counts once: {best}");
    assert_eq!(sandbox.json(&["replay", "home/saved/wwm-Two-islands-1.wwmrec"])[0]["verified"], true);
    assert_eq!(sandbox.json(&["autoplay", "home/saved/wwm-Two-islands-1.wwmrec"])[0]["finished"], true);
    let trace: Value = serde_json::from_slice(&std::fs::read(sandbox.path("trace.json")).unwrap()).unwrap();
    for span in ["frame", "tick", "render"] {
        assert!(trace.as_array().unwrap().iter().any(|event| event["name"] == span), "{span}");
    }
}
