//! The browser build in Chromium, served by `serve`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use serde_json::{Value, json};
use wwm_game_sim::{Role, RoomRequest, State};

use crate::browser::Browser;
use crate::guest::{Guest, host, until};
use crate::program::{Running, Sandbox};

/// Where `scripts/test` builds it.
pub(crate) fn bundle() -> PathBuf {
    let folder = std::env::current_exe().unwrap().ancestors().nth(3).unwrap().join("bundle");
    assert!(folder.is_dir(), "first run `scripts/web {}`", folder.display());
    folder
}

/// WebGL in software takes every core, so tests take turns.
pub(crate) fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Visit {
    browser: Browser,
    link: String,
    _host: Running,
    sandbox: Sandbox,
    _turn: MutexGuard<'static, ()>,
}

impl Visit {
    fn new() -> Self {
        Self::with(&[])
    }

    fn with(options: &[&str]) -> Self {
        let (_turn, sandbox) = (take_turn(), Sandbox::with_stage());
        let (_host, link) = host(&sandbox, &[&["--web", bundle().to_str().unwrap()], options].concat());
        Self { browser: Browser::start(&["--webgl"]), link, _host, sandbox, _turn }
    }

    #[track_caller]
    fn open_on_desk(&mut self) {
        self.browser.run(&format!(
            "await desk.open({:?}, {{isDesktop: true}}); await desk.reach('title')",
            self.link
        ));
    }

    #[track_caller]
    fn press(&mut self, key: &str, place: &str) {
        self.browser.run(&format!("await desk.page.keyboard.press('{key}'); await desk.reach('{place}')"));
    }

    #[track_caller]
    fn standings(&mut self, device: &str) -> Value {
        self.browser.run(&format!(
            "await {device}.reach('result'); return JSON.parse(await {device}.page.getAttribute('canvas', 'data-standings'))"
        ))
    }

    /// A native client that is ready once the browser is in the room. It gives the result that it saw.
    fn rival(&self) -> JoinHandle<State> {
        let mut guest = [Guest::new(&self.link, "<b>ナオ")];
        until(&mut guest, |guest| guest.session.lobby().is_some_and(|lobby| lobby.members.len() == 2));
        guest[0].session.request(RoomRequest::role(Role::Ready));
        std::thread::spawn(move || {
            until(&mut guest, |guest| guest.session.state().is_some_and(|state| state.end.is_some()));
            guest[0].session.state().unwrap().clone()
        })
    }
}

