//! Labels each filled triangle with the last region that covers it.
//!
//! Regions' edges are fixed in the mesh, so all triangles of a patch between fixed edges share one label.
//! It is read at the middle of the patch's largest triangle, where rounding matters least.

use crate::fill::Filler;
use crate::mesh::{Mesh, NONE};
use crate::plane::{Xy, orient};
use crate::shape::{Kind, Part, Shape};

#[derive(Clone, Copy, Debug)]
struct Sample {
    point: Xy,
    patch: u32,
    /// The winding number of the region that is being applied.
    winding: i32,
    label: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Labeller {
    /// A sample for each patch.
    samples: Vec<Sample>,
    /// The indices of the samples that the current region has wound round.
    touched: Vec<usize>,
    pending: Vec<u32>,
}

impl Labeller {
    /// Writes a label for each filled triangle, or none if the shape has no regions.
    pub(crate) fn label(&mut self, mesh: &Mesh, filler: &Filler, shape: &Shape, labels: &mut Vec<u32>) {
        labels.clear();
        if !shape.parts.iter().any(|part| matches!(part.kind, Kind::Region(_))) {
            return;
        }
        self.find_patches(mesh, filler, labels);
        self.samples.sort_unstable_by(|a, b| a.point[1].total_cmp(&b.point[1]));
        for part in &shape.parts {
            if let Kind::Region(label) = part.kind {
                self.apply(mesh, part, label);
            }
        }
        self.samples.sort_unstable_by_key(|sample| sample.patch);
        for label in labels {
            *label = self.samples[*label as usize].label;
        }
    }

    /// Writes the number of each triangle's patch, and takes a sample of each patch.
    fn find_patches(&mut self, mesh: &Mesh, filler: &Filler, patches: &mut Vec<u32>) {
        self.samples.clear();
        patches.resize(filler.filled.len(), NONE);
        for first in 0..patches.len() {
            if patches[first] != NONE {
                continue;
            }
            let patch = self.samples.len() as u32;
            let mut largest = -1.0;
            let mut point = [0.0; 2];
            patches[first] = patch;
            self.pending.push(first as u32);
            while let Some(triangle) = self.pending.pop() {
                let ab = filler.filled[triangle as usize];
                let (bc, ca) = mesh.other_sides(ab);
                let [a, b, c] = [ab, bc, ca].map(|side| mesh.start(side));
                let size = orient(a, b, c);
                if size > largest {
                    largest = size;
                    point = [0, 1].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0);
                }
                for side in [ab, bc, ca] {
                    if !mesh.is_fixed(side)
                        && let Some(next) = filler.triangle(side ^ 1)
                        && patches[next as usize] == NONE
                    {
                        patches[next as usize] = patch;
                        self.pending.push(next);
                    }
                }
            }
            self.samples.push(Sample { point, patch, winding: 0, label: 0 });
        }
    }

    /// Labels the samples that a ring winds round. They are sorted by y, so each edge meets only its own rows.
    fn apply(&mut self, mesh: &Mesh, ring: &Part, label: u32) {
        let corners = &mesh.plane.points[ring.start..ring.end];
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [low, high] = if from[1] < to[1] { [from, to] } else { [to, from] };
            let first = self.samples.partition_point(|sample| sample.point[1] < low[1]);
            let end = self.samples.partition_point(|sample| sample.point[1] < high[1]);
            for (index, sample) in (first..end).zip(&mut self.samples[first..end]) {
                if orient(low, high, sample.point) > 0.0 {
                    if sample.winding == 0 {
                        self.touched.push(index);
                    }
                    sample.winding += if from[1] < to[1] { 1 } else { -1 };
                }
            }
        }
        for index in self.touched.drain(..) {
            let sample = &mut self.samples[index];
            if std::mem::take(&mut sample.winding) != 0 {
                sample.label = label;
            }
        }
    }
}
