//! The stretches of rings that cross the sweep line, from bottom to top.
//!
//! Rings are clean if every vertex lies strictly between the chains below and above it: two edges can only meet
//! after being neighbours here (Shamos and Hoey, "Geometric Intersection Problems").

use std::hint::select_unpredictable;

use super::front::Front;
use super::rings::{Link, Rings};
use super::{GiveUp, grow};
use crate::FillRule;
use crate::mesh::NONE;
use crate::plane::{EXPONENT, Xy, orient, power_of_two};

/// Longer searches on average mean that too many chains cross the line for a list.
const STEPS_PER_VERTEX: usize = 32;
/// The height of the two chains that enclose all others.
const FAR: f64 = power_of_two(EXPONENT + 2);

/// Edges that follow each other to the right.
#[derive(Clone, Copy, Debug, Default)]
struct Chain {
    /// The ends of the edge that crosses the sweep line.
    left: Xy,
    right: Xy,
    below: u32,
    above: u32,
    winding_above: i32,
    /// The front's corner at `left`.
    corner: u32,
    /// If the inside is above: the newest corner of the front there.
    newest: u32,
    inside_above: bool,
}

impl Chain {
    /// Positive if `point` is above the chain.
    #[inline(always)]
    fn side(&self, point: Xy) -> f64 {
        orient(self.left, self.right, point)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Chains {
    /// For each vertex swept: whether the inside is on the left of its ring.
    pub inside_on_left: Vec<bool>,
    chains: Vec<Chain>,
    /// For each edge that the sweep has reached: its chain.
    chain_of: Vec<u32>,
}

/// The state of one sweep. Unless `CUT`, it only checks the rings.
struct Sweep<'a, const CUT: bool> {
    rings: &'a Rings,
    rule: FillRule,
    front: &'a mut Front,
    chains: &'a mut Vec<Chain>,
    chain_of: &'a mut [u32],
    inside_on_left: &'a mut [bool],
    /// A chain near the last start or end, where the next search begins.
    recent: u32,
    steps_left: usize,
}

impl Chains {
    /// Visits the vertices in `order`, in which their `ranks` rise, and if `CUT` has `front` cut the inside.
    ///
    /// Gives up if rings touch or cross, or if one does not separate inside from outside.
    #[inline(never)]
    pub(super) fn sweep<const CUT: bool>(
        &mut self,
        rings: &Rings,
        order: &[u32],
        ranks: &[u32],
        rule: FillRule,
        front: &mut Front,
    ) -> Result<(), GiveUp> {
        let count = rings.links.len();
        grow(&mut self.chain_of, count);
        grow(&mut self.inside_on_left, count);
        let level =
            |y, below, above| Chain { left: [-FAR, y], right: [FAR, y], below, above, ..Chain::default() };
        self.chains.clear();
        self.chains.extend([level(-FAR, NONE, 1), level(FAR, 0, NONE)]);
        if CUT {
            front.reset(rings);
        }
        let mut sweep = Sweep::<CUT> {
            rings,
            rule,
            front,
            chains: &mut self.chains,
            chain_of: &mut self.chain_of,
            inside_on_left: &mut self.inside_on_left,
            recent: 0,
            steps_left: STEPS_PER_VERTEX * count,
        };
        for &vertex in order {
            let link = rings.links[vertex as usize];
            let rank = ranks[vertex as usize];
            let from_left = ranks[link.before as usize] < rank;
            let to_right = rank < ranks[link.after as usize];
            if from_left == to_right {
                sweep.pass(vertex, link, to_right)?;
            } else if to_right {
                sweep.start(vertex, link)?;
            } else {
                sweep.end(vertex, link)?;
            }
        }
        Ok(())
    }
}

impl<const CUT: bool> Sweep<'_, CUT> {
    #[inline(always)]
    fn check_between(&self, below: u32, above: u32, point: Xy) -> Result<(), GiveUp> {
        let between =
            self.chains[below as usize].side(point) > 0.0 && self.chains[above as usize].side(point) < 0.0;
        if between { Ok(()) } else { Err(GiveUp) }
    }

    /// A chain goes on through `vertex`. If `forward`, its ring runs to the right.
    #[inline(always)]
    fn pass(&mut self, vertex: u32, link: Link, forward: bool) -> Result<(), GiveUp> {
        let plane = &self.rings.plane;
        let old_edge = select_unpredictable(forward, link.before, vertex);
        let new_edge = select_unpredictable(forward, vertex, link.before);
        let index = self.chain_of[old_edge as usize];
        self.chain_of[new_edge as usize] = index;
        let chain = &mut self.chains[index as usize];
        chain.left = plane[vertex];
        chain.right = plane[select_unpredictable(forward, link.after, link.before)];
        let Chain { below, above, corner, inside_above, .. } = *chain;
        self.inside_on_left[vertex as usize] = inside_above == forward;
        self.check_between(below, above, plane[vertex])?;
        if CUT {
            let new = self.front.add_corner(vertex);
            self.chains[index as usize].corner = new;
            if inside_above {
                self.chains[index as usize].newest = new;
                self.front.extend_bottom(plane, corner, new, old_edge)?;
            } else {
                self.chains[below as usize].newest = new;
                self.front.extend_top(plane, corner, new, old_edge)?;
            }
        }
        Ok(())
    }

