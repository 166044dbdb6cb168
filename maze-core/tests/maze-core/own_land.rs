//! Stages from polygons and masks.

use std::f32::consts::TAU;

use proptest::prelude::*;
use wwm_maze_core::glam::Vec2;
use wwm_maze_core::image::{GrayImage, Luma};
use wwm_maze_core::{BuildOptions, Built, DropReason, Error, Island, Stage, StageFault};
use wwm_maze_core::{build_from_mask, build_from_polygons, builder};

use crate::invariants::{assert_playable, seeded};
use crate::options::any_options;

/// A polygon whose corners lie at these distances round `centre`.
fn star(centre: Vec2, radii: &[f32], turn: f32) -> Island {
    let corner = |(n, radius): (usize, &f32)| {
        centre + Vec2::from_angle(turn + TAU * n as f32 / radii.len() as f32) * *radius
    };
    Island::from_points(radii.iter().enumerate().map(corner))
}

fn rectangle(x: f32, y: f32, width: f32, height: f32) -> [[f32; 2]; 4] {
    [[x, y], [x + width, y], [x + width, y + height], [x, y + height]]
}

fn discs(sides: usize, radius: f32) -> Vec<Island> {
    let centre = |n: u8| Vec2::new(f32::from(n % 4), f32::from(n / 4)) * 220.0 + 150.0;
    (0..12).map(|n| star(centre(n), &vec![radius; sides], 0.0)).collect()
}

fn mask_of(rows: &[&str]) -> GrayImage {
    let pixel =
        |x: u32, y: u32| Luma([if rows[y as usize].as_bytes()[x as usize] == b'#' { 255 } else { 0 }]);
    GrayImage::from_fn(rows[0].len() as u32, rows.len() as u32, pixel)
}

#[test]
fn the_steps_bridge_round_islands() {
    for (sides, radius) in [(24, 60.0), (24, 20.0), (7, 30.0), (200, 100.0), (3, 80.0)] {
        let mut stage = Stage::empty(0, 800);
        stage.islands = discs(sides, radius);
        builder::find_bridges(&mut stage);
        assert_eq!(stage.islands.len(), 12, "{sides} sides");
        builder::carve_maze(&mut stage);
        builder::smooth_coasts(&mut stage);
        builder::raise_islands(&mut stage);
        builder::place_items(&mut stage);
        builder::run_rails(&mut stage).unwrap();
        assert_eq!(stage.validate(), Ok(()), "{sides} sides");
        assert_playable(&stage);
    }
}

#[test]
fn the_step_that_removes_an_island_says_so() {
    let mut stage = Stage::empty(0, 800);
    stage.islands = discs(24, 60.0);
    stage.islands[5] = star(Vec2::splat(370.0), &[4.0; 5], 0.0);
    let dropped = builder::connect_islands(&mut stage);
    assert_eq!(dropped.iter().map(|dropped| dropped.index).collect::<Vec<_>>(), [Some(5)]);
    assert_eq!(stage.islands.len(), 11);
}

#[test]
fn polygons_report_what_is_too_narrow_or_out_of_reach() {
    let lake =
        Island::from_points(rectangle(0.0, 0.0, 30.0, 30.0)).with_hole(rectangle(8.0, 8.0, 14.0, 14.0));
    let polygons = [
        Island::from_points(rectangle(32.0, 0.0, 0.8, 30.0)),
        lake,
        Island::from_points(rectangle(12.0, 12.0, 6.0, 6.0)),
        // The first polygon is dropped, so it is not in the way.
        Island::from_points(rectangle(36.0, 0.0, 10.0, 30.0)),
        // The ball fits on this one, and no bridge does.
        Island::from_points(rectangle(60.0, 40.0, 1.9, 1.9)),
    ];
    let options = BuildOptions::DEFAULT.with_ball_radius(0.5);
    let Built { stage, dropped, .. } = build_from_polygons(&polygons, &options).unwrap();
    assert_playable(&stage);
    assert_eq!(stage.islands.len(), 3);
    let reasons: Vec<_> = dropped.iter().map(|dropped| (dropped.index, dropped.reason)).collect();
    assert_eq!(reasons, [(Some(0), DropReason::TooNarrow), (Some(4), DropReason::Unreachable)]);
    assert!((dropped[0].area - 24.0).abs() < 0.01);
    assert_eq!(
        dropped[0].to_string(),
        "the land from [32.0, 0.0] to [32.8, 30.0] is too narrow for the ball"
    );
}

#[test]
fn a_dungeon_is_one_island_with_its_corridors() {
    let mask = mask_of(&[
        "####....####", //
        "############",
        "####....####",
        "..........#.",
        "#####.....#.",
        "###########.",
        "#####.......",
    ]);
    let Built { stage, dropped, .. } =
        build_from_mask(&mask, &BuildOptions::DEFAULT.with_ball_radius(0.25)).unwrap();
    assert_playable(&stage);
    assert_eq!((stage.width, stage.height, stage.islands.len(), dropped.len()), (12, 7, 1, 0));
    for (x, y, pixel) in mask.enumerate_pixels() {
        assert_eq!(stage.islands[0].contains(Vec2::new(x as f32, y as f32) + 0.5), pixel[0] == 255);
    }

    // For a larger ball the corridors are too narrow, and bridges take their place.
    let Built { stage, dropped, .. } =
        build_from_mask(&mask, &BuildOptions::DEFAULT.with_ball_radius(0.5)).unwrap();
    assert_playable(&stage);
    assert_eq!((stage.islands.len(), dropped.len()), (3, 2));
    assert!(dropped.iter().all(|dropped| dropped.reason == DropReason::TooNarrow));
}

