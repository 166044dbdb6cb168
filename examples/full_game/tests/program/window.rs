//! The real window under Xvfb, with real key events.

use std::process::Command;

use serde_json::Value;

use crate::program::{PATIENCE, Running, Sandbox};

#[track_caller]
fn await_screen(game: &Running, screen: &str) {
    println!("waiting for {screen}");
    while serde_json::from_str::<Value>(&game.line()).unwrap()["screen"] != screen {}
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn keys_lead_from_the_title_to_a_saved_score() {
    let sandbox = Sandbox::with_stage();
    let server = Running::start(Command::new("Xvfb").args([
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x720x24",
    ]));
    let display = format!(":{}", server.line());
    let xdotool = |line: &str| {
        assert!(
            Command::new("xdotool")
                .args(line.split(' '))
                .env("DISPLAY", &display)
                .status()
                .unwrap()
                .success()
        )
    };
    let arguments = ["--json", "--listen", "127.0.0.1:0", "--trace", "trace.json"];
    let mut game = Running::start(sandbox.command(&arguments).env("DISPLAY", &display));

    await_screen(&game, "title");
    xdotool("search --sync --onlyvisible --name ^wwm$ windowsize 640 400 windowfocus --sync");
    for (input, screen) in [
        ("key Return", "connect"),
        ("key Return", "opening"),
        ("key Return", "play"),
        ("key Escape", "paused"),
        ("key Up Return", "choose"),
        ("type stage-1.json\n", "opening"),
        ("key Return", "play"),
        ("key space keydown Up", "result"),
        ("keyup Up key Right Return", "name-entry"),
        ("type tama\n", "ranking"),
        ("key Escape", "title"),
    ] {
        xdotool(input);
        await_screen(&game, screen);
    }
    xdotool("key Up Return");
    assert!(game.1.recv_timeout(PATIENCE).is_err() && game.0.wait().unwrap().success());

    let best = sandbox.json(&["scores"]).remove(0);
    assert_eq!((&best["name"], &best["title"]), (&"tama".into(), &"Two islands".into()));
    assert!(best["score"].as_u64() > Some(1000), "{best}");
    let trace: Value = serde_json::from_slice(&std::fs::read(sandbox.path("trace.json")).unwrap()).unwrap();
    for span in ["frame", "tick", "render"] {
        assert!(trace.as_array().unwrap().iter().any(|event| event["name"] == span), "{span}");
    }
}
