//! Uses the first steps of the builder for layout analysis: lists the blocks of content on a screenshot.
//!
//! `cargo run -p wwm-maze-core --example blocks -- PICTURE`

use wwm_maze_core::builder::{Content, shape_islands};
use wwm_maze_core::glam::Vec2;
use wwm_maze_core::{Page, Stage};

fn main() -> Result<(), String> {
    let path = std::env::args_os().nth(1).ok_or("usage: blocks PICTURE")?;
    let content = Content::find(&Page::load(path).map_err(|error| error.to_string())?);
    for rows in content.slices() {
        let mut slice = Stage::empty(rows.start, rows.end - rows.start);
        shape_islands(&mut slice, &content, 1.0);
        for block in &slice.islands {
            let min = block.outline.iter().copied().fold(Vec2::MAX, Vec2::min);
            let size = block.outline.iter().copied().fold(Vec2::MIN, Vec2::max) - min;
            println!("{}x{}+{}+{}", size.x, size.y, min.x, min.y + rows.start as f32);
        }
    }
    Ok(())
}
