//! The things on a stage: items, the goal, the ball's cage and the map's markers.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec2, Vec3};
use wwm_maze_core::Stage;
use wwm_render::{
    BallFinish, Blend, Camera, Color, Error, Item, ItemSetId, ItemStyle, Material, MaterialId, Mesh, ModelId,
    Placement, Scene,
};

use super::opening::{ease, overshoot, share};
use super::structures::PAINT;
use super::{Ball, ItemSize, Theme, palette};

const BALL_RADIUS: f32 = 0.5;
const GOAL_RADIUS: f32 = 0.95;

/// Items that look alike.
#[derive(Debug)]
pub(super) struct Gems {
    pub(super) set: ItemSetId,
    pub(super) items: Vec<Item>,
    pub(super) size: ItemSize,
    /// The index of its first item among those of its size.
    pub(super) first: usize,
}

impl Gems {
    /// Those in the air are a set of their own, because they are larger, of another colour, and throw no pool of light.
    pub(super) fn all_of(scene: &mut Scene, stage: &Stage, theme: &Theme) -> Result<Vec<Self>, Error> {
        let on_land = stage.small_items.len();
        let small: Vec<Vec3> = stage.small_item_floors().collect();
        let large: Vec<Vec3> = stage.large_items.iter().map(|&spot| stage.floor_at(spot)).collect();
        let lists = [
            (ItemSize::Small, 0, &small[..on_land]),
            (ItemSize::Small, on_land, &small[on_land..]),
            (ItemSize::Large, 0, &large),
        ];
        let mut sets = Vec::new();
        for (list, (size, first, floors)) in
            lists.into_iter().enumerate().filter(|(_, list)| !list.2.is_empty())
        {
            let (radius, hover, sides, profile): (_, _, _, &[[f32; 2]]) = match size {
                ItemSize::Small => {
                    (if list == 1 { 0.26 } else { 0.19 }, 0.45, 4, &[[0.0, -1.25], [0.9, 0.0], [0.0, 1.25]])
                }
                ItemSize::Large => (0.55, 0.8, 8, &[[0.0, -1.1], [1.0, 0.15], [0.6, 0.65], [0.0, 0.65]]),
            };
            let color = if list == 1 { theme.air_gem } else { theme.gem };
            let shape =
                Mesh::lathe(&profile.iter().map(|&point| point.into()).collect::<Vec<_>>(), sides).faceted();
            let items: Vec<_> =
                floors.iter().map(|&floor| Item::new(floor + Vec3::Y * hover, radius, color)).collect();
            let style = ItemStyle::DEFAULT
                .with_glow(if theme.is_night { 1.0 } else { 0.35 })
                .with_pool_below((list != 1).then_some(hover - 2.0 * PAINT))
                .with_reflected(false);
            sets.push(Self { set: scene.add_items(&shape, &items, style)?, items, size, first });
        }
        Ok(sets)
    }
}

/// The target painted on the floor at the goal.
pub(super) fn goal_pad(goal: Vec3, color: Color) -> Mesh {
    let mut mesh = Mesh::torus(GOAL_RADIUS, 0.06).with_color(color).with_glow(0.8);
    for ring in 0..4 {
        let [outer, inner] =
            [ring, ring + 1].map(|edge| Vec2::new(GOAL_RADIUS * (1.0 - edge as f32 / 4.0), PAINT));
        mesh.append(&Mesh::lathe(&[outer, inner], 40).with_color([Color::WHITE, color][ring % 2]));
    }
    mesh.translated(goal)
}

/// A hoop in the xy plane, standing on a ring on the floor.
fn gate() -> Mesh {
    let upright = Mat4::from_rotation_translation(Quat::from_rotation_x(PI / 2.0), Vec3::Y * 0.62);
    let mut mesh = Mesh::torus(0.78, 0.07).transformed(upright);
    mesh.append(&Mesh::lathe(&[Vec2::new(0.56, PAINT), Vec2::new(0.46, PAINT)], 32));
    let mut mesh = mesh.with_color(palette::PORTAL);
    // A white lining shows on pages where violet does not.
    mesh.append(&Mesh::torus(0.7, 0.03).transformed(upright));
    mesh
}

/// A plump star of radius 1 in the xy plane.
fn star() -> Mesh {
    let point = |i: u8| {
        (Vec2::from_angle(f32::from(i) * TAU / 10.0).perp() * [1.0, 0.5][usize::from(i % 2)]).extend(0.0)
    };
    let mut mesh = Mesh::default();
    for i in 0..10 {
        mesh.push_triangle([Vec3::Z * 0.32, point(i), point(i + 1)]);
        mesh.push_triangle([Vec3::Z * -0.32, point(i + 1), point(i)]);
    }
    mesh.with_color(palette::STAR).with_glow(0.55)
}

/// The models that are placed anew in every frame.
#[derive(Debug)]
pub(super) struct Props {
    goal: Vec3,
    goal_color: Color,
    portals: Vec<Vec3>,
    gate: ModelId,
    star: ModelId,
    beacon: ModelId,
    cage: ModelId,
    marker: ModelId,
}