    /// The two neighbouring chains that have `point` strictly between them.
    #[inline(always)]
    fn locate(&mut self, point: Xy) -> Result<(u32, u32), GiveUp> {
        let mut below = self.recent;
        while self.chains[below as usize].side(point) <= 0.0 {
            below = self.chains[below as usize].below;
            self.steps_left = self.steps_left.checked_sub(1).ok_or(GiveUp)?;
        }
        loop {
            let above = self.chains[below as usize].above;
            let side = self.chains[above as usize].side(point);
            if side < 0.0 {
                return Ok((below, above));
            }
            if side == 0.0 {
                return Err(GiveUp);
            }
            below = above;
            self.steps_left = self.steps_left.checked_sub(1).ok_or(GiveUp)?;
        }
    }

    /// Two chains start at `vertex`.
    #[inline(always)]
    fn start(&mut self, vertex: u32, link: Link) -> Result<(), GiveUp> {
        let plane = &self.rings.plane;
        let left = plane[vertex];
        let (below, above) = self.locate(left)?;
        let turn = orient(plane[link.before], left, plane[link.after]);
        // On a left turn, the ring comes in on the upper chain and leaves on the lower.
        let turns_left = turn > 0.0;
        let outer = self.chains[below as usize];
        let winding = outer.winding_above + if turns_left { 1 } else { -1 };
        if turn == 0.0 || self.rule.fills(winding) == outer.inside_above {
            return Err(GiveUp);
        }
        self.inside_on_left[vertex as usize] = turns_left != outer.inside_above;

        let lower = self.chains.len() as u32;
        let upper = lower + 1;
        self.recent = lower;
        self.chain_of[vertex as usize] = select_unpredictable(turns_left, lower, upper);
        self.chain_of[link.before as usize] = select_unpredictable(turns_left, upper, lower);
        self.chains[below as usize].above = lower;
        self.chains[above as usize].below = upper;

        let mut corners = [NONE; 2];
        if CUT && outer.inside_above {
            let (copy, ends) = self.front.split(plane, outer.newest, vertex)?;
            corners = ends;
            let floor = &mut self.chains[below as usize];
            floor.corner = select_unpredictable(outer.corner == outer.newest, copy, outer.corner);
            floor.newest = corners[0];
        } else if CUT {
            corners = [self.front.add_corner(vertex); 2];
        }
        let lower_chain = Chain {
            left,
            right: plane[select_unpredictable(turns_left, link.after, link.before)],
            below,
            above: upper,
            winding_above: winding,
            corner: corners[0],
            newest: corners[0],
            inside_above: !outer.inside_above,
        };
        let upper_chain = Chain {
            left,
            right: plane[select_unpredictable(turns_left, link.before, link.after)],
            below: lower,
            above,
            corner: corners[1],
            newest: corners[1],
            ..outer
        };
        self.chains.extend([lower_chain, upper_chain]);
        Ok(())
    }

    /// Two chains end at `vertex`.
    #[inline(always)]
    fn end(&mut self, vertex: u32, link: Link) -> Result<(), GiveUp> {
        let plane = &self.rings.plane;
        let arriving = self.chain_of[link.before as usize];
        let leaving = self.chain_of[vertex as usize];
        let turns_left = self.chains[arriving as usize].above == leaving;
        let lower = self.chains[select_unpredictable(turns_left, arriving, leaving) as usize];
        let upper_index = select_unpredictable(turns_left, leaving, arriving);
        if lower.above != upper_index {
            return Err(GiveUp);
        }
        let upper = self.chains[upper_index as usize];
        self.check_between(lower.below, upper.above, plane[vertex])?;
        self.inside_on_left[vertex as usize] = turns_left == lower.inside_above;
        self.chains[lower.below as usize].above = upper.above;
        self.chains[upper.above as usize].below = lower.below;
        self.recent = lower.below;
        if CUT {
            let lower_edge = select_unpredictable(turns_left, link.before, vertex);
            let upper_edge = select_unpredictable(turns_left, vertex, link.before);
            let new = self.front.add_corner(vertex);
            if lower.inside_above {
                self.front.extend_bottom(plane, lower.corner, new, lower_edge)?;
                self.front.close(upper.corner, upper_edge);
            } else {
                self.chains[lower.below as usize].newest = new;
                self.front.extend_bottom(plane, upper.corner, new, upper_edge)?;
                self.front.extend_top(plane, lower.corner, new, lower_edge)?;
            }
        }
        Ok(())
    }
}
