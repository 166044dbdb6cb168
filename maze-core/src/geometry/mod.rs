//! A stage in three dimensions.

mod mesh;

use glam::{Vec2, Vec3};

pub use self::mesh::{Mesh, ShadedMesh};
use crate::element::lift::Lift;
use crate::plane;
use crate::stage::mouth::{self, Mouth, Shore};
use crate::{BridgeKind, Stage, StageFault, Strictness};

/// A stage's meshes as plain data, in world units (see [`Stage::to_world`]).
///
/// `floor`, `walls`, `rails` and `bridge_rails` are for collisions; `islands` and `decks` are the same
/// surfaces part by part, for drawing. `lifts` serve both.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Geometry {
    /// The tops of all islands and decks, facing up. They share their vertices where they meet.
    pub floor: Mesh,
    /// The sides and undersides of islands and decks, and the face under each lift's upper end.
    pub walls: Mesh,
    /// Upright strips without thickness on the coasts, [`Geometry::RAIL_HEIGHT`] high and facing the land.
    pub rails: Mesh,
    /// The same along both sides of every deck and lift (for the lift's whole rise), for an easier game.
    pub bridge_rails: Mesh,
    /// A part for each of [`Stage::islands`].
    pub islands: Vec<IslandPart>,
    /// The bridges that are decks.
    pub decks: Vec<DeckPart>,
    /// The bridges that are lifts.
    pub lifts: Vec<Lift>,
}

/// One island, for drawing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct IslandPart {
    /// The surface that shows the page.
    pub top: ShadedMesh,
    /// The slab's sides and underside, and the faces that lifts rise along.
    pub sides: ShadedMesh,
    /// The feet of its rails, as polylines on the coast. A closed one repeats its first point.
    pub rails: Vec<Vec<Vec3>>,
}

/// One deck, for drawing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeckPart {
    /// Its index in [`Stage::bridges`].
    pub bridge: usize,
    /// The surface that the ball rolls on.
    pub top: ShadedMesh,
    /// The slab's sides and underside.
    pub sides: ShadedMesh,
    /// Its left and right edge, each from the bridge's `from` to its `to`: the feet of its optional rails.
    pub edges: [[Vec3; 2]; 2],
}

impl Geometry {
    /// How high rails stand above the floor.
    pub const RAIL_HEIGHT: f32 = 0.6;
    /// How thick islands are.
    pub const ISLAND_THICKNESS: f32 = 0.5;
    /// How thick decks are.
    pub const DECK_THICKNESS: f32 = 0.25;

    /// Makes the meshes of a stage.
    ///
    /// # Errors
    /// If the stage is not [sound](Strictness::Sound).
    pub fn new(stage: &Stage) -> Result<Self, StageFault> {
        stage.check(Strictness::Sound)?;
        let page_size = Vec2::new(stage.width as f32, stage.height as f32) / (2.0 * stage.ball_radius);
        let stage = &*stage.normalized();
        let mouths = stage.mouths()?;
        let shores = stage.shores(&mouths);
        let parts = shores.iter().enumerate().map(|(island, shores)| island_part(stage, island, shores));
        let mut islands = parts.collect::<Result<Vec<_>, _>>()?;

        let mut decks = Vec::new();
        let mut lifts = Vec::new();
        let mut bridge_rails = ShadedMesh::default();
        for (bridge, ends) in mouths.iter().enumerate() {
            if stage.bridges[bridge].kind == BridgeKind::Lift {
                let lift = Lift::new(stage, bridge, ends);
                lift.add_shaft(&mut islands[lift.islands[1]].sides, &mut bridge_rails);
                lifts.push(lift);
            } else {
                let DeckPart { bridge, top, sides, edges } = deck_part(stage, bridge, ends);
                add_rail(&mut bridge_rails, &edges[0]);
                add_rail(&mut bridge_rails, &[edges[1][1], edges[1][0]]);
                decks.push(DeckPart {
                    bridge,
                    top: top.with_page_uvs(page_size),
                    sides: sides.with_page_uvs(page_size),
                    edges,
                });
            }
        }
        for IslandPart { top, sides, .. } in &mut islands {
            *top = std::mem::take(top).with_page_uvs(page_size);
            *sides = std::mem::take(sides).with_page_uvs(page_size);
        }
        let mut rails = ShadedMesh::default();
        for feet in islands.iter().flat_map(|island| &island.rails) {
            add_rail(&mut rails, feet);
        }

        Ok(Self {
            floor: Mesh::welded(
                islands.iter().map(|part| &part.top).chain(decks.iter().map(|part| &part.top)),
            ),
            walls: Mesh::welded(
                islands.iter().map(|part| &part.sides).chain(decks.iter().map(|part| &part.sides)),
            ),
            rails: Mesh::welded([&rails]),
            bridge_rails: Mesh::welded([&bridge_rails]),
            islands,
            decks,
            lifts,
        })
    }
}

/// Adds a rail that faces right on the page, which is where the builder's rails have their land.
fn add_rail(mesh: &mut ShadedMesh, feet: &[Vec3]) {
    let up = Vec3::Y * Geometry::RAIL_HEIGHT;
    for pair in feet.windows(2) {
        mesh.add_quad([pair[0], pair[1], pair[1] + up, pair[0] + up]);
    }
}

fn island_part(stage: &Stage, island: usize, shores: &[Shore]) -> Result<IslandPart, StageFault> {
    let to_world = |at: Vec2| stage.to_world(at, stage.islands[island].height);
    let rings: Vec<&[Vec2]> = shores.iter().map(|shore| &shore.points[..]).collect();
    let flat = wwm_triangulate::triangulate(&rings).map_err(|_| StageFault::BadOutline { island })?;
    let top = ShadedMesh {
        positions: flat.vertices.iter().map(|&[x, y]| to_world(Vec2::new(x as f32, y as f32))).collect(),
        normals: vec![Vec3::Y; flat.vertices.len()],
        uvs: Vec::new(),
        // The page's y points down, which turns the winding round.
        triangles: flat.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect(),
    };
    let mut sides = ShadedMesh::default();
    for edge in rings.iter().flat_map(|ring| plane::edges(ring)) {
        sides.add_wall(to_world(edge.a), to_world(edge.b), Geometry::ISLAND_THICKNESS);
    }
    sides.add_underside(&top, Geometry::ISLAND_THICKNESS);
    let rails = stage.rails.iter().filter(|rail| rail.island == island);
    let rails = rails.map(|rail| rail.points.iter().copied().map(to_world).collect()).collect();
    Ok(IslandPart { top, sides, rails })
}

fn deck_part(stage: &Stage, bridge: usize, ends: &[Mouth; 2]) -> DeckPart {
    let heights = stage.bridges[bridge].islands.map(|island| stage.islands[island].height);
    let flat = mouth::outline(ends);
    let corners: [Vec3; 4] = std::array::from_fn(|corner| stage.to_world(flat[corner], heights[corner / 2]));
    let [from_left, from_right, to_right, to_left] = corners;
    let mut top = ShadedMesh::default();
    top.add_quad(corners);
    let mut sides = ShadedMesh::default();
    sides.add_wall(from_left, to_left, Geometry::DECK_THICKNESS);
    sides.add_wall(to_right, from_right, Geometry::DECK_THICKNESS);
    sides.add_underside(&top, Geometry::DECK_THICKNESS);
    DeckPart { bridge, top, sides, edges: [[from_left, to_left], [from_right, to_right]] }
}
