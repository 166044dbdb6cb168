//! A stage in three dimensions.

mod mesh;

use glam::{Vec2, Vec3};
use wwm_triangulate::{FillOptions, Triangulation, Triangulator};

pub use self::mesh::{Mesh, ShadedMesh};
use crate::element::letters;
use crate::element::lift::Lift;
use crate::plane;
use crate::stage::mouth::{self, Mouth, Shore};
use crate::{BridgeKind, Element, ElementKind, Ferry, Stage, StageFault, Strictness, Tile};

/// A stage's meshes as plain data, in world units (see [`Stage::to_world`]).
///
/// `floor`, `walls`, `rails` and `bridge_rails` are for collisions; `islands`, `decks` and `elements` are the same
/// surfaces part by part, for drawing. `lifts`, `ferries` and `tiles` move, and serve both.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Geometry {
    /// The tops of all islands and decks, facing up. They share their vertices where they meet.
    pub floor: Mesh,
    /// The sides and undersides of islands and decks, letters, and the face under each lift's upper end.
    pub walls: Mesh,
    /// Upright strips without thickness on the coasts, [`Geometry::RAIL_HEIGHT`] high and facing the land.
    pub rails: Mesh,
    /// The same along both sides of every lift (for its whole rise) and every deck but a beam, for an easier game.
    pub bridge_rails: Mesh,
    /// A part for each of [`Stage::islands`].
    pub islands: Vec<IslandPart>,
    /// The bridges that are decks.
    pub decks: Vec<DeckPart>,
    /// The bridges that are lifts.
    pub lifts: Vec<Lift>,
    /// The bridges that are ferries.
    pub ferries: Vec<Ferry>,
    /// A part for each of [`Stage::elements`].
    pub elements: Vec<ElementPart>,
    /// The tiles of all elements of that kind.
    pub tiles: Vec<Tile>,
    /// For each triangle of `floor`: 0 where it is plain, and on ice, rough ground or a conveyor one more than that
    /// element's index.
    pub floor_regions: Vec<u32>,
}

/// One element, in world units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ElementPart {
    /// What it is.
    pub kind: ElementKind,
    /// Its middle, on the floor.
    pub center: Vec3,
    /// Its extent along x and z.
    pub size: Vec2,
    /// The level unit vector along which it pushes or turns.
    pub direction: Vec3,
    /// The tops of letters, [`Geometry::LETTER_HEIGHT`] above the floor; empty for other kinds.
    pub top: ShadedMesh,
    /// Their sides.
    pub sides: ShadedMesh,
}

