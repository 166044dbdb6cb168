//! Clean, dirty and refused input.

use wwm_triangulate::{Error, FillOptions, FillRule, Repair, Source, Triangulator, triangulate};

use crate::invariants::{Ring, checked, rectangle};

#[test]
fn holes_and_the_islands_in_them_alternate() {
    let rings = [rectangle(0.0, 0.0, 9.0, 9.0), rectangle(1.0, 1.0, 7.0, 7.0), rectangle(2.0, 2.0, 1.0, 1.0)];
    assert_eq!(checked(&rings, FillOptions::DEFAULT).area(), 81.0 - 49.0 + 1.0);
    assert_eq!(checked(&rings, FillOptions::DEFAULT.with_fill_rule(FillRule::NonZero)).area(), 81.0);
}

#[test]
fn every_point_type_gives_the_same_result() {
    let ring = [[0.0f32, 0.0], [3.0, 0.5], [1.0, 1.0], [0.0, 4.0]];
    let mesh = triangulate(&[ring]).unwrap();
    assert_eq!(triangulate(&[ring.map(|point| point.map(f64::from))]).unwrap(), mesh);
    assert_eq!(triangulate(&[ring.map(glam::Vec2::from)]).unwrap(), mesh);
    assert_eq!(triangulate(&[ring.map(|point| glam::Vec2::from(point).as_dvec2())]).unwrap(), mesh);
}

#[test]
fn rings_without_area_give_no_triangles() {
    let flat = vec![[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]];
    for rings in
        [vec![], vec![vec![]], vec![vec![[1.0, 1.0]; 5]], vec![flat], vec![rectangle(0.0, 0.0, 1.0, 1.0); 2]]
    {
        assert!(checked(&rings, FillOptions::DEFAULT).triangles.is_empty());
    }
}

#[test]
fn each_repair_is_reported() {
    let repairs = |rings: &[Ring]| checked(rings, FillOptions::DEFAULT).repairs;
    let closed = vec![[0.0, 0.0], [2.0, 0.0], [2.0, 0.0], [0.0, 2.0], [0.0, 0.0]];
    assert_eq!(repairs(&[closed]), [Repair::Repeated { vertex: 2, first: 1 }]);
    let bow_tie = vec![[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]];
    assert_eq!(repairs(&[bow_tie]), [Repair::Crossing { vertex: 4, edges: [0, 2] }]);
    let touching = [rectangle(0.0, 0.0, 4.0, 4.0), vec![[2.0, 0.0], [3.0, 1.0], [1.0, 1.0]]];
    assert_eq!(repairs(&touching), [Repair::Touch { vertex: 4, edge: 0 }]);
    let spike = vec![[0.0, 0.0], [5.0, 0.0], [2.0, 0.0], [0.0, 2.0]];
    assert_eq!(
        repairs(&[spike]),
        [Repair::Touch { vertex: 2, edge: 0 }, Repair::Overlap { edge: 1, other: 0 }]
    );
}

#[test]
fn vertices_are_traced_to_their_rings() {
    let mesh = triangulate(&[rectangle(0.0, 0.0, 2.0, 2.0), vec![], rectangle(1.0, 1.0, 2.0, 2.0)]).unwrap();
    assert_eq!(mesh.source(3), Some(Source { ring: 0, vertex: 3 }));
    assert_eq!(mesh.source(4), Some(Source { ring: 2, vertex: 0 }));
    assert_eq!((mesh.vertices.len(), mesh.source(8)), (10, None));
}

#[test]
fn errors_name_their_cause_and_leave_the_output_alone() {
    let rings = [rectangle(0.0, 0.0, 2.0, 2.0), rectangle(1.0, 1.0, 2.0, 2.0)];
    let before = triangulate(&rings).unwrap();
    let mut triangulator = Triangulator::new();
    let mut mesh = before.clone();
    let mut error =
        |rings: &[Ring], options| triangulator.fill_rings(rings, &options, &mut mesh).unwrap_err();
    for bad in [f64::NAN, f64::INFINITY] {
        let rings = [rings[0].clone(), vec![], rectangle(0.0, 0.0, 1.0, bad)];
        assert_eq!(error(&rings, FillOptions::DEFAULT), Error::NotFinite { ring: 2, vertex: 2 });
    }
    assert_eq!(
        error(&rings, FillOptions::DEFAULT.with_max_added_vertices(1)),
        Error::TooManyCrossings { limit: 1 }
    );
    assert!(error(&rings, FillOptions::DEFAULT.with_min_angle(45.0)).to_string().starts_with("min_angle"));
    assert!(error(&rings, FillOptions::DEFAULT.with_max_area(f64::NAN)).to_string().starts_with("max_area"));
    assert_eq!(mesh, before);
    triangulator.fill_rings(&rings, &FillOptions::DEFAULT, &mut mesh).unwrap();
    assert_eq!(mesh, before);
}

#[test]
fn a_ring_that_jumps_about_is_filled_or_refused() {
    let jumps = |count: u32| (0..count).map(move |i| f64::from(i * i * 7 % 10_007));
    let overlapping: Ring = jumps(2000).map(|x| [x, 0.0]).chain([[0.0, 1.0]]).collect();
    let last = overlapping[1999][0];
    assert_eq!(triangulate(&[&overlapping]).unwrap().area(), last / 2.0);
    let options = FillOptions::DEFAULT.with_max_added_vertices(0);
    let result = Triangulator::new().fill_rings(&[overlapping], &options, &mut Default::default());
    assert_eq!(result, Err(Error::TooManyCrossings { limit: 0 }));
}

/// Simulations built on the triangles replay only if their order never changes by accident.
#[test]
fn the_order_of_triangles_is_the_same_everywhere() {
    let notched = vec![[0.0, 0.0], [6.0, 0.0], [6.0, 3.0], [3.0, 3.0], [3.0, 6.0], [0.0, 6.0]];
    let rings = [notched, rectangle(1.0, 1.0, 1.0, 1.0)];
    let triangles =
        |rings: &[Ring]| checked(rings, FillOptions::DEFAULT.with_stable_order(true)).triangles.concat();
    assert_eq!(triangles(&rings[..1]), [0, 1, 3, 0, 3, 5, 5, 3, 4, 3, 1, 2]);
    assert_eq!(
        triangles(&rings),
        [1, 2, 3, 1, 3, 7, 1, 7, 0, 0, 7, 6, 0, 6, 9, 0, 9, 5, 5, 9, 3, 5, 3, 4, 3, 9, 8, 3, 8, 7]
    );
}
