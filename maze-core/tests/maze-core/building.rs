//! From pages to stages.

use proptest::prelude::*;
use wwm_maze_core::builder::{self, Content};
use wwm_maze_core::glam::Vec2;
use wwm_maze_core::image::{Rgba, RgbaImage, imageops};
use wwm_maze_core::{BoxKind, BridgeKind, BuildOptions, Error, Navigator, Page, PageBox, Spot, Stage};
use wwm_maze_core::{build, build_stage, draw_plan};

use crate::invariants::{assert_playable, assert_rollable, seeded};
use crate::pages::{Area, BLACK, Sheet, WHITE, first_stage, noise, paragraphs, plain_page};

fn island_at(stage: &Stage, x: u32, y: u32) -> Option<usize> {
    stage
        .islands
        .iter()
        .position(|island| island.contains(Vec2::new(x as f32 + 0.5, (y - stage.top) as f32 + 0.5)))
}

#[test]
fn paragraphs_become_islands_on_any_background() {
    let whole = [0, 0, 1280, 800];
    let ruled = |x: u32, y: u32| (x % 304 == 24 || y % 150 == 12).then_some(BLACK);
    for (name, sheet, ink) in [
        ("white", Sheet::new(800, WHITE), BLACK),
        ("dark", Sheet::new(800, BLACK), [150; 3]),
        ("banded", Sheet::new(800, WHITE).fill([0, 160, 1280, 300], [250, 200, 90]), BLACK),
        (
            "gradient",
            Sheet::new(800, WHITE).paint(whole, |x, y| Some([(x / 6) as u8, (y / 5) as u8, 160])),
            WHITE,
        ),
        ("table", Sheet::new(800, WHITE).paint(whole, ruled), BLACK),
    ] {
        let stage = first_stage(&sheet.columns(ink).page());
        assert_playable(&stage);
        assert_eq!(stage.islands.len(), 20, "{name}");
        for [x, y, width, height] in paragraphs(800) {
            let island = island_at(&stage, x + 10, y + 4);
            assert!(
                island.is_some() && island == island_at(&stage, x + width - 20, y + height - 4),
                "{name}"
            );
        }
    }
}

#[test]
fn a_stage_is_a_maze_with_relief_from_top_left_to_bottom_right() {
    let stage = first_stage(&plain_page());
    assert!(stage.start.at.x < 640.0 && stage.start.at.y < 400.0);
    assert!(stage.goal.at.x > 640.0 && stage.goal.at.y > 400.0);
    assert!(stage.bridges.iter().any(|bridge| bridge.kind == BridgeKind::Lift));
    assert!(stage.bridges.iter().all(|bridge| bridge.width == 36.0));
    assert_eq!(stage.large_items.len(), 6);
    assert!(stage.small_items.len() >= 60);
}

#[test]
fn a_picture_stays_one_island_with_or_without_its_box() {
    let area = [354, 190, 554, 392];
    let page = Sheet::new(800, WHITE).columns(BLACK).photo(area).page();
    let [x, y, width, height] = area.map(|value| value as f32);
    for page in [page.clone().with_boxes([PageBox::new(BoxKind::Image, x, y, width, height)]), page] {
        let stage = first_stage(&page);
        let corners = [(364, 200), (898, 200), (364, 572), (898, 572)].map(|(x, y)| island_at(&stage, x, y));
        assert_eq!(corners, [Some(island_at(&stage, 630, 380).unwrap()); 4]);
    }
}

#[test]
fn plain_blocks_become_islands() {
    let stage = first_stage(
        &paragraphs(800).fold(Sheet::new(800, WHITE), |sheet, area| sheet.fill(area, BLACK)).page(),
    );
    assert_eq!(stage.islands.len(), 20);
    assert!(paragraphs(800).all(|[x, y, ..]| island_at(&stage, x + 125, y + 46).is_some()));
}

#[test]
fn a_long_list_is_cut_between_its_rows() {
    let rows = || (0..50).map(|row| [100, 40 + row * 28, 500, 12]);
    let stage =
        first_stage(&rows().fold(Sheet::new(1500, WHITE), |sheet, row| sheet.text(row, BLACK)).page());
    assert!(stage.islands.len() >= 12);
    assert!(rows().all(|[x, y, ..]| (y..y + 12).all(|y| island_at(&stage, x + 16, y).is_some())));
}

