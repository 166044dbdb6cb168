//! The whole flow without a window: a stand-in for the program answers requests on virtual time.

mod journeys;
mod newcomer;

use std::sync::LazyLock;

use glam::Vec2;
use wwm_game_sim::{Autopilot, LocalHost, TICK_RATE};
use wwm_maze_core::image::{Rgba, RgbaImage};
use wwm_maze_core::{BoxKind, BuildOptions, Page, PageBox, TexturedStage};

use super::menu::{Choice, Look};
use super::*;
use crate::{Action, Cover, DeviceNews, Interface, RecordingId};

const PHONE: Device = Device::Phone(7);
const PAD: Device = Device::Gamepad(0);

static LEVEL: LazyLock<Arc<Level>> = LazyLock::new(|| {
    let is_ink = |x: u32, y: u32| {
        (30..230).contains(&(x % 256)) && (20..90).contains(&(y % 120)) && x % 7 < 3 && y % 14 < 9
    };
    let picture =
        RgbaImage::from_fn(1280, 480, |x, y| Rgba(if is_ink(x, y) { [0, 0, 0, 255] } else { [255; 4] }));
    let mut link = PageBox::new(BoxKind::Link, 1060.0, 20.0, 190.0, 70.0);
    link.url = Some("https://example.org/next".into());
    let page = Page::from_picture(picture).unwrap().with_boxes([link]);
    let stage = wwm_maze_core::build_stage(&page, 0, &BuildOptions::DEFAULT).unwrap();
    Arc::new(Level::new(TexturedStage::new(stage, &page)).unwrap())
});

struct Rig {
    screen: Screen,
    now: Duration,
    host: Option<LocalHost>,
    is_paused: bool,
    /// Every request but the match's messages and sounds.
    log: Vec<Request>,
}

impl Rig {
    fn new(has_seen_tutorial: bool) -> Self {
        let mut screen = Screen::new(Settings::default(), "en");
        screen.settings.has_seen_tutorial = has_seen_tutorial;
        let covers = vec![Cover { name: "news".into(), picture: RgbaImage::new(1, 1) }];
        screen.handle(Event::Catalog(Catalog { covers, can_capture: true }));
        Self { screen, now: Duration::ZERO, host: None, is_paused: true, log: Vec::new() }
    }

    /// A solo game of two stages, in play.
    fn playing(device: Device) -> Self {
        let mut rig = Self::new(true);
        rig.screen.handle(Event::Open(PageChoice::Typed("example.org".into())));
        rig.supply(2);
        rig.press(device, Action::Confirm);
        rig.wait(1.0);
        rig
    }

    fn serve(&mut self) {
        while let Some(request) = self.screen.poll_request() {
            match &request {
                Request::Sound(_) => continue,
                Request::Send(bytes) => {
                    self.host.iter_mut().for_each(|host| host.receive(bytes).unwrap());
                    continue;
                }
                Request::StartMatch(level, setup) => {
                    (self.host, self.is_paused) =
                        (Some(LocalHost::new(Arc::clone(&level.course), setup).unwrap()), true);
                }
                Request::SetPaused(is_paused) => self.is_paused = *is_paused,
                Request::EndMatch => self.host = None,
                _ => {}
            }
            self.log.push(request);
        }
    }

    /// A sixtieth of a second.
    fn frame(&mut self) {
        self.now += Duration::from_secs(1) / 60;
        if let Some(host) = &mut self.host {
            (0..TICK_RATE / 60).filter(|_| !self.is_paused).for_each(|_| host.step().unwrap());
            std::iter::from_fn(|| host.poll_transmit())
                .for_each(|bytes| self.screen.handle(Event::Received(bytes)));
        }
        self.screen.update(self.now);
        self.serve();
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * 60.0) as u32).for_each(|_| self.frame());
    }

    fn supply(&mut self, count: usize) {
        assert_eq!(self.screen.place, Place::Building);
        (0..count).for_each(|_| self.screen.handle(Event::Level { level: Arc::clone(&LEVEL), count }));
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
        let (row, column) =
            self.screen.menu().find(|item| item.choice == *choice).expect("the menu offers it");
        (0..20).for_each(|_| {
            if self.screen.focus.0 != row {
                self.press(device, Action::Down)
            }
        });
        (0..20).for_each(|_| {
            if self.screen.focus.1 != column {
                self.press(device, Action::Right)
            }
        });
        assert_eq!(self.screen.focus, (row, column));
        self.press(device, Action::Confirm);
    }

    fn game(&self) -> &Show {
        self.screen.game.as_ref().unwrap()
    }

    /// Steers as the autopilot would, but through a device's stick and the camera, until the result is counted.
    fn reach_goal(&mut self, device: Device, seat: usize) {
        let (mut pilot, mut tilt) = (Autopilot::new(Arc::clone(&LEVEL.course), seat), Vec2::ZERO);
        for _ in 0..60 * 200 {
            match self.screen.place {
                Place::Result => return self.wait(TALLY_SECONDS + 0.1),
                Place::Portal(_) => self.choose(device, &Choice::Resume),
                _ => {}
            }
            tilt =
                pilot.steer(&self.game().state, &self.game().motion).map_or(tilt, |command| command.tilt());
            let heading = self.game().seats[seat].chase.heading();
            let tilt = Vec2::new(tilt.dot(heading.perp()), tilt.dot(heading));
            self.screen.set_steering(device, Steering { tilt, power: true, ..Steering::default() });
            self.frame();
        }
        panic!("no result; the flow is at {:?}", self.screen.place);
    }

    fn asked(&self, is_it: impl Fn(&Request) -> bool) -> usize {
        self.log.iter().filter(|request| is_it(request)).count()
    }
}
