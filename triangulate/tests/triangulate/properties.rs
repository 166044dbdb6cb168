use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wwm_triangulate::{FillOptions, FillRule, Triangulation, Triangulator, triangulate};

use crate::invariants::{Ring, Xy, checked, rectangle};

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn rings_of(point: impl Strategy<Value = Xy>) -> impl Strategy<Value = Vec<Ring>> {
    vec(vec(point, 0..12), 1..4)
}

pub(crate) fn scribbles() -> impl Strategy<Value = Vec<Ring>> {
    rings_of([-1.0..1.0, -1.0..1.0])
}

/// Repeats, touches and overlaps. With a step of 0.1 they are all off by a rounding error.
pub(crate) fn grid_scribbles(step: f64) -> impl Strategy<Value = Vec<Ring>> {
    rings_of([0..6, 0..6].prop_map(move |cell| cell.map(|i| f64::from(i) * step)))
}

pub(crate) fn star() -> impl Strategy<Value = Ring> {
    vec(0.05..1.0f64, 3..100).prop_map(|radii| {
        let step = std::f64::consts::TAU / radii.len() as f64;
        let spoke =
            |(i, radius): (usize, &f64)| (glam::DVec2::from_angle(i as f64 * step) * *radius).to_array();
        radii.iter().enumerate().map(spoke).collect()
    })
}

/// The outline of columns of pixels, with a vertex at every pixel corner.
pub(crate) fn skyline() -> impl Strategy<Value = Ring> {
    vec(1..6, 1..24).prop_map(|heights| {
        let mut ring: Vec<[i32; 2]> = (0..=heights.len() as i32).map(|x| [x, 0]).collect();
        for &height in heights.iter().rev().chain(&[0]) {
            let [x, mut y] = ring[ring.len() - 1];
            while y != height {
                y += (height - y).signum();
                ring.push([x, y]);
            }
            ring.extend((x > 0).then_some([x - 1, y]));
        }
        ring.iter().map(|point| point.map(f64::from)).collect()
    })
}

fn rule() -> impl Strategy<Value = FillOptions> {
    prop::sample::select(vec![FillRule::EvenOdd, FillRule::NonZero, FillRule::Positive, FillRule::Negative])
        .prop_map(|rule| FillOptions::DEFAULT.with_fill_rule(rule))
}

fn nearly_collinear() -> impl Strategy<Value = Vec<Ring>> {
    (0..17i32).prop_flat_map(|digits| {
        let noise = 10f64.powi(-digits);
        rings_of((-1.0..1.0, -1.0..1.0).prop_map(move |(x, off)| [x, 0.3 * x + 0.1 + off * noise]))
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn simple_rings_need_no_repair(mut ring in prop_oneof![star(), skyline()], reversed: bool) {
        if reversed {
            ring.reverse();
        }
        let corners = ring.len() - usize::from(ring.first() == ring.last());
        let mesh = checked(&[ring], FillOptions::DEFAULT);
        prop_assert_eq!(mesh.repairs, []);
        prop_assert_eq!(mesh.triangles.len(), corners - 2);
    }

    #[test]
    fn random_rings(rings in prop_oneof![scribbles(), vec(star(), 1..3)], options in rule()) {
        checked(&rings, options);
    }

    #[test]
    fn rings_on_a_grid(rings in prop_oneof![grid_scribbles(1.0), grid_scribbles(0.1)], options in rule()) {
        checked(&rings, options);
    }

    #[test]
    fn pixels_cover_their_own_area(pixels in vec(any::<bool>(), 64), options in rule()) {
        let set = (0..64).filter(|&i| pixels[i as usize]);
        let rings: Vec<_> = set.map(|i| rectangle(f64::from(i % 8), f64::from(i / 8), 1.0, 1.0)).collect();
        let expected = if options.fill_rule == FillRule::Negative { 0 } else { rings.len() };
        prop_assert_eq!(checked(&rings, options).area(), expected as f64);
    }

    #[test]
    fn nearly_collinear_rings(rings in nearly_collinear(), options in rule()) {
        checked(&rings, options);
    }

    #[test]
    fn edges_through_nearly_one_point(ends in vec([-1.0..1.0f64, -1.0..1.0f64], 2..16), digits in 10..18i32) {
        let miss = 10f64.powi(-digits);
        let ring = ends.iter().flat_map(|&[x, y]| [[0.3 + x, 0.7 + y], [0.3 - x + miss * y, 0.7 - y]]);
        checked(&[ring.collect()], FillOptions::DEFAULT);
    }

    #[test]
    fn tiny_rings_far_from_the_origin(rings in scribbles(), digits in 0..17) {
        let far = |ring: &Ring| ring.iter().map(|point| point.map(|v| v + 10f64.powi(digits))).collect();
        checked(&rings.iter().map(far).collect::<Vec<_>>(), FillOptions::DEFAULT);
    }

    #[test]
    fn tiny_and_huge_copies_give_the_same_triangles(rings in scribbles(), exponent in -900..1023) {
        let scaled = |ring: &Ring| ring.iter().map(|point| point.map(|v| v * 2f64.powi(exponent))).collect();
        let copy = triangulate(&rings.iter().map(scaled).collect::<Vec<Ring>>()).unwrap();
        let original = triangulate(&rings).unwrap();
        prop_assert_eq!(copy.triangles, original.triangles);
        prop_assert_eq!(copy.vertices, scaled(&original.vertices));
    }

    #[test]
    fn any_finite_numbers_give_a_result(rings in rings_of([any::<f64>(), any::<f64>()])) {
        let mesh = triangulate(&rings).unwrap();
        prop_assert!(mesh.corners().flatten().flatten().all(f64::is_finite));
    }

    #[test]
    fn refinement_keeps_the_shape(
        rings in prop_oneof![scribbles(), grid_scribbles(0.1), nearly_collinear(), vec(skyline(), 1)],
        options in rule(),
        angle in 0.0..33.0,
    ) {
        checked(&rings, options.with_min_angle(angle).with_max_area(0.1).with_max_added_vertices(1000));
    }

    #[test]
    fn a_used_workspace_is_as_good_as_new(shapes in vec(prop_oneof![grid_scribbles(1.0), vec(star(), 1)], 3)) {
        let mut triangulator = Triangulator::new();
        let mut mesh = Triangulation::default();
        for rings in shapes {
            triangulator.fill_rings(&rings, &FillOptions::DEFAULT, &mut mesh).unwrap();
            prop_assert_eq!(&mesh, &triangulate(&rings).unwrap());
        }
    }
}
