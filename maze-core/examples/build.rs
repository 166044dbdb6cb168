//! Builds a screenshot into stage files, textures and plans.
//!
//! `cargo run -p wwm-maze-core --example build -- PICTURE FOLDER [SEED [classic|normal|hard]]`

use std::process::ExitCode;

use wwm_maze_core::{BuildOptions, Difficulty, Navigator, Page, TexturedStage};

fn run(picture: &str, folder: &str, options: &[String]) -> Result<(), Box<dyn std::error::Error>> {
    let seed = options.first().map(|seed| seed.parse::<u64>()).transpose()?;
    let name = options.get(1).map_or("classic", String::as_str);
    let difficulty = Difficulty::ALL.iter().find(|known| known.name() == name).ok_or("no such difficulty")?;
    let page = Page::load(picture)?;
    let stages =
        wwm_maze_core::build(&page, &BuildOptions::DEFAULT.with_seed(seed).with_difficulty(*difficulty))?;
    let textured = stages.iter().map(|stage| TexturedStage::new(stage.clone(), &page));
    for (path, stage) in TexturedStage::save_each(textured, folder)?.iter().zip(&stages) {
        let route = Navigator::new(stage)?.route(stage.start, stage.goal).ok_or("no route to the goal")?;
        println!(
            "{}: {} islands, {:.0} diameters to the goal",
            path.display(),
            stage.islands.len(),
            route.length()
        );
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [picture, folder, options @ ..] = &arguments[..] else {
        eprintln!("usage: build PICTURE FOLDER [SEED [classic|normal|hard]]");
        return ExitCode::from(2);
    };
    run(picture, folder, options)
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
