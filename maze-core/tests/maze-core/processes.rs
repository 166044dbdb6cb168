//! Starting browsers, and leaving nothing behind.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wwm_maze_core::Source;
use wwm_maze_core::capture::{Cancel, CaptureError, CaptureOptions, Step};
use wwm_maze_core::capture::{capture, find_browser, stop_all_browsers};

use crate::server::{Server, turn};

/// A script that runs `before` and then the real browser, and notes its own arguments.
fn wrapper(folder: &Path, before: &str) -> PathBuf {
    let (script, browser) = (folder.join("browser"), find_browser().expect("no browser is installed"));
    let text = format!(
        "#!/bin/sh\nprintf '%s\\n' \"$@\" > \"$0.arguments\"\n{before}\nexec '{}' \"$@\"\n",
        browser.display()
    );
    std::fs::write(&script, text).unwrap();
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    script
}

/// The profile that the wrapper's browser was given.
fn profile(folder: &Path) -> String {
    let arguments = std::fs::read_to_string(folder.join("browser.arguments")).unwrap();
    arguments.lines().find_map(|line| line.strip_prefix("--user-data-dir=")).unwrap().into()
}

fn is_gone(profile: &str) -> bool {
    let folder = Path::new(profile).parent().unwrap();
    let processes = Command::new("ps").args(["-A", "-ww", "-o", "args"]).output().unwrap().stdout;
    !folder.exists() && !String::from_utf8_lossy(&processes).contains(folder.to_str().unwrap())
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    let began = Instant::now();
    while !holds() && began.elapsed() < Duration::from_secs(20) {
        std::thread::sleep(Duration::from_millis(20));
    }
    holds()
}

#[test]
fn a_program_that_is_no_browser_is_named() {
    let _turn = turn();
    for program in ["/no/such/browser", "true"] {
        let options = CaptureOptions::default().with_browser(program);
        let error = capture(&Source::Url("http://127.0.0.1".into()), &options, |_| ()).map(drop).unwrap_err();
        assert!(matches!(&error, CaptureError::Launch { program: named, .. } if named == program), "{error}");
    }
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge, and ps"]
fn a_stopped_capture_leaves_nothing_behind() {
    let _turn = turn();
    let scratch = tempfile::tempdir().unwrap();
    let server = Server::start([("/", "", String::new())]);
    let stops: [fn(&Cancel); 2] = [Cancel::cancel, |_| stop_all_browsers()];
    for stop in stops {
        let cancel = Cancel::default();
        let options =
            CaptureOptions::default().with_browser(wrapper(scratch.path(), "")).with_cancel(cancel.clone());
        let result = capture(&server.source("/"), &options, |step| {
            if step == Step::Loading {
                assert!(!is_gone(&profile(scratch.path())));
                stop(&cancel);
            }
        });
        assert!(matches!(result, Err(CaptureError::Cancelled)));
        assert!(eventually(|| is_gone(&profile(scratch.path()))));
    }
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge, and ps"]
fn a_killed_program_leaves_nothing_behind() {
    // The test runs itself again as the program to kill.
    if let Ok(url) = std::env::var("WWM_TEST_VICTIM") {
        return drop(capture(&Source::Url(url), &CaptureOptions::default(), |_| ()));
    }
    let _turn = turn();
    let scratch = tempfile::tempdir().unwrap();
    let server = Server::start([("/", "", String::new())]);
    let mut victim = Command::new(std::env::current_exe().unwrap())
        .args(["--ignored", "a_killed_program_leaves_nothing_behind"])
        .env("WWM_TEST_VICTIM", server.url("/"))
        .env("WWM_BROWSER", wrapper(scratch.path(), ""))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let was_loading = eventually(|| server.connections() > 0);
    victim.kill().unwrap();
    victim.wait().unwrap();
    assert!(was_loading && eventually(|| is_gone(&profile(scratch.path()))));
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge, and the Liberation or DejaVu fonts"]
#[cfg(target_os = "linux")]
fn a_script_without_a_font_is_reported() {
    use wwm_maze_core::capture::Warning;

    use crate::server::html;

    let _turn = turn();
    let scratch = tempfile::tempdir().unwrap();
    let fonts = "<fontconfig><dir>/usr/share/fonts</dir><cachedir>/var/cache/fontconfig</cachedir><selectfont>\
        <acceptfont><glob>*/LiberationS*</glob><glob>*/DejaVuSerif*</glob></acceptfont>\
        <rejectfont><glob>*.*</glob></rejectfont></selectfont></fontconfig>";
    std::fs::write(scratch.path().join("browser.conf"), fonts).unwrap();
    let options =
        CaptureOptions::default().with_browser(wrapper(scratch.path(), "export FONTCONFIG_FILE=\"$0.conf\""));
    let server = Server::start([html("/", &"A maze, 미로 찾기. ".repeat(20))]);
    let mut warnings = capture(&server.source("/"), &options, |_| ()).unwrap().warnings;
    warnings.retain(|warning| *warning != Warning::NoSandbox);
    assert_eq!(warnings, [Warning::MissingFont("Hangul".into())]);
    assert!(eventually(|| is_gone(&profile(scratch.path()))));
}

#[test]
fn a_flatpak_gets_a_profile_that_it_can_reach_and_that_spares_windows_a_logon() {
    let _turn = turn();
    let scratch = tempfile::tempdir().unwrap();
    let browser = scratch.path().join("flatpak/exports/bin/org.chromium.Chromium");
    // The test runs itself again, with a home of its own.
    if std::env::var_os("WWM_TEST_FLATPAK").is_some() {
        let options = CaptureOptions::default().with_browser(std::env::var_os("WWM_TEST_FLATPAK").unwrap());
        return drop(capture(&Source::Url("http://127.0.0.1".into()), &options, |_| ()));
    }
    std::fs::create_dir_all(browser.parent().unwrap()).unwrap();
    std::fs::write(
        &browser,
        "#!/bin/sh\ncat \"$HOME\"/.var/app/org.chromium.Chromium/cache/*/profile/Local* > \"$HOME/seen\"",
    )
    .unwrap();
    std::fs::set_permissions(&browser, PermissionsExt::from_mode(0o755)).unwrap();
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.arg("a_flatpak_gets_a_profile").env("WWM_TEST_FLATPAK", &browser).env("HOME", scratch.path());
    assert!(again.output().unwrap().status.success());
    let seen: serde_json::Value =
        serde_json::from_slice(&std::fs::read(scratch.path().join("seen")).unwrap()).unwrap();
    assert_eq!(seen["password_manager"]["os_password_last_changed"], i64::MAX.to_string());
}
