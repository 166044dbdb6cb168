//! Draws what one player sees.

use anyhow::Result;
use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureView};
use wwm_netproto::relay::QrCode;
use wwm_render::*;

use crate::arena::{RADIUS, SEA_LEVEL, Tile, hexagon, tiles};
use crate::{player::Player, protocol::FELL, protocol::SEATS};

const NAMES: [&str; SEATS] = ["Red", "Blue", "Green", "Gold", "Violet", "Pink", "Teal", "Slate"];
const COLORS: [u32; SEATS] = [0xf0402f, 0x2380ff, 0x22b04c, 0xf5a300, 0x9450f5, 0xff5fb4, 0x00b0bd, 0x55627a];
/// Chevrons that run toward the middle of the arena.
const BOOST: &str = "fn surface(in: Fragment) -> Surface {
    let wave = abs(2.0 * fract(1.1 * (abs(in.world.x) - abs(in.world.z)) + 1.5 * view.time) - 1.0);
    let color = mix(vec3f(1.0, 0.42, 0.1), vec3f(1.0, 0.9, 0.4), smoothstep(0.4, 0.5, wave));
    return Surface(lit(color * in.color.rgb, normalize(in.normal), in.world), 1.0, color * 0.1, 1.0);
}";

pub(crate) struct Picture {
    pub governor: Governor,
    renderer: Renderer,
    scene: Scene,
    overlay: EguiOverlay,
    /// A tile, a boost, a crate and the bumper.
    models: [ModelId; 4],
}

impl Picture {
    pub(crate) fn new(device: &Device, queue: &Queue, format: TextureFormat) -> Result<Self> {
        let renderer = Renderer::new(device, queue, format);
        let mut scene = Scene::new(&renderer);
        let plastic = scene.add_material(Material::PLASTIC)?;
        let boost = scene.add_material(Material::custom(BOOST))?;
        let slab = hexagon(0.955)?;
        let tile = Mesh::from_arrays(&slab.positions, &slab.normals, &slab.uvs, &slab.triangles);
        let mut wood = Mesh::cuboid(Vec3::splat(1.06)).with_color(Color::hex(0xdd9a55));
        wood.append(&Mesh::cuboid(vec3(1.12, 1.12, 0.24)).with_color(Color::hex(0x8f5530)));
        wood.append(&Mesh::cuboid(vec3(0.24, 1.12, 1.12)).with_color(Color::hex(0x8f5530)));
        let profile = [vec2(1.0, -8.0), vec2(1.0, 0.9), vec2(0.7, 1.15), vec2(0.0, 1.25)];
        let mut bumper = Mesh::torus(1.0, 0.14).translated(Vec3::Y * 0.6).with_glow(0.9);
        bumper.append(&Mesh::lathe(&profile, 32).with_color(Color::hex(0xe8478f)));
        let meshes = [(&tile, plastic), (&tile, boost), (&wood, plastic), (&bumper, plastic)];
        let [tile, boost, wood, bumper] = meshes.map(|(mesh, material)| scene.add_model(mesh, material));
        let governor = Governor::new().with_best(Quality::FINEST);
        let overlay = EguiOverlay::new(device, queue, format);
        Ok(Self { governor, renderer, scene, overlay, models: [tile?, boost?, wood?, bumper?] })
    }

