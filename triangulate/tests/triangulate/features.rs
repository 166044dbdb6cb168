//! Lines and points, winding, refinement, curves and slabs.

use std::collections::BTreeSet;

use glam::{DVec2, Vec3};
use wwm_triangulate::lyon_path::{self, Path, math::point};
use wwm_triangulate::{FillOptions, Shape, Winding};

use crate::invariants::{Ring, checked, fill, rectangle, shape_of};

fn frame() -> [Ring; 2] {
    [rectangle(0.0, 0.0, 10.0, 10.0), rectangle(1.0, 1.0, 2.0, 2.0)]
}

#[test]
fn lines_and_points_count_only_inside() {
    let mut shape = shape_of(&frame());
    shape.add_line(&[[1.0, 5.0], [9.0, 5.0], [12.0, 5.0]]);
    shape.add_points(&[[5.0, 5.1], [5.0, 4.9], [2.0, 2.0], [20.0, 20.0]]);
    let mesh = fill(&shape, FillOptions::DEFAULT);
    assert!((mesh.area() - 96.0).abs() < 1e-9);
    assert_eq!(mesh.vertices[15..], [[10.0, 5.0]]);
    let unused: Vec<_> = (0..16).filter(|vertex| !mesh.triangles.concat().contains(vertex)).collect();
    assert_eq!(unused, [10, 13, 14]);
    assert_eq!(
        mesh.triangles.iter().filter(|corners| corners.contains(&8) && corners.contains(&9)).count(),
        2
    );
}

#[test]
fn clockwise_mirrors_corners_and_neighbors() {
    let options = FillOptions::DEFAULT.with_neighbors(true);
    let usual = fill(&shape_of(&frame()), options);
    let mirrored = fill(&shape_of(&frame()), options.with_winding(Winding::Clockwise));
    assert!(usual.triangles.iter().map(|&[a, b, c]| [a, c, b]).eq(mirrored.triangles));
    assert!(usual.neighbors.iter().map(|&[ab, bc, ca]| [ca, bc, ab]).eq(mirrored.neighbors));
}

#[test]
fn refinement_meets_its_angle_and_area_also_within_a_loop_of_lines() {
    let options = FillOptions::DEFAULT.with_min_angle(28.0).with_max_area(0.5);
    let mut looped = shape_of(&frame());
    looped.add_line(&[[5.0, 5.0], [9.0, 5.0], [9.0, 9.0], [5.0, 9.0], [5.0, 5.0]]);
    for mesh in [checked(&frame(), options), fill(&looped, options)] {
        assert!(!mesh.refinement_stopped_early && (mesh.area() - 96.0).abs() < 1e-9);
        for [a, b, c] in mesh.corners().map(|corners| corners.map(DVec2::from)) {
            assert!((b - a).perp_dot(c - a) / 2.0 <= 0.5);
            for (u, v) in [(b - a, c - a), (c - b, a - b), (a - c, b - c)] {
                assert!(u.angle_to(v).to_degrees() > 27.999);
            }
        }
    }
}

#[test]
fn refinement_says_when_it_ran_out_of_vertices() {
    let mesh = checked(&frame(), FillOptions::DEFAULT.with_max_area(1e-9).with_max_added_vertices(50));
    assert!(mesh.refinement_stopped_early);
    assert_eq!(mesh.vertices.len(), 58);
}

#[test]
fn refinement_ends_where_a_rounded_crossing_dents_the_hull() {
    let triangle = vec![
        [0.9431860664477876, -0.014699689091549402],
        [0.0, 0.0],
        [-0.6846243821508843, 0.682629121799455],
    ];
    let stroke = vec![[0.3168396097771056, -0.635959608440273], [-0.029310514875339564, 0.6480381768192879]];
    let options = FillOptions::DEFAULT.with_max_area(0.1).with_max_added_vertices(100);
    assert!(!checked(&[triangle, stroke], options).refinement_stopped_early);
}

#[test]
fn curves_are_followed_at_any_size() {
    for size in [1e-20, 1.0, 1e20] {
        let mut path = Path::builder();
        path.add_circle(point(0.0, 0.0), 2.0 * size, lyon_path::Winding::Positive);
        path.add_circle(point(0.0, 0.0), size, lyon_path::Winding::Positive);
        let path = path.build();
        let mut shape = Shape::new();
        assert!(shape.add_path(&path, 0.0).is_err());
        let mesh = fill(shape.add_path(&path, 1e-3 * size).unwrap(), FillOptions::DEFAULT);
        assert!((mesh.area() / f64::from(size).powi(2) - 3.0 * std::f64::consts::PI).abs() < 0.02);
        assert_eq!(mesh.repairs, []);
    }
}

#[test]
fn slabs_are_closed_and_face_outwards() {
    for (winding, sign) in [(Winding::CounterClockwise, 1.0), (Winding::Clockwise, -1.0)] {
        for depth in [2.0, -2.0] {
            let slab = fill(&shape_of(&frame()), FillOptions::DEFAULT.with_winding(winding)).extrude(depth);
            let mut volume = 0.0;
            let mut sides = BTreeSet::new();
            for triangle in &slab.triangles {
                let [a, b, c] = triangle.map(|corner| Vec3::from(slab.positions[corner as usize]));
                let normal = sign * (b - a).cross(c - a).normalize();
                assert!(triangle.iter().all(|&i| normal.abs_diff_eq(slab.normals[i as usize].into(), 1e-6)));
                volume += sign * a.cross(b).dot(c) / 6.0;
                let [a, b, c] = [a, b, c].map(|corner| corner.as_ivec3().to_array());
                assert!([(a, b), (b, c), (c, a)].into_iter().all(|side| sides.insert(side)));
            }
            assert!(sides.iter().all(|&(a, b)| sides.contains(&(b, a))));
            assert!((volume - 192.0f32).abs() < 1e-3);
        }
    }
}
