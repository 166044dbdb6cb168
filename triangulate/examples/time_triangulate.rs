//! Reads a JSON list of polygons, each a list of rings, and prints the seconds and triangles that each takes.
//!
//!     cargo run --release -p wwm-triangulate --example time_triangulate < FILE

use std::error::Error;
use std::time::Instant;

/// The polygons take turns, so that the processor cannot learn one by heart. Each keeps its best time.
const ROUNDS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let polygons: Vec<Vec<Vec<[f64; 2]>>> = serde_json::from_reader(std::io::stdin().lock())?;
    let mut results = vec![(f64::INFINITY, 0); polygons.len()];
    for _ in 0..ROUNDS {
        for (rings, (seconds, triangles)) in polygons.iter().zip(&mut results) {
            let start = Instant::now();
            *triangles = wwm_triangulate::triangulate(rings)?.triangles.len();
            *seconds = start.elapsed().as_secs_f64().min(*seconds);
        }
    }
    println!("{}", serde_json::to_string(&results)?);
    Ok(())
}
