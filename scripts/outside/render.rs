//! Draws a red gate, and then raises it out of sight.

use wwm_render::glam::Vec3;
use wwm_render::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let target = Offscreen::new(&device, &queue, [160, 120])?;
    let mut renderer = Renderer::new(&device, &queue, Offscreen::FORMAT);

    let mut scene = Scene::new(&renderer);
    let plastic = scene.add_material(Material::PLASTIC)?;
    let mut merger = Merger::new();
    let gate = merger.new_part();
    merger.add(gate, plastic, &Mesh::cuboid(Vec3::new(3.0, 3.0, 0.2)).with_color(Color::hex(0xd01010)))?;
    scene.set_static(&merger.finish())?;

    let views = [View::new(Camera::new(Vec3::Z * 6.0, Vec3::ZERO))];
    let mut red_pixels = Vec::new();
    for height in [0.0, 20.0] {
        scene.set_part(gate, PartPose::raised(height))?;
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.render(&mut encoder, target.view(), &mut scene, &Frame::new(target.size(), &views))?;
        red_pixels.push(target.finish(encoder)?.chunks(4).filter(|pixel| pixel[0] / 2 > pixel[1]).count());
    }
    assert!(red_pixels[0] > 2000 && red_pixels[1] == 0, "{red_pixels:?}");
    println!("red pixels with the gate shut and open: {red_pixels:?}");
    Ok(())
}
