use lyon_tessellation::path::iterator::PathIterator as _;
use lyon_tessellation::path::{Event, PathEvent};

use crate::{Error, Shape};

/// Relative to the largest coordinate: `f32` can tell nothing finer, and it bounds the vertices of a curve.
const FINEST_TOLERANCE: f32 = 1e-6;

impl Shape {
    /// Adds each sub-path of a lyon path as a ring, whose edges stay within `tolerance` of the curves.
    ///
    /// A tolerance below a millionth of the largest coordinate is raised to that.
    ///
    /// # Errors
    /// If the tolerance is not above 0, or a point is not finite (`vertex` then counts the segments
    /// of its sub-path). The shape is left as it was.
    pub fn add_path(
        &mut self,
        path: impl IntoIterator<Item = PathEvent>,
        tolerance: f32,
    ) -> Result<&mut Self, Error> {
        Error::check_option(tolerance > 0.0 && tolerance.is_finite(), "tolerance", "finite and above 0")?;
        let events: Vec<_> = path.into_iter().collect();
        let largest = largest_coordinate(&events, self.parts.len())?;
        // lyon's arithmetic wants moderate sizes. A power of two changes no digit.
        let unit = f32::from_bits(largest.max(f32::MIN_POSITIVE).to_bits() & 0x7f80_0000) / 64.0;
        let tolerance = (tolerance.max(largest * FINEST_TOLERANCE) / unit).min(128.0);
        let scaled = events.into_iter().map(|event| match event {
            Event::Begin { at } => Event::Begin { at: at / unit },
            Event::Line { from, to } => Event::Line { from: from / unit, to: to / unit },
            Event::Quadratic { from, ctrl, to } => {
                Event::Quadratic { from: from / unit, ctrl: ctrl / unit, to: to / unit }
            }
            Event::Cubic { from, ctrl1, ctrl2, to } => {
                Event::Cubic { from: from / unit, ctrl1: ctrl1 / unit, ctrl2: ctrl2 / unit, to: to / unit }
            }
            end @ Event::End { .. } => end,
        });
        let mut ring = Vec::new();
        for event in scaled.flattened(tolerance) {
            if let Event::End { .. } = event {
                self.add_ring(&ring);
                ring.clear();
            } else {
                ring.push((event.to() * unit).to_array());
            }
        }
        Ok(self)
    }
}

fn largest_coordinate(events: &[PathEvent], mut ring: usize) -> Result<f32, Error> {
    let mut largest = 0.0f32;
    let mut vertex = 0;
    for event in events {
        let points = match *event {
            Event::Begin { at: to } | Event::Line { to, .. } => [to; 3],
            Event::Quadratic { ctrl, to, .. } => [ctrl, ctrl, to],
            Event::Cubic { ctrl1, ctrl2, to, .. } => [ctrl1, ctrl2, to],
            Event::End { .. } => {
                ring += 1;
                vertex = 0;
                continue;
            }
        };
        if !points.iter().all(|point| point.is_finite()) {
            return Err(Error::NotFinite { ring, vertex });
        }
        largest = points.iter().fold(largest, |largest, point| largest.max(point.x.abs()).max(point.y.abs()));
        vertex += 1;
    }
    Ok(largest)
}
