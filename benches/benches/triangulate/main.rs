//! `wwm-triangulate` beside spade, i_triangle, lyon and earcut: time, and the share of slivers.

mod contenders;
mod outlines;

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use glam::DVec2;
use outlines::Ring;

const SLIVER_DEGREES: f64 = 5.0;

fn is_sliver(corners: &[[f64; 2]; 3]) -> bool {
    let [a, b, c] = corners.map(DVec2::from);
    let corners = [(b - a, c - a), (c - b, a - b), (a - c, b - c)];
    corners.iter().any(|(u, v)| u.perp_dot(*v).abs().atan2(u.dot(*v)) < SLIVER_DEGREES.to_radians())
}

/// Checks that the triangles cover the rings, and describes them.
fn quality(rings: &[Ring], contender: &mut contenders::Contender) -> String {
    let area = |ring: &[[f64; 2]]| {
        let at = |i: usize| DVec2::from(ring[i % ring.len()]) - DVec2::from(ring[0]);
        (0..ring.len()).map(|i| at(i).perp_dot(at(i + 1))).sum::<f64>().abs()
    };
    let mut triangles = Vec::new();
    rings.iter().for_each(|ring| contender(ring, Some(&mut triangles)));
    let covered = triangles.iter().map(|corners| area(corners)).sum::<f64>();
    assert!((covered / rings.iter().map(|ring| area(ring)).sum::<f64>() - 1.0).abs() < 1e-3);
    let slivers =
        triangles.iter().filter(|corners| is_sliver(corners)).count() as f64 / triangles.len() as f64;
    format!("{} triangles, {:.1}% slivers", triangles.len() / rings.len(), 100.0 * slivers)
}

fn outlines(criterion: &mut Criterion) {
    let kinds = [("rectilinear", outlines::rectilinear as fn(_, _) -> _), ("rounded", outlines::rounded)];
    for (kind, outline) in kinds {
        for vertices in [8, 50, 500, 50_000] {
            // Different outlines take turns, so that the processor cannot learn one by heart.
            let rings: Vec<Ring> =
                (0..(16_000 / vertices).max(1)).map(|seed| outline(vertices, seed)).collect();
            let mut group = criterion.benchmark_group(format!("{kind}_{vertices}"));
            group.sampling_mode(SamplingMode::Flat);
            for (name, mut contender) in contenders::all() {
                let mut described = None;
                let mut turns = rings.iter().cycle();
                group.bench_function(name, |bencher| {
                    described.get_or_insert_with(|| quality(&rings, &mut contender));
                    bencher.iter(|| contender(turns.next().unwrap(), None));
                });
                if let Some(described) = described {
                    println!("{kind}_{vertices}/{name}: {described}");
                }
            }
            group.finish();
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(700));
    targets = outlines
}
criterion_main!(benches);
