//! Reads rings as JSON, `[[[x, y], ...], ...]`, and prints their vertices and triangles as JSON.
//!
//!     cargo run -p wwm-triangulate --example triangulate -- FILE

use std::error::Error;
use std::io::Write as _;
use std::path::Path;
use std::process::ExitCode;

fn run(path: &Path) -> Result<(), Box<dyn Error>> {
    if path.metadata()?.len() > 256 << 20 {
        return Err("the file is larger than the limit of 256 MB".into());
    }
    let text = std::fs::read_to_string(path)?;
    let rings: Vec<Vec<[f64; 2]>> = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let mesh = wwm_triangulate::triangulate(&rings)?;
    let json = serde_json::json!({ "vertices": mesh.vertices, "triangles": mesh.triangles }).to_string();
    writeln!(std::io::stdout(), "{json}")?;
    eprintln!("{} triangles, {} repairs", mesh.triangles.len(), mesh.repairs.len());
    Ok(())
}

fn main() -> ExitCode {
    let [path] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        eprintln!("usage: triangulate FILE, where FILE holds [[[x, y], ...], ...]");
        return ExitCode::from(2);
    };
    if let Err(error) = run(path.as_ref()) {
        eprintln!("{path:?}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
