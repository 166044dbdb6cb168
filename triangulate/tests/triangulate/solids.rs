//! Regions, convex parts and slabs with y up.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;
use wwm_triangulate::{FillOptions, FillRule, Triangulation, Winding};

use crate::invariants::{Ring, checked, fill, rectangle, shape_of, winding_number};
use crate::properties::{grid_scribbles, scribbles, seeded, skyline, star};

#[test]
fn holes_subtract_under_the_positive_rule() {
    let hole = |x, y| rectangle(x, y, 2.0, 2.0).into_iter().rev().collect::<Ring>();
    let square = rectangle(0.0, 0.0, 10.0, 10.0);
    let options = FillOptions::DEFAULT.with_fill_rule(FillRule::Positive);
    assert_eq!(checked(&[square.clone(), hole(9.0, 4.0)], options).area(), 98.0);
    assert_eq!(checked(&[square, hole(2.0, 2.0), hole(3.0, 3.0)], options).area(), 93.0);
    assert_eq!(checked(&[hole(0.0, 0.0)], options).area(), 0.0);
}

#[test]
fn a_region_labels_a_floor_without_changing_it() {
    let mut shape = shape_of(&[rectangle(0.0, 0.0, 10.0, 10.0)]);
    assert_eq!(fill(&shape, FillOptions::DEFAULT).regions, []);
    shape.add_region(&rectangle(6.0, 6.0, 9.0, 9.0), 7).add_region(&rectangle(7.0, 7.0, 1.0, 1.0), 0);
    let mesh = fill(&shape, FillOptions::DEFAULT);
    assert_eq!(areas_by_region(&mesh), BTreeMap::from([(0, 85.0), (7, 15.0)]));
}

fn area(corners: &[DVec2]) -> f64 {
    let next = corners.iter().cycle().skip(1);
    corners.iter().zip(next).map(|(a, b)| a.perp_dot(*b)).sum::<f64>() / 2.0
}

fn areas_by_region(mesh: &Triangulation) -> BTreeMap<u32, f64> {
    let mut areas = BTreeMap::new();
    for (triangle, corners) in mesh.corners().enumerate() {
        *areas.entry(mesh.region(triangle)).or_default() += area(&corners.map(DVec2::from));
    }
    areas
}

fn rings() -> impl Strategy<Value = Vec<Ring>> {
    prop_oneof![scribbles(), grid_scribbles(1.0), vec(star(), 1..3), vec(skyline(), 1)]
}

fn floor(rings: &[Ring], regions: &[Ring], options: FillOptions) -> Triangulation {
    let mut shape = shape_of(rings);
    for (ring, label) in regions.iter().zip(1..) {
        shape.add_region(ring, label);
    }
    fill(&shape, options)
}

