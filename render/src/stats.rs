use std::time::Duration;

/// What one frame took, over all its passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls, but not those of a caller's own [`ScenePass`](crate::ScenePass) code.
    pub draw_calls: u32,
    /// Triangles submitted, whether or not they were seen.
    pub triangles: u64,
    /// The number of render passes.
    pub passes: u32,
    /// The resolution at which the scene was drawn.
    pub scene_size: [u32; 2],
    /// The latest measurement, a few frames old. Only on devices with `wgpu::Features::TIMESTAMP_QUERY`.
    pub gpu: Option<GpuTimings>,
}

impl Stats {
    pub(crate) fn count_draw(&mut self, vertices: u32, instances: u32) {
        self.draw_calls += 1;
        self.triangles += u64::from(vertices / 3) * u64::from(instances);
    }
}

/// How long the device worked on a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuTimings {
    /// Shadows, reflections and the scene pass.
    pub scene: Duration,
    /// Glow, FXAA and scaling.
    pub post: Duration,
}

impl GpuTimings {
    /// The whole frame.
    pub fn total(&self) -> Duration {
        self.scene + self.post
    }
}
