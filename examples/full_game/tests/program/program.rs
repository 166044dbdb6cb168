use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to work in, which holds the game's home too.
pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `stage-1.json`, whose goal lies straight ahead.
    pub(crate) fn with_stage() -> Self {
        let sandbox = Self::new();
        std::fs::write(sandbox.path("stage-1.json"), include_str!("../samples/stage-1.json")).unwrap();
        image::RgbImage::from_pixel(128, 20, image::Rgb([230, 120, 40]))
            .save(sandbox.path("stage-1.png"))
            .unwrap();

        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The program, without a display.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let tests = std::env::current_exe().unwrap();
        let program = tests.parent().and_then(Path::parent).unwrap().join("examples/full_game");
        let program = program.with_extension(std::env::consts::EXE_EXTENSION);
        assert!(program.exists(), "build the example first: run `cargo test` without naming a target");
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("WWM_HOME", self.path("home")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Standard output's JSON lines, of a command that must succeed.
    #[track_caller]
    pub(crate) fn json(&self, arguments: &[&str]) -> Vec<Value> {
        let output = self.command(arguments).arg("--json").output().unwrap();
        assert!(output.status.success(), "{arguments:?}: {}", errors(&output));
        output
            .stdout
            .split(|&byte| byte == b'\n')
            .filter(|line| !line.is_empty())
            .map(|line| serde_json::from_slice(line).unwrap())
            .collect()
    }

    /// The message of a command that must exit with `code`.
    #[track_caller]
    pub(crate) fn refusal(&self, arguments: &[&str], code: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments:?}: {}", errors(&output));
        assert!(output.stdout.is_empty());
        errors(&output)
    }
}

/// Only bounds a test that would otherwise hang.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with the test, and the lines that it prints.
pub(crate) struct Running(pub Child, pub Receiver<String>);

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child =
            command.stdout(Stdio::piped()).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let (lines, (sender, receiver)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, receiver)
    }

    #[track_caller]
    pub(crate) fn line(&self) -> String {
        self.1.recv_timeout(PATIENCE).expect("the process prints another line")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub(crate) fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}
