//! Makes a maze of the dark shapes in a picture, such as a logo or a dungeon map, and draws its plan.
//!
//! `cargo run -p wwm-maze-core --example own_land -- PICTURE BALL_RADIUS PLAN.png`

use wwm_maze_core::image::{self, GrayImage, Luma, Pixel};
use wwm_maze_core::{BuildOptions, Built, build_from_mask, draw_plan};

fn run(picture: &str, radius: &str, plan: &str) -> Result<(), Box<dyn std::error::Error>> {
    let picture = image::open(picture)?.into_rgba8();
    let mask = GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [brightness, opacity] = picture.get_pixel(x, y).to_luma_alpha().0;
        Luma([if brightness < 200 { opacity } else { 0 }])
    });
    let options = BuildOptions::DEFAULT.with_ball_radius(radius.parse()?).with_loops(2).with_rails(0.7);
    let Built { stage, dropped, .. } = build_from_mask(&mask, &options)?;
    println!("{} islands, {} bridges", stage.islands.len(), stage.bridges.len());
    for land in dropped {
        println!("{land}");
    }
    Ok(draw_plan(&stage, &picture).save(plan)?)
}

fn main() -> Result<(), String> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [picture, radius, plan] => run(picture, radius, plan).map_err(|error| error.to_string()),
        _ => Err("usage: own_land PICTURE BALL_RADIUS PLAN.png".into()),
    }
}
