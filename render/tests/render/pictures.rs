//! Properties of what is drawn.

use image::{Rgba, RgbaImage};
use wwm_render::glam::{Mat4, Vec2, Vec3};
use wwm_render::*;

use crate::studio::*;

const NO_GLOW: Quality = Quality::FULL.with_glow(false);

fn is_mostly(channel: usize, pixel: [u8; 4]) -> bool {
    (0..3).all(|other| other == channel || pixel[channel].saturating_sub(pixel[other]) > 80)
}

fn count_mostly(channel: usize, pixels: impl Iterator<Item = [u8; 4]>) -> usize {
    pixels.filter(|&pixel| is_mostly(channel, pixel)).count()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_white_page_is_the_same_with_glow_on_and_off() {
    let mut studio = Studio::new();
    let text = RgbaImage::from_fn(64, 64, |x, y| {
        Rgba(if x % 8 < 2 && y % 16 < 9 { [0, 0, 0, 255] } else { [255; 4] })
    });
    let page = studio.page(&text);
    studio.build(&[(page, Mesh::plane(Vec2::splat(12.0)))]);
    let views = from_above(Color::BLACK);
    let glowing = studio.shoot(Frame::new(SIZE, &views));
    assert!(glowing.pixels().filter(|pixel| pixel.0 == [255; 4]).count() > 3000);
    assert_eq!(glowing, studio.shoot(Frame::new(SIZE, &views).with_quality(NO_GLOW)));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn pictures_keep_their_colours_on_every_kind_of_target_and_beyond_the_size_limit() {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm, Rgba8UnormSrgb};
    let mut studio = Studio::new();
    let colors = [[200, 30, 90, 255], [12, 128, 250, 255]];
    let too_wide = RgbaImage::from_fn(5000, 30, |x, _| Rgba(colors[x as usize / 2500]));
    for (options, expected) in [
        (RendererOptions::new(Rgba8Unorm), colors),
        (RendererOptions::new(Rgba8UnormSrgb), colors),
        (RendererOptions::new(Bgra8Unorm), colors.map(|[r, g, b, a]| [b, g, r, a])),
        (RendererOptions::new(Rgba8Unorm).with_linear_output(true), [[147, 3, 26, 255], [1, 55, 244, 255]]),
    ] {
        studio.renderer = Renderer::new(&studio.device, &studio.queue, options);
        studio.scene = Scene::new(&studio.renderer);
        let page = studio.page(&too_wide);
        studio.build(&[(page, Mesh::plane(Vec2::splat(12.0)))]);
        let target =
            Offscreen::with_format(&studio.device, &studio.queue, SIZE, options.target_format).unwrap();
        let (mut encoder, views) = (studio.encoder(), from_above(Color::WHITE));
        studio
            .renderer
            .render(&mut encoder, target.view(), &mut studio.scene, &Frame::new(SIZE, &views))
            .unwrap();
        let image = develop(&target, encoder);
        let seen = [image[(70, 64)].0, image[(120, 64)].0];
        assert!(
            largest_difference(seen.as_flattened(), expected.as_flattened()) <= 1,
            "{options:?}: {seen:?}"
        );
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn glow_shows_on_black_white_and_nothing_but_not_through_a_lid() {
    let mut studio = Studio::new();
    let parts = studio.build(&[lamp(3.0, Vec3::ZERO, RED), tile(4.0, Vec3::Y, GREEN)]);
    let views = from_above(Color::BLACK);
    let covered = studio.shoot(Frame::new(SIZE, &views));
    assert_eq!(covered, studio.shoot(Frame::new(SIZE, &views).with_quality(NO_GLOW)));

    studio.scene.set_part(parts[1], PartPose::HIDDEN).unwrap();
    let mut beside = |sky| studio.shoot(Frame::new(SIZE, &from_above(sky)))[(96 + 16, 64)].0;
    assert!(matches!(beside(Color::BLACK), [25..=255, 0, 0, 255]));
    assert!(matches!(beside(Color::WHITE), [255, ..230, ..230, 255]));
    let [red, _, _, alpha] = beside(Color::TRANSPARENT);
    assert!(red > 25 && red == alpha, "premultiplied red, not {red} with alpha {alpha}");
    assert_eq!(studio.shoot(Frame::new([768, 128], &from_above(Color::TRANSPARENT)))[(0, 0)].0, [0; 4]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_moving_lamp_does_not_flicker_and_its_halo_has_no_steps() {
    let mut studio = Studio::new();
    let parts = studio.build(&[lamp(1.5, Vec3::ZERO, RED)]);
    let views = from_above(Color::BLACK);
    let totals = (0..12).map(|pixels| {
        studio.scene.set_part(parts[0], PartPose::REST.with_offset(Vec3::X * pixels as f32 / 8.0)).unwrap();
        let image = studio.shoot(Frame::new([256, 128], &views));
        let slope: Vec<_> = pixels_in(&image, 0..115, 64..65).map(|pixel| pixel[0]).collect();
        assert!(largest_difference(&slope[1..], &slope[..114]) <= 4, "{slope:?}");
        image.pixels().map(|pixel| f32::from(pixel[0])).sum::<f32>()
    });
    let totals: Vec<_> = totals.collect();
    assert!(totals[0] > 1.5 * 144.0 * 255.0, "the halo holds light of its own");
    assert!(totals.windows(2).all(|pair| (pair[0] / pair[1] - 1.0).abs() < 0.02), "{totals:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_glow_works_alone_and_adding_never_darkens() {
    let mut studio = Studio::new();
    studio.build(&[tile(3.0, Vec3::ZERO, RED)]);
    let [emission, target] = [[96, 64], SIZE].map(|size| studio.target(size));
    for (picture, sky) in [(&emission, Color::BLACK), (&target, Color::hex(0x0000ff))] {
        let (mut encoder, views) = (studio.encoder(), from_above(sky));
        studio
            .renderer
            .render(&mut encoder, picture.view(), &mut studio.scene, &Frame::new(picture.size(), &views))
            .unwrap();
        studio.queue.submit([encoder.finish()]);
    }
    let options = GlowOptions::DEFAULT.with_levels(2).with_blend(GlowBlend::Add);
    let mut encoder = studio.encoder();
    assert_eq!(
        Glow::new(&studio.device, Offscreen::FORMAT, options).encode(
            &mut encoder,
            emission.view(),
            target.view()
        ),
        4
    );
    let image = develop(&target, encoder);
    assert!(matches!(image[(96 + 16, 64)].0, [25..=255, 0, 255, 255]));
    assert_eq!(image[(2, 2)].0, [0, 0, 255, 255]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_ball_reflects_what_lies_beside_it_on_every_side() {
    let mut studio = Studio::new();
    let balls = [Ball::new(Vec3::ZERO, 1.0)];
    for back in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let up = back.any_orthonormal_vector();
        let right = up.cross(back);
        // Both blocks are out of the camera's sight.
        let block = |at: Vec3, color| {
            (
                Material::PLASTIC,
                Mesh::cuboid(Vec3::splat(3.0)).translated(at * 4.0 + back * 2.5).with_color(color),
            )
        };
        studio.build(&[block(right, RED), block(up, GREEN)]);
        studio.renderer.refresh_reflection();
        let views = [View::new(Camera::new(back * 4.0, Vec3::ZERO).with_up(up).with_fov_y(0.6))];
        let image = studio.shoot(Frame::new(SIZE, &views).with_balls(&balls));
        assert!(count_mostly(0, pixels_in(&image, 105..192, 0..128)) > 60, "red on the right, from {back}");
        assert_eq!(count_mostly(0, pixels_in(&image, 0..105, 0..128)), 0, "from {back}");
        assert!(count_mostly(1, pixels_in(&image, 0..192, 0..55)) > 60, "green at the top, from {back}");
        assert_eq!(count_mostly(1, pixels_in(&image, 0..192, 55..128)), 0, "from {back}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_reflection_catches_up_within_eight_frames_unless_it_is_frozen() {
    let mut studio = Studio::new();
    let parts = studio.build(&[(
        Material::PLASTIC,
        Mesh::cuboid(Vec3::splat(3.0)).translated(Vec3::new(4.0, 0.0, 2.5)).with_color(RED),
    )]);
    let (views, balls) =
        ([View::new(Camera::new(Vec3::Z * 4.0, Vec3::ZERO).with_fov_y(0.6))], [Ball::new(Vec3::ZERO, 1.0)]);
    let frame = Frame::new(SIZE, &views).with_balls(&balls);
    let before = studio.shoot(frame);
    studio.scene.set_part(parts[0], PartPose::HIDDEN).unwrap();
    let mut eighth =
        |quality| (0..8).map(|_| studio.shoot(frame.with_quality(quality))).collect::<Vec<_>>().remove(7);
    assert_eq!(eighth(Quality::at_level(1)), before);
    assert_eq!(count_mostly(0, eighth(Quality::FULL).pixels().map(|pixel| pixel.0)), 0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_shadow_lies_under_the_ball_and_fades_with_height() {
    let mut studio = Studio::new();
    studio.build(&[tile(40.0, Vec3::ZERO, Color::WHITE)]);
    let views = [View::new(Camera::new(Vec3::new(0.0, 1.0, 6.0), Vec3::ZERO))];
    let [low, high, beneath] = [1.0, 3.0, -1.0].map(|height| {
        let image = studio.shoot(Frame::new(SIZE, &views).with_balls(&[Ball::new(Vec3::Y * height, 0.5)]));
        assert_eq!(image[(20, 64)].0, [255; 4]);
        image[(96, 64)][0]
    });
    assert!(low < 160 && low < high && high < 240 && beneath == 255, "{low} {high} {beneath}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn anisotropy_sharpens_far_text() {
    let mut studio = Studio::new();
    let strokes =
        RgbaImage::from_fn(256, 256, |x, _| Rgba(if x % 8 < 4 { [0, 0, 0, 255] } else { [255; 4] }));
    let page = studio.page(&strokes);
    studio.build(&[(page, Mesh::plane(Vec2::splat(16.0)))]);
    let views = [View::new(Camera::new(Vec3::new(0.0, 1.0, 8.0), Vec3::ZERO))];
    let [plain, anisotropic] = [1, 16].map(|samples| {
        let quality = NO_GLOW.with_fxaa(false).with_bicubic(false).with_anisotropy(samples);
        let row: Vec<_> =
            pixels_in(&studio.shoot(Frame::new(SIZE, &views).with_quality(quality)), 64..128, 62..63)
                .collect();
        row.windows(2).map(|pair| u32::from(pair[0][0].abs_diff(pair[1][0]))).sum::<u32>()
    });
    assert!(anisotropic > 2 * plain + 500, "contrast {plain} without, {anisotropic} with");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn fxaa_softens_a_slanted_edge_at_any_scale() {
    let mut studio = Studio::new();
    let (material, mesh) = tile(10.0, Vec3::ZERO, Color::WHITE);
    studio.build(&[(material, mesh.transformed(Mat4::from_rotation_y(0.2)))]);
    let views = from_above(Color::BLACK);
    let mut greys = |scale, fxaa| {
        let image =
            studio.shoot(Frame::new(SIZE, &views).with_quality(NO_GLOW.with_scale(scale).with_fxaa(fxaa)));
        image.pixels().filter(|pixel| (10..245).contains(&pixel[0])).count()
    };
    assert_eq!(greys(1.0, false), 0);
    assert!(greys(1.0, true) > 200);
    assert!(greys(0.7, true) > greys(0.7, false));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn parts_in_any_row_of_the_pose_texture_move_and_hide() {
    let mut studio = Studio::new();
    let material = studio.scene.add_material(Material::PLASTIC).unwrap();
    let mut merger = Merger::new();
    let parts: Vec<_> = (0..600).map(|_| merger.new_part()).collect();
    merger.add(parts[3], material, &tile(2.0, Vec3::ZERO, RED).1).unwrap();
    merger.add(parts[599], material, &tile(2.0, Vec3::NEG_Y, GREEN).1).unwrap();
    studio.scene.set_static(&merger.finish()).unwrap();
    let views = from_above(Color::BLACK);
    for (part, pose, expected) in [
        (3, PartPose::REST, RED),
        (599, PartPose::raised(2.0), GREEN),
        (599, PartPose::HIDDEN, RED),
        (3, PartPose::HIDDEN, Color::BLACK),
    ] {
        studio.scene.set_part(parts[part], pose).unwrap();
        assert_eq!(studio.shoot(Frame::new(SIZE, &views))[(96, 64)].0, expected.0);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn only_the_taken_item_goes_and_a_reset_brings_it_back() {
    let mut studio = Studio::new();
    let items = [-4.0, 4.0].map(|x| Item::new(Vec3::X * x, 1.0, RED));
    let set = studio.scene.add_items(&Mesh::sphere(1.0, 2), &items, ItemStyle::DEFAULT).unwrap();
    let views = from_above(Color::BLACK);
    let shown = |studio: &mut Studio, time| {
        let image = studio.shoot(Frame::new(SIZE, &views).with_time(time).with_quality(NO_GLOW));
        [64, 128].map(|x| image[(x, 64)][0] > 100)
    };
    studio.scene.items_mut(set).unwrap().take(1, 5.0).unwrap();
    assert_eq!([shown(&mut studio, 4.9), shown(&mut studio, 5.5)], [[true, true], [true, false]]);
    studio.scene.items_mut(set).unwrap().reset();
    assert_eq!(shown(&mut studio, 6.0), [true, true]);
    studio.scene.items_mut(set).unwrap().set_reveal(0.0);
    assert_eq!(shown(&mut studio, 6.0), [false, false]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn viewports_have_their_own_sky_depth_and_layers() {
    let mut studio = Studio::new();
    let material = studio.scene.add_material(Material::PLASTIC).unwrap();
    let model = studio.scene.add_model(&Mesh::plane(Vec2::splat(4.0)), material).unwrap();
    let at = |height| Placement::new(model, Mat4::from_translation(Vec3::Y * height));
    let placements = [at(8.0).with_tint(RED).with_layers(1), at(0.0).with_tint(GREEN).with_layers(2)];
    let inset = from_above(Color::hex(0x0000ff))[0].with_rect([0.5, 0.0, 0.5, 0.5]).with_layers(2);
    let outside = inset.with_rect([2.0, 2.0, 1.0, 1.0]);
    let views = [from_above(Color::BLACK)[0].with_layers(1), inset, outside];
    for quality in [Quality::FULL, Quality::LOWEST] {
        let image = studio.shoot(Frame::new(SIZE, &views).with_placements(&placements).with_quality(quality));
        assert_eq!(
            [(60, 90), (144, 32), (110, 55)].map(|at| image[at].0),
            [RED.0, GREEN.0, [0, 0, 255, 255]]
        );
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_callers_pipeline_shares_the_depth_buffer() {
    let mut studio = Studio::new();
    studio.build(&[tile(4.0, Vec3::Y, RED)]);
    let wgsl = "override DEPTH: f32;
        @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, DEPTH, 1.0);
        }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }";
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let module = &studio.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let (target, mut encoder, views) = (studio.target(SIZE), studio.encoder(), from_above(Color::BLACK));
    let draw_floor = |scene: ScenePass<'_, '_>| {
        let constants = &[("DEPTH", scene.view_projection.project_point3(Vec3::ZERO).z.into())];
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let targets: Vec<_> = scene.color_formats.iter().map(|&format| Some(format.into())).collect();
        scene.pass.set_pipeline(&studio.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: options,
                targets: &targets,
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: Renderer::DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Greater),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        }));
        scene.pass.draw(0..3, 0..1);
    };
    let frame = Frame::new(SIZE, &views).with_quality(NO_GLOW);
    studio.renderer.render_with(&mut encoder, target.view(), &mut studio.scene, &frame, draw_floor).unwrap();
    let image = develop(&target, encoder);
    assert_eq!([image[(96, 64)].0, image[(10, 10)].0], [RED.0, GREEN.0]);
    assert_eq!(studio.renderer.depth().unwrap().texture().width(), SIZE[0]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_wire_mesh_of_300_000_triangles_forms_in_one_draw_call() {
    let mut studio = Studio::new();
    let model = studio.scene.add_wire_model(&Mesh::sphere(4.0, 123)).unwrap();
    let views = from_above(Color::BLACK);
    let [none, some, all] = [0.0, 0.35, 1.0].map(|progress| {
        let placements = [Placement::new(model, Mat4::IDENTITY).with_progress(progress)];
        let image = studio.shoot(Frame::new(SIZE, &views).with_placements(&placements).with_quality(NO_GLOW));
        image.pixels().filter(|pixel| pixel[0] > 60).count()
    });
    assert!(none == 0 && some > 0 && some < all, "{none} {some} {all}");
    assert_eq!((studio.stats.draw_calls, studio.stats.triangles), (2, 302_581));
}