    pub(crate) fn draw(
        &mut self,
        encoder: &mut CommandEncoder,
        target: &TextureView,
        player: &Player,
        invitation: Option<&QrCode>,
        time: f32,
    ) -> Result<()> {
        for effect in &player.effects {
            let Some(body) = player.frame.body(effect.target as u32) else { continue };
            let at = Vec3::from(body.position).with_y(body.position[1].max(SEA_LEVEL));
            let colors = [color(body.id as usize), Color::WHITE];
            let sparks = Burst::firework(at, time, colors).with_sparks(24).with_speed(7.0).with_lifetime(0.4);
            self.scene.add_burst(if effect.kind == FELL { Burst::splash(at, time, colors) } else { sparks });
        }
        let mut placements: Vec<_> = tiles().map(|tile| self.place(&tile, player.seconds())).collect();
        placements.push(Placement::new(self.models[3], Mat4::IDENTITY));
        let mut balls = Vec::new();
        for (id, body) in player.frame.bodies().enumerate() {
            let rotation = Quat::from_array(body.rotation).normalize();
            let pose = Mat4::from_rotation_translation(rotation, body.position.into());
            let ball = Ball::painted(body.position.into(), RADIUS, color(id)).with_rotation(rotation);
            // Only a marble has a cooldown, and it glows while that is fresh.
            match player.frame.values().get(id) {
                Some(ticks) => balls.push(ball.with_glow((ticks / 30.0 - 1.4).max(0.0))),
                None => placements.push(Placement::new(self.models[2], pose)),
            }
        }
        let size = [target.texture().width(), target.texture().height()];
        let aspect = size[0] as f32 / size[1] as f32;
        let distance = (1.0 - player.seconds().clamp(0.0, 36.0) / 90.0) * (1.7 / aspect).max(1.0);
        let camera = Camera::new(vec3(0.0, 20.0, 22.0) * distance, vec3(0.0, -1.6, 0.0)).with_fov_y(0.62);
        let sea = Sea::new(SEA_LEVEL, &[0x3b9fd8, 0x3592d4, 0x47b0dc].map(Color::hex)).with_facet(3.5);
        let environment = Environment::DEFAULT.with_sea(Some(sea.with_wave_height(0.45)));
        let views = [View::new(camera).with_environment(environment.with_shadow_reach(24.0))];
        let frame = Frame::new(size, &views).with_time(time).with_balls(&balls).with_placements(&placements);
        let frame = frame.with_quality(self.governor.quality());
        self.renderer.render(encoder, target, &mut self.scene, &frame)?;
        let screen = vec2(720.0 * aspect, 720.0);
        self.overlay.draw(encoder, target, screen.y, |ui| draw_text(ui, screen, player, &camera, invitation));
        Ok(())
    }

    /// A tile reddens and shakes before it drops.
    fn place(&self, tile: &Tile, seconds: f32) -> Placement {
        let late = (seconds - tile.drops_at).clamp(-2.0, 2.0);
        let alarm = (1.0 + late / 2.0).min(1.0);
        let tint = if tile.is_ice { 0xaeeeff } else { [0xfff1d6, 0xf2d5a6][tile.ring as usize % 2] };
        let tip = Quat::from_rotation_x(0.04 * alarm * (late * 40.0).sin() + late.max(0.0));
        let pose = Mat4::from_rotation_translation(tip, tile.center - Vec3::Y * 23.0 * late.max(0.0).powi(2));
        let tint = Color::hex(tint).mix(Color::hex(0xff5a48), alarm);
        Placement::new(self.models[usize::from(tile.is_boost)], pose).with_tint(tint)
    }
}

fn color(seat: usize) -> Color {
    Color::hex(COLORS[seat % SEATS])
}

fn draw_text(ui: &egui::Ui, screen: Vec2, player: &Player, camera: &Camera, invitation: Option<&QrCode>) {
    let label = |at, text: &str, size, color| EguiOverlay::label(ui, at, text, size, color);
    let ink = Color::hex(0x1d3557);
    for seat in (0..SEATS).filter(|&seat| player.standings.clients[seat].is_some()) {
        let text = format!("{}  {}", NAMES[seat], player.standings.wins[seat]);
        label(vec2(80.0, 36.0 + 42.0 * seat as f32), &text, 22.0, color(seat));
    }
    let headline = vec2(screen.x / 2.0, 64.0);
    match (player.dialer.error(), player.standings.winner) {
        (Some(cause), _) => label(headline, &format!("No connection: {cause}"), 24.0, ink),
        (_, Some(seat)) => label(headline, &format!("{} wins!", NAMES[seat % SEATS]), 54.0, color(seat)),
        _ if player.arena.bout.end == 0 => label(headline, "Waiting for players", 30.0, ink),
        _ if player.seconds() < 0.0 => label(headline, &(-player.seconds()).ceil().to_string(), 54.0, ink),
        _ => {}
    }
    if let Some(own) = player.own_marble().filter(|own| own.position[1] > 0.0 && player.seconds() < 2.0)
        && let Some(at) = camera.project(Vec3::from(own.position) + Vec3::Y * 1.7, screen)
    {
        label(at, "You", 18.0, color(own.id as usize));
    }
    label(vec2(160.0, screen.y - 30.0), "Arrows to roll, Space to dash", 18.0, ink);
    if let Some(code) = invitation {
        EguiOverlay::pixels(ui, screen - 106.0, 180.0, code.size(), &code.to_rgba());
        label(screen - vec2(106.0, 216.0), "Scan to join", 18.0, ink);
    }
}
