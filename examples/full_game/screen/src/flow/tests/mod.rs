//! The whole flow without a window: a stand-in for the shell answers requests on virtual time.

mod attempts;
mod controls;
mod journeys;
mod newcomer;
mod places;
mod rooms;
mod seats;

use std::sync::{Arc, LazyLock};

use glam::Vec2;
use wwm_game_sim::Autopilot;
use wwm_maze_core::image::{Rgba, RgbaImage};
use wwm_maze_core::{BoxKind, BuildOptions, Page, PageBox, TexturedStage};

use super::menu::{Choice, Look};
use super::run::Party;
use super::*;
use crate::*;

const PHONE: Device = Device::Phone(7);
/// Frames a second. Some faults show only when a frame falls between two messages.
const RATES: [u32; 3] = [30, 60, 144];
const KEYS: Device = Device::Keyboard;
const PAD: Device = Device::Gamepad(0);

static STAGE: LazyLock<Arc<LoadedStage>> = LazyLock::new(|| {
    let is_ink = |x: u32, y: u32| {
        (30..230).contains(&(x % 256)) && (20..90).contains(&(y % 120)) && x % 7 < 3 && y % 14 < 9
    };
    let picture =
        RgbaImage::from_fn(1280, 480, |x, y| Rgba(if is_ink(x, y) { [0, 0, 0, 255] } else { [255; 4] }));
    let mut link = PageBox::new(BoxKind::Link, 1060.0, 20.0, 190.0, 70.0);
    link.url = Some("https://example.org/next".into());
    let page = Page::from_picture(picture).unwrap().with_boxes([link]);
    let stage = wwm_maze_core::build_stage(&page, 0, &BuildOptions::DEFAULT).unwrap();
    Arc::new(LoadedStage::new(TexturedStage::new(stage, &page)).unwrap())
});

/// That stage, and one with another identity.
static STAGES: LazyLock<[Arc<LoadedStage>; 2]> = LazyLock::new(|| {
    let mut second = STAGE.textured.clone();
    second.stage.small_items.pop();
    [Arc::clone(&STAGE), Arc::new(LoadedStage::new(second).unwrap())]
});

struct Rig {
    screen: Screen,
    now: Duration,
    rate: u32,
    game: Option<(Arc<LoadedStage>, LocalMatch)>,
    host: Option<rooms::Host>,
    /// Every request but the match's messages and sounds.
    log: Vec<Request>,
    scores: Vec<Score>,
}

impl Rig {
    fn new(has_seen_tutorial: bool, rate: u32) -> Self {
        let mut screen = Screen::new(Settings::default(), "en");
        screen.settings.has_seen_tutorial = has_seen_tutorial;
        let thumbnails = vec![Thumbnail { name: "news".into(), picture: RgbaImage::new(1, 1) }];
        screen.handle(Event::Catalog(Catalog { thumbnails, can_capture: true, ..Catalog::default() }));
        Self {
            screen,
            now: Duration::ZERO,
            rate,
            game: None,
            host: None,
            log: Vec::new(),
            scores: Vec::new(),
        }
    }

    /// A solo game of two stages, in play.
    fn playing(device: Device, rate: u32) -> Self {
        let mut rig = Self::new(true, rate);
        rig.screen.handle(Event::Open(PageChoice::Typed("example.org".into())));
        rig.supply(2);
        rig.press(device, Action::Confirm);
        rig.wait(1.0);
        rig
    }

    fn serve(&mut self) {
        while let Some(request) = self.screen.poll_request() {
            match (&request, &mut self.game) {
                (Request::Send(bytes), Some((_, game))) => game.receive(bytes),
                (Request::SetPaused(is_paused), Some((_, game))) => game.set_paused(*is_paused),
                (Request::StartMatch(stage, setup), game) => {
                    *game = Some((
                        Arc::clone(stage),
                        LocalMatch::new(Arc::clone(&stage.prepared), setup).unwrap(),
                    ))
                }
                (Request::EndMatch, game) => {
                    if let Some((stage, recorded)) =
                        game.take().and_then(|(stage, game)| Some((stage, game.recording()?)))
                    {
                        self.scores.extend(Score::of(&stage, &recorded));
                        self.screen.handle(Event::Played(Box::new(recorded)));
                    }
                }
                (Request::DiscardMatch, game) => *game = None,
                (Request::LoadScores, _) => self.screen.handle(Event::Scores(self.scores.clone())),
                (Request::EnterRoom(kind), _) => self.host.as_mut().unwrap().admit(&mut self.screen, *kind),
                (Request::Unpack(transfer), _) => {
                    self.screen.handle(Event::Stage(rooms::unpack(transfer), 1))
                }
                _ => {}
            }
            if !matches!(request, Request::Sound(_) | Request::Send(_)) {
                self.log.push(request);
            }
        }
    }