fn winding() -> impl Strategy<Value = (FillOptions, f32)> {
    prop_oneof![
        Just((FillOptions::DEFAULT, 1.0)),
        Just((FillOptions::DEFAULT.with_winding(Winding::Clockwise), -1.0))
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_part_of_a_triangle_is_in_the_last_region_over_it(rings in rings(), regions in rings(), refine: bool) {
        let options = if refine { FillOptions::DEFAULT.with_max_area(0.3) } else { FillOptions::DEFAULT };
        let mesh = floor(&rings, &regions, options);
        prop_assert!((mesh.area() - floor(&rings, &[], options).area()).abs() < 1e-9);
        prop_assert_eq!(mesh.regions.len(), mesh.triangles.len());
        for (corners, &label) in mesh.corners().zip(&mesh.regions) {
            let corners = corners.map(DVec2::from);
            if area(&corners) < 1e-9 {
                continue;
            }
            for corner in corners {
                let point = corner.lerp(corners.iter().sum::<DVec2>() / 3.0, 0.05);
                let last = regions.iter().rposition(|ring| winding_number(ring, point.into()) != 0);
                prop_assert_eq!(label as usize, last.map_or(0, |index| index + 1));
            }
        }
    }

    #[test]
    fn convex_parts_cover_each_region(rings in rings(), regions in rings(), (options, sign) in winding()) {
        let mesh = floor(&rings, &regions, options);
        let mut areas = areas_by_region(&mesh);
        for part in mesh.convex_parts() {
            let corners: Vec<DVec2> = part.corners.iter().map(|&i| mesh.vertices[i as usize].into()).collect();
            for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                prop_assert!(corners.iter().all(|c| f64::from(sign) * (b - a).perp_dot(c - a) > -1e-12));
            }
            *areas.get_mut(&part.region).unwrap() -= area(&corners);
        }
        prop_assert!(areas.values().all(|rest| rest.abs() < 1e-9), "{areas:?}");
    }

    #[test]
    fn a_reflex_corner_costs_at_most_two_parts(ring in prop_oneof![star(), skyline()]) {
        let mesh = floor(std::slice::from_ref(&ring), &[], FillOptions::DEFAULT);
        let mut corners: Vec<DVec2> = ring.iter().map(|&point| point.into()).collect();
        corners.extend_from_within(..2);
        corners.dedup();
        let reflex = corners.windows(3).filter(|w| (w[1] - w[0]).perp_dot(w[2] - w[1]) < 0.0).count();
        prop_assert!(mesh.convex_parts().len() <= 2 * reflex + 1);
    }

    #[test]
    fn a_slab_with_y_up_is_solid_and_evenly_textured(
        rings in grid_scribbles(1.0), regions in grid_scribbles(1.0), (options, sign) in winding(),
        height in prop_oneof![0.5..4.0_f32, -4.0..-0.5_f32],
    ) {
        let mesh = floor(&rings, &regions, options);
        let slab = mesh.extrude_y(height);
        prop_assert_eq!(slab.regions.len(), slab.triangles.len());
        prop_assert_eq!(&slab.regions[..mesh.regions.len()], &mesh.regions);
        let mut volume = 0.0;
        for (index, triangle) in slab.triangles.iter().enumerate() {
            let [a, b, c] = triangle.map(|corner| Vec3::from(slab.positions[corner as usize]));
            let [u, v, w] = triangle.map(|corner| Vec2::from(slab.uvs[corner as usize]));
            let normal = Vec3::from(slab.normals[triangle[0] as usize]);
            let facing = sign * (b - a).cross(c - a);
            prop_assert!(facing.abs_diff_eq(normal * facing.length(), 1e-4));
            if index < mesh.triangles.len() {
                prop_assert_eq!([a.y, normal.y], [height.max(0.0), 1.0]);
            }
            // Only the underside shows the texture mirrored. With v down, a front has a negative area.
            let textured = -sign * (v - u).perp_dot(w - u) * if normal.y < 0.0 { -1.0 } else { 1.0 };
            prop_assert!((textured - facing.length()).abs() < 1e-3, "{textured} for {facing}");
            volume += sign * a.cross(b).dot(c) / 6.0;
        }
        prop_assert!((volume - mesh.area() as f32 * height.abs()).abs() < 1e-2);
    }
}

#[test]
fn a_walls_texture_has_one_seam_for_each_loop() {
    let rings = [rectangle(0.0, 0.0, 10.0, 7.0), rectangle(1.0, 1.0, 2.0, 3.0)];
    let slab = floor(&rings, &[], FillOptions::DEFAULT).extrude_y(-1.0);
    let walls = slab.positions.iter().zip(&slab.uvs).skip(16).filter(|(position, _)| position[1] == 0.0);
    let mut corners: Vec<_> =
        walls.map(|(&[x, _, z], &[u, _])| [x, z, u].map(|value| value as i32)).collect();
    corners.sort_unstable();
    corners.dedup();
    assert_eq!(corners.len(), 8 + 2);
}