impl Props {
    pub(super) fn new(
        scene: &mut Scene,
        plastic: MaterialId,
        stage: &Stage,
        goal_color: Color,
    ) -> Result<Self, Error> {
        let goal = stage.floor_at(stage.goal);
        let sea_level = super::sea_level(stage);
        let beacon = Material::custom(include_str!("beacon.wgsl")).with_blend(Blend::Translucent);
        let beacon = scene.add_material(beacon.with_receives_shadows(false))?;
        let marker =
            scene.add_material(Material::custom(include_str!("marker.wgsl")).with_blend(Blend::Overlay))?;
        // The camera looks down, so the beam must reach down to the sea to be seen from afar.
        let heights = [sea_level - goal.y, 0.0, 48.0];
        let mut beam = Mesh::lathe(&heights.map(|height| Vec2::new(1.0, height)), 24).with_color(goal_color);
        for vertex in &mut beam.vertices {
            vertex.uv[0] = vertex.position[1];
        }
        let square = Mesh::plane(Vec2::splat(2.0)).transformed(Mat4::from_rotation_x(PI / 2.0));
        Ok(Self {
            goal,
            goal_color,
            portals: stage.portals.iter().map(|portal| stage.floor_at(portal.spot())).collect(),
            gate: scene.add_model(&gate(), plastic)?,
            star: scene.add_model(&star(), plastic)?,
            beacon: scene.add_model(&beam, beacon)?,
            cage: scene.add_wire_model(&Mesh::sphere(BALL_RADIUS, 2))?,
            marker: scene.add_model(&square, marker)?,
        })
    }

    pub(super) fn occasional_models(&self) -> [ModelId; 2] {
        [self.cage, self.marker]
    }

    /// `shown` runs from 0 to 1 as the goal appears.
    pub(super) fn star(&self, time: f32, shown: f32) -> Placement {
        let position = self.goal + Vec3::Y * (1.5 + 0.08 * (time * 2.0).sin());
        let size = Vec3::splat(0.62 * overshoot(shown));
        let transform =
            Mat4::from_scale_rotation_translation(size, Quat::from_rotation_y(time * 1.6), position);
        Placement::new(self.star, transform).with_reflected(false)
    }

    /// Gates turn to the camera, so that a ball rolls through them from any side.
    pub(super) fn portals(&self, camera: &Camera, time: f32, shown: f32) -> impl Iterator<Item = Placement> {
        let back = camera.eye - camera.target;
        let size = Vec3::splat(overshoot(shown));
        let turn = Quat::from_rotation_y(back.x.atan2(back.z));
        self.portals.iter().map(move |&at| {
            Placement::new(self.gate, Mat4::from_scale_rotation_translation(size, turn, at))
                .with_glow(0.6 + 0.25 * (time * 3.0).sin())
                .with_reflected(false)
                .with_casts_shadow(false)
        })
    }

    /// The beam widens with distance, so that it never dwindles to a hair.
    pub(super) fn beacon(&self, camera: &Camera, shown: f32) -> Placement {
        let distance = camera.eye.distance(self.goal);
        let radius = GOAL_RADIUS.max(distance * camera.fov_y * 0.014) * ease(shown);
        let transform = Mat4::from_translation(self.goal) * Mat4::from_scale(Vec3::new(radius, 1.0, radius));
        Placement::new(self.beacon, transform).with_progress(share(distance, 6.0..40.0))
    }

    /// The cage locks together, the ball swells inside it, and the cage fades.
    pub(super) fn cage(&self, ball: &Ball) -> Option<Placement> {
        let fading = share(ball.formed, 0.78..1.0);
        let size = Vec3::splat(1.15 + 0.5 * fading * fading);
        let turn = Quat::from_rotation_y(ball.formed * 2.0);
        let cage =
            Placement::new(self.cage, Mat4::from_scale_rotation_translation(size, turn, ball.position))
                .with_tint(ball.color.with_alpha(1.0 - fading))
                .with_glow(0.35)
                .with_progress(share(ball.formed, 0.0..0.62));
        (ball.formed > 0.0 && ball.formed < 1.0).then_some(cage)
    }

    pub(super) fn ball_marker(&self, camera: &Camera, ball: &Ball) -> Placement {
        let color = ball.color.with_alpha(if ball.is_ghost { 0.5 } else { 1.0 });
        self.marker(camera, ball.position).with_tint(color).with_progress(0.0)
    }

    pub(super) fn goal_marker(&self, camera: &Camera) -> Placement {
        self.marker(camera, self.goal).with_tint(self.goal_color)
    }

    /// A square that faces the camera and is a fixed share of the picture.
    fn marker(&self, camera: &Camera, position: Vec3) -> Placement {
        let back = (camera.eye - camera.target).normalize_or(Vec3::Y);
        let right = camera.up.cross(back).normalize_or(Vec3::X);
        let size = (camera.eye - position).dot(back) * (camera.fov_y / 2.0).tan() * 0.1;
        let [x, y, z] = [right, back.cross(right), back].map(|axis| (axis * size).extend(0.0));
        Placement::new(self.marker, Mat4::from_cols(x, y, z, position.extend(1.0)))
    }
}

pub(super) fn ball(ball: &Ball, is_race: bool) -> wwm_render::Ball {
    let swelling = share(ball.formed, 0.5..0.82);
    let position = ball.position - Vec3::Y * BALL_RADIUS * ball.squash;
    let (finish, power) =
        if is_race || ball.is_ghost { (BallFinish::Painted, 0.4) } else { (BallFinish::Chrome, 1.0) };
    wwm_render::Ball::new(position, BALL_RADIUS * ease(swelling))
        .with_finish(finish)
        .with_squash(ball.squash)
        .with_rotation(ball.rotation)
        .with_color(ball.color.with_alpha(if ball.is_ghost { 0.5 } else { 1.0 }))
        .with_glow((ball.power * power).max(1.0 - share(ball.formed, 0.8..1.0)))
}