#[test]
fn bad_land_gets_a_clear_error() {
    let options = BuildOptions::DEFAULT;
    let square = |x: f32| Island::from_points(rectangle(x, 0.0, 90.0, 90.0));
    let fault = |polygons: &[Island]| match build_from_polygons(polygons, &options) {
        Err(Error::Unplayable(fault)) => fault,
        other => panic!("{other:?}"),
    };
    assert_eq!(fault(&[square(0.0), square(50.0)]), StageFault::IslandsTouch { islands: [0, 1] });
    let bow = Island::from_points([[0.0, 0.0], [90.0, 70.0], [90.0, 0.0], [0.0, 90.0]]);
    assert_eq!(fault(&[square(200.0), bow]), StageFault::BadOutline { island: 1 });
    for x in [-5.0, f32::NAN, f32::INFINITY, 7000.0] {
        assert!(matches!(fault(&[square(x)]), StageFault::OutOfRange { .. }));
    }
    assert!(matches!(build_from_polygons(&[], &options), Err(Error::NoLand)));
    assert!(matches!(build_from_mask(&GrayImage::new(90, 90), &options), Err(Error::NoLand)));
    assert!(matches!(build_from_mask(&mask_of(&["##"]), &options), Err(Error::NoLand)));
    assert!(build_from_mask(&GrayImage::new(0, 0), &options).is_err());
    let error = build_from_mask(&GrayImage::new(900, 900), &options.with_ball_radius(0.01)).unwrap_err();
    assert!(error.to_string().contains("in radii of the ball"), "{error}");
}

/// Jagged polygons of any size up to a cell of a grid, in units of the default ball's pixels.
fn scattered_stars() -> impl Strategy<Value = Vec<(Vec<f32>, f32, f32)>> {
    let radii =
        prop_oneof![prop::collection::vec(0.4..1.0_f32, 4..14), (3..40_usize).prop_map(|n| vec![1.0; n])];
    prop::collection::vec((radii, 5.0..98.0_f32, 0.0..TAU), 2..14)
}

fn stars(shapes: &[(Vec<f32>, f32, f32)], scale: f32) -> Vec<Island> {
    let place = |(n, (radii, size, turn)): (usize, &(Vec<f32>, f32, f32))| {
        let centre = Vec2::new((n % 4) as f32 + (n / 4 % 2) as f32 / 2.0, (n / 4) as f32) * 200.0 + 100.0;
        star(centre * scale, &radii.iter().map(|radius| radius * size * scale).collect::<Vec<_>>(), *turn)
    };
    shapes.iter().enumerate().map(place).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_polygon_is_kept_whole_or_reported(
        shapes in scattered_stars(), options in any_options(), radius in prop_oneof![0.1..30.0_f32, 4.9..7.6_f32],
    ) {
        let polygons = stars(&shapes, radius / 6.0);
        let built = build_from_polygons(&polygons, &options.with_ball_radius(radius));
        prop_assume!(!matches!(built, Err(Error::NoLand)) || shapes.iter().any(|shape| shape.1 * shape.0[0] > 90.0));
        let Built { stage, dropped, .. } = built.unwrap();
        assert_playable(&stage);
        let kept = (0..polygons.len()).filter(|&n| dropped.iter().all(|dropped| dropped.index != Some(n)));
        prop_assert_eq!(kept.clone().count(), stage.islands.len());
        for (index, island) in kept.zip(&stage.islands) {
            let centre = polygons[index].outline.iter().sum::<Vec2>() / polygons[index].outline.len() as f32;
            prop_assert!(island.area() >= 0.999 * polygons[index].area());
            prop_assert!(island.contains(centre) || !polygons[index].contains(centre));
        }
    }

    #[test]
    fn all_of_a_mask_is_kept_or_reported(
        marks in prop::collection::vec(([0.0..300.0_f32, 0.0..200.0], [1.0..60.0_f32, 1.0..60.0], any::<bool>()), 3..24),
        options in any_options(), radius in 1.5..4.0_f32,
    ) {
        let covers = |at: Vec2| marks.iter().filter(|(centre, size, is_round)| {
            let offset = (at - Vec2::from(*centre)) / Vec2::from(*size);
            if *is_round { offset.length() < 1.0 } else { offset.abs().max_element() < 0.5 }
        }).count() % 2 == 1;
        let mask = GrayImage::from_fn(300, 200, |x, y| Luma([255 * u8::from(covers(Vec2::new(x as f32, y as f32)))]));
        let built = build_from_mask(&mask, &options.with_ball_radius(radius));
        prop_assume!(!matches!(built, Err(Error::NoLand)));
        let Built { stage, dropped, .. } = built.unwrap();
        assert_playable(&stage);
        for (x, y, _) in mask.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] == 255).step_by(37) {
            let at = Vec2::new(x as f32, y as f32) + 0.5;
            let is_near = |min: Vec2, max: Vec2| at.clamp(min, max).distance(at) <= 2.0 * radius;
            let is_kept = |island: &Island| {
                let mut edges = island.rings().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
                island.contains(at) || edges.any(|(&a, &b)| is_near(a.min(b), a.max(b)))
            };
            prop_assert!(stage.islands.iter().any(is_kept) || dropped.iter().any(|d| is_near(d.min, d.max)), "{at}");
        }
    }
}
