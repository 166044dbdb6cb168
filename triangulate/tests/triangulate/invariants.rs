//! What must hold for every result, checked without the crate's own geometry.

use std::collections::{BTreeMap, BTreeSet};

use robust::{Coord, incircle, orient2d};
use wwm_triangulate::{FillOptions, FillRule, Shape, Triangulation, Triangulator};

pub(crate) type Xy = [f64; 2];
pub(crate) type Ring = Vec<Xy>;

pub(crate) fn rectangle(x: f64, y: f64, width: f64, height: f64) -> Ring {
    vec![[x, y], [x + width, y], [x + width, y + height], [x, y + height]]
}

pub(crate) fn fill(shape: &Shape, options: FillOptions) -> Triangulation {
    let mut mesh = Triangulation::default();
    Triangulator::new().fill(shape, &options, &mut mesh).unwrap();
    mesh
}

pub(crate) fn shape_of(rings: &[Ring]) -> Shape {
    let mut shape = Shape::new();
    for ring in rings {
        shape.add_ring(ring);
    }
    shape
}

fn coord([x, y]: Xy) -> Coord<f64> {
    Coord { x, y }
}

fn edges(rings: &[Ring]) -> impl Iterator<Item = (Xy, Xy)> {
    rings.iter().flat_map(|ring| (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()])))
}

fn distance_to_edge(point: Xy, (a, b): (Xy, Xy)) -> f64 {
    let [point, a, b] = [point, a, b].map(glam::DVec2::from);
    let along = if a == b { 0.0 } else { (point - a).dot(b - a) / a.distance_squared(b) };
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

/// How often a ring runs round a point, from the sum of the angles that its edges cover.
pub(crate) fn winding_number(ring: &Ring, point: Xy) -> i32 {
    let toward = |corner: Xy| glam::DVec2::from(corner) - glam::DVec2::from(point);
    let angle = |(a, b)| toward(a).perp_dot(toward(b)).atan2(toward(a).dot(toward(b)));
    (edges(std::slice::from_ref(ring)).map(angle).sum::<f64>() / std::f64::consts::TAU).round() as i32
}

/// The filled area by another method: trapezoids between the heights at which anything happens.
fn true_area(rings: &[Ring], rule: FillRule) -> f64 {
    let mut heights: Vec<f64> = rings.iter().flatten().map(|point| point[1]).collect();
    let side = |a, b, c| orient2d(coord(a), coord(b), coord(c));
    for (a, b) in edges(rings) {
        for (c, d) in edges(rings) {
            let before = side(a, b, c);
            let after = side(a, b, d);
            if before > 0.0 && after < 0.0 && side(c, d, a) * side(c, d, b) < 0.0 {
                heights.push(c[1] + (d[1] - c[1]) * before / (before - after));
            }
        }
    }
    heights.sort_by(f64::total_cmp);
    heights.dedup();
    let mut area = 0.0;
    for band in heights.windows(2) {
        let y = band[0].midpoint(band[1]);
        let mut hits: Vec<(f64, i32)> = edges(rings)
            .filter(|(a, b)| (a[1] <= y) != (b[1] <= y))
            .map(|(a, b)| {
                (a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]), if a[1] < b[1] { 1 } else { -1 })
            })
            .collect();
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut winding = 0;
        for pair in hits.windows(2) {
            winding += pair[0].1;
            let is_filled = match rule {
                FillRule::NonZero => winding != 0,
                // The left side of a counter-clockwise ring runs down.
                FillRule::Positive => winding < 0,
                FillRule::Negative => winding > 0,
                _ => winding % 2 != 0,
            };
            if is_filled {
                area += (pair[1].0 - pair[0].0) * (band[1] - band[0]);
            }
        }
    }
    area
}

/// Triangulates `rings` and asserts area, orientation, boundary, neighbours and the Delaunay condition.
pub(crate) fn checked(rings: &[Ring], options: FillOptions) -> Triangulation {
    let mesh = fill(&shape_of(rings), options.with_neighbors(true));
    let input = rings.concat();
    assert_eq!(mesh.vertices[..input.len()], input);
    let size = input.as_flattened().iter().fold(0.0, |size, value| value.abs().max(size));
    let expected = true_area(rings, options.fill_rule);
    assert!((mesh.area() - expected).abs() <= 1e-11 * size * size, "area {}, not {expected}", mesh.area());

    let at = |vertex: u32| mesh.vertices[vertex as usize];
    let mut sides = BTreeMap::new();
    for (index, &[a, b, c]) in mesh.triangles.iter().enumerate() {
        assert!(orient2d(coord(at(a)), coord(at(b)), coord(at(c))) > 0.0, "flat or clockwise");
        for (side, apex) in [((a, b), c), ((b, c), a), ((c, a), b)] {
            assert!(sides.insert(side, (index as u32, apex)).is_none(), "triangles overlap");
        }
    }
    let on_a_ring = |a, b| {
        edges(rings).any(|edge| [a, b].iter().all(|&end| distance_to_edge(at(end), edge) <= 1e-11 * size))
    };
    for (&(a, b), &(triangle, c)) in &sides {
        let beyond = sides.get(&(b, a));
        let corner = mesh.triangles[triangle as usize].iter().position(|&corner| corner == a).unwrap();
        assert_eq!(mesh.neighbors[triangle as usize][corner], beyond.map(|beyond| beyond.0));
        let delaunay = beyond
            .is_some_and(|&(_, d)| incircle(coord(at(a)), coord(at(b)), coord(at(c)), coord(at(d))) <= 0.0);
        assert!(delaunay || on_a_ring(a, b), "{a}-{b} is a gap, a T-junction or not Delaunay");
    }
    // Refinement splits edges at rounded points, so only the tolerant check above applies to it.
    if mesh.repairs.is_empty() && options.max_area.is_none() && options.fill_rule == FillRule::EvenOdd {
        let key = |(a, b): (Xy, Xy)| BTreeSet::from([a, b].map(|point| point.map(f64::to_bits)));
        let boundary: BTreeSet<_> = mesh.boundary().iter().map(|&[a, b]| key((at(a), at(b)))).collect();
        assert_eq!(boundary, edges(rings).filter(|(a, b)| a != b).map(key).collect());
    }
    mesh
}
