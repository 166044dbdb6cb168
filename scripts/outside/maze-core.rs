//! Turns a picture of bookshelves into a maze, and exports its floor as a Wavefront file.

use std::fmt::Write;

use wwm_maze_core::image::{Rgba, RgbaImage};
use wwm_maze_core::{BuildOptions, Geometry, Navigator, Page, build};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let is_book = |x: u32, y: u32| {
        let top = 70 + x / 9 * 7 % 20;
        (40..260).contains(&(x % 320)) && (top..130).contains(&(y % 180)) && x % 9 < 5
    };
    let pixel = |x, y| Rgba(if is_book(x, y) { [120, 40, 20, 255] } else { [255; 4] });
    RgbaImage::from_fn(1280, 540, pixel).save("shelves.png")?;

    let stage = build(&Page::load("shelves.png")?, &BuildOptions::DEFAULT)?.remove(0);
    let floor = Geometry::new(&stage)?.floor;
    let mut file = String::new();
    for position in &floor.positions {
        writeln!(file, "v {} {} {}", position.x, position.y, position.z)?;
    }
    for [a, b, c] in &floor.triangles {
        writeln!(file, "f {} {} {}", a + 1, b + 1, c + 1)?;
    }
    std::fs::write("shelves.obj", file)?;

    let route = Navigator::new(&stage)?.route(stage.start, stage.goal).ok_or("no way to the goal")?;
    assert!(stage.islands.len() >= 12 && route.length() > 50.0);
    println!(
        "{} islands, {} triangles, a way of {:.0}",
        stage.islands.len(),
        floor.triangles.len(),
        route.length()
    );
    Ok(())
}
