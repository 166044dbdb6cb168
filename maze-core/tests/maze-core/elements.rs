//! Normal and hard stages: what a page's parts become, and the files of format 2.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::{Value, json};
use wwm_maze_core::glam::Vec2;
use wwm_maze_core::{
    BoxKind, BridgeKind, BuildOptions, Difficulty, ElementKind as Kind, Error, Geometry, Navigator, Page,
    PageBox, Stage, build,
};

use crate::building::draw;
use crate::invariants::seeded;
use crate::pages::{Area, BLACK, Sheet, WHITE, plain_page};
use crate::stage_files::assert_edits_are_refused_or_playable;

const SAMPLE: &[u8] = include_bytes!("../samples/stage-format-2.json");

fn built(page: &Page, difficulty: Difficulty, seed: u64) -> Result<Vec<Stage>, Error> {
    build(page, &BuildOptions::DEFAULT.with_difficulty(difficulty).with_seed(seed))
}

fn kinds(stage: &Stage) -> BTreeSet<Kind> {
    stage.elements.iter().map(|element| element.kind).collect()
}

/// Paragraphs, with a part of a page in the place of four of them.
fn page_with(paint: impl Fn(Sheet, Area) -> Sheet) -> (Page, Area) {
    let area = [354, 340, 500, 230];
    (paint(Sheet::new(1100, WHITE).columns(BLACK).fill([340, 325, 600, 280], WHITE), area).page(), area)
}

fn kinds_within(stage: &Stage, [x, y, width, height]: Area) -> BTreeSet<Kind> {
    let min = Vec2::new(x as f32, (y - stage.top) as f32);
    let max = min + Vec2::new(width as f32, height as f32);
    let within = stage.elements.iter().filter(|element| element.at.clamp(min, max) == element.at);
    within.map(|element| element.kind).collect()
}

#[test]
fn a_box_becomes_the_element_of_its_kind() {
    for (kind, expected) in [
        (BoxKind::Image, &[Kind::Ice][..]),
        (BoxKind::Video, &[Kind::Conveyor, Kind::Fan, Kind::Sweeper]),
        (BoxKind::Code, &[Kind::Rough]),
        (BoxKind::Table, &[Kind::Tiles]),
    ] {
        let is_picture = matches!(kind, BoxKind::Image | BoxKind::Video);
        let (page, area) =
            page_with(|sheet, area| if is_picture { sheet.photo(area) } else { sheet.text(area, BLACK) });
        let [x, y, width, height] = area.map(|number| number as f32);
        let page = page.with_boxes([PageBox::new(kind, x, y, width, height)]);
        let found = kinds_within(&built(&page, Difficulty::Normal, 1).unwrap()[0], area);
        assert!(expected.iter().any(|kind| found.contains(kind)), "{kind:?} became {found:?}");
    }
}

#[test]
fn a_photograph_in_a_bare_screenshot_becomes_ice() {
    let (page, area) = page_with(Sheet::photo);
    assert!(kinds_within(&built(&page, Difficulty::Normal, 1).unwrap()[0], area).contains(&Kind::Ice));
}

#[test]
fn plain_text_gets_three_kinds_and_a_way_that_climbs_the_page() {
    for difficulty in [Difficulty::Normal, Difficulty::Hard] {
        let stage = built(&plain_page(), difficulty, 1).unwrap().remove(0);
        assert!(kinds(&stage).len() >= 3, "{:?}", kinds(&stage));
        assert!(stage.goal.at.y < stage.start.at.y);
        let navigator = Navigator::new(&stage).unwrap();
        let bold = navigator.bold_route(stage.start, stage.goal).unwrap();
        assert!(bold.length() < 0.8 * navigator.route(stage.start, stage.goal).unwrap().length());
    }
}

