//! What holds for every stage, checked from its meshes and its data rather than by the builder's own means.

use std::collections::BTreeMap;

use proptest::test_runner::{Config, RngSeed};
use wwm_maze_core::glam::{Vec2, Vec3};
use wwm_maze_core::{
    Bridge, BridgeKind, Geometry, Mesh, Navigator, Route, Spot, Stage, StageFault, Strictness, Surface,
};

/// The same cases on every run; `PROPTEST_CASES` asks for more.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 200,
        failure_persistence: None,
        ..Config::default()
    }
}

pub(crate) fn assert_playable(stage: &Stage) {
    assert_eq!(&Stage::from_json_with(stage.to_json().as_bytes(), Strictness::Playable).unwrap(), stage);
    assert_sound_meshes(stage, &Geometry::new(stage).unwrap());

    let navigator = Navigator::new(stage).unwrap();
    let route = navigator.route(stage.start, stage.goal).unwrap();
    let is_classic = stage.validate().is_ok();
    assert!(!is_classic || route.length() < 600.0, "the way to the goal is {} long", route.length());
    assert_rollable(stage, &navigator, &route, stage.goal);
    let restarts = stage.restarts.iter().step_by(stage.restarts.len() / 4 + 1);
    for (&from, &to) in restarts.zip(stage.large_items.iter().chain([&stage.goal]).cycle()) {
        assert_rollable(stage, &navigator, &navigator.route(from, to).unwrap(), to);
    }
}

fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|index| mesh.positions[index as usize]))
}

/// With open coasts, each stretch between two bridges has two rails, or gaps that validation finds.
fn is_fully_railed(stage: &Stage) -> bool {
    let open_rails = stage.rails.iter().filter(|rail| rail.points.first() != rail.points.last()).count();
    let has_gap =
        stage.faults(Strictness::Classic).iter().any(|fault| matches!(fault, StageFault::Unguarded { .. }));
    !has_gap && open_rails == 2 * stage.bridges.len()
}

fn is_on_whole_pixels(bridge: &Bridge) -> bool {
    let numbers = [bridge.from.x, bridge.from.y, bridge.to.x, bridge.to.y, bridge.width];
    bridge.from.cmpeq(bridge.to).any() && numbers.iter().all(|number| number.fract() == 0.0)
}

fn assert_sound_meshes(stage: &Stage, geometry: &Geometry) {
    let diameter = 2.0 * stage.ball_radius;
    let mut area = 0.0;
    for [a, b, c] in corners(&geometry.floor) {
        let normal = (b - a).cross(c - a);
        assert!(normal.normalize().y > 0.98, "a floor triangle is flipped, degenerate or steep: {a} {b} {c}");
        area += f64::from(normal.y / 2.0 * diameter * diameter);
    }
    let decks = || stage.bridges.iter().filter(|bridge| bridge.kind == BridgeKind::Deck);
    let expected: f32 =
        stage.islands.iter().map(|i| i.area()).chain(decks().map(|d| d.length() * d.width)).sum();
    // The corner of a deck that is not on whole pixels may be welded to a vertex 0.3 pixels away.
    let slack: f32 = decks()
        .filter(|deck| !is_on_whole_pixels(deck))
        .map(|deck| 0.1 * stage.ball_radius * deck.length())
        .sum();
    assert!(
        (area as f32 - expected).abs() < 1e-4 * expected + slack,
        "the floor covers {area} of {expected}"
    );

    // In a welded floor the only open edges are rails, the sides of decks and the ends of lifts.
    let mut uses = BTreeMap::new();
    for &[a, b, c] in &geometry.floor.triangles {
        for (p, q) in [(a, b), (b, c), (c, a)] {
            *uses.entry((p.min(q), p.max(q))).or_insert(0) += 1;
        }
    }
    let rail_pieces: usize = stage.rails.iter().map(|rail| rail.points.len() - 1).sum();
    if is_fully_railed(stage) {
        assert_eq!(uses.values().filter(|&&count| count == 1).count(), rail_pieces + 2 * stage.bridges.len());
    }
    assert!(uses.values().all(|&count| count <= 2));

    for lift in &geometry.lifts {
        let down = lift.corners(lift.heights[0]);
        let up = lift.corners(lift.heights[1]);
        for corner in [down[0], down[1], up[2], up[3]] {
            assert!(
                geometry.floor.positions.iter().any(|p| p.distance(corner)
                    < if is_on_whole_pixels(&stage.bridges[lift.bridge]) { 1e-4 } else { 0.04 }),
                "a lift is not flush"
            );
        }
    }
    for (island, part) in stage.islands.iter().zip(&geometry.islands) {
        let size = Vec2::new(stage.width as f32, stage.height as f32);
        for (&position, &uv) in part.top.positions.iter().zip(&part.top.uvs) {
            assert!(stage.to_world(uv * size, island.height).distance(position) < 1e-3);
        }
        // The longest wall faces the water.
        let length =
            |wall: &usize| part.sides.positions[4 * wall].distance(part.sides.positions[4 * wall + 1]);
        let first = 4 * (0..island.outline.len()).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap();
        let middle = part.sides.positions[first].midpoint(part.sides.positions[first + 1]);
        let normal = part.sides.normals[first];
        assert!(!island.contains(stage.from_world(middle + normal * 0.02).0));
        assert!(island.contains(stage.from_world(middle - normal * 0.02).0));
    }
}

/// A ball that follows the route stays on the floor and touches no rail.
pub(crate) fn assert_rollable(stage: &Stage, navigator: &Navigator, route: &Route, to: Spot) {
    assert!(route.waypoints.last().unwrap().position.distance(stage.floor_at(to)) < 1e-4);
    for leg in route.waypoints.windows(2) {
        let from = leg[0].position;
        let to = leg[1].position;
        assert_eq!(navigator.surface_at(from.midpoint(to)), Some(leg[1].over));
        let Surface::Island(island) = leg[1].over else { continue };
        let rails = stage.rails.iter().filter(|rail| rail.island == island);
        let pieces: Vec<&[Vec2]> = rails.flat_map(|rail| rail.points.windows(2)).collect();
        let steps = (from.distance(to) * 3.0) as usize + 1;
        for step in 1..=steps {
            let (at, _) = stage.from_world(from.lerp(to, step as f32 / steps as f32));
            let nearest =
                pieces.iter().map(|piece| distance(at, piece[0], piece[1])).fold(f32::MAX, f32::min);
            assert!(nearest >= stage.ball_radius, "the route passes {nearest} from a rail at {at}");
        }
    }
}

fn distance(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
}
