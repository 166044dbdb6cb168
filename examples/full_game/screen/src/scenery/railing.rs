//! A thin handrail on a pane of tinted glass: it looks as solid as it is, and hides nothing of the page.

use glam::{Vec2, Vec3};
use wwm_maze_core::Geometry;
use wwm_render::{Error, Mesh, Vertex};

use super::Theme;

const HANDRAIL: f32 = 0.06;
const POST_SPACING: f32 = 2.0;
/// How far from a corner its rounding begins, at most. The ball never reaches that far into one.
const ROUNDING: f32 = 0.22;

#[derive(Default)]
pub(super) struct Railing {
    pub(super) handrail: Mesh,
    /// `u` counts the posts that `glass.wgsl` draws, and `v` runs from 0 at the foot to 1 at the top.
    pub(super) glass: Mesh,
}

impl Railing {
    pub(super) fn add(&mut self, feet: &[Vec3], theme: &Theme) -> Result<(), Error> {
        let painted = |mesh: Mesh| mesh.with_color(theme.rail).with_glow(theme.glow());
        let tops: Vec<_> = rounded(feet).iter().map(|&foot| foot + Vec3::Y * Geometry::RAIL_HEIGHT).collect();
        self.handrail.append(&painted(Mesh::rail(&tops, HANDRAIL, HANDRAIL * 0.8)?));

        // Painted posts vanish when seen edge on, which is how a ball meets a rail's end.
        if let [first, .., last] = feet
            && first != last
        {
            let radius = HANDRAIL * 0.75;
            let top = Geometry::RAIL_HEIGHT + 0.05;
            let profile = [Vec2::new(radius * 0.8, -0.1), Vec2::new(radius, top - 0.04), Vec2::new(0.0, top)];
            let post = painted(Mesh::lathe(&profile, 6));
            for &foot in [first, last] {
                self.handrail.append(&post.clone().translated(foot));
            }
        }

        // There is a post at each end.
        let length: f32 = feet.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let posts_per_unit = (length / POST_SPACING).round().max(1.0) / length.max(1e-3);
        let mut along = 0.0;
        let mut pane = Mesh::default();
        for (index, &foot) in feet.iter().enumerate() {
            along += foot.distance(feet[index.saturating_sub(1)]) * posts_per_unit;
            pane.vertices.extend([0.0, 1.0].map(|v| {
                let position = foot + Vec3::Y * v * (Geometry::RAIL_HEIGHT - HANDRAIL / 2.0);
                Vertex::new(position, Vec3::Y).with_uv([along, v])
            }));
            if index > 0 {
                pane.indices.extend([0, 2, 3, 0, 3, 1].map(|corner| 2 * (index as u32 - 1) + corner));
            }
        }
        self.glass.append(&painted(pane));
        Ok(())
    }
}

/// The same line with its sharp corners cut off.
fn rounded(points: &[Vec3]) -> Vec<Vec3> {
    let [first, .., last] = *points else { return points.to_vec() };
    let mut line = vec![first];
    for &[before, corner, after] in points.array_windows() {
        let [back, ahead] = [before - corner, after - corner];
        if back.normalize_or_zero().dot(ahead.normalize_or_zero()) < -0.8 {
            line.push(corner);
        } else {
            line.extend([back, ahead].map(|leg| corner + (leg * 0.35).clamp_length_max(ROUNDING)));
        }
    }
    line.push(last);
    line
}