#[test]
fn a_wide_paragraph_keeps_the_words_that_classic_cuts_through() {
    let sheet = Sheet::new(1100, WHITE).text([40, 60, 1200, 92], BLACK);
    let sheet =
        (0..20).fold(sheet, |sheet, n| sheet.text([50 + n % 4 * 304, 260 + n / 4 * 150, 250, 92], BLACK));
    let ink: Vec<_> = sheet.0.enumerate_pixels().filter(|(.., pixel)| pixel[0] < 128).step_by(7).collect();
    let [classic, normal] = [Difficulty::Classic, Difficulty::Normal].map(|difficulty| {
        let stage = built(&sheet.clone().page(), difficulty, 1).unwrap().remove(0);
        let places = ink.iter().map(|&(x, y, _)| Vec2::new(x as f32, y as f32) + 0.5);
        places.filter(|&at| !stage.islands.iter().any(|island| island.contains(at))).count()
    });
    assert!(classic > 10 && normal == 0, "{classic} and {normal} pixels of ink are in the sea");
}

#[test]
fn no_portal_is_shut_off_by_an_element() {
    // Narrow menus, with an icon beside each link.
    let menus = (0..8).flat_map(|row| (0..4).map(move |column| [40 + column * 310, 30 + row * 100, 250, 26]));
    let boxes = menus.clone().flat_map(|[x, y, ..]| {
        let mut link = PageBox::new(BoxKind::Link, x as f32 + 190.0, y as f32, 60.0, 26.0);
        link.url = Some(format!("https://example.org/{x}/{y}"));
        [link, PageBox::new(BoxKind::Image, x as f32 + 150.0, y as f32, 26.0, 26.0)]
    });
    let page =
        menus.fold(Sheet::new(850, WHITE), |sheet, area| sheet.text(area, BLACK)).page().with_boxes(boxes);
    let portals = (0..12).map(|seed| built(&page, Difficulty::Normal, seed).unwrap()[0].portals.len());
    assert!(portals.sum::<usize>() > 0);
}

#[test]
fn a_classic_stage_is_written_as_format_1() {
    let json: Value =
        serde_json::from_str(&built(&plain_page(), Difficulty::Classic, 1).unwrap()[0].to_json()).unwrap();
    assert_eq!(json["format"], 1);
    assert!(["difficulty", "time_limit", "shortcuts", "elements"].iter().all(|key| json.get(key).is_none()));
}

#[test]
fn the_sample_of_format_2_opens_whole() {
    let stage = Stage::from_json(SAMPLE).unwrap();
    assert_eq!(kinds(&stage), Kind::ALL.iter().copied().collect());
    assert_eq!((stage.difficulty, stage.time_limit), (Difficulty::Hard, Some(40)));
    assert_eq!((stage.shortcuts.len(), stage.air_items.len()), (1, 1));
    assert_eq!(Stage::from_json(stage.to_json().as_bytes()).unwrap(), stage);

    let mut moved = stage.clone();
    moved.elements[6].at.x += 1.0;
    assert_ne!(moved.identity(), stage.identity());
}

#[test]
fn each_fault_of_format_2_is_located() {
    let sample: Value = serde_json::from_slice(SAMPLE).unwrap();
    for (pointer, value, message) in [
        ("/format", json!(3), "format 3"),
        ("/format", json!(1), "\"format\": 2"),
        ("/difficulty", json!("brutal"), "brutal"),
        ("/difficulty", json!("normal"), "bridge 2"),
        ("/time_limit", json!(0), "the time limit"),
        ("/elements/0/kind", json!("lava"), "lava"),
        ("/elements/0/island", json!(7), "element 0 is on an island that does not exist"),
        ("/elements/0/at", json!([440, 110]), "element 0 is not on its island"),
        ("/elements/0/size", json!([60, 90]), "element 0 reaches over"),
        ("/elements/1/size", json!([100, 40]), "element 1 touches"),
        ("/elements/2/direction", json!([3, 0]), "element 2 has a `direction`"),
        ("/elements/3/size", json!([1e9, 36]), "the size of element 3"),
        ("/elements/7/rings/0", json!([[530, 80]]), "element 7 has a ring"),
        ("/elements/9/target/at", json!([500, 220]), "element 9 has a `target`"),
        ("/elements", json!(vec![sample["elements"][6].clone(); 1001]), "the number of elements"),
        ("/shortcuts", json!(vec![sample["shortcuts"][0].clone(); 201]), "the number of shortcuts"),
        ("/air_items/0/height", json!(1e30), "air item 0"),
    ] {
        let mut json = sample.clone();
        *json.pointer_mut(pointer).unwrap() = value;
        let error = Stage::from_json(json.to_string().as_bytes()).map(drop).expect_err(pointer).to_string();
        assert!(error.contains(message), "{pointer}: {error}");
    }
}

