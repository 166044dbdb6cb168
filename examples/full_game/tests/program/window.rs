//! The real window under Xvfb, with real key events.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

use crate::program::Sandbox;

/// Only bounds a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with the test, and the lines that it prints.
struct Running(Child, Receiver<String>);

impl Running {
    fn start(command: &mut Command) -> Self {
        let mut child =
            command.stdout(Stdio::piped()).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let (lines, (sender, receiver)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, receiver)
    }

    #[track_caller]
    fn reaches(&self, screen: &str) {
        while serde_json::from_str::<Value>(&self.1.recv_timeout(PATIENCE).expect(screen)).unwrap()["screen"]
            != screen
        {}
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn keys_lead_from_the_title_to_a_saved_score() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("stage-1.json"), include_str!("../samples/stage-1.json")).unwrap();
    image::RgbImage::from_pixel(128, 20, image::Rgb([230, 120, 40]))
        .save(sandbox.path("stage-1.png"))
        .unwrap();

    let server = Running::start(Command::new("Xvfb").args([
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x720x24",
    ]));
    let display = format!(":{}", server.1.recv_timeout(PATIENCE).unwrap());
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

    game.reaches("title");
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
        ("keyup Up key Return Right Return", "name-entry"),
        ("type tama\n", "ranking"),
        ("key Escape", "title"),
    ] {
        xdotool(input);
        game.reaches(screen);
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
