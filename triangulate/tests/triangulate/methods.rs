//! Clean rings take faster ways than other shapes. All ways must agree, and the stable one must never change.

use std::f64::consts::TAU;

use proptest::collection::vec;
use proptest::prelude::*;
use wwm_triangulate::{FillOptions, FillRule, Winding};

use crate::invariants::{Ring, Xy, checked, fill, rectangle, shape_of};
use crate::properties::{seeded, skyline, star};

const STABLE: FillOptions = FillOptions::DEFAULT.with_stable_order(true);

fn assert_methods_agree(rings: &[Ring], rule: FillRule) {
    let fast = checked(rings, FillOptions::DEFAULT.with_fill_rule(rule));
    let stable = checked(rings, STABLE.with_fill_rule(rule));
    assert_eq!(fast.vertices, stable.vertices);
    assert_eq!(fast.repairs, stable.repairs);
    assert_eq!(fast.boundary(), stable.boundary());
}

fn wavy(vertices: usize, lobes: f64, depth: f64, [width, height]: Xy) -> Ring {
    let point = |index| {
        let angle = TAU * index as f64 / vertices as f64;
        let radius = 1.0 + depth * (lobes * angle).sin();
        [width * radius * angle.cos(), height * radius * angle.sin()]
    };
    (0..vertices).map(point).collect()
}

fn blob() -> impl Strategy<Value = Ring> {
    (3..200usize, 1..6u8, 0.0..0.9, [0.05..1.0, 0.05..1.0])
        .prop_map(|(vertices, lobes, depth, size)| wavy(vertices, lobes.into(), depth, size))
}

fn rule() -> impl Strategy<Value = FillRule> {
    prop::sample::select(vec![FillRule::EvenOdd, FillRule::NonZero, FillRule::Positive, FillRule::Negative])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn one_ring(mut ring in prop_oneof![star(), skyline(), blob()], reversed: bool, rule in rule()) {
        if reversed {
            ring.reverse();
        }
        assert_methods_agree(&[ring], rule);
    }

    #[test]
    fn smooth_rings_with_holes(outline in blob(), corners in vec([-0.5..0.5, -0.5..0.5], 1..6), rule in rule()) {
        let holes = corners.iter().map(|&[x, y]| rectangle(x, y, 0.02, 0.02).into_iter().rev().collect());
        assert_methods_agree(&[outline].into_iter().chain(holes).collect::<Vec<_>>(), rule);
    }

    /// Thinned out, such rings cross each other.
    #[test]
    fn smooth_rings_close_together(outline in blob(), gap in 0.001..0.2) {
        let hole = outline.iter().skip(1).map(|point| point.map(|value| value * (1.0 - gap))).collect();
        assert_methods_agree(&[outline, hole], FillRule::EvenOdd);
    }

    #[test]
    fn clockwise_triangles_are_mirrored(ring in prop_oneof![star(), blob()]) {
        let shape = shape_of(&[ring]);
        let options = FillOptions::DEFAULT.with_neighbors(true);
        let mut mesh = fill(&shape, options.with_winding(Winding::Clockwise));
        for (corners, neighbors) in mesh.triangles.iter_mut().zip(&mut mesh.neighbors) {
            corners.swap(1, 2);
            neighbors.swap(0, 2);
        }
        mesh.winding = Winding::CounterClockwise;
        prop_assert_eq!(mesh, fill(&shape, options));
    }
}

#[test]
fn a_hole_that_a_thinned_outline_passes_by_stays_a_hole() {
    let outline = wavy(128, 0.0, 0.0, [1.0, 0.9]);
    for [x, y] in outline[..8].iter().map(|point| point.map(|value| value * 0.9995)) {
        assert_methods_agree(&[outline.clone(), rectangle(x, y, 1e-5, 1e-5)], FillRule::EvenOdd);
    }
}

#[test]
fn shapes_that_are_too_slow_to_sweep_are_filled_all_the_same() {
    let cell =
        |index: u32| rectangle(f64::from(index / 150 * 90 + 1), f64::from(index % 150 * 2 + 1), 1.0, 1.0);
    let rings: Vec<_> = (0..600).map(cell).chain([rectangle(0.0, 0.0, 400.0, 302.0)]).collect();
    assert_eq!(fill(&shape_of(&rings), FillOptions::DEFAULT).area(), 400.0 * 302.0 - 600.0);
}

/// Stored replays depend on this number.
#[test]
fn the_stable_order_never_changes() {
    let mut digest = 0u64;
    for columns in 1..60 {
        for step in [1.0, 0.3] {
            let top = |column: u32| [0, 1].map(|side| [4 * (column + side), 9 + column * column % 7]);
            let outline = (0..columns).flat_map(top).chain([[4 * columns, 0], [0, 0]]);
            let mut rings = vec![outline.map(|point| point.map(|value| f64::from(value) * step)).collect()];
            rings.extend(
                (0..columns % 5).map(|hole| rectangle(f64::from(1 + 3 * hole) * step, step, step, step)),
            );
            for corner in fill(&shape_of(&rings), STABLE).triangles.concat() {
                digest = (digest ^ u64::from(corner)).wrapping_mul(0x100_0000_01b3);
            }
        }
    }
    assert_eq!(digest, 0x526a_e75f_0a8f_b326);
}