#[test]
fn a_route_passes_an_element_only_if_it_stands_across_the_way() {
    let sample: Value = serde_json::from_slice(SAMPLE).unwrap();
    let route_with = |element: Value| {
        let mut json = sample.clone();
        json["elements"].as_array_mut().unwrap().push(element);
        let stage = Stage::from_json(json.to_string().as_bytes()).unwrap();
        let navigator = Navigator::new(&stage).unwrap();
        for &from in &stage.restarts {
            assert!(navigator.route(from, stage.goal).is_some(), "{:?}", stage.elements.last());
            assert!(navigator.bold_route(from, stage.goal).is_some(), "{:?}", stage.elements.last());
        }
        navigator.route(stage.start, stage.goal).unwrap().length()
    };
    let sweeper = |x: u32, y: u32| json!({"kind": "sweeper", "island": 0, "at": [x, y], "size": [40, 40]});
    let free = route_with(sweeper(100, 115));
    assert!(route_with(sweeper(250, 50)) > free + 0.5, "it goes round one that leaves room");
    assert!(route_with(sweeper(405, 50)) < free + 0.5, "it goes through one in a bridge's mouth");

    route_with(json!({"kind": "boost", "island": 0, "at": [250, 80], "size": [20, 118]}));
    let target = json!({"island": 3, "at": [800, 200]});
    route_with(json!({"kind": "spring", "island": 2, "at": [800, 110], "size": [18, 18], "target": target}));
}

#[test]
fn whatever_is_accepted_in_format_2_has_meshes_and_a_route() {
    assert_edits_are_refused_or_playable(&serde_json::from_slice(SAMPLE).unwrap(), 4);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn any_page_gives_valid_normal_and_hard_stages(
        height in 200..2000_u32,
        marks in prop::collection::vec((0..10_u8, [0..1280_u32, 0..1000, 1..700, 1..400], any::<[u8; 3]>()), 1..30),
        has_boxes: bool,
        is_hard: bool,
        seed: u64,
    ) {
        use BoxKind::{Button, Code, Field, Frame, Heading, Image, Rule, Table, Text, Video};
        let marks = marks.into_iter().map(|(kind, [x, y, w, h], colour)| (kind, [x, y * height / 1000, w, h], colour));
        let boxes = marks.clone().filter(|_| has_boxes).map(|(kind, area, _)| {
            let [x, y, width, height] = area.map(|number| number as f32);
            let kinds = [Image, Button, Rule, Video, Frame, Heading, Field, Code, Table, Text];
            PageBox::new(kinds[usize::from(kind)], x, y, width, height)
        });
        let page = marks.clone().fold(Sheet::new(height, WHITE), draw).page().with_boxes(boxes);
        let difficulty = if is_hard { Difficulty::Hard } else { Difficulty::Normal };
        let stages = match built(&page, difficulty, seed) {
            Err(Error::BlankPage) => return Ok(()),
            other => other.unwrap(),
        };
        prop_assert_eq!(&stages, &built(&page, difficulty, seed).unwrap());
        for stage in &stages {
            prop_assert_eq!(&Stage::from_json(stage.to_json().as_bytes()).unwrap(), stage);
            prop_assert!(is_hard || stage.bridges.iter().all(|bridge| bridge.kind != BridgeKind::Gap));
            prop_assert!(Geometry::new(stage).is_ok());
            let navigator = Navigator::new(stage).unwrap();
            for &from in stage.restarts.iter().step_by(7).chain([&stage.start]) {
                prop_assert!(navigator.route(from, stage.goal).is_some());
                prop_assert!(navigator.bold_route(from, stage.goal).is_some());
            }
        }
    }
}
