//! Takes the gamepad mappings for Linux out of SDL's source. Nothing of SDL is compiled.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let header = fs::read_to_string(Path::new(sdl3_src::SOURCE_DIR).join("src/joystick/SDL_gamepad_db.h"))?;
    let section = header.lines().skip_while(|line| !line.contains("SDL_JOYSTICK_LINUX")).skip(1);
    let mappings: Vec<_> = section
        .take_while(|line| !line.starts_with("#endif"))
        .filter_map(|line| line.split('"').nth(1))
        .collect();
    if mappings.is_empty() {
        return Err("SDL_gamepad_db.h has no section for Linux".into());
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("gamepads.txt"), mappings.join("\n"))?)
}
