//! GPU timestamps, read back without ever waiting for the device.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use wgpu::BufferUsages;

use crate::{GpuTimings, gpu};

pub(crate) const FRAME_START: u32 = 0;
pub(crate) const SCENE_END: u32 = 1;
pub(crate) const FRAME_END: u32 = 2;
const BYTES: u64 = 3 * 8;

const IDLE: u8 = 0;
const WAITING: u8 = 1;
const MAPPED: u8 = 2;

/// Sets the state when the mapping's callback has run, or has been dropped with its encoder.
struct Outcome {
    state: Arc<AtomicU8>,
    is_mapped: bool,
}

impl Drop for Outcome {
    fn drop(&mut self) {
        self.state.store(if self.is_mapped { MAPPED } else { IDLE }, Ordering::Release);
    }
}

#[derive(Debug)]
pub(crate) struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    nanoseconds_per_tick: f64,
    state: Arc<AtomicU8>,
    /// The last stamp of the frame that was measured before.
    last_end: u64,
    pub(crate) latest: Option<GpuTimings>,
}

impl Timer {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Option<Self> {
        let label = "timestamps";
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some(label),
                ty: wgpu::QueryType::Timestamp,
                count: 3,
            }),
            resolved: gpu::empty_buffer(
                device,
                label,
                BYTES,
                BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            ),
            readable: gpu::empty_buffer(
                device,
                label,
                BYTES,
                BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            ),
            nanoseconds_per_tick: queue.get_timestamp_period().into(),
            state: Arc::new(AtomicU8::new(IDLE)),
            last_end: 0,
            latest: None,
        })
    }

    /// Collects a measurement that has arrived, and returns whether this frame can be measured.
    pub(crate) fn collect(&mut self) -> bool {
        match self.state.load(Ordering::Acquire) {
            WAITING => return false,
            MAPPED => {
                if let Ok(bytes) = self.readable.get_mapped_range(..) {
                    let stamps = bytemuck::pod_read_unaligned(&bytes);
                    self.latest = timings(stamps, self.last_end, self.nanoseconds_per_tick);
                    self.last_end = stamps[FRAME_END as usize];
                }
                self.readable.unmap();
                self.state.store(IDLE, Ordering::Release);
            }
            _ => {}
        }
        true
    }

    pub(crate) fn writes(
        &self,
        beginning: Option<u32>,
        end: Option<u32>,
    ) -> wgpu::RenderPassTimestampWrites<'_> {
        wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: beginning,
            end_of_pass_write_index: end,
        }
    }

    pub(crate) fn finish(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..3, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, BYTES);
        self.state.store(WAITING, Ordering::Release);
        let outcome = Outcome { state: self.state.clone(), is_mapped: false };
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |result| {
            let mut outcome = outcome;
            outcome.is_mapped = result.is_ok();
            drop(outcome);
        });
    }
}

/// `None` unless the stamps are those of one new frame. Metal can resolve them before they are written
/// (gfx-rs/wgpu#9414), and then gives zeros, its error value of all ones, or those of an earlier frame.
fn timings([start, middle, end]: [u64; 3], last_end: u64, nanoseconds_per_tick: f64) -> Option<GpuTimings> {
    let is_sound =
        0 < start && start <= middle && middle <= end && start < end && end != u64::MAX && end != last_end;
    let between =
        |from: u64, to: u64| Duration::from_nanos(((to - from) as f64 * nanoseconds_per_tick) as u64);
    is_sound.then(|| GpuTimings { scene: between(start, middle), post: between(middle, end) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stamps_that_are_missing_stale_or_out_of_order_give_no_timing() {
        let measured = timings([100, 130, 140], 90, 2.0).unwrap();
        assert_eq!([measured.scene, measured.post], [60, 20].map(Duration::from_nanos));
        for stamps in
            [[0, 0, 0], [0, 130, 140], [100, 130, 0], [100, 130, u64::MAX], [100, 80, 95], [70, 80, 90]]
        {
            assert!(timings(stamps, 90, 2.0).is_none(), "{stamps:?}");
        }
    }
}