    fn frame(&mut self) {
        self.now += Duration::from_secs(1) / self.rate;
        if let Some((_, game)) = &mut self.game {
            game.advance(self.now);
            while let Some(event) = game.poll_event() {
                self.screen.handle(event);
            }
        }
        if let Some(host) = &mut self.host {
            host.advance(self.now, &mut self.screen);
        }
        self.screen.update(self.now);
        self.serve();
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds * self.rate as f32) as u32 {
            self.frame();
        }
    }

    #[track_caller]
    fn until(&mut self, seconds: u32, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..seconds * self.rate {
            if is_done(self) {
                return;
            }
            self.frame();
        }
        panic!("it did not happen at {} frames a second; the flow is at {}", self.rate, self.screen.place());
    }

    fn supply(&mut self, count: usize) {
        assert_eq!(self.screen.place(), "building");
        for stage in &STAGES[..count] {
            self.screen.handle(Event::Stage(Arc::clone(stage), count));
        }
        self.wait(0.1);
    }

    fn press(&mut self, device: Device, action: Action) {
        self.screen.handle(Event::Action(device, action));
        self.screen.send_input();
        self.serve();
    }

    /// Walks the focus to an item with a device's arrows alone, and confirms.
    #[track_caller]
    fn choose(&mut self, device: Device, choice: &Choice) {
        let target = self.screen.menu().find(|item| item.choice == *choice).expect("the menu offers it");
        for _ in 0..40 {
            match self.screen.menus.focus {
                focus if focus == target => break,
                (row, _) if row == target.0 => self.press(device, Action::Right),
                _ => self.press(device, Action::Down),
            }
        }
        assert_eq!(self.screen.menus.focus, target);
        self.press(device, Action::Confirm);
    }

    fn view(&self) -> &MatchView {
        self.screen.view().unwrap()
    }

    /// Tilts toward the world's x and z, through a device's stick and the camera.
    fn tilt(&mut self, device: Device, seat: usize, tilt: Vec2) {
        let heading = self.view().seats[seat].chase.heading();
        let tilt = Vec2::new(tilt.dot(heading.perp()), tilt.dot(heading));
        self.screen.set_steering(device, Steering { tilt, power: true, ..Steering::default() });
    }

    /// Steers as the autopilot would, until the result is counted.
    #[track_caller]
    fn reach_goal(&mut self, device: Device, seat: usize) {
        let mut pilot =
            Autopilot::new(Arc::clone(&self.view().loaded.prepared), self.view().seats[seat].player);
        let mut tilt = Vec2::ZERO;
        self.until(200, |rig| {
            if rig.screen.place() == "portal" {
                rig.choose(device, &Choice::Resume);
            }
            let session = &rig.view().session;
            let command = session.predicted_state().and_then(|state| pilot.steer(&state, session.motion()));
            tilt = command.map_or(tilt, |command| command.tilt());
            rig.tilt(device, seat, tilt);
            rig.screen.place() == "result"
        });
    }

    /// Gives one frame's events to an interface.
    fn type_in(&mut self, interface: &mut Interface, events: Vec<egui::Event>) {
        let input = egui::RawInput { events, ..Default::default() };
        interface.run(input, &mut self.screen, self.now, &[]).textures_delta.clear();
        self.serve();
    }

    fn asked(&self, is_it: impl Fn(&Request) -> bool) -> usize {
        self.log.iter().filter(|request| is_it(request)).count()
    }
}

fn key(key: egui::Key, pressed: bool) -> egui::Event {
    egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: egui::Modifiers::NONE }
}

#[test]
fn there_is_an_example_of_every_request() {
    let source = include_str!("../../message.rs").split_once("pub enum Request {").unwrap().1;
    let lines = source.lines().take_while(|line| *line != "}");
    let variants = lines
        .filter(|line| line.strip_prefix("    ").is_some_and(|rest| rest.starts_with(char::is_uppercase)));
    let kinds: std::collections::HashSet<_> =
        Request::examples(&STAGE).iter().map(std::mem::discriminant).collect();
    assert_eq!(kinds.len(), variants.count());
}
