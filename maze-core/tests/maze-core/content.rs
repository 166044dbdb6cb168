//! What on a page is land, and what is not.

use wwm_maze_core::builder::{Content, shape_islands};
use wwm_maze_core::glam::Vec2;
use wwm_maze_core::image::Rgba;
use wwm_maze_core::{Island, Page, Stage};

use crate::pages::{BLACK, Sheet, WHITE, noise, paragraphs};

fn land(page: &Page) -> Vec<Island> {
    let mut stage = Stage::empty(0, page.height());
    shape_islands(&mut stage, &Content::find(page), 1.0);
    stage.islands
}

fn is_land(islands: &[Island], x: u32, y: u32) -> bool {
    islands.iter().any(|island| island.contains(Vec2::new(x as f32, y as f32) + 0.5))
}

fn area(islands: &[Island]) -> f32 {
    islands.iter().map(Island::area).sum()
}

#[test]
fn a_solid_shape_of_any_outline_is_land() {
    type Shape = fn(i32, i32) -> bool;
    let shapes: [(&str, Shape); 6] = [
        ("an L", |x, y| x < 100 || y >= 300),
        ("a right triangle", |x, y| x < y),
        ("a pointed triangle", |x, y| 2 * (x - 200).abs() < y),
        ("a cross", |x, y| (x - 200).abs() < 30 || (y - 200).abs() < 30),
        ("a ring", |x, y| (10_000..40_000).contains(&((x - 200).pow(2) + (y - 200).pow(2)))),
        ("a bow tie", |x, y| (x - 200).abs() > (y - 200).abs()),
    ];
    for (name, shape) in shapes {
        for (ground, colour) in [(WHITE, [0, 170, 60]), (BLACK, [240, 200, 40])] {
            let paint = |x: u32, y: u32| shape(x as i32, y as i32).then_some(colour);
            let sheet =
                Sheet::new(800, ground).text([40, 40, 300, 92], [128; 3]).paint([500, 200, 400, 400], paint);
            let islands = land(&sheet.page());
            let samples = (0..1600).map(|n| (n % 40 * 10 + 5, n / 40 * 10 + 5));
            let (inside, outside): (Vec<_>, Vec<_>) = samples.partition(|&(x, y)| paint(x, y).is_some());
            let share = |samples: &[(u32, u32)]| {
                samples.iter().filter(|(x, y)| is_land(&islands, 500 + x, 200 + y)).count() * 100
                    / samples.len()
            };
            assert!(
                share(&inside) >= 85 && share(&outside) <= 35,
                "{name}: {} and {}",
                share(&inside),
                share(&outside)
            );
        }
    }
}

#[test]
fn the_shadow_of_a_window_is_no_island() {
    for (blur, darkness, is_transparent) in [(50.0, 0.5, true), (25.0, 0.8, true), (70.0, 0.6, false)] {
        for ground in [WHITE, [235, 235, 240]] {
            let mut sheet = Sheet::new(900, ground);
            let bare = paragraphs(800).filter(|area| (100..900).contains(&area[0]) && area[1] > 100);
            sheet = bare.fold(sheet, |sheet, area| sheet.text(area, BLACK));
            let plain = land(&sheet.clone().page());
            for (x, y, pixel) in sheet.0.enumerate_pixels_mut() {
                let outside = |drop: f32| {
                    (Vec2::new(x as f32 - 640.0, y as f32 - 430.0 - drop).abs() - Vec2::new(540.0, 350.0))
                        .max(Vec2::ZERO)
                };
                if outside(0.0) != Vec2::ZERO {
                    let alpha =
                        255.0 * darkness * (-2.0 * outside(16.0).length_squared() / (blur * blur)).exp();
                    let grey = 255 - alpha as u8;
                    *pixel =
                        Rgba(if is_transparent { [0, 0, 0, alpha as u8] } else { [grey, grey, grey, 255] });
                }
            }
            let shadowed = land(&sheet.page());
            assert_eq!((shadowed.len(), area(&shadowed)), (plain.len(), area(&plain)), "{blur} {ground:?}");
        }
    }
}

#[test]
fn film_grain_is_not_land() {
    // The sum of four even spreads is close to a normal one, here with a deviation of 1.
    let normal =
        |x: u32, y: u32| (0..4).map(|n| (noise(x * 4 + n, y) % 256) as f32 - 127.5).sum::<f32>() / 148.0;
    for (ground, ink) in [(WHITE, BLACK), ([200, 190, 170], BLACK), ([30, 30, 50], WHITE)] {
        let sheet = Sheet::new(800, ground).columns(ink);
        let plain = area(&land(&sheet.clone().page()));
        for (deviation, size, is_coloured) in
            [(7.0, 1, false), (12.0, 1, true), (22.0, 1, false), (14.0, 2, false)]
        {
            let mut grainy = sheet.clone();
            for (x, y, pixel) in grainy.0.enumerate_pixels_mut() {
                for (value, channel) in pixel.0[..3].iter_mut().zip(0..) {
                    let offset = normal(x / size, y / size + if is_coloured { 1000 * channel } else { 0 });
                    *value = (f32::from(*value) + deviation * offset) as u8;
                }
            }
            let islands = land(&grainy.page());
            let ratio = area(&islands) / plain;
            assert!((0.9..1.1).contains(&ratio), "{ratio} with {deviation} on {ground:?}");
            assert!(paragraphs(800).all(|[x, y, ..]| is_land(&islands, x + 125, y + 46)));
        }
    }
}
