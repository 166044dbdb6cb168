//! `wwm-render` beside the plain ways of doing the same with wgpu. Needs an adapter; a software one will do.

mod culling;
mod encode;
mod glow;
mod gpu;
#[cfg(feature = "game")]
mod stage;
mod wire;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(4))
        .configure_from_args();
    let gpu = match gpu::Gpu::open() {
        Ok(gpu) => gpu,
        // Not a failure, which would keep `cargo bench` from the suites after this one.
        Err(cause) => {
            return eprintln!(
                "NOT RUN: render needs a Vulkan, Metal or Direct3D 12 adapter. Mesa's software one will do, \
                 and scripts/setup installs it. ({cause})"
            );
        }
    };
    println!("adapter: {}", gpu.device.adapter_info().name);
    encode::bench(&mut criterion);
    culling::bench(&mut criterion, &gpu);
    glow::bench(&mut criterion, &gpu);
    #[cfg(feature = "game")]
    stage::bench(&mut criterion, &gpu);
    #[cfg(not(feature = "game"))]
    eprintln!("NOT RUN: stage draws the game, and needs `--features game`.");
    wire::bench(&mut criterion, &gpu);
    criterion.final_summary();
}
