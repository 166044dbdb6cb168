//! A route as a pilot follows it: corners with speed limits.

use glam::{Vec3, Vec3Swizzles};
use wwm_maze_core::{ElementKind, Route, Surface};

use super::Style;
use crate::PreparedStage;
use crate::element::floor::ICE_TRACTION;
use crate::prepared_stage::BALL_RADIUS;

/// On an island with ice, legs are cut into pieces of at most this length, each with its own grip.
const PIECE: f32 = 1.2;
/// How long a level jump takes.
const JUMP_SECONDS: f32 = 0.62;

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub position: Vec3,
    /// The length of the route up to here, seen from above.
    pub distance: f32,
    /// The same, with each part counted by its grip: how much room there has been to brake.
    pub braking: f32,
    pub speed_limit: f32,
    /// What lies between the corner before and this one.
    pub over: Surface,
}

/// Whether a point of the floor lies on an element of this kind.
pub(super) fn is_on(prepared: &PreparedStage, kind: ElementKind, floor: Vec3) -> bool {
    let mut parts = prepared.elements().iter().filter(|part| part.kind == kind);
    parts.any(|part| (floor - part.center).abs().cmple((part.size / 2.0).extend(0.1).xzy()).all())
}

/// The share of the tilt that acts at a point of the floor.
pub(super) fn grip(prepared: &PreparedStage, floor: Vec3) -> f32 {
    if is_on(prepared, ElementKind::Ice, floor) { ICE_TRACTION } else { 1.0 }
}

pub(super) fn corners(prepared: &PreparedStage, route: &Route, style: &Style) -> Vec<Corner> {
    let mut points = Vec::new();
    for (index, &waypoint) in route.waypoints.iter().enumerate() {
        let before = route.waypoints[index.saturating_sub(1)].position;
        let mut ice = prepared.stage().elements.iter().filter(|element| element.kind == ElementKind::Ice);
        let has_ice = ice.any(|sheet| waypoint.over == Surface::Island(sheet.island));
        let pieces = if has_ice { (before.distance(waypoint.position) / PIECE).ceil() as usize } else { 1 };
        for piece in 1..pieces {
            let mut between = waypoint;
            between.position = before.lerp(waypoint.position, piece as f32 / pieces as f32);
            points.push(between);
        }
        points.push(waypoint);
    }

    let mut distance = 0.0;
    let mut braking = 0.0;
    let corner = |index: usize| {
        let here = &points[index];
        let before = &points[index.saturating_sub(1)];
        let after = &points[(index + 1).min(points.len() - 1)];
        let into = (here.position - before.position).xz();
        let out = (after.position - here.position).xz();
        let grip = [before, here].map(|point| grip(prepared, point.position)).into_iter().fold(1.0, f32::min);
        distance += into.length();
        braking += into.length() * grip;
        // The widest arc that stays within `room` of the corner.
        let room = (here.clearance.min(after.clearance) - BALL_RADIUS).clamp(0.1, style.widest_cut);
        let half_turn_cos =
            into.try_normalize().zip(out.try_normalize()).map_or(1.0, |(a, b)| (a + b).length() / 2.0);
        let radius = room * half_turn_cos / (1.0 - half_turn_cos).max(1e-4);
        let least = if is_on(prepared, ElementKind::Tiles, here.position) { 4.0 } else { 2.0 * grip.sqrt() };
        let turning = (style.acceleration * grip * radius).sqrt().max(least);
        let is_beam = |over| matches!(over, Surface::Deck(bridge) if prepared.stage().crossing(bridge).is_beam(prepared.stage().ball_radius));
        let speed_limit = match after.over {
            Surface::Gap(_) => 1.25 * (out.length() + 1.0) / JUMP_SECONDS,
            Surface::Spring(_) => 0.6 * style.speed,
            over if is_beam(over) => turning.min(0.55 * style.speed),
            _ => turning,
        };
        Corner { position: here.position, distance, braking, speed_limit, over: here.over }
    };
    (0..points.len()).map(corner).collect()
}
