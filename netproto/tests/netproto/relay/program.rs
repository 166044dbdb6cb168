use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// A child that is killed when dropped.
pub(super) struct Process(pub(super) Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wwm-relay"));
    command.args(["--listen", "127.0.0.1:0", "--plain"]).args(arguments);
    command
}

/// `wwm-relay`, and the URL that it printed.
pub(super) fn start(arguments: &[&str]) -> (Process, String) {
    let mut process = Process(command(arguments).stdout(Stdio::piped()).spawn().unwrap());
    let url = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (process, url)
}

#[cfg(unix)]
#[test]
fn a_signal_shuts_the_program_down_cleanly() {
    use wwm_netproto::relay::{Join, PeerEvent, Rejection, Role};

    let (mut relay, url) = start(&[]);
    let (mut screen, _) = super::enter(&url, Role::Screen, Join::New);
    assert!(Command::new("sh").args(["-c", &format!("kill {}", relay.0.id())]).status().unwrap().success());
    super::expect(&mut screen, PeerEvent::Disconnected(Rejection::Moved.to_string()));
    assert!(relay.0.wait().unwrap().success());
}

#[test]
fn mistakes_are_explained() {
    for (arguments, code, words) in
        [(["--site", "no-such"], 1, "index.html"), (["--threads", "0"], 2, "--threads")]
    {
        let output = command(&arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(code));
        assert!(String::from_utf8_lossy(&output.stderr).contains(words));
    }
}
