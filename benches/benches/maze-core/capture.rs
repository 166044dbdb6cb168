//! Capturing a local page beside the browser's own `--screenshot`, at the same size and density.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use wwm_maze_core::Source;
use wwm_maze_core::capture::{CaptureOptions, capture, find_browser};

pub(crate) fn capturing(c: &mut Criterion) {
    // Not a failure, which would keep `cargo bench` from the suites after this one.
    let Some(browser) = find_browser() else {
        return eprintln!(
            "NOT RUN: the capture groups need Chrome, Chromium or Edge; scripts/setup installs one."
        );
    };
    let scratch = std::env::temp_dir().join(format!("wwm-bench-{}", std::process::id()));
    std::fs::create_dir_all(&scratch).unwrap();
    let plain = Path::new(crate::ARTICLE).join("index.html").canonicalize().unwrap();
    // Only a page with a script has to be scrolled through.
    let scripted = scratch.join("scripted.html");
    std::fs::write(&scripted, std::fs::read_to_string(&plain).unwrap() + "<script></script>").unwrap();
    let height = wwm_maze_core::Page::load(crate::ARTICLE).unwrap().height();

    for (name, file) in [("capture_plain", &plain), ("capture_scripted", &scripted)] {
        let mut group = c.benchmark_group(name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(1));
        group.bench_function("ours", |b| {
            b.iter(|| {
                let captured =
                    capture(&Source::Html(file.clone()), &CaptureOptions::default(), |_| ()).unwrap();
                captured.page.save(&scratch).unwrap();
            });
        });
        group.bench_function("chromium", |b| b.iter(|| screenshot(&browser, file, height, &scratch)));
        group.finish();
    }
    std::fs::remove_dir_all(scratch).unwrap();
}

fn screenshot(browser: &Path, file: &Path, height: u32, scratch: &Path) {
    let mut command = Command::new(browser);
    command.args(["--headless", "--hide-scrollbars", "--force-device-scale-factor=2", "--no-first-run"]);
    command.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&scratch.metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    command.arg(format!("--window-size=1280,{height}"));
    command.arg(format!("--screenshot={}", scratch.join("theirs.png").display()));
    assert!(command.arg(file).output().unwrap().status.success());
}
