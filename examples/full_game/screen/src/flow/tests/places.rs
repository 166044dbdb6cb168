//! Draws every place. With `WWM_SCREENSHOTS=FOLDER`, a picture of each is kept.

use std::collections::BTreeSet;

use wwm_game_sim::Role;
use wwm_render::{Offscreen, Quality};

use super::journeys::entry;
use super::*;

#[derive(Default)]
struct Album {
    interface: Interface,
    places: BTreeSet<&'static str>,
    camera: Option<(Gpu, Painter, Interface, usize)>,
}

impl Album {
    /// A missing message fails a debug assertion.
    fn draw(&mut self, rig: &mut Rig) {
        self.places.insert(rig.screen.place());
        let current = rig.screen.devices.current;
        for (tag, ..) in crate::words::LANGUAGES.into_iter().rev() {
            for device in [KEYS, PAD, PHONE, current] {
                rig.screen.words = Words::new(tag);
                rig.screen.devices.current = device;
                let mut output = self.interface.run(egui::RawInput::default(), &mut rig.screen, rig.now, &[]);
                output.textures_delta.clear();
                assert!(!output.shapes.is_empty(), "{}", rig.screen.place());
                let has_label = |item: &menu::Item| {
                    !item.label.is_empty() || matches!(item.look, Look::Entry(..) | Look::Field)
                };
                assert!(rig.screen.menu().rows.concat().iter().all(has_label));
            }
        }
        if let Some(folder) = std::env::var_os("WWM_SCREENSHOTS") {
            self.keep(rig, folder.as_ref());
        }
    }

    fn keep(&mut self, rig: &mut Rig, folder: &std::path::Path) {
        let (Gpu { device, queue, .. }, painter, interface, count) = self.camera.get_or_insert_with(|| {
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
            let gpu = pollster::block_on(Gpu::open(&instance, None, |error| panic!("{error}"))).unwrap();
            let painter = Painter::new(&gpu.device, &gpu.queue, Offscreen::FORMAT);
            (gpu, painter, Interface::default(), 0)
        });
        rig.wait(0.8);
        let size = [1210, 680];
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1210.0, 680.0)));
        let output = interface.run(
            egui::RawInput { screen_rect, ..Default::default() },
            &mut rig.screen,
            rig.now,
            &[],
        );
        let target = Offscreen::new(device, queue, size).unwrap();
        let mut encoder = device.create_command_encoder(&Default::default());
        painter
            .draw_match(&mut encoder, (target.view(), size), rig.screen.view(), Quality::at_level(2))
            .unwrap();
        painter.draw_interface(&mut encoder, (target.view(), size), interface.context(), output);
        *count += 1;
        let picture = RgbaImage::from_raw(size[0], size[1], target.finish(encoder).unwrap()).unwrap();
        picture.save(folder.join(format!("place-{count:02}-{}.png", rig.screen.place()))).unwrap();
    }
}

#[test]
fn every_place_draws_in_every_language_for_every_device() {
    let mut album = Album::default();
    let mut rig = Rig::new(true, 60);
    let page = Page::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../pages/shop")).unwrap();
    let options = BuildOptions::DEFAULT.with_difficulty(wwm_maze_core::Difficulty::Normal);
    let shop = Arc::new(PageStages::build_with(page, &options).unwrap().load(0).unwrap());
    rig.screen.catalog.thumbnails =
        TOUR.iter().map(|page| Thumbnail::new(page.name, shop.texture())).collect();
    rig.screen.handle(Event::Invitation(Ok(Invitation::new(
        "https://192.0.2.1:8443/#123456-abcdefghijklmnop",
        "123456",
    ))));
    rig.screen.handle(Event::Today(Daily(20_816)));
    rig.screen.handle(Event::KeptPages(vec![KeptPage {
        title: "A page".into(),
        ..KeptPage::new(1, shop.texture())
    }]));
    rig.scores.extend(Score::of(&shop, &shop.trial.take));
    album.draw(&mut rig);
    use Overlay::*;
    for overlay in [
        Connect(None),
        Calibrate(None),
        Settings,
        Controls,
        Keys(None),
        Buttons(None),
        DeadLink,
        Spelling { is_address: true },
    ] {
        rig.screen.open_overlay(overlay);
        album.draw(&mut rig);
    }
    let ranking = Activity::Ranking { board: Board::Stage(1), skip: 0, entries: Some(vec![entry(); 8]) };
    let lineup = Lineup { racers: vec![KEYS, Device::Arrows, PAD], bots: 2, skill: None };
    for activity in [Activity::Lobby(lineup), Activity::NameEntry { score: 1 }, ranking] {
        rig.screen.go(activity);
        album.draw(&mut rig);
    }
    rig.screen.watch();
    rig.screen.handle(Event::Replay(Arc::clone(&shop), Box::new(shop.trial.take.clone())));
    rig.wait(6.0);
    album.draw(&mut rig);
    rig.screen.choose_page(None);
    for choice in [Choice::Shelf(chooser::Shelf::Own), Choice::Shelf(chooser::Shelf::Tour)] {
        rig.choose(PAD, &choice);
        album.draw(&mut rig);
    }
    rig.screen.open_overlay(Stages(11));
    album.draw(&mut rig);
    rig.screen.begin_tutorial();
    album.draw(&mut rig);
    rig.supply(1);
    rig.wait(1.0);
    album.draw(&mut rig);
    rig.screen.finish_opening();
    for phase in [PlayPhase::Resuming, PlayPhase::Portal(0), PlayPhase::Rolling] {
        rig.screen.set_phase(phase);
        album.draw(&mut rig);
    }
    for lesson in [Some(Lesson::Jump), Some(Lesson::Map), Some(Lesson::Goal)] {
        rig.screen.activity.run_mut().unwrap().lesson = lesson;
        album.draw(&mut rig);
    }

    rig.screen.handle(Event::Open(PageChoice::Bundled("shop".into())));
    rig.screen.handle(Event::Challenge(Box::new(shop.trial.take.clone())));
    rig.screen.handle(Event::Stage(Arc::clone(&shop), 1));
    rig.press(PAD, Action::Confirm);
    rig.wait(1.0);
    album.draw(&mut rig);
    rig.press(PAD, Action::Menu);
    for choice in [
        Choice::Change(Setting::Zoom),
        Choice::Overlay(Photo),
        Choice::Back,
        Choice::Overlay(GiveUp),
        Choice::Back,
    ] {
        album.draw(&mut rig);
        rig.choose(PAD, &choice);
    }
    rig.choose(PAD, &Choice::Retry);
    // Before the new match has said anything.
    rig.type_in(&mut album.interface, Vec::new());
    rig.wait(0.1);
    rig.reach_goal(PAD, 0);
    album.draw(&mut rig);
    rig.choose(PAD, &Choice::Overlay(Card));
    album.draw(&mut rig);
    rig.choose(PAD, &Choice::SavePicture);
    rig.type_in(&mut album.interface, Vec::new());
    assert_eq!(rig.asked(|request| matches!(request, Request::SavePicture(_))), 1);

    for (kind, guests) in [(RoomKind::Own, 0), (RoomKind::Shared, 7)] {
        let mut rig = Rig::in_room(kind, guests, 60);
        rig.rank_stage();
        album.draw(&mut rig);
    }
    album.draw(&mut Rig::race(&[Role::Ready; 3], Role::Watching, 60));
    assert_eq!(album.places.len(), 26, "{:?}", album.places);
}
