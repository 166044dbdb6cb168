//! The safe way from the start to the goal, roughly: straight lines from bridge to bridge.

use glam::Vec2;

use super::maze::BRIDGE_EFFORT;
use crate::plane::Segment;
use crate::stage::{Exit, walk, way};
use crate::{Spot, Stage};

/// Parts of the way that are this near, in pixels, can be joined by a shortcut.
const FOLD: f32 = 280.0;

/// How an island is reached from one end of the way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub(crate) at: Vec2,
    hops: usize,
    effort: f32,
}

/// The way's crossing of one island.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    pub(crate) line: Segment,
    /// The share of the way that lies before it.
    pub(crate) progress: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Way {
    /// Each island that is left, and by which bridge.
    pub(crate) steps: Vec<(usize, Exit)>,
    /// For each island.
    pub(crate) from_start: Vec<Reach>,
    from_goal: Vec<Reach>,
    pub(crate) passages: Vec<Option<Passage>>,
    effort: f32,
}

/// What a shortcut saves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Saving {
    /// The shares of the way at which it leaves and rejoins.
    span: [f32; 2],
    /// The share of the whole effort.
    share: f32,
    /// How many bridges lie between it and the way.
    detour: usize,
}

impl Way {
    pub(crate) fn of(stage: &Stage) -> Self {
        let exits = stage.exits();
        let reach_from = |end: Spot| {
            let mut reaches = vec![Reach { at: end.at, hops: 0, effort: 0.0 }; exits.len()];
            for (here, exit) in walk(&exits, end.island) {
                let bridge = &stage.bridges[exit.bridge];
                let Reach { at, hops, effort } = reaches[here];
                let effort = effort + at.distance(bridge.end(exit.end)) + bridge.length() + BRIDGE_EFFORT;
                reaches[exit.to] = Reach { at: bridge.end(1 - exit.end), hops: hops + 1, effort };
            }
            reaches
        };
        let from_start = reach_from(stage.start);
        let from_goal = reach_from(stage.goal);
        let steps = way(&exits, stage.start.island, stage.goal.island);
        let last = from_start[stage.goal.island];
        let effort = (last.effort + last.at.distance(stage.goal.at)).max(1.0);
        let mut passages = vec![None; exits.len()];
        for island in steps.iter().map(|step| step.0).chain([stage.goal.island]) {
            let line = Segment { a: from_start[island].at, b: from_goal[island].at };
            passages[island] = Some(Passage { line, progress: from_start[island].effort / effort });
        }
        Self { steps, from_start, from_goal, passages, effort }
    }

    /// How many bridges lie between an island and the way.
    pub(crate) fn detour(&self, island: usize) -> usize {
        (self.from_start[island].hops + self.from_goal[island].hops).saturating_sub(self.steps.len()) / 2
    }

    /// How many islands of the way have a much later one nearby, up to `most`. A straight way has no shortcuts.
    pub(crate) fn count_folds(&self, most: usize) -> usize {
        let places: Vec<Vec2> = self.steps.iter().map(|step| self.from_start[step.1.to].at).collect();
        let folds = |&index: &usize| {
            let mut later = self.steps.iter().zip(&places).skip(index + 3);
            let from = Spot { island: self.steps[index].1.to, at: places[index] };
            later.any(|(step, &at)| {
                at.distance(from.at) < FOLD && self.saving(from, Spot { island: step.1.to, at }).is_some()
            })
        };
        (0..places.len()).filter(folds).take(most).count()
    }

    /// `None` unless going straight from one spot to the other saves two bridges and some effort.
    pub(crate) fn saving(&self, from: Spot, to: Spot) -> Option<Saving> {
        let before = self.from_start[from.island];
        let after = self.from_goal[to.island];
        let lines = before.at.distance(from.at) + from.at.distance(to.at) + to.at.distance(after.at);
        let share = 1.0 - (before.effort + lines + after.effort) / self.effort;
        let span = [before.effort / self.effort, 1.0 - after.effort / self.effort];
        let detour = self.detour(from.island) + self.detour(to.island);
        (before.hops + after.hops + 3 <= self.steps.len() && share > 0.0).then_some(Saving {
            span,
            share,
            detour,
        })
    }
}

impl Saving {
    /// About 1 for a shortcut that saves a quarter of the way, shows from it, and adds to those that are `taken`.
    /// One that leaves out most of the stage would leave nothing to play.
    pub(crate) fn appeal(&self, taken: &[Self]) -> f32 {
        let length = (self.span[1] - self.span[0]).max(0.01);
        let shared =
            |other: &Self| (self.span[1].min(other.span[1]) - self.span[0].max(other.span[0])).max(0.0);
        let overlap = taken.iter().map(shared).fold(0.0, f32::max) / length;
        4.0 * self.share.min(0.25)
            - 6.0 * (self.share - 0.33).max(0.0)
            - 1.2 * overlap
            - 0.25 * self.detour as f32
    }
}