#[test]
fn a_long_page_is_cut_evenly_at_gaps_and_blank_parts_make_no_stage() {
    let page = Sheet::new(7000, WHITE).columns(BLACK).fill([0, 3010, 1280, 2700], WHITE).page();
    let stages = build(&page, &BuildOptions::DEFAULT).unwrap();
    assert_eq!(stages.len(), 3);
    assert!(stages[0].height.abs_diff(stages[1].height) < 200);
    for [_, y, _, height] in paragraphs(7000).filter(|area| !(3010..5710).contains(&area[1])) {
        assert!(
            stages.iter().any(|stage| stage.top <= y && y + height <= stage.top + stage.height),
            "row {y}"
        );
    }
    assert_eq!(build_stage(&page, 2, &BuildOptions::DEFAULT).unwrap(), stages[2]);
    assert_eq!(stages[2].image, "stage-3.png");
    assert!(matches!(
        build_stage(&page, 3, &BuildOptions::DEFAULT),
        Err(Error::NoSuchStage { count: 3, .. })
    ));
}

#[test]
fn the_seed_alone_decides_the_stage() {
    let page = plain_page();
    let stage = first_stage(&page);
    assert_eq!(stage.to_json(), first_stage(&plain_page()).to_json());
    assert_ne!(
        stage.identity(),
        build_stage(&page, 0, &BuildOptions::DEFAULT.with_seed(2)).unwrap().identity()
    );
    assert_eq!(stage.identity(), first_stage(&page.with_title("Another title")).identity());
    // Scores are kept by identity. If this changes on purpose, say so; if it differs by platform, that is a bug.
    assert_eq!(stage.identity(), 11_758_926_979_834_941_344);
}

#[test]
fn twice_the_density_gives_the_same_maze_and_a_finer_texture() {
    let page = plain_page();
    let dense = Page::from_picture(imageops::resize(page.picture(), 2560, 1600, imageops::Nearest)).unwrap();
    let stage = first_stage(&dense);
    assert_eq!(stage, first_stage(&page));
    assert_eq!(dense.texture(&stage).dimensions(), (2560, 1600));
}

#[test]
fn a_bare_page_gets_stepping_stones() {
    let stage = first_stage(&Sheet::new(800, WHITE).text([600, 380, 60, 12], BLACK).page());
    assert_playable(&stage);
    assert!(stage.islands.len() >= 12 && island_at(&stage, 630, 386).is_some());
}

#[test]
fn an_island_that_faces_no_other_is_reached_at_an_angle() {
    let sheet = Sheet::new(1100, WHITE)
        .columns(BLACK)
        .fill([950, 0, 330, 1100], WHITE)
        .fill([0, 920, 1280, 180], WHITE);
    let stage = first_stage(&sheet.text([1000, 980, 200, 52], BLACK).page());
    assert_playable(&stage);
    let lonely = island_at(&stage, 1100, 1000).unwrap();
    assert!(stage.bridges.iter().any(|b| b.islands.contains(&lonely) && b.from.cmpne(b.to).all()));
}

#[test]
fn links_to_other_pages_become_portals_out_of_the_way() {
    let links = paragraphs(800).enumerate().map(|(n, [x, y, ..])| {
        let mut link = PageBox::new(BoxKind::Link, x as f32 + 40.0, y as f32 + 20.0, 80.0, 16.0);
        link.url = Some(
            ["https://a.test/#top", "file:///page.html", "https://b.test/", "https://c.test/"][n % 4].into(),
        );
        link
    });
    let stage = first_stage(&plain_page().with_url("https://a.test/").with_boxes(links));
    assert_playable(&stage);
    let mut urls: Vec<&str> = stage.portals.iter().map(|portal| &*portal.url).collect();
    urls.sort_unstable();
    assert_eq!(urls, ["https://b.test/", "https://c.test/"]);
    assert!(
        stage
            .portals
            .iter()
            .all(|portal| stage.restarts.iter().all(|spot| spot.at.distance(portal.at) >= 36.0))
    );
}

#[test]
fn a_route_can_begin_right_at_a_rail() {
    let stage = first_stage(&plain_page());
    let navigator = Navigator::new(&stage).unwrap();
    for rail in &stage.rails {
        let piece = rail
            .points
            .windows(2)
            .max_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))
            .unwrap();
        let at = piece[0].midpoint(piece[1]) + (piece[1] - piece[0]).normalize().perp() * 6.2;
        let from = navigator.spot_at(stage.to_world(at, 0.0)).unwrap();
        assert_eq!(from.island, rail.island);
        assert_rollable(&stage, &navigator, &navigator.route(from, stage.goal).unwrap(), stage.goal);
    }
    assert_eq!(navigator.route(Spot { island: 999, at: Vec2::ZERO }, stage.goal), None);
    assert_eq!(navigator.route(Spot { island: 0, at: Vec2::NAN }, stage.goal), None);
}