/// One island, for drawing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct IslandPart {
    /// The surface that shows the page, with a hole under any tiles.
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
    /// Its index in [`Stage::crossings`].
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
    /// How high letters stand above the floor.
    pub const LETTER_HEIGHT: f32 = 0.9;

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
        let (mut islands, regions): (Vec<_>, Vec<_>) = parts.collect::<Result<_, _>>()?;

        let mut decks = Vec::new();
        let mut lifts = Vec::new();
        let mut ferries = Vec::new();
        let mut bridge_rails = ShadedMesh::default();
        for (bridge, ends) in mouths.iter().enumerate() {
            match stage.crossing(bridge).kind {
                BridgeKind::Lift => {
                    let lift = Lift::new(stage, bridge, ends);
                    lift.add_shaft(&mut islands[lift.islands[1]].sides, &mut bridge_rails);
                    lifts.push(lift);
                }
                BridgeKind::Ferry => ferries.push(Ferry::new(stage, bridge)),
                BridgeKind::Gap => {}
                BridgeKind::Deck => {
                    let DeckPart { bridge, top, sides, edges } = deck_part(stage, bridge, ends);
                    if stage.format == Stage::FORMAT || !stage.crossing(bridge).is_beam(stage.ball_radius) {
                        add_rail(&mut bridge_rails, &edges[0]);
                        add_rail(&mut bridge_rails, &[edges[1][1], edges[1][0]]);
                    }
                    let [top, sides] = [top, sides].map(|mesh| mesh.with_page_uvs(page_size));
                    decks.push(DeckPart { bridge, top, sides, edges });
                }
            }
        }
        let parts = stage.elements.iter().enumerate().map(|(index, element)| {
            let fault = StageFault::BadElement { element: index, problem: "has rings that are no shape" };
            element_part(stage, element, page_size).ok_or(fault)
        });
        let elements = parts.collect::<Result<Vec<_>, _>>()?;
        for IslandPart { top, sides, .. } in &mut islands {
            *top = std::mem::take(top).with_page_uvs(page_size);
            *sides = std::mem::take(sides).with_page_uvs(page_size);
        }
        let mut rails = ShadedMesh::default();
        for feet in islands.iter().flat_map(|island| &island.rails) {
            add_rail(&mut rails, feet);
        }

        let floor =
            Mesh::welded(islands.iter().map(|part| &part.top).chain(decks.iter().map(|part| &part.top)));
        let mut floor_regions = regions.concat();
        floor_regions.resize(floor.triangles.len(), 0);
        let sides = islands.iter().map(|part| &part.sides).chain(decks.iter().map(|part| &part.sides));
        Ok(Self {
            floor,
            floor_regions,
            walls: Mesh::welded(sides.chain(elements.iter().flat_map(|part| [&part.top, &part.sides]))),
            rails: Mesh::welded([&rails]),
            bridge_rails: Mesh::welded([&bridge_rails]),
            islands,
            decks,
            lifts,
            ferries,
            elements,
            tiles: Tile::all_of(stage),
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

/// The level surface that `rings` enclose.
fn flat_top(stage: &Stage, rings: &[&[Vec2]], height: f32) -> Option<ShadedMesh> {
    // Physics meets the triangles in this order, and stored recordings must replay.
    let options = FillOptions::DEFAULT.with_stable_order(true);
    let mut flat = Triangulation::default();
    Triangulator::new().fill_rings(rings, &options, &mut flat).ok()?;
    Some(ShadedMesh {
        positions: flat
            .vertices
            .iter()
            .map(|&[x, y]| stage.to_world(Vec2::new(x as f32, y as f32), height))
            .collect(),
        normals: vec![Vec3::Y; flat.vertices.len()],
        uvs: Vec::new(),
        // The page's y points down, which turns the winding round.
        triangles: flat.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect(),
    })
}

/// Also returns the floor's region for each triangle of the top.
fn island_part(stage: &Stage, island: usize, shores: &[Shore]) -> Result<(IslandPart, Vec<u32>), StageFault> {
    let height = stage.islands[island].height;
    let to_world = |at: Vec2| stage.to_world(at, height);
    let patches =
        stage.elements.iter().zip(1..).filter(|(own, _)| own.island == island && own.kind.replaces_floor());
    // Counter-clockwise on the page, as a lake's coast runs.
    let patches: Vec<_> = patches
        .map(|(element, region)| (element.kind, region, [0, 3, 2, 1].map(|i| element.area().corners()[i])))
        .collect();
    let coasts = shores.iter().map(|shore| &shore.points[..]);
    let rings: Vec<&[Vec2]> = coasts.clone().chain(patches.iter().map(|patch| &patch.2[..])).collect();
    let mut top = flat_top(stage, &rings, height).ok_or(StageFault::BadOutline { island })?;
    let mut regions = vec![0; top.triangles.len()];
    for (_, region, corners) in patches.iter().filter(|patch| patch.0 != ElementKind::Tiles) {
        top.add_quad(corners.map(to_world));
        regions.extend([region; 2]);
    }

    let mut sides = ShadedMesh::default();
    let pits = patches.iter().filter(|patch| patch.0 == ElementKind::Tiles).map(|patch| &patch.2[..]);
    for edge in coasts.chain(pits).flat_map(plane::edges) {
        sides.add_wall(to_world(edge.a), to_world(edge.b), Geometry::ISLAND_THICKNESS);
    }
    sides.add_underside(&top, Geometry::ISLAND_THICKNESS);
    let rails = stage.rails.iter().filter(|rail| rail.island == island);
    let rails = rails.map(|rail| rail.points.iter().copied().map(to_world).collect()).collect();
    Ok((IslandPart { top, sides, rails }, regions))
}

fn element_part(stage: &Stage, element: &Element, page_size: Vec2) -> Option<ElementPart> {
    let diameter = 2.0 * stage.ball_radius;
    let mut top = ShadedMesh::default();
    let mut sides = ShadedMesh::default();
    if element.kind == ElementKind::Letters {
        let height = stage.islands[element.island].height + Geometry::LETTER_HEIGHT * diameter;
        let rings = letters::oriented_rings(element);
        top = flat_top(stage, &rings.iter().map(Vec::as_slice).collect::<Vec<_>>(), height)?;
        for edge in rings.iter().flat_map(|ring| plane::edges(ring)) {
            sides.add_wall(
                stage.to_world(edge.a, height),
                stage.to_world(edge.b, height),
                Geometry::LETTER_HEIGHT,
            );
        }
    }
    Some(ElementPart {
        kind: element.kind,
        center: stage.floor_at(element.spot()),
        size: element.size / diameter,
        direction: Vec3::new(element.direction.x, 0.0, element.direction.y).normalize(),
        top: top.with_page_uvs(page_size),
        sides: sides.with_page_uvs(page_size),
    })
}

fn deck_part(stage: &Stage, bridge: usize, ends: &[Mouth; 2]) -> DeckPart {
    let heights = stage.crossing(bridge).islands.map(|island| stage.islands[island].height);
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
