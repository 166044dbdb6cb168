//! Finds room for elements, and keeps every island passable meanwhile.

use glam::Vec2;

use crate::builder::way::{Passage, Way};
use crate::grid::Window;
use crate::plane::Bounds;
use crate::random::SplitMix64;
use crate::stage::ground::Ground;
use crate::{BridgeKind, Element, ElementKind, Spot, Stage, StageFault};

/// How much plain floor a ball needs around a place where it waits, lands or begins, in pixels.
pub(crate) const CALM: f32 = 26.0;
/// The way round an obstacle is this much wider than a ball needs.
const SLACK: f32 = 3.0;
/// Elements lie this far apart.
const APART: f32 = 6.0;

/// A place that must stay within a ball's reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub(crate) at: Vec2,
    /// The radius within which the floor stays plain.
    pub(crate) calm: f32,
}

/// A stage for the default ball that has its coasts, crossings, start and goal, and is being given elements.
pub(crate) struct Placer<'a> {
    pub(crate) stage: &'a mut Stage,
    pub(crate) way: Way,
    /// For each island, with the obstacles so far.
    pub(crate) grounds: Vec<Ground>,
    pub(crate) anchors: Vec<Vec<Anchor>>,
    pub(crate) bounds: Vec<Bounds>,
    pub(crate) random: SplitMix64,
}

impl<'a> Placer<'a> {
    pub(crate) fn new(stage: &'a mut Stage, grounds: Vec<Ground>) -> Result<Self, StageFault> {
        let mut anchors = vec![Vec::new(); stage.islands.len()];
        for (bridge, ends) in stage.crossings().zip(stage.mouths()?) {
            let is_plain = bridge.kind == BridgeKind::Deck && !super::beam::is_beam(bridge);
            for (island, mouth) in bridge.islands.into_iter().zip(ends) {
                let calm = if is_plain { 0.0 } else { CALM };
                anchors[island].push(Anchor { at: mouth.approach(stage.ball_radius), calm });
            }
        }
        for Spot { island, at } in [stage.start, stage.goal] {
            anchors[island].push(Anchor { at, calm: 1.4 * CALM });
        }
        Ok(Self {
            way: Way::of(stage),
            grounds,
            anchors,
            bounds: stage.islands.iter().map(|island| Bounds::of(&island.outline)).collect(),
            random: SplitMix64::new(stage.seed, "elements"),
            stage,
        })
    }

    pub(crate) fn count(&self, kind: ElementKind) -> usize {
        self.stage.elements.iter().filter(|element| element.kind == kind).count()
    }

    pub(crate) fn elements_on(&self, island: usize) -> impl Iterator<Item = &Element> + Clone {
        self.stage.elements.iter().filter(move |element| element.island == island)
    }

    /// The line on which the safe way crosses an island or, off that way, the line from its entrance to its middle.
    pub(crate) fn heading_on(&self, island: usize) -> Vec2 {
        let inward = self.bounds[island].centre() - self.way.from_start[island].at;
        self.way.passages[island].map_or(inward, |Passage { line, .. }| line.b - line.a)
    }

    /// Whether `point` is `margin` beyond the island's elements, and at least `keep_off` from its anchors.
    pub(crate) fn is_free(&self, island: usize, point: Vec2, margin: f32, keep_off: f32) -> bool {
        self.anchors[island].iter().all(|anchor| anchor.at.distance(point) >= anchor.calm.max(keep_off))
            && self.elements_on(island).all(|element| element.distance(point) >= APART + margin)
    }

    /// The nodes of an island within `area`, with their clearance.
    pub(crate) fn nodes_in(&self, island: usize, area: Bounds) -> impl Iterator<Item = (Vec2, f32)> {
        let ground = &self.grounds[island];
        let Window { x: columns, y: rows } = ground.nodes_in(area);
        let nodes = rows.flat_map(move |y| columns.clone().map(move |x| (x, y)));
        nodes.map(|node| (ground.position(node), ground.clearance[node]))
    }

    /// The largest rectangle of free floor within `area` that is `margin` from the coast, which must be 3 or more.
    pub(crate) fn largest_rectangle(
        &self,
        island: usize,
        area: Bounds,
        margin: f32,
        keep_off: f32,
    ) -> Option<Bounds> {
        let ground = &self.grounds[island];
        let window = ground.nodes_in(area);
        let mut free = ground.clearance.map(|room| room >= margin);
        let calm = self.anchors[island].iter().map(|anchor| (anchor.at, anchor.calm.max(keep_off)));
        let calm = calm
            .filter(|&(_, radius)| radius > 0.0)
            .map(|(at, radius)| Bounds::of(&[at]).grown(0.8 * radius));
        for taken in self.elements_on(island).map(|element| element.area().grown(APART)).chain(calm) {
            free.fill(&ground.nodes_in(taken), false);
        }
        let Window { x, y } = free.crop(&window).largest_rectangle()?;
        let corner = |x: usize, y: usize| ground.position((window.x.start + x, window.y.start + y));
        Some(Bounds { min: corner(x.start, y.start), max: corner(x.end - 1, y.end - 1) })
    }

    /// Adds an element unless it would leave no comfortable way between its island's anchors.
    pub(crate) fn try_add(&mut self, element: Element) -> bool {
        let island = element.island;
        if let Some(obstacle) = element.obstacle() {
            let anchors = &self.anchors[island];
            if anchors.iter().any(|anchor| obstacle.distance(anchor.at) < anchor.calm.max(16.0) * 0.8) {
                return false;
            }
            let mut trial = self.grounds[island].clone();
            trial.block(obstacle.grown(SLACK));
            let nodes: Option<Vec<_>> =
                anchors.iter().map(|anchor| trial.node_under_ball(anchor.at, Stage::BALL_RADIUS)).collect();
            let Some([first, others @ ..]) = nodes.as_deref() else { return false };
            let reached = trial.reachable_from(*first);
            if !others.iter().all(|&node| reached[node]) {
                return false;
            }
            self.grounds[island].block(obstacle);
        }
        self.stage.elements.push(element);
        true
    }
}

/// The one of the four directions along the page's axes that is nearest to `vector`.
pub(crate) fn nearest_axis(vector: Vec2) -> Vec2 {
    let sign = |value: f32| if value < 0.0 { -1.0 } else { 1.0 };
    if vector.x.abs() >= vector.y.abs() {
        Vec2::new(sign(vector.x), 0.0)
    } else {
        Vec2::new(0.0, sign(vector.y))
    }
}

/// The candidate with the highest score.
pub(crate) fn best<T>(candidates: impl Iterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = candidates.map(|candidate| (score(&candidate), candidate));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}
