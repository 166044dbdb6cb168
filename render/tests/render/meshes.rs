//! Shapes and merging, which need no device.

use std::f32::consts::PI;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wwm_render::glam::{Mat4, Vec2, Vec3};
use wwm_render::{Error, Merger, Mesh, Vertex};

fn triangles<'a>(vertices: &'a [Vertex], indices: &'a [u32]) -> impl Iterator<Item = [Vec3; 3]> + 'a {
    indices.chunks(3).map(|corners| [0, 1, 2].map(|i| vertices[corners[i] as usize].position.into()))
}

fn volume(mesh: &Mesh) -> f32 {
    triangles(&mesh.vertices, &mesh.indices).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// The area seen from above, less that seen from below.
fn top_area(mesh: &Mesh) -> f32 {
    triangles(&mesh.vertices, &mesh.indices).map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum()
}

fn assert_normals_face_the_front(mesh: &Mesh) {
    for ([a, b, c], corners) in triangles(&mesh.vertices, &mesh.indices).zip(mesh.indices.chunks(3)) {
        let normals = corners.iter().map(|&index| Vec3::from(mesh.vertices[index as usize].normal));
        assert!(normals.clone().all(Vec3::is_normalized));
        assert!(normals.sum::<Vec3>().dot((b - a).cross(c - a)) >= 0.0, "{a} {b} {c}");
    }
}

fn square(half: f32) -> Vec<Vec2> {
    [[-half, -half], [half, -half], [half, half], [-half, half]].map(Vec2::from).into()
}

#[test]
fn solids_enclose_their_volume_with_faces_outward() {
    let mirror = Mat4::from_scale(Vec3::new(-2.0, 1.0, 1.0));
    for (mesh, expected) in [
        (Mesh::cuboid(Vec3::new(1.0, 2.0, 3.0)), 6.0),
        (Mesh::sphere(1.0, 12), 4.0 / 3.0 * PI),
        (Mesh::sphere(1.0, 12).transformed(mirror).faceted(), 8.0 / 3.0 * PI),
        (Mesh::lathe(&[Vec2::ZERO, Vec2::X, Vec2::X, Vec2::Y * 3.0], 64), PI),
        (Mesh::torus(2.0, 0.5), 0.935 * PI * PI),
    ] {
        assert!((volume(&mesh) / expected - 1.0).abs() < 0.01, "{} is not {expected}", volume(&mesh));
        assert_normals_face_the_front(&mesh);
    }
}

#[test]
fn a_filled_ring_and_its_skirt_make_a_slab_with_a_hole() {
    let mut slab = Mesh::fill(&[square(2.0), square(1.0)]).unwrap().translated(Vec3::Y * 0.5);
    assert_eq!(top_area(&slab), 12.0);
    slab.append(&slab.skirt(0.5).unwrap());
    assert!((volume(&slab) - 6.0).abs() < 1e-4);
    assert_normals_face_the_front(&slab);
}

#[test]
fn a_rail_follows_slopes_and_closes_round_corners() {
    let ramp = Mesh::rail(&[Vec3::ZERO, Vec3::new(4.0, 1.0, 0.0)], 0.5, 0.25).unwrap();
    assert!((top_area(&ramp) - 2.0).abs() < 1e-4);
    assert!(
        ramp.vertices
            .iter()
            .all(|vertex| [0.0, 0.25].contains(&(vertex.position[0] / 4.0 - vertex.position[1])))
    );

    let corners: Vec<_> = square(2.0).iter().cycle().take(5).map(|at| Vec3::new(at.x, 0.5, at.y)).collect();
    let fence = Mesh::rail(&corners, 0.5, 0.5).unwrap();
    assert!(fence.indices.len() / 3 <= 4 * 6 + 4, "six triangles a side, and one seam");
    assert!((volume(&fence) - 4.0).abs() < 1e-4);
    assert_normals_face_the_front(&fence);
}

#[test]
fn broken_meshes_are_refused_and_leave_the_merger_as_it_was() {
    let mut merger = Merger::new();
    let (part, good) = (merger.new_part(), Mesh::plane(Vec2::ONE));
    let with_indices = |indices: &[u32]| Mesh { indices: indices.into(), ..good.clone() };
    assert_eq!(merger.add(part, (), &with_indices(&[0, 1])), Err(Error::PartialTriangle(2)));
    assert_eq!(
        merger.add(part, (), &with_indices(&[0, 1, 4])),
        Err(Error::BadIndex { what: "vertex", index: 4, count: 4 })
    );
    assert_eq!(
        merger.add(part, (), &good.clone().translated(Vec3::NAN)),
        Err(Error::NotFinite { what: "vertex", index: 0 })
    );
    assert!(Merger::new().add(part, (), &good).is_err());
    assert!(merger.finish().vertices().is_empty());
    assert!(
        Mesh::fill(&[[Vec2::NAN]]).is_err() && Mesh::rail(&[Vec3::ZERO, Vec3::INFINITY], 1.0, 1.0).is_err()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn merging_keeps_every_triangle_with_its_material_and_part(objects in prop::collection::vec((0..5_u8, 1..4_u32), 0..20)) {
        let mesh = |index: usize| Mesh::sphere(0.4, objects[index].1).translated(Vec3::X * index as f32);
        let mut merger = Merger::new();
        for (index, &(material, _)) in objects.iter().enumerate() {
            let part = merger.new_part();
            merger.add(part, material, &mesh(index)).unwrap();
        }
        let merged = merger.finish();
        prop_assert!(merged.vertices().iter().all(|vertex| vertex.part as f32 == vertex.position[0].round()));
        for material in 0..5 {
            let mut expected = Mesh::default();
            for index in (0..objects.len()).filter(|&index| objects[index].0 == material) { expected.append(&mesh(index)); }
            let range = merged.batches().iter().find(|batch| batch.material == material).map_or(0..0, |batch| batch.indices.clone());
            let indices = &merged.indices()[range.start as usize..range.end as usize];
            prop_assert!(triangles(merged.vertices(), indices).eq(triangles(&expected.vertices, &expected.indices)));
        }
    }

    #[test]
    fn any_scribble_gives_meshes_that_can_be_merged(points in prop::collection::vec((-4..4_i8, -4..4_i8), 0..12)) {
        let ring: Vec<_> = points.iter().map(|&(x, z)| Vec2::new(x.into(), z.into())).collect();
        let line: Vec<_> = ring.iter().map(|at| Vec3::new(at.x, at.x * 0.1, at.y)).collect();
        let mut merger = Merger::new();
        let (part, top) = (merger.new_part(), Mesh::fill(&[ring]).unwrap());
        for mesh in [top.skirt(1.0).unwrap(), top, Mesh::rail(&line, 0.2, 0.2).unwrap()] {
            merger.add(part, (), &mesh).unwrap();
        }
    }
}

#[test]
fn arrays_become_vertices_even_where_normals_and_uvs_run_out() {
    let positions = [[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    let mesh = Mesh::from_arrays(&positions, &[[1.0, 0.0, 0.0]], &[[0.0; 2], [0.5, 1.0]], &[[0, 1, 2]]);
    assert_eq!(mesh.indices, [0, 1, 2]);
    let [first, second, third] = mesh.vertices[..] else { panic!("{mesh:?}") };
    assert_eq!((first.normal, second.normal), ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]));
    assert_eq!((second.uv, third.uv, third.position), ([0.5, 1.0], [0.0; 2], positions[2]));
}

#[test]
fn colours_mix_between_their_ends() {
    let mix = |share| wwm_render::Color::BLACK.mix(wwm_render::Color::hex(0xff6400), share).0;
    assert_eq!([-1.0, 0.25, 9.0].map(mix), [[0, 0, 0, 255], [64, 25, 0, 255], [255, 100, 0, 255]]);
}
