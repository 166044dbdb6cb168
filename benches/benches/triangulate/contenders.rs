//! Each library, with its buffers kept between calls where it allows that.

use i_triangle::float::triangulation::Triangulation as FloatTriangulation;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation as _};
use wwm_triangulate::{FillOptions, Triangulation, Triangulator};

use crate::outlines::Ring;

/// Triangulates a ring. If given a list, it also adds each triangle's corners to it.
pub(crate) type Contender = Box<dyn FnMut(&Ring, Option<&mut Vec<[[f64; 2]; 3]>>)>;

pub(crate) fn all() -> [(&'static str, Contender); 7] {
    [
        ("ours", ours()),
        ("spade", spade()),
        ("i_triangle", i_triangle(true)),
        ("i_triangle_unchecked", i_triangle(false)),
        ("lyon", lyon()),
        ("earcut", earcut(false)),
        ("earcut_with_flips", earcut(true)),
    ]
}

fn report(indices: &[u32], at: impl Fn(usize) -> [f64; 2], list: Option<&mut Vec<[[f64; 2]; 3]>>) {
    let triangles = std::hint::black_box(indices).as_chunks::<3>().0;
    if let Some(list) = list {
        list.extend(triangles.iter().map(|corners| corners.map(|corner| at(corner as usize))));
    }
}

fn ours() -> Contender {
    let (mut triangulator, mut mesh) = (Triangulator::new(), Triangulation::default());
    Box::new(move |ring, list| {
        triangulator.fill_rings(&[ring], &FillOptions::DEFAULT, &mut mesh).unwrap();
        report(mesh.triangles.as_flattened(), |i| mesh.vertices[i], list);
    })
}

/// A bulk load, then a flood of the inside from the ring's first edge.
fn spade() -> Contender {
    let (mut seen, mut pending, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    Box::new(move |ring, list| {
        let points = ring.iter().map(|&[x, y]| Point2::new(x, y)).collect();
        let edges = (0..ring.len()).map(|i| [i, (i + 1) % ring.len()]).collect();
        let cdt = ConstrainedDelaunayTriangulation::<Point2<f64>>::bulk_load_cdt(points, edges).unwrap();
        seen.clear();
        seen.resize(cdt.num_all_faces(), false);
        indices.clear();
        let [from, to] = [0, 1].map(spade::handles::FixedVertexHandle::from_index);
        pending.push(cdt.get_edge_from_neighbors(from, to).unwrap().fix());
        while let Some(edge) = pending.pop() {
            let edge = cdt.directed_edge(edge);
            if !std::mem::replace(&mut seen[edge.face().index()], true) {
                let sides = [edge, edge.next(), edge.prev()];
                indices.extend(sides.map(|side| side.from().index() as u32));
                pending.extend(
                    sides.iter().filter(|side| !side.is_constraint_edge()).map(|side| side.rev().fix()),
                );
            }
        }
        report(&indices, |i| ring[i], list);
    })
}

/// Unless `checked`, it trusts the ring to be simple and counter-clockwise.
fn i_triangle(checked: bool) -> Contender {
    let mut triangulator = i_triangle::float::triangulator::Triangulator::<u32>::default();
    triangulator.delaunay(true);
    let mut mesh = FloatTriangulation { points: Vec::new(), indices: Vec::new() };
    Box::new(move |ring, list| {
        if checked {
            triangulator.triangulate_into(ring, &mut mesh);
        } else {
            triangulator.uncheck_triangulate_into(ring, &mut mesh);
        }
        report(&mesh.indices, |i| mesh.points[i], list);
    })
}

fn lyon() -> Contender {
    use lyon_tessellation::{
        BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers, math, path,
    };
    let (mut tessellator, mut points) = (FillTessellator::new(), Vec::new());
    let mut mesh = VertexBuffers::<[f32; 2], u32>::new();
    Box::new(move |ring, list| {
        points.clear();
        points.extend(ring.iter().map(|&[x, y]| math::point(x as f32, y as f32)));
        mesh.clear();
        let mut builder = BuffersBuilder::new(&mut mesh, |vertex: FillVertex| vertex.position().to_array());
        let polygon = path::Polygon { points: &points, closed: true };
        tessellator.tessellate_polygon(polygon, &FillOptions::DEFAULT, &mut builder).unwrap();
        report(&mesh.indices, |i| mesh.vertices[i].map(f64::from), list);
    })
}

fn earcut(flips: bool) -> Contender {
    let mut refiner = earcut::Refiner::new();
    let (mut earcut, mut indices) = (earcut::Earcut::new(), Vec::<u32>::new());
    Box::new(move |ring, list| {
        earcut.earcut(ring.iter().copied(), &[], &mut indices);
        if flips {
            refiner.refine(&mut indices, ring);
        }
        report(&indices, |i| ring[i], list);
    })
}
