//! Keeps the display awake while someone plays without touching keyboard or mouse.

const APPLICATION: &str = "wwm";
const REASON: &str = "A game is being played";

/// Inhibits the screen saver while that is wanted. Where the system offers no way, the display sleeps as usual.
#[derive(Default)]
pub(crate) struct DisplayLock {
    is_wanted: bool,
    inhibitor: Option<Inhibitor>,
}

impl DisplayLock {
    pub(crate) fn want(&mut self, is_wanted: bool) {
        if self.is_wanted != is_wanted {
            self.is_wanted = is_wanted;
            self.inhibitor = if is_wanted { inhibit() } else { None };
        }
    }
}

#[cfg(any(target_os = "macos", target_os = "windows"))]
type Inhibitor = keepawake::KeepAwake;

#[cfg(any(target_os = "macos", target_os = "windows"))]
fn inhibit() -> Option<Inhibitor> {
    keepawake::Builder::default().display(true).reason(REASON).app_name(APPLICATION).create().ok()
}

/// Dropping it ends the thread that talks to the desktop.
#[cfg(not(any(target_os = "macos", target_os = "windows")))]
type Inhibitor = std::sync::mpsc::Sender<()>;

/// GNOME and KDE are asked through D-Bus, and other X11 desktops by `xdg-screensaver`. Neither request outlives
/// a crash: one ends with its connection, and the other has to be repeated.
#[cfg(not(any(target_os = "macos", target_os = "windows")))]
fn inhibit() -> Option<Inhibitor> {
    use std::process::{Command, Stdio};
    use std::sync::mpsc::{RecvTimeoutError, channel};

    let (inhibitor, dropped) = channel();
    let hold = move || {
        let connection = inhibit_on_bus();
        while dropped.recv_timeout(std::time::Duration::from_secs(20)) == Err(RecvTimeoutError::Timeout) {
            if connection.is_none() {
                let mut reset = Command::new("xdg-screensaver");
                _ = reset
                    .arg("reset")
                    .stdin(Stdio::null())
                    .stdout(Stdio::null())
                    .stderr(Stdio::null())
                    .status();
            }
        }
    };
    std::thread::Builder::new().spawn(hold).ok().map(|_| inhibitor)
}

/// The Idle Inhibition Service of freedesktop.org. The inhibition lasts as long as the connection.
#[cfg(not(any(target_os = "macos", target_os = "windows")))]
fn inhibit_on_bus() -> Option<rustbus::RpcConn> {
    use rustbus::connection::Timeout;

    const SERVICE: &str = "org.freedesktop.ScreenSaver";
    let timeout = Timeout::Duration(std::time::Duration::from_secs(5));
    let mut connection = rustbus::RpcConn::session_conn(timeout).ok()?;
    let call = rustbus::MessageBuilder::new().call("Inhibit").on("/org/freedesktop/ScreenSaver");
    let mut call = call.with_interface(SERVICE).at(SERVICE).build();
    call.body.push_param2(APPLICATION, REASON).ok()?;
    let sending = connection.send_message(&mut call).ok()?;
    let serial = sending.write_all().map_err(rustbus::connection::ll_conn::force_finish_on_error).ok()?;
    let reply = connection.wait_response(serial, timeout).ok()?;
    (reply.typ == rustbus::MessageType::Reply).then_some(connection)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::time::Duration;

    use rustbus::connection::Timeout;
    use rustbus::{RpcConn, standard_messages};

    #[test]
    #[ignore = "needs dbus-run-session"]
    fn the_desktop_is_asked_to_stay_awake() {
        // The test runs itself again, on a bus of its own.
        if std::env::var_os("WWM_TEST_BUS").is_none() {
            let mut again = std::process::Command::new("dbus-run-session");
            again.arg("--").arg(std::env::current_exe().unwrap()).args(["--ignored", "the_desktop_is_asked"]);
            return assert!(again.env("WWM_TEST_BUS", "1").output().unwrap().status.success());
        }
        assert!(super::inhibit_on_bus().is_none(), "nobody offers the service yet");

        let timeout = Timeout::Duration(Duration::from_secs(30));
        let mut desktop = RpcConn::session_conn(timeout).unwrap();
        let mut claim = standard_messages::request_name("org.freedesktop.ScreenSaver", 0);
        let serial = desktop.send_message(&mut claim).unwrap().write_all().unwrap();
        desktop.wait_response(serial, timeout).unwrap();

        let game = std::thread::spawn(|| super::inhibit_on_bus().is_some());
        let call = desktop.wait_call(timeout).unwrap();
        assert_eq!(call.dynheader.member.as_deref(), Some("Inhibit"));
        assert_eq!(call.body.parser().get2::<&str, &str>().unwrap(), (super::APPLICATION, super::REASON));
        let mut reply = call.dynheader.make_response();
        reply.body.push_param(7u32).unwrap();
        desktop.send_message(&mut reply).unwrap().write_all().unwrap();
        assert!(game.join().unwrap());
    }
}