#[track_caller]
fn assert_same_result(standings: &Value, native: &State) {
    let seen = standings.as_array().unwrap().iter().map(|line| json!([line["name"], line["score"]]));
    let players = native.standings().into_iter().map(|index| &native.players[index]);
    assert_eq!(
        seen.collect::<Value>(),
        players.map(|player| json!([player.name, player.score])).collect::<Value>()
    );
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn keys_in_a_browser_race_a_native_client() {
    let mut visit = Visit::new();
    visit.open_on_desk();
    visit.browser.run("await desk.shoot('web-title')");
    visit.press("Enter", "connect");
    visit.press("Enter", "room");
    let rival = visit.rival();
    visit.browser.run("await desk.page.waitForTimeout(1000); await desk.shoot('web-room')");
    visit.press("Enter", "play");

    let file = visit
        .browser
        .run("await desk.page.waitForTimeout(2000); await desk.shoot('web-race'); return desk.picture()");
    let picture =
        image::load_from_memory(&serde_json::from_value::<Vec<u8>>(file).unwrap()).unwrap().into_rgb8();
    let share = |is_it: fn([u8; 3]) -> bool| {
        picture.pixels().filter(|pixel| is_it(pixel.0)).count() as f32 / picture.pixels().len() as f32
    };
    let floor = share(|[red, green, blue]| red > 170 && (80..160).contains(&green) && blue < 90);
    let sky = share(|color| color.iter().all(|&channel| channel > 170));
    assert!(floor > 0.1 && sky > 0.1, "the stage's orange covers {floor} of the picture, and the sky {sky}");

    visit.browser.run("await desk.page.keyboard.down('ArrowUp')");
    let standings = visit.standings("desk");
    visit.browser.run("await desk.shoot('web-result')");
    let native = rival.join().unwrap();
    assert!(native.players.iter().all(|player| player.goal_time.is_some()), "{native:?}");
    assert_same_result(&standings, &native);
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn a_reloaded_tab_keeps_its_seat_and_a_hidden_one_catches_up() {
    let mut visit = Visit::new();
    visit.open_on_desk();
    visit.press("Enter", "connect");
    visit.press("Enter", "room");
    let rival = visit.rival();
    visit.browser.run("await desk.page.waitForTimeout(1000)");
    visit.press("Enter", "play");
    let addresses = visit.browser.run(
        "const before = desk.page.url(); await desk.page.reload(); await desk.reach('play'); await desk.hide(true);
         return [before, desk.page.url()]",
    );
    assert_eq!(addresses[0], addresses[1], "the pairing code is kept");

    let native = rival.join().unwrap();
    visit.browser.run("await desk.hide(false)");
    assert_same_result(&visit.standings("desk"), &native);
    assert_eq!(native.players.len(), 2);
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn a_browser_whose_websocket_hangs_races_and_gets_its_seat_back_in_a_new_tab() {
    let mut visit = Visit::new();
    let link = visit.link.clone();
    visit.browser.run(&format!(
        "await desk.open({link:?}, {{isDesktop: true, socketHangs: true}}); await desk.reach('title')"
    ));
    visit.press("Enter", "connect");
    visit.press("Enter", "room");
    let rival = visit.rival();
    visit.browser.run("await desk.page.waitForTimeout(1000)");
    visit.press("Enter", "play");
    visit.browser.run(&format!("await desk.reopen({link:?}); await desk.reach('play')"));
    visit.browser.run("await desk.page.keyboard.down('ArrowUp')");
    let standings = visit.standings("desk");
    let native = rival.join().unwrap();
    assert!(native.players.iter().all(|player| player.goal_time.is_some()), "{native:?}");
    assert_same_result(&standings, &native);
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn the_address_of_a_game_makes_a_phone_its_controller() {
    let mut visit = Visit::new();
    visit.open_on_desk();
    visit.press("ArrowDown", "title");
    visit.press("Enter", "connect");
    visit.browser.run(
        "await desk.page.waitForURL(/#\\d{6}-/); await desk.shoot('web-connect');
         await phone.open(desk.page.url()); await phone.shoot('web-offer'); await phone.tap('#be-controller');
         await phone.page.waitForSelector('#start'); await phone.tilt(35, 0); await phone.tap('#begin');
         await desk.reach('room'); await desk.page.waitForTimeout(1000); await desk.shoot('web-own-room');
         await phone.tap('#confirm'); await desk.reach('play');
         await phone.press('#power'); await phone.tilt(10, 0)",
    );
    let standings = visit.standings("desk");
    assert!(standings[0]["seconds"].is_number() && standings[1].is_null(), "{standings}");
}

#[test]
#[cfg(feature = "nats")]
#[ignore = "needs nats-server, Node, Chromium and the browser build"]
fn a_phone_on_one_host_steers_a_browser_on_another() {
    let (_nats, address) = crate::guest::nats(&[]);
    let options = ["--nats", &address];
    let mut visit = Visit::with(&options);
    let (_other, link) = host(&visit.sandbox, &options);
    visit.open_on_desk();
    visit.press("Enter", "connect");
    visit.browser.run(&format!(
        "await desk.page.waitForURL(/#\\d{{6}}-/); await phone.open(new URL(`/${{new URL(desk.page.url()).hash}}`, {link:?}).href);
         await phone.tilt(35, 0); await phone.tap('#begin'); await desk.reach('room');
         await desk.page.waitForTimeout(1000); await phone.tap('#confirm'); await desk.reach('play');
         await phone.press('#power'); await phone.tilt(10, 0)"
    ));
    assert!(visit.standings("desk")[0]["seconds"].is_number());
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn a_phone_that_shows_the_game_steers_it_by_its_own_tilt() {
    let mut visit = Visit::new();
    visit.browser.run(&format!("await phone.open({:?}, {{locale: 'ja'}})", visit.link));
    visit.browser.run(
        "await phone.rotate(90); await phone.tilt(0, -35); await phone.center('#begin'); await phone.shoot('web-tap');
         await phone.tap('#begin'); await phone.reach('calibrate'); await phone.reach('title');
         await phone.page.waitForTimeout(1000); await phone.shoot('web-phone-title')",
    );
    visit.browser.run(
        "await phone.tap('#item-1-0-0'); await phone.reach('room');
         await phone.page.waitForTimeout(1000); await phone.shoot('web-phone-room');
         await phone.page.locator('#outline .primary').tap(); await phone.reach('play'); await phone.shoot('web-phone-play');
         await phone.press('#power'); await phone.tilt(0, -10)",
    );
    assert!(visit.standings("phone")[0]["seconds"].is_number());
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn a_recording_gives_the_same_result_in_webassembly() {
    let mut visit = Visit::new();
    let native = visit.sandbox.json(&["autoplay", "news", "--record", "run.wwmrec"]);
    let file = json!(visit.sandbox.path("run.wwmrec"));
    let replayed = visit.browser.run(&format!(
        "await desk.open(new URL('/healthz', {:?}).href, {{isDesktop: true}});
         await desk.page.route('**/run.wwmrec', (route) => route.fulfill({{path: {file}}}));
         return desk.page.evaluate(async () => {{
           const game = await import('/web/wwm.js');
           await game.default({{module_or_path: '/web/wwm.wasm'}});
           return JSON.parse(game.replay(new Uint8Array(await (await fetch('/run.wwmrec')).arrayBuffer())));
         }})",
        visit.link
    ));
    assert_eq!(
        replayed,
        native.iter().map(|stage| json!({"verified": true, "scores": [stage["score"]]})).collect::<Value>()
    );
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn a_run_in_a_browser_is_ranked_its_screenshot_is_played_and_an_old_link_says_so() {
    let mut visit = Visit::with(&["--allow-screenshots"]);
    visit.open_on_desk();
    visit.press("ArrowDown", "title");
    visit.press("Enter", "connect");
    visit.press("Enter", "room");
    let picture = concat!(env!("CARGO_MANIFEST_DIR"), "/pages/search/page.png");
    let says = |text| {
        format!(
            "await desk.page.waitForSelector(':is(#outline, #notice):has-text({text:?})', {{state: 'attached', timeout: 100000}})"
        )
    };
    visit.browser.run(&says("Two islands"));
    visit.browser.run(
        "await desk.page.locator('#outline .primary').dispatchEvent('click'); await desk.reach('play');
         await desk.page.keyboard.down('ArrowUp')",
    );
    visit.browser.run(&says("number"));
    visit.browser.run("await desk.page.keyboard.up('ArrowUp'); await desk.reach('result')");
    visit.press("Enter", "room");
    visit.browser.run(&says("1. Guest"));
    visit.browser.run(&format!(
        "await desk.shoot('web-leaders'); await desk.page.setInputFiles('#file', {picture:?})"
    ));
    visit.browser.run(&says("2 / 2"));

    let stale = visit.link.replace("/play/", "/play/x");
    let told = visit.browser.run(&format!(
        "await desk.shoot('web-screenshot'); await desk.page.close(); await phone.open({stale:?}, {{locale: 'de'}});
         await phone.shoot('web-dead-link'); return phone.page.textContent('h1:not(:empty)')"
    ));
    assert_eq!(told, "Dieser Link gilt nicht mehr");
}

#[test]
#[ignore = "needs the browser build"]
fn the_bundle_is_at_most_three_megabytes() {
    let files = bundle().read_dir().unwrap().map(|file| file.unwrap().path());
    let served = files.filter(|path| path.extension().is_some_and(|extension| extension == "gz"));
    let size: u64 = served.map(|path| path.metadata().unwrap().len()).sum();
    assert!((500_000..=3_000_000).contains(&size), "{size} bytes");
}

#[test]
fn a_host_without_a_matching_bundle_runs_and_says_how_to_build_one() {
    let empty_gzip = b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x03\0\0\0\0\0\0\0\0\0";
    for (file, reason) in
        [(None, "no browser build"), (Some(&empty_gzip[..]), "another version"), (Some(b"<html>"), "damaged")]
    {
        let sandbox = Sandbox::with_stage();
        std::fs::create_dir_all(sandbox.path("home/web")).unwrap();
        for (file, name) in file.iter().cycle().zip(["wwm.wasm.gz", "index.html.gz"]) {
            std::fs::write(sandbox.path("home/web").join(name), file).unwrap();
        }
        let mut command = sandbox.command(&["serve", "stage-1.json", "--listen", "127.0.0.1:0"]);
        let host = Running::start(command.stderr(std::fs::File::create(sandbox.path("log")).unwrap()));
        assert!(host.line().starts_with("https://127.0.0.1:"));
        let log = std::fs::read_to_string(sandbox.path("log")).unwrap();
        assert!(log.contains(reason) && log.contains("scripts/web"), "{log}");
    }
}
