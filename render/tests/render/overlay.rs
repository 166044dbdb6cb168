use wwm_render::glam::Vec2;
use wwm_render::*;

use crate::studio::*;

fn overlaid(paint: impl FnMut(&mut egui::Ui)) -> image::RgbaImage {
    let studio = Studio::new();
    let target = studio.target(SIZE);
    let mut encoder = studio.encoder();
    let mut overlay = EguiOverlay::new(&studio.device, &studio.queue, Offscreen::FORMAT);
    // Each point is two pixels.
    overlay.draw(&mut encoder, target.view(), 64.0, paint);
    develop(&target, encoder)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn labels_have_real_letters_on_a_plate() {
    let [dots, letters] = ["...", "WWW"]
        .map(|text| overlaid(|ui| EguiOverlay::label(ui, Vec2::new(48.0, 32.0), text, 20.0, RED)));
    let count =
        |image: &image::RgbaImage, color: Color| image.pixels().filter(|pixel| pixel.0 == color.0).count();
    // A missing font would draw the same box for every letter.
    assert!(count(&letters, Color::WHITE) > 5 * count(&dots, Color::WHITE).max(1));
    assert!(count(&letters, RED) > 3000);
    assert_eq!(letters[(0, 0)].0, Color::TRANSPARENT.0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn pixels_are_enlarged_with_sharp_edges() {
    let rgba = [RED, GREEN, Color::WHITE, Color::BLACK].map(|color| color.0);
    let image = overlaid(|ui| EguiOverlay::pixels(ui, Vec2::new(48.0, 32.0), 20.0, 2, rgba.as_flattened()));
    assert_eq!([(95, 63), (96, 63), (76, 83), (115, 64)].map(|at| image[at].0), rgba);
    assert_eq!(image[(116, 64)].0, Color::TRANSPARENT.0);
}
