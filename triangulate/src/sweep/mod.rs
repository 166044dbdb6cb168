//! The fast way for clean rings: one sweep proves that they keep apart, and builds only their inside.
//!
//! It gives up on anything that needs a repair, and on shapes that would take it quadratic time.

mod chains;
mod front;
mod order;
mod rings;
mod thin;
mod triangles;

use crate::shape::Kind;
use crate::{FillOptions, FillRule, Shape, Triangulation};
use chains::Chains;
use front::Front;
use order::Order;
use rings::Rings;
use thin::Thinner;

/// The sweep cannot finish this shape, or not quickly.
struct GiveUp;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sweeper {
    rings: Rings,
    order: Order,
    chains: Chains,
    front: Front,
    thinner: Thinner,
}

impl Sweeper {
    /// Writes the triangles and their neighbours, or leaves `out` alone and returns false.
    pub(crate) fn try_fill(&mut self, shape: &Shape, options: &FillOptions, out: &mut Triangulation) -> bool {
        let only_rings = shape.parts.iter().all(|part| part.kind == Kind::Ring && part.end - part.start >= 3);
        let done = only_rings && self.build(shape, options.fill_rule).is_ok();
        if done {
            self.front.triangles.write(options, out);
        }
        done
    }

    fn build(&mut self, shape: &Shape, rule: FillRule) -> Result<(), GiveUp> {
        let bounds = self.rings.load(shape);
        self.order.sort(&self.rings.plane, shape, bounds)?;
        if thin::is_worthwhile(&self.rings, shape) {
            self.chains.sweep::<false>(
                &self.rings,
                &self.order.vertices,
                &self.order.ranks,
                rule,
                &mut self.front,
            )?;
            if self.build_coarse_to_fine(shape, rule).is_ok() {
                return Ok(());
            }
            self.rings.link(shape);
        }
        self.chains.sweep::<true>(&self.rings, &self.order.vertices, &self.order.ranks, rule, &mut self.front)
    }

    /// The whole rings must just have been swept.
    fn build_coarse_to_fine(&mut self, shape: &Shape, rule: FillRule) -> Result<(), GiveUp> {
        let Self { rings, order, chains, front, thinner } = self;
        thinner.thin(rings, shape, &order.vertices, &chains.inside_on_left);
        chains.sweep::<true>(rings, &thinner.kept, &order.ranks, rule, front)?;
        thinner.restore(rings, &chains.inside_on_left, &mut front.triangles)
    }
}

/// Makes `buffer` at least `length` long. What it holds is stale, and is written before it is read.
#[inline]
fn grow<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
}
