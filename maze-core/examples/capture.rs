//! Takes a picture of a web page or an HTML file, with the boxes of its elements.
//!
//! `cargo run -p wwm-maze-core --features capture --example capture -- PAGE FOLDER`

use std::process::ExitCode;
use std::time::Instant;

use wwm_maze_core::Source;
use wwm_maze_core::capture::{CaptureOptions, capture};

fn run(page: &str, folder: &str) -> Result<(), Box<dyn std::error::Error>> {
    let began = Instant::now();
    let report = |step| eprintln!("{:5.2} s  {step}", began.elapsed().as_secs_f32());
    let captured = capture(&Source::identify(page)?, &CaptureOptions::default(), report)?;
    captured.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    captured.page.save(folder)?;
    let page = captured.page;
    println!("{}: {} pixels high, {} boxes", page.title(), page.height(), page.boxes().len());
    Ok(())
}

fn main() -> ExitCode {
    let [page, folder] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        eprintln!("usage: capture PAGE FOLDER");
        return ExitCode::from(2);
    };
    match run(page, folder) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
