//! The phones' side of the game, with a scripted peer or real Chromium as the phone.

mod browser;
mod page;
mod scripted;

use std::time::{Duration, Instant};

use super::{Control, MapBridge, PhoneEvent, PhoneId, PhoneOptions, Phones, StageMap};

const FIRST: PhoneId = PhoneId(0);

fn loopback() -> PhoneOptions {
    PhoneOptions { listen: Some(([127, 0, 0, 1], 0).into()), ..PhoneOptions::default() }
}

/// Stands in for the game's frame loop.
struct Game {
    phones: Phones,
    began: Instant,
    /// Added to the clock, to pass over time limits.
    skipped: Duration,
    events: Vec<PhoneEvent>,
}

impl Game {
    fn start(options: &PhoneOptions) -> Self {
        let phones = Phones::start(options, || {}).unwrap();
        Self { phones, began: Instant::now(), skipped: Duration::ZERO, events: Vec::new() }
    }

    fn frame(&mut self) {
        std::thread::sleep(Duration::from_millis(8));
        self.events.extend(self.phones.poll(self.began.elapsed() + self.skipped));
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while !is_done(self) {
            assert!(Instant::now() < deadline, "no {what}: {:?} after {:?}", self.control(), self.events);
            self.frame();
        }
    }

    /// Waits for `event`, and forgets it and those before it.
    #[track_caller]
    fn expect(&mut self, event: PhoneEvent) {
        self.until(&format!("{event:?}"), |game| {
            let found = game.events.iter().position(|other| *other == event);
            found.map(|index| game.events.drain(..=index).count()).is_some()
        });
    }

    #[track_caller]
    fn expect_stick(&mut self, [x, y]: [f32; 2], power: bool) {
        self.until(&format!("stick at {x}, {y} with power {power}"), |game| {
            let control = game.control();
            (control.stick[0] - x).abs() < 0.04
                && (control.stick[1] - y).abs() < 0.04
                && control.power == power
        });
    }

    fn control(&self) -> Control {
        self.phones.control(FIRST)
    }
}

fn stage_map() -> StageMap {
    let slab = |x: f32, y: f32, w: f32, h: f32| vec![[x, y], [x + w, y], [x + w, y + h], [x, y + h]];
    let bridge = |from, to, lift| MapBridge { from, to, width: 40.0, lift };
    StageMap {
        rings: vec![
            slab(40.0, 40.0, 1200.0, 140.0),
            slab(40.0, 280.0, 740.0, 520.0),
            slab(300.0, 440.0, 200.0, 180.0),
            slab(900.0, 280.0, 340.0, 900.0),
            slab(40.0, 900.0, 740.0, 280.0),
        ],
        bridges: vec![
            bridge([200.0, 180.0], [200.0, 280.0], false),
            bridge([780.0, 500.0], [900.0, 500.0], true),
            bridge([780.0, 1040.0], [900.0, 1040.0], false),
        ],
        goal: [1100.0, 1050.0],
    }
}
