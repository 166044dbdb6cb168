//! The static site in Chromium, from a plain file server under a path.

use serde_json::json;

use crate::browser::Browser;
use crate::program::{Running, Sandbox};
use crate::web::{bundle, take_turn};

/// The server, and the site's address.
fn serve() -> (Running, String) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/program/file-server.js");
    let server = Running::start(std::process::Command::new("node").arg(script).arg(bundle()));
    let address = format!("http://127.0.0.1:{}/games/wwm/", server.line());
    (server, address)
}

/// Clicks an item of the open menu, as a screen reader would.
fn choose(browser: &mut Browser, device: &str, label: &str, screen: &str) {
    browser.run(&format!(
        "await {device}.page.locator('#outline button', {{hasText: {label:?}}}).first().dispatchEvent('click');
         await {device}.reach({screen:?})"
    ));
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn a_challenge_from_the_native_game_is_beaten_stored_and_sent_back() {
    let _turn = take_turn();
    let sandbox = Sandbox::with_stage();
    sandbox.json(&["autoplay", "stage-1.json", "--record", "there.wwmrec"]);
    let (_server, address) = serve();
    let browser = &mut Browser::start(&["--webgl"]);
    let [there, back] = ["there.wwmrec", "back.wwmrec"].map(|name| json!(sandbox.path(name)));
    browser.run(&format!(
        "await desk.open({address:?}, {{isDesktop: true}}); await desk.reach('title');
         await desk.page.setInputFiles('#file', {there}); await desk.reach('play'); await desk.shoot('site-play');
         await desk.page.keyboard.down('ArrowUp'); await desk.reach('result'); await desk.page.keyboard.up('ArrowUp');
         desk.download = desk.page.waitForEvent('download')"
    ));
    choose(browser, "desk", "Share", "result");
    browser.run(&format!(
        "await (await desk.download).saveAs({back}); await desk.page.reload(); await desk.reach('title')"
    ));
    assert_eq!(sandbox.json(&["replay", "back.wwmrec"])[0]["verified"], true);
    choose(browser, "desk", "Ranking", "ranking");
    choose(browser, "desk", "Two islands", "watch");
    browser.run("await desk.reach('ranking')");
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn a_phone_has_large_targets_plays_a_screenshot_and_works_offline() {
    let _turn = take_turn();
    let (server, address) = serve();
    let browser = &mut Browser::start(&["--webgl"]);
    browser.run(&format!(
        "await phone.open({address:?}); await phone.tilt(35, 0);
         await phone.page.evaluate(() => localStorage.setItem('wwm-settings', '{{\"has_seen_tutorial\": true}}'));
         await phone.page.reload(); await phone.tap('#begin'); await phone.reach('choose');
         await phone.page.evaluate(() => navigator.serviceWorker.ready.then(() => true))"
    ));
    drop(server);
    browser.run("await phone.page.reload(); await phone.tap('#begin'); await phone.reach('choose')");
    let smallest = browser.run(
        "await phone.page.locator('#outline img').nth(11).waitFor(); await phone.shoot('site-choose');
         return phone.page.$$eval('#outline button', (all) => Math.min(...all.flatMap((it) => [it.offsetWidth, it.offsetHeight])))",
    );
    assert!(smallest.as_u64() >= Some(44), "{smallest}");
    let picture = concat!(env!("CARGO_MANIFEST_DIR"), "/pages/search/page.png");
    browser.run(&format!(
        "await phone.page.setInputFiles('#file', {picture:?}); await phone.reach('play'); await phone.shoot('site-phone-play');
         await phone.tap('#pause'); await phone.reach('paused'); await phone.shoot('site-paused')"
    ));
    choose(browser, "phone", "Give up", "give-up");
    choose(browser, "phone", "Give up", "choose");
    choose(browser, "phone", "My pages", "choose");
    browser.run("await phone.page.locator('#outline button.card').first().dispatchEvent('click'); await phone.reach('opening')");
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn a_link_carries_a_run_on_a_bundled_page_and_a_cut_one_is_refused() {
    let _turn = take_turn();
    let sandbox = Sandbox::new();
    sandbox.json(&["autoplay", "welcome", "--difficulty", "normal", "--record", "run.wwmrec"]);
    let recording =
        wwm_game_sim::Recording::from_file(&std::fs::read(sandbox.path("run.wwmrec")).unwrap()).unwrap();
    let commands = wwm_netproto::Payload::to_bytes(&recording.takes[0].commands_only());
    let challenge = json!({"url": "https://wwm.invalid/welcome", "index": 0, "difficulty": "normal", "commands": commands});
    let (_server, address) = serve();
    let browser = &mut Browser::start(&["--webgl"]);
    let length = browser.run(&format!(
        "await desk.open({address:?}, {{isDesktop: true}}); await desk.reach('title');
         const link = await desk.page.evaluate(async (challenge) => {{
           const {{ toLink }} = await import(new URL('challenge.js', document.querySelector('script').src));
           return toLink(challenge);
         }}, {challenge});
         await desk.page.goto(link.slice(0, -50)); await desk.reach('choose');
         await desk.page.waitForSelector('#outline p:has-text(\"incomplete\")', {{state: 'attached'}});
         await desk.page.goto(link); await desk.reach('play'); await desk.shoot('site-link');
         return link.length"
    ));
    assert!(length.as_u64() < Some(8000), "{length}");
}

#[test]
#[ignore = "needs a shell, Node, Chromium and the browser build"]
fn the_extension_plays_a_tab_leaves_it_as_it_was_and_says_what_it_may_not_read() {
    let _turn = take_turn();
    let sandbox = Sandbox::new();
    let run = |command: &mut std::process::Command| {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", crate::program::errors(&output));
        output.stdout
    };
    let folder = sandbox.path("extension");
    run(std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/extension"))
        .args([&folder, &bundle()]));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/program/extension.js");
    let printed = run(std::process::Command::new("node").arg(script).args([folder, sandbox.path("profile")]));
    let seen: serde_json::Value = serde_json::from_slice(&printed).unwrap();
    assert_eq!(seen["permissions"], json!(["activeTab", "scripting"]));
    assert_eq!((&seen["title"], &seen["isUnchanged"]), (&json!("Behind a login"), &json!(true)));
    assert!(seen["refusal"].as_str().unwrap().contains("does not let extensions read"), "{seen}");
}

#[test]
#[ignore = "needs the browser build"]
fn the_title_needs_at_most_three_megabytes() {
    let version =
        bundle().read_dir().unwrap().map(|entry| entry.unwrap().path()).find(|path| path.is_dir()).unwrap();
    let files = ["", "web", "wwm"].into_iter().flat_map(|folder| version.join(folder).read_dir().unwrap());
    // The builder and the pages are fetched once the title stands.
    let needed =
        files.map(Result::unwrap).filter(|file| file.path().is_file() && file.file_name() != "builder.bin");
    let size: u64 = needed.map(|file| file.metadata().unwrap().len()).sum();
    assert!((1_000_000..=3_000_000).contains(&size), "{size} bytes");
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn a_gamepad_plays_on_when_the_browser_forbids_its_store() {
    let _turn = take_turn();
    let sandbox = Sandbox::with_stage();
    sandbox.json(&["autoplay", "stage-1.json", "--record", "run.wwmrec"]);
    let (_server, address) = serve();
    let browser = &mut Browser::start(&["--webgl"]);
    let run = json!(sandbox.path("run.wwmrec"));
    browser.run(&format!(
        "await desk.open('about:blank', {{isDesktop: true}});
         await desk.page.addInitScript(() => {{
           indexedDB.open = () => {{ throw new DOMException('it is forbidden', 'SecurityError'); }};
           window.pad = {{index: 0, axes: [0, 0, 0], buttons: Array.from({{length: 16}}, () => ({{pressed: false}}))}};
           navigator.getGamepads = () => [pad];
         }});
         await desk.page.goto({address:?}); await desk.reach('title');
         await desk.page.waitForSelector('#notice:has-text(\"forbidden\")', {{state: 'attached'}});
         await desk.page.evaluate(() => dispatchEvent(Object.assign(new Event('gamepadconnected'), {{gamepad: pad}})));
         await desk.page.evaluate(() => pad.buttons[13].pressed = true);
         await desk.page.waitForSelector('#item-1-0-0.focus', {{state: 'attached'}});
         await desk.page.evaluate(() => pad.buttons[13].pressed = false);
         await desk.page.setInputFiles('#file', {run}); await desk.reach('play');
         await desk.page.evaluate(() => pad.axes[1] = -1); await desk.reach('result')"
    ));
}

#[test]
#[ignore = "needs Node, Chromium and the browser build"]
fn given_a_relay_a_phone_steers_the_site() {
    let _turn = take_turn();
    let sandbox = Sandbox::with_stage();
    sandbox.json(&["autoplay", "stage-1.json", "--record", "run.wwmrec"]);
    let (_server, address) = serve();
    let origin = address.trim_end_matches("/games/wwm/");
    let relay =
        Running::start(&mut sandbox.command(&["relay", "--listen", "127.0.0.1:0", "--allow-origin", origin]));
    let line = relay.line();
    let relay_address = line.split('#').next().unwrap();
    let browser = &mut Browser::start(&["--webgl"]);
    let run = json!(sandbox.path("run.wwmrec"));
    browser.run(&format!(
        "await desk.open('{address}?relay={relay_address}', {{isDesktop: true}}); await desk.reach('title');
         await desk.page.waitForURL(/#\\d{{6}}-/); await desk.page.keyboard.press('Enter'); await desk.reach('connect');
         await phone.open('{relay_address}' + new URL(desk.page.url()).hash);
         await phone.tilt(35, 0); await phone.tap('#begin'); await desk.reach('play');
         await desk.page.setInputFiles('#file', {run}); await desk.reach('opening'); await desk.reach('play');
         await phone.press('#power'); await phone.tilt(10, 0); await desk.reach('result')"
    ));
}