#[test]
fn every_step_can_be_drawn_and_survives_an_empty_stage() {
    let page = plain_page();
    let content = Content::find(&page);
    assert!(content.draw().get_pixel(2, 2)[0] == 255 && content.draw().pixels().any(|pixel| pixel[0] < 128));
    let steps: [fn(&mut Stage); 6] = [
        builder::find_bridges,
        builder::carve_maze,
        builder::smooth_coasts,
        builder::raise_islands,
        builder::place_items,
        |stage| builder::run_rails(stage).unwrap(),
    ];
    let mut stage = Stage::empty(0, 800);
    builder::shape_islands(&mut stage, &content, 1.0);
    let mut plan = draw_plan(&stage, page.picture());
    for step in steps {
        step(&mut Stage::empty(0, 800));
        step(&mut stage);
        let before = std::mem::replace(&mut plan, draw_plan(&stage, page.picture()));
        assert!(before != plan);
    }
    assert_playable(&stage);
}

fn assert_stages_or_clear_error(page: &Page, seed: u64) -> bool {
    match build(page, &BuildOptions::DEFAULT.with_seed(seed)) {
        Ok(stages) => {
            for stage in &stages {
                assert_eq!(stage.validate(), Ok(()));
                assert_playable(stage);
            }
            true
        }
        Err(Error::BlankPage | Error::PictureSize { .. }) => false,
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn odd_pages_give_a_stage_or_a_clear_error() {
    let all = |colour: &dyn Fn(u32, u32) -> bool| {
        Sheet::new(1700, WHITE).paint([0, 0, 1280, 1700], |x, y| colour(x, y).then_some(BLACK))
    };
    for (name, sheet, builds) in [
        ("blank", Sheet::new(800, WHITE), false),
        ("one pixel", Sheet(RgbaImage::from_pixel(1, 1, Rgba([0, 0, 0, 255]))), false),
        ("one dot", Sheet::new(800, WHITE).fill([600, 400, 1, 1], BLACK), false),
        ("one row", Sheet::new(1, WHITE).text([0, 0, 1280, 1], BLACK), false),
        ("a low strip", Sheet::new(50, WHITE).text([40, 18, 1200, 12], BLACK), true),
        ("noise", all(&|x, y| noise(x, y).is_multiple_of(2)), true),
        ("an even dither", all(&|x, y| (x + y).is_multiple_of(2)), false),
        ("a fine checkerboard", all(&|x, y| (x / 3 + y / 3).is_multiple_of(2)), false),
        ("a checkerboard", all(&|x, y| (x / 16 + y / 16).is_multiple_of(2)), true),
        (
            "a thousand marks",
            all(&|x, y| x % 40 < 14 && y % 40 < 14 && (x / 2 + y / 2).is_multiple_of(2)),
            true,
        ),
        ("diagonals", all(&|x, y| (x + y) % 90 < 3), true),
        ("one huge block", Sheet::new(1700, WHITE).photo([20, 20, 1240, 1660]), true),
        ("one plain block", Sheet::new(1700, WHITE).fill([200, 200, 800, 1200], BLACK), true),
    ] {
        println!("{name}");
        assert_eq!(assert_stages_or_clear_error(&sheet.page(), 1), builds, "{name}");
    }
}

pub(crate) fn draw(sheet: Sheet, (kind, area, colour): (u8, Area, [u8; 3])) -> Sheet {
    let [_, _, width, height] = area;
    match kind {
        0 => sheet.photo(area),
        1 => sheet.fill(area, colour),
        2 => sheet.paint(area, |x, y| (x * height / width).abs_diff(y).lt(&3).then_some(colour)),
        3 => sheet.paint(area, |x, y| ((x * x + y * y).isqrt() % 70 < 4).then_some(colour)),
        4 => sheet.paint(area, |x, y| (noise(x / 7, y / 7).is_multiple_of(23)).then_some(colour)),
        5 | 6 => sheet.text([area[0], area[1], width / 3, 12], colour),
        _ => sheet.text(area, colour),
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_page_gives_playable_stages_or_a_clear_error(
        height in 30..2000_u32,
        background in any::<[u8; 3]>(),
        marks in prop::collection::vec((0..10_u8, [0..1280_u32, 0..1000, 1..700, 1..400], any::<[u8; 3]>()), 0..40),
        seed in any::<u64>(),
    ) {
        let spread = |(kind, [x, y, w, h], colour): (u8, Area, [u8; 3])| (kind, [x, y * height / 1000, w, h], colour);
        let sheet = marks.into_iter().map(spread).fold(Sheet::new(height, background), draw);
        assert_stages_or_clear_error(&sheet.page(), seed);
    }
}
