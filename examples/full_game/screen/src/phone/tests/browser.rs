//! The real page over HTTPS, in Chromium with emulated sensors and touch.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use super::{FIRST, Game, stage_map};
use crate::phone::{Hud, Mode, Navigation, PhoneInput, Player};

/// `phone/tests/driver.js`.
struct Browser {
    driver: Child,
    answers: Receiver<String>,
}

impl Browser {
    fn start() -> Self {
        let mut driver = Command::new("node")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/phone/tests/driver.js"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("node is installed");
        let (sender, answers) = mpsc::channel();
        let lines = BufReader::new(driver.stdout.take().unwrap()).lines();
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { driver, answers }
    }

    /// Runs a function body with `phone` and `page` in scope, while the game goes on.
    #[track_caller]
    fn run(&mut self, game: &mut Game, script: &str) -> Value {
        writeln!(self.driver.stdin.as_mut().unwrap(), "{}", json!(script)).unwrap();
        let mut answer = Value::Null;
        game.until(script, |_| {
            assert!(self.driver.try_wait().unwrap().is_none(), "the driver stopped: is `npm install` done?");
            self.answers.try_recv().map(|line| answer = serde_json::from_str(&line).unwrap()).is_ok()
        });
        assert!(answer["error"].is_null(), "{script}: {}", answer["error"].as_str().unwrap_or_default());
        answer["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // The end of its input makes it close Chromium.
        drop(self.driver.stdin.take());
        self.driver.wait().ok();
    }
}

fn hud(ball: [f32; 2]) -> Hud {
    Hud {
        ball: Some(ball),
        seconds: Some(245),
        score: 1480,
        balls: Some(3),
        can_retry: true,
        ..Hud::default()
    }
}

fn play_by_tilt(socket_hangs: bool) {
    let (game, mut browser) = (&mut Game::start(), Browser::start());
    let link = game.link();
    browser.run(
        game,
        &format!("await phone.open({link:?}, {{socketHangs: {socket_hangs}}}); await phone.tilt(35, 0)"),
    );
    browser.run(
        game,
        "await page.waitForSelector('#begin'); await phone.shoot('start'); await phone.tap('#begin')",
    );
    game.expect(PhoneInput::Joined(FIRST));
    assert_eq!(browser.run(game, "return phone.posted"), socket_hangs);

    browser.run(game, "await phone.tap('#left'); await phone.tap('#confirm'); await phone.shoot('menu')");
    game.expect(PhoneInput::Navigate(FIRST, Navigation::Left));
    game.expect(PhoneInput::Navigate(FIRST, Navigation::Confirm));

    game.phones.show(FIRST, &Mode::Calibrate);
    browser.run(game, "await phone.shoot('calibrate')");
    game.expect(PhoneInput::Calibrated(FIRST));
    let (map, mut ball) = (stage_map(), [200.0, 110.0]);
    game.phones.set_map(&map);
    game.phones.set_hud(FIRST, hud(ball));
    game.phones.show(FIRST, &Mode::Play);

    // Two thumbs at once.
    browser.run(game, "await phone.press('#power'); await phone.tap('#jump'); await phone.tilt(12.5, 0)");
    game.expect(PhoneInput::Jump(FIRST));
    game.expect_stick([0.0, 0.5], true);
    browser.run(game, "await phone.shoot('play')");

    // A hand that tilts towards the goal, and a ball that goes where the stick says.
    for step in 0.. {
        let [right, down] = [0, 1].map(|axis| ((map.goal[axis] - ball[axis]) / 200.0).clamp(-0.8, 0.8));
        if right.hypot(down) < 0.15 {
            break;
        }
        assert!(step < 400, "the ball is stuck at {ball:?}");
        browser.run(game, &format!("await phone.tilt({}, {})", 35.0 + 45.0 * down, 20.0 * right));
        let [x, y] = game.control().stick;
        ball = [ball[0] + 25.0 * x, ball[1] - 25.0 * y];
        game.phones.set_hud(FIRST, hud(ball));
    }
    let on_goal = "const [a, b] = [await phone.center('#ball'), await phone.center('#goal')];
        return Math.hypot(a[0] - b[0], a[1] - b[1]) < 20";
    browser.run(game, "await page.waitForTimeout(300)");
    assert_eq!(browser.run(game, on_goal), true);
    browser.run(game, "await phone.cancel(); await phone.tilt(12.5, 0)");
    game.expect_stick([0.0, 0.5], false);

    // A reload keeps the player, the level and the map, with no tap.
    // The emulator itself goes back to its first pose.
    browser.run(game, "await page.reload(); await phone.press('#power'); await phone.tilt(12.4, 0)");
    game.expect(PhoneInput::Back(FIRST));
    game.expect_stick([0.0, 0.5], true);
    assert_eq!(browser.run(game, on_goal), true);
    assert_eq!(browser.run(game, "return page.textContent('#time')"), "4:05");

    // Auto-rotation in play moves neither the axes nor the buttons: this is the same spot on the glass.
    let before = browser.run(game, "return phone.center('#jump')");
    let after = browser
        .run(game, "await phone.rotate(90); await phone.shoot('play-turned'); return phone.center('#jump')");
    let [x, y] = [0, 1].map(|axis| before[axis].as_i64().unwrap());
    assert!(
        (after[0].as_i64().unwrap() - y).abs() <= 1 && (after[1].as_i64().unwrap() - (390 - x)).abs() <= 1
    );
    browser.run(game, "await phone.tilt(57.5, 0)");
    game.expect_stick([0.0, -0.5], true);

    // Turning the phone in a menu is meant, and level stays where it was in the picture.
    browser.run(game, "await phone.cancel(); await phone.tap('#pause')");
    game.expect(PhoneInput::Menu(FIRST));
    game.phones.show(FIRST, &Mode::Menu);
    browser.run(game, "await page.waitForSelector('#cross'); await phone.rotate(0); await phone.rotate(90)");
    browser.run(game, "await phone.shoot('menu-wide'); await phone.tilt(0, -12.5)");
    game.phones.show(FIRST, &Mode::Play);
    game.expect_stick([0.0, 0.5], false);
    browser.run(game, "await phone.shoot('play-wide'); await phone.tap('#centre')");
    game.expect_stick([0.0, 0.0], false);

    browser.run(game, "await page.close()");
    game.expect(PhoneInput::Lost(FIRST));
}

#[test]
#[ignore = "needs Chromium, node and playwright-core"]
fn tilt_plays_over_a_websocket() {
    play_by_tilt(false);
}

#[test]
#[ignore = "needs Chromium, node and playwright-core"]
fn tilt_plays_over_the_fallback() {
    play_by_tilt(true);
}

fn play_by_touch(options: &str, title: &str) {
    let (game, mut browser) = (&mut Game::start(), Browser::start());
    let (address, code) = (game.relay.urls()[0].replace("https", "http"), game.seat.code.clone());
    let wrong = format!("{:06}", (code.parse::<u32>().unwrap() + 1) % 1_000_000);
    browser.run(game, &format!("await phone.open({address:?}, {options})"));
    assert_eq!(browser.run(game, "return page.title()"), title);
    browser.run(
        game,
        &format!(
            "await page.fill('#digits', {wrong:?}); await page.waitForSelector('#code-note:not(:empty)')"
        ),
    );
    let fields = "const left = await page.inputValue('#digits'); await page.fill('#digits', '1a2');
        return [left, await page.inputValue('#digits')]";
    assert_eq!(browser.run(game, fields), serde_json::json!(["", "12"]));
    browser.run(game, &format!("await phone.shoot('code-{title}'); await page.fill('#digits', {code:?})"));
    browser.run(game, "await phone.tap('#begin')");
    game.expect(PhoneInput::Joined(FIRST));
    assert_eq!(browser.run(game, "return page.url()"), game.link());

    game.phones.set_map(&stage_map());
    game.phones.set_hud(FIRST, Hud { seconds: Some(9), is_urgent: true, ..hud([600.0, 700.0]) });
    game.phones.set_player(FIRST, &Player { name: "<b>Ann".into(), color: [0xa5, 0x5c, 0xff] });
    game.phones.show(FIRST, &Mode::Calibrate);
    game.expect(PhoneInput::Calibrated(FIRST));
    browser.run(
        game,
        "await phone.press('#stick'); await phone.drag('#stick', 60, -80); await phone.tap('#jump')",
    );
    game.expect(PhoneInput::Jump(FIRST));
    game.expect_stick([0.6, 0.8], true);
    assert_eq!(browser.run(game, "return page.textContent('#play .player')"), "<b>Ann");
    browser.run(game, &format!("await phone.shoot('touch-{title}'); await phone.release('#stick')"));
    game.expect_stick([0.0; 2], false);
    browser.run(game, "await phone.tap('#retry')");
    game.expect(PhoneInput::Retry(FIRST));

    game.phones.show(FIRST, &Mode::Text { prompt: "Your name".into(), text: "A".into(), is_address: false });
    browser.run(
        game,
        "await page.fill('#entry', 'Аня 花'); await phone.shoot('text'); await page.keyboard.press('Enter')",
    );
    game.expect(PhoneInput::Text { phone: FIRST, text: "Аня 花".into(), done: true });

    // The game ends, and the page says that it is looking for it.
    *game = Game::start();
    browser
        .run(game, &format!("await page.waitForSelector('#waiting'); await phone.shoot('waiting-{title}')"));
}

#[test]
#[ignore = "needs Chromium, node and playwright-core"]
fn a_typed_code_and_touch_play_with_no_sensor() {
    play_by_touch("{locale: 'de-AT'}", "Labyrinth-Controller");
}

#[test]
#[ignore = "needs Chromium, node and playwright-core"]
fn touch_plays_over_the_fallback_when_permission_is_refused() {
    play_by_touch("{locale: 'ru', socketHangs: true, denies: true}", "Пульт для лабиринта");
}

#[test]
#[ignore = "needs Chromium, node and playwright-core"]
fn a_wake_lock_that_has_ended_is_taken_again_at_the_next_tap() {
    let game = &mut Game::start();
    let mut browser = Browser::start();
    let link = game.link();
    browser.run(game, &format!("await phone.open({link:?}); await phone.tilt(35, 0)"));
    let script = "await page.waitForSelector('#begin');
        await page.evaluate(() => {
          window.locks = [];
          navigator.wakeLock.request = async () => locks[locks.push({ released: false }) - 1];
        });
        await phone.tap('#begin'); await phone.tap('#left');
        const held = await page.evaluate(() => ((locks[0].released = true), locks.length));
        await phone.tap('#left');
        return [held, await page.evaluate(() => locks.length)]";
    assert_eq!(browser.run(game, script), json!([1, 2]));
}
