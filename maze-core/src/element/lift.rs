//! Lifts: which bridges become one, and their shape.

use glam::Vec3;

use crate::random::SplitMix64;
use crate::stage::mouth::Mouth;
use crate::{Bridge, Geometry, ShadedMesh, Stage};

/// The least and the most that a lift rises, in pixels.
const RISE: [f32; 2] = [44.0, 60.0];

/// Whether the bridge runs along an axis of the page, and is of a length that suits a platform.
pub(crate) fn fits(bridge: &Bridge) -> bool {
    bridge.is_axis_aligned() && (20.0..=84.0).contains(&bridge.length())
}

/// Chooses the bridges that become lifts: up to three, well spread, among the bridges on the way to the goal
/// (`main`), and a few more in the side branches. With a `count`, half of that go on the way to the goal, and
/// what finds no place there or aside goes wherever it fits.
pub(crate) fn choose_bridges(
    stage: &Stage,
    main: &[usize],
    count: Option<usize>,
    random: &mut SplitMix64,
) -> Vec<usize> {
    let mut sites: Vec<usize> = (0..stage.bridges.len()).filter(|&b| fits(&stage.bridges[b])).collect();
    random.shuffle(&mut sites);
    let awkward =
        |bridge: &Bridge| u8::from(bridge.width < 32.0) + u8::from(!(24.0..=56.0).contains(&bridge.length()));
    sites.sort_by_key(|&site| awkward(&stage.bridges[site]));
    let mut lifts: Vec<usize> = Vec::new();
    let mut on_main = count.map_or((main.len() / 7).clamp(1, 3), |count| count.div_ceil(2));
    let mut aside = count.map_or((stage.islands.len() / 25).clamp(1, 3), |count| count / 2);
    for &site in &sites {
        let hop = |bridge: usize| main.iter().position(|&other| other == bridge);
        let crowds = |&lift: &usize| {
            stage.bridges[lift].islands.iter().any(|island| stage.bridges[site].islands.contains(island))
                || hop(lift).zip(hop(site)).is_some_and(|(a, b)| a.abs_diff(b) < 4)
        };
        let quota = if hop(site).is_some() { &mut on_main } else { &mut aside };
        if *quota > 0 && !lifts.iter().any(crowds) {
            *quota -= 1;
            lifts.push(site);
        }
    }
    sites.retain(|site| !lifts.contains(site));
    lifts.extend(sites.into_iter().take(count.unwrap_or(0).saturating_sub(lifts.len())));
    lifts
}

/// Chooses how far a lift rises, in pixels.
pub(crate) fn choose_rise(random: &mut SplitMix64) -> f32 {
    random.between(RISE[0], RISE[1])
}

/// A rectangular platform that exactly fills the gap between two coasts, and moves straight up and down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lift {
    /// Its index in [`Stage::crossings`].
    pub bridge: usize,
    /// The lower island, then the upper.
    pub islands: [usize; 2],
    /// The world y of the platform's top at the lower island, then at the upper.
    pub heights: [f32; 2],
    /// The middle of the platform's top when it is down.
    pub center: Vec3,
    /// A level unit vector from the lower island to the upper.
    pub heading: Vec3,
    /// The size along `heading`.
    pub length: f32,
    /// The size across `heading`.
    pub width: f32,
}

impl Lift {
    pub(crate) fn new(stage: &Stage, bridge: usize, ends: &[Mouth; 2]) -> Self {
        let data = stage.crossing(bridge);
        let mut stops = [0, 1].map(|end| {
            let island = data.islands[end];
            (island, stage.to_world(ends[end].segment().middle(), stage.islands[island].height))
        });
        stops.sort_by(|a, b| a.1.y.total_cmp(&b.1.y));
        let [(lower, bottom), (upper, top)] = stops;
        let span = (top - bottom).with_y(0.0);
        Self {
            bridge,
            islands: [lower, upper],
            heights: [bottom.y, top.y],
            center: bottom + span / 2.0,
            heading: span.normalize(),
            length: span.length(),
            width: data.width / (2.0 * stage.ball_radius),
        }
    }

    /// The corners of the platform's top at a world `y`, counter-clockwise from above:
    /// left and right at the lower island, then right and left at the upper.
    pub fn corners(&self, y: f32) -> [Vec3; 4] {
        let ahead = self.heading * (self.length / 2.0);
        let right = self.heading.cross(Vec3::Y) * (self.width / 2.0);
        [-ahead - right, -ahead + right, ahead + right, ahead - right]
            .map(|offset| self.center.with_y(y) + offset)
    }

    /// Adds the face under the upper island that keeps a ball aboard, and the optional rails beside the platform.
    pub(crate) fn add_shaft(&self, sides: &mut ShadedMesh, rails: &mut ShadedMesh) {
        let rise = self.heights[1] - self.heights[0];
        let [_, _, right, left] = self.corners(self.heights[1] - Geometry::ISLAND_THICKNESS);
        let inland = self.heading * Geometry::DECK_THICKNESS;
        let pillar = [right, left, left + inland, right + inland];
        for side in 0..4 {
            sides.add_wall(pillar[side], pillar[(side + 1) % 4], rise);
        }

        let [near_left, near_right, far_right, far_left] =
            self.corners(self.heights[1] + Geometry::RAIL_HEIGHT);
        rails.add_wall(far_left, near_left, rise + Geometry::RAIL_HEIGHT);
        rails.add_wall(near_right, far_right, rise + Geometry::RAIL_HEIGHT);
    }
}
