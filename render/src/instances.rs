//! The per-frame records of balls, bursts and placed models, uploaded in one write.

use std::ops::Range;

use crate::context::Context;
use crate::error::check_limit;
use crate::{Ball, BallFinish, Burst, Error, Frame, Placement, gpu};

pub(crate) type Instance = [[f32; 4]; 5];

pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4, 12 => Float32x4],
};

/// Placements come first, in the frame's order.
#[derive(Debug)]
pub(crate) struct Instances {
    records: Vec<Instance>,
    buffer: wgpu::Buffer,
    /// Runs of balls that share a draw call, and whether they are solid.
    pub(crate) balls: Vec<(BallFinish, bool, Range<usize>)>,
    pub(crate) bursts: Range<usize>,
    pub(crate) most_sparks: u32,
}

impl Instances {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let buffer = Self::buffer(device, 64 * LAYOUT.array_stride);
        Self { records: Vec::new(), buffer, balls: Vec::new(), bursts: 0..0, most_sparks: 0 }
    }

    fn buffer(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
        gpu::empty_buffer(
            device,
            "instances",
            size,
            wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
        )
    }

    pub(crate) fn upload(
        &mut self,
        context: &Context,
        frame: &Frame<'_>,
        bursts: &[Burst],
    ) -> Result<(), Error> {
        let records = &mut self.records;
        records.clear();
        records.extend(frame.placements.iter().map(placement));
        // Balls write depth, so those that can be seen through come last.
        let shown = frame.balls.iter().filter(|ball| ball.is_shown());
        self.balls.clear();
        for own in shown.clone().filter(|ball| ball.is_solid()).chain(shown.filter(|ball| !ball.is_solid())) {
            // Only shadows tell solid balls from the others.
            let is_solid = own.is_solid() || frame.quality.shadow_size == 0;
            match self.balls.last_mut().filter(|run| (run.0, run.1) == (own.finish, is_solid)) {
                Some((.., run)) => run.end += 1,
                None => self.balls.push((own.finish, is_solid, records.len()..records.len() + 1)),
            }
            records.push(ball(own));
        }
        let first_burst = records.len();
        let started = bursts.iter().filter(|burst| burst.start <= frame.time);
        records.extend(started.clone().map(|burst| burst.instance(frame.time)));
        self.bursts = first_burst..records.len();
        self.most_sparks = started.map(Burst::spark_count).max().unwrap_or(0);

        let bytes: &[u8] = bytemuck::cast_slice(records);
        if bytes.len() as u64 > self.buffer.size() {
            let limit = context.device.limits().max_buffer_size;
            check_limit("balls, bursts and placements", records.len(), limit / LAYOUT.array_stride)?;
            self.buffer = Self::buffer(&context.device, (bytes.len() as u64 * 2).min(limit));
        }
        if !bytes.is_empty() {
            context.queue.write_buffer(&self.buffer, 0, bytes);
        }
        Ok(())
    }

    /// A slice stands in for a first instance, which WebGL2 lacks.
    pub(crate) fn slice(&self, records: &Range<usize>) -> wgpu::BufferSlice<'_> {
        self.buffer
            .slice(records.start as u64 * LAYOUT.array_stride..records.end as u64 * LAYOUT.array_stride)
    }
}

fn placement(placement: &Placement) -> Instance {
    let [x, y, z, _] = placement.transform.transpose().to_cols_array_2d();
    [x, y, z, placement.tint.to_floats(), [placement.glow, placement.progress, 0.0, 0.0]]
}

fn ball(ball: &Ball) -> Instance {
    let sphere = ball.position.extend(ball.radius).into();
    let is_textured = matches!(ball.finish, BallFinish::Textured(_));
    [
        sphere,
        ball.rotation.to_array(),
        ball.color.to_floats(),
        [ball.glow, is_textured.into(), ball.squash.clamp(0.0, 0.9), 0.0],
        [0.0; 4],
    ]
}
