//! The figures that F3 shows.

use std::time::{Duration, Instant};

use wwm_game_screen::Shown;

const INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) struct Figures {
    is_shown: bool,
    lines: Vec<String>,
    since: Instant,
    frames: u32,
    ticks: u64,
}

impl Figures {
    pub(super) fn new(now: Instant) -> Self {
        Self { is_shown: false, lines: Vec::new(), since: now, frames: 0, ticks: 0 }
    }

    pub(super) fn toggle(&mut self) {
        self.is_shown = !self.is_shown;
    }

    pub(super) fn lines(&self) -> &[String] {
        if self.is_shown { &self.lines } else { &[] }
    }

    /// Counts a frame. `ticks` is the match's total.
    pub(super) fn record(&mut self, Shown { stats, level, .. }: &Shown, ticks: u64) {
        self.frames += 1;
        let elapsed = self.since.elapsed();
        if elapsed < INTERVAL {
            return;
        }
        let rate = |count: u64| count as f32 / elapsed.as_secs_f32();
        let [width, height] = stats.scene_size;
        self.lines = vec![
            format!(
                "render {:.0} fps, physics {:.0} Hz",
                rate(self.frames.into()),
                rate(ticks.saturating_sub(self.ticks))
            ),
            format!("{} draw calls, {} triangles", stats.draw_calls, stats.triangles),
            format!(
                "quality {}, {width} × {height}",
                level.map_or("fixed".into(), |level| format!("level {level}"))
            ),
        ];
        self.lines.extend(stats.gpu.map(|gpu| format!("GPU {:.1} ms", gpu.total().as_secs_f32() * 1000.0)));
        self.since = Instant::now();
        self.frames = 0;
        self.ticks = ticks;
    }
}
