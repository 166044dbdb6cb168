//! How much room a ball has on an island.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use crate::grid::{Blob, Grid, Window};
use crate::plane::{self, Bounds, Footprint, Segment};
use crate::{Island, Stage};

/// The distance between nodes, in pixels.
pub(crate) const STEP: f32 = 4.0;
/// Clearance is exact up to this distance and a close estimate beyond.
const EXACT: f32 = 13.0;
/// An obstacle lowers the clearance up to this distance from it.
const BLOCK_REACH: f32 = 36.0;

pub(crate) type Node = (usize, usize);

/// A lattice over one island that holds each node's distance from the nearest coast or rail; 0 at sea.
#[derive(Clone, Debug)]
pub(crate) struct Ground {
    origin: Vec2,
    pub(crate) clearance: Grid<f32>,
    /// A ball fits all the way between neighbouring nodes that both have this much clearance.
    pub(crate) passable: f32,
}

impl Stage {
    pub(crate) fn grounds(&self) -> Vec<Ground> {
        let mut grounds: Vec<_> =
            self.islands.iter().map(|island| Ground::new(island, self.ball_radius)).collect();
        let edges_of = |island: &Island| island.rings().map(<[Vec2]>::len).sum::<usize>();
        // Searching the coast only saves work, so each island may do no more of it than real rails need.
        let mut searches: Vec<_> = self.islands.iter().map(|island| 64 * edges_of(island)).collect();
        for rail in &self.rails {
            // Most rails repeat the coast, and change nothing.
            let island = &self.islands[rail.island];
            let search = &mut searches[rail.island];
            let mut coast = island.coast().cycle().peekable();
            let edges = edges_of(island);
            for piece in plane::segments(&rail.points) {
                let covers = |edge: &Segment| edge.distance(piece.a).max(edge.distance(piece.b)) < 0.01;
                let most = edges.min(*search);
                let passed = std::iter::from_fn(|| coast.next_if(|edge| !covers(edge))).take(most).count();
                *search -= passed;
                if passed == most {
                    grounds[rail.island].keep_clear_of(piece);
                }
            }
        }
        for element in self.elements.iter().filter(|element| element.kind.is_solid()) {
            grounds[element.island].block(element.footprint());
        }
        grounds
    }
}

impl Ground {
    pub(crate) fn new(island: &Island, ball_radius: f32) -> Self {
        // A rim of sea nodes lets every land node look at its neighbours unchecked.
        let bounds = Bounds::of(&island.outline).grown(STEP);
        let origin = (bounds.min / STEP).floor() * STEP;
        let size = ((bounds.max - origin) / STEP).ceil().as_uvec2() + 1;
        let mut clearance = Grid::new(size.x as usize, size.y as usize, 0.0);
        let width = clearance.width;
        let height = clearance.height;
        plane::scan(island.coast(), (origin.y, STEP, height - 1), |row, left, right| {
            let column = |x: f32| (((x - origin.x) / STEP).ceil() as usize).clamp(1, width - 1);
            clearance.row_mut(row)[column(left)..column(right)].fill(if row > 0 { f32::MAX } else { 0.0 });
        });
        let passable = (ball_radius * ball_radius + STEP * STEP / 2.0).sqrt() + 0.3;
        let mut ground = Self { origin, clearance, passable };
        for edge in island.coast() {
            ground.keep_clear_of(edge);
        }
        ground.spread();
        ground
    }

    fn keep_clear_of(&mut self, edge: Segment) {
        let near = edge.bounds().grown(EXACT);
        let first = ((near.min - self.origin) / STEP).ceil().as_uvec2();
        let last = ((near.max - self.origin) / STEP).as_uvec2();
        let span = edge.b - edge.a;
        let projector = span / span.length_squared().max(1e-12);
        for y in first.y as usize..self.clearance.height.min(last.y as usize + 1) {
            let start = self.origin + Vec2::new(0.0, y as f32 * STEP) - edge.a;
            let row = self.clearance.row_mut(y).iter_mut().zip(0..=last.x as i32).skip(first.x as usize);
            for (clearance, x) in row {
                let offset = start + Vec2::new(x as f32 * STEP, 0.0);
                *clearance = clearance.min((offset - span * offset.dot(projector).clamp(0.0, 1.0)).length());
            }
        }
    }

    /// Makes sea of an area.
    pub(crate) fn block(&mut self, area: Footprint) {
        let Window { x: columns, y: rows } = self.nodes_in(area.bounds().grown(BLOCK_REACH));
        for y in rows {
            for x in columns.clone() {
                let distance = area.distance(self.position((x, y))).max(0.0);
                self.clearance[(x, y)] = self.clearance[(x, y)].min(distance);
            }
        }
    }

    pub(crate) fn nodes_in(&self, bounds: Bounds) -> Window {
        let first = ((bounds.min - self.origin) / STEP).ceil().as_uvec2();
        let end = ((bounds.max - self.origin) / STEP + 1.0).as_uvec2();
        self.clearance
            .clip(&Window { x: first.x as usize..end.x as usize, y: first.y as usize..end.y as usize })
    }

    /// Carries distances inland with a chamfer sweep each way.
    fn spread(&mut self) {
        let Grid { width, cells, .. } = &mut self.clearance;
        let count = cells.len();
        let diagonal = STEP * std::f32::consts::SQRT_2;
        let neighbours = [(1, STEP), (*width - 1, diagonal), (*width, STEP), (*width + 1, diagonal)];
        let mut relax = |index: usize, sign: isize| {
            if cells[index] > EXACT {
                let through =
                    |(offset, step)| cells[index.wrapping_add_signed(sign * offset as isize)] + step;
                cells[index] = neighbours.map(through).into_iter().fold(cells[index], f32::min);
            }
        };
        for index in 0..count {
            relax(index, -1);
        }
        for index in (0..count).rev() {
            relax(index, 1);
        }
    }

