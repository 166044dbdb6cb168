//! From a picture to a maze: the same meshes go to the physics and to Bevy.

use std::path::Path;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use wwm_maze_core::{BuildOptions, Geometry, Page, ShadedMesh, Spot};
use wwm_physics::{BallState, Ghost, Ghosts, Material, Pose};

#[derive(Clone, Copy)]
pub enum Prize {
    Gem(Entity),
    Goal,
}

pub struct Spawned {
    pub start: BallState,
    pub middle: Vec3,
    pub prizes: Ghosts<Prize>,
}

pub fn spawn(
    picture: &Path,
    world: &mut wwm_physics::World,
    commands: &mut Commands,
    meshes: &mut Assets<Mesh>,
    materials: &mut Assets<StandardMaterial>,
    images: &mut Assets<Image>,
) -> Result<Spawned> {
    let page = Page::load(picture)?;
    let stage = wwm_maze_core::build_stage(&page, 0, &BuildOptions::DEFAULT.with_lifts(0))?;
    let geometry = Geometry::new(&stage)?;
    for solid in [&geometry.floor, &geometry.walls, &geometry.rails] {
        let mesh = wwm_physics::Mesh::new(&solid.positions, &solid.triangles)?;
        world.add_static(&mesh, Pose::from_arrays([0.0; 3], Quat::IDENTITY.to_array()), Material::DEFAULT)?;
    }

    let texture = page.texture(&stage);
    let texture = images.add(image(texture.dimensions().into(), texture.into_raw()));
    let page =
        materials.add(StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..texture.into() });
    let [blue, green, yellow, teal, pink] =
        [[40, 110, 220], [70, 195, 100], [255, 200, 40], [20, 190, 200], [255, 60, 140]]
            .map(|[red, green, blue]| materials.add(Color::srgb_u8(red, green, blue)));
    let mut add = |mesh: Mesh, material: &Handle<StandardMaterial>, transform: Transform| {
        commands.spawn((Mesh3d(meshes.add(mesh)), MeshMaterial3d(material.clone()), transform)).id()
    };
    for island in &geometry.islands {
        add(convert(&island.top), &page, default());
        add(convert(&island.sides), &blue, default());
        for pair in island.rails.iter().flat_map(|feet| feet.windows(2)) {
            let [from, to] = [pair[0], pair[1]].map(|foot| Vec3::from(foot.to_array()) + Vec3::Y * 0.15);
            let rail = Cuboid::new(0.12, 0.3, from.distance(to) + 0.06);
            add(rail.into(), &yellow, Transform::from_translation(from.midpoint(to)).looking_at(to, Vec3::Y));
        }
    }
    for deck in &geometry.decks {
        add(convert(&deck.top), &green, default());
        add(convert(&deck.sides), &green, default());
    }

    let above = |spot: Spot| stage.floor_at(spot) + wwm_physics::glam::Vec3::Y * 0.5;
    let at = |spot: Spot| Transform::from_translation(above(spot).to_array().into());
    let mut prizes = Ghosts::new();
    for &spot in stage.small_items.iter().chain(&stage.large_items) {
        let gem = add(Sphere::new(0.22).mesh().ico(0)?, &teal, at(spot));
        prizes.add(Ghost::sphere(above(spot), 0.3, Prize::Gem(gem)).one_shot())?;
    }
    add(Torus::new(0.7, 0.95).into(), &pink, at(stage.goal));
    prizes.add(Ghost::sphere(above(stage.goal), 0.5, Prize::Goal))?;
    let corners = geometry.floor.positions.iter().map(|corner| Vec3::from(corner.to_array()));
    let middle = corners.clone().fold(Vec3::MAX, Vec3::min).midpoint(corners.fold(Vec3::MIN, Vec3::max));
    Ok(Spawned { start: BallState::at(above(stage.start)), middle, prizes })
}

pub fn image([width, height]: [u32; 2], rgba: Vec<u8>) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        rgba,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    )
}

fn convert(mesh: &ShadedMesh) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter(mesh.positions.iter().map(|it| it.to_array())),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_NORMAL,
            Vec::from_iter(mesh.normals.iter().map(|it| it.to_array())),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_UV_0,
            Vec::from_iter(mesh.uvs.iter().map(|it| it.to_array())),
        )
        .with_inserted_indices(Indices::U32(mesh.triangles.as_flattened().to_vec()))
}