    pub(crate) fn position(&self, (x, y): Node) -> Vec2 {
        self.origin + Vec2::new(x as f32, y as f32) * STEP
    }

    /// Every node that a ball fits on, with its position and clearance.
    pub(crate) fn open_nodes(&self) -> impl Iterator<Item = (Vec2, f32)> {
        (0..self.clearance.height).flat_map(move |y| {
            let row = self.clearance.row(y).iter().enumerate();
            row.filter(|&(_, &room)| room >= self.passable)
                .map(move |(x, &room)| (self.position((x, y)), room))
        })
    }

    /// The clearance at any point, interpolated between nodes.
    pub(crate) fn clearance_at(&self, point: Vec2) -> f32 {
        let cell = (point - self.origin) / STEP;
        let x = cell.x as usize;
        let y = cell.y as usize;
        if cell.min_element() < 0.0 || x >= self.clearance.width - 1 || y >= self.clearance.height - 1 {
            return 0.0;
        }
        let Vec2 { x: right, y: down } = cell - Vec2::new(x as f32, y as f32);
        let across = |y| self.clearance[(x, y)] * (1.0 - right) + self.clearance[(x + 1, y)] * right;
        across(y) * (1.0 - down) + across(y + 1) * down
    }

    /// The nearest node within `reach` of `point` that a ball fits on.
    pub(crate) fn node_near(&self, point: Vec2, reach: f32) -> Option<Node> {
        let first = ((point - reach - self.origin) / STEP).as_uvec2();
        let last = ((point + reach - self.origin) / STEP).as_uvec2();
        let columns = first.x as usize..self.clearance.width.min((last.x as usize).saturating_add(1));
        let rows = first.y as usize..self.clearance.height.min((last.y as usize).saturating_add(1));
        rows.flat_map(|y| columns.clone().map(move |x| (x, y)))
            .filter(|&node| self.clearance[node] >= self.passable)
            .map(|node| (node, self.position(node).distance(point)))
            .filter(|&(_, distance)| distance <= reach)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(node, _)| node)
    }

    /// The node that stands for a ball at `point`, if it has `room` there.
    pub(crate) fn node_under_ball(&self, point: Vec2, room: f32) -> Option<Node> {
        self.node_near(point, 1.5 * STEP).filter(|_| self.clearance_at(point) >= room)
    }

    pub(crate) fn has_room(&self) -> bool {
        self.open_nodes().next().is_some()
    }

    /// The sets of nodes within which a ball can roll everywhere.
    pub(crate) fn parts(&self) -> Vec<Blob> {
        self.clearance.map(|room| room >= self.passable).blobs()
    }

    /// Turns every part but the largest into sea.
    pub(crate) fn largest_part(mut self) -> Self {
        let mut parts = self.parts();
        parts.sort_by_key(|part| part.area);
        parts.pop();
        for part in parts {
            part.paint(&mut self.clearance, 0.0);
        }
        self
    }

    /// Marks the nodes that a ball can roll to from `node`.
    pub(crate) fn reachable_from(&self, node: Node) -> Grid<bool> {
        let mut reached = Grid::new(self.clearance.width, self.clearance.height, false);
        for blob in self.parts() {
            let x = node.0.wrapping_sub(blob.window.x.start);
            let y = node.1.wrapping_sub(blob.window.y.start);
            if blob.mask.get(x, y) == Some(true) {
                blob.paint(&mut reached, true);
            }
        }
        reached
    }

    /// The cheapest chain of nodes (A*), where steps with less than `comfort` of clearance cost more.
    pub(crate) fn path(&self, from: Node, to: Node, comfort: f32) -> Option<Vec<Node>> {
        const STRAIGHT: u32 = 100;
        const DIAGONAL: u32 = 141;
        let estimate = |(x, y): Node| {
            let dx = x.abs_diff(to.0) as u32;
            let dy = y.abs_diff(to.1) as u32;
            dx.max(dy) * STRAIGHT + dx.min(dy) * (DIAGONAL - STRAIGHT)
        };
        let mut best = Grid::new(self.clearance.width, self.clearance.height, (u32::MAX, (0_u16, 0_u16)));
        best[from].0 = 0;
        let mut open = BinaryHeap::from([(Reverse(estimate(from)), 0, from)]);
        while let Some((_, cost, node)) = open.pop() {
            if node == to {
                let before =
                    |&node: &Node| (node != from).then(|| (best[node].1.0.into(), best[node].1.1.into()));
                let mut path: Vec<Node> = std::iter::successors(Some(to), before).collect();
                path.reverse();
                return Some(path);
            }
            if cost > best[node].0 {
                continue;
            }
            for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)] {
                let next = (node.0.wrapping_add_signed(dx), node.1.wrapping_add_signed(dy));
                let room = self.clearance[next];
                let length = if dx * dy == 0 { STRAIGHT } else { DIAGONAL };
                let cramped = (1.0 - room / comfort).max(0.0);
                let cost = cost + (length as f32 * (1.0 + 6.0 * cramped * cramped)) as u32;
                if room >= self.passable && cost < best[next].0 {
                    best[next] = (cost, (node.0 as u16, node.1 as u16));
                    open.push((Reverse(cost + estimate(next)), cost, next));
                }
            }
        }
        None
    }
}
