//! Springs: pads that throw the ball to a later part of the way, from a button where there is one.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::placer::{Anchor, CALM, Placer, best};
use crate::builder::way::Saving;
use crate::plane::{Bounds, Segment};
use crate::{AirItem, Bridge, BridgeKind, Element, ElementKind, Spot, Stage};

/// In pixels.
const DIAMETER: f32 = 16.0;
const THROWS: [f32; 2] = [44.0, 330.0];
const HIGHEST_THROW: f32 = 110.0;
/// How many pairs of islands are tried for one spring.
const TRIES: usize = 14;

/// The path of a thrown ball whose speed fades, in world units. The builder keeps it clear for a ball with
/// [`Flight::GRAVITY`] and [`Flight::DAMPING`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flight {
    /// Where it begins.
    pub from: Vec3,
    /// The velocity that it begins with.
    pub velocity: Vec3,
    /// How long it takes to its target.
    pub seconds: f32,
}

impl Flight {
    /// In diameters of the ball a second squared.
    pub const GRAVITY: f32 = 46.0;
    /// The rate, per second, at which the ball's velocity fades.
    pub const DAMPING: f32 = 1.2;

    /// A high arc from one point to another.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        let span = to - from;
        let seconds = (0.8 + 0.022 * span.xz().length() + 0.05 * span.y.abs()).min(3.0);
        let sink = Self::GRAVITY / Self::DAMPING;
        let velocity = (span + Vec3::Y * (sink * seconds)) / Self::coasting(seconds) - Vec3::Y * sink;
        Self { from, velocity, seconds }
    }

    /// The flight from a spring's middle, on the floor. Without a target it comes down where it began.
    ///
    /// # Panics
    /// If the stage lacks an island that the spring refers to.
    pub fn of(stage: &Stage, spring: &Element) -> Self {
        Self::between(stage.floor_at(spring.spot()), stage.floor_at(spring.target.unwrap_or(spring.spot())))
    }

    /// Where the ball is after `seconds`.
    pub fn position(&self, seconds: f32) -> Vec3 {
        let sink = Vec3::Y * (Self::GRAVITY / Self::DAMPING);
        self.from + (self.velocity + sink) * Self::coasting(seconds) - sink * seconds
    }

    /// How far a ball of unit speed gets in `seconds`.
    fn coasting(seconds: f32) -> f32 {
        (1.0 - libm::expf(-Self::DAMPING * seconds)) / Self::DAMPING
    }
}

/// Adds the spring that makes the best shortcut beside those that are `taken`, and returns what it saves.
pub(crate) fn place(placer: &mut Placer<'_>, buttons: &[Bounds], taken: &[Saving]) -> Option<Saving> {
    let mut pairs = Vec::new();
    let has_spring = |island| placer.elements_on(island).any(|element| element.kind == ElementKind::Spring);
    for a in (0..placer.bounds.len()).filter(|&a| placer.way.detour(a) <= 2 && !has_spring(a)) {
        let button = buttons.iter().find(|button| placer.bounds[a].contains(button.centre()));
        for b in (0..placer.bounds.len()).filter(|&b| placer.way.detour(b) <= 2) {
            let from = button.map_or(placer.bounds[b].centre(), |button| button.centre());
            let from = from.clamp(placer.bounds[a].min, placer.bounds[a].max);
            let to = from.clamp(placer.bounds[b].min, placer.bounds[b].max);
            let rise = placer.stage.islands[b].height - placer.stage.islands[a].height;
            let is_joined = placer.stage.shortcuts.iter().any(|cut| cut.islands == [a, b]);
            if from.distance(to) < THROWS[1] - 40.0
                && rise.abs() <= HIGHEST_THROW
                && !is_joined
                && let Some(saving) =
                    placer.way.saving(Spot { island: a, at: from }, Spot { island: b, at: to })
            {
                let bonus = if button.is_some() { 0.5 } else { 0.0 };
                pairs.push((
                    saving.appeal(taken) + bonus - from.distance(to) / 400.0,
                    [a, b],
                    button,
                    saving,
                ));
            }
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut tried = pairs.into_iter().take(TRIES);
    tried
        .find(|&(_, islands, button, _)| connect(placer, islands, button.copied()).is_some())
        .map(|pair| pair.3)
}

fn connect(placer: &mut Placer<'_>, [a, b]: [usize; 2], button: Option<Bounds>) -> Option<()> {
    let far = placer.bounds[b];
    let passage = placer.way.passages[a].map(|passage| passage.line);
    let to_way = |at: Vec2| passage.map_or(30.0, |line| line.distance(at));
    let between = far.distance(far.centre().clamp(placer.bounds[a].min, placer.bounds[a].max));
    let reach = (between + 130.0).min(THROWS[1] - 30.0);
    let pads = placer.nodes_in(a, far.grown(reach));
    let pads = pads.filter(|&(at, room)| room >= 10.0 && placer.is_free(a, at, DIAMETER / 2.0, 22.0));
    // Beside the way, where the player sees it and does not roll on to it by mistake.
    let (pad, _) = best(pads, |&(at, room)| {
        let to_button = button.map_or(0.0, |button| button.centre().distance(at).min(80.0));
        room.min(14.0) * 3.0 - 0.25 * far.distance(at) - 0.5 * (to_way(at) - 30.0).abs() - 2.0 * to_button
    })?;
    let landings = placer.nodes_in(b, Bounds::of(&[pad]).grown(far.distance(pad) + 80.0));
    let landings = landings.filter(|&(at, room)| {
        room >= 11.5
            && (THROWS[0]..=THROWS[1]).contains(&at.distance(pad))
            && placer.is_free(b, at, 14.0, 0.0)
    });
    let (at, _) = best(landings, |&(at, room)| 5.0 * room.min(30.0) - 0.4 * at.distance(pad))?;

    let spring = Element::new(ElementKind::Spring, Spot { island: a, at: pad }, Vec2::splat(DIAMETER))
        .with_direction((at - pad).normalize())
        .with_target(Spot { island: b, at });
    let line = Segment { a: pad, b: at };
    let shares =
        |island: usize| placer.stage.islands[island].coast().filter_map(move |edge| line.share_at(edge));
    let leaves = shares(a).reduce(f32::max)?;
    let arrives = shares(b).filter(|&share| share > leaves).reduce(f32::min)?;
    let [from, to] = [leaves, arrives].map(|share| (pad.lerp(at, share) * 16.0).round() / 16.0);
    if from.distance(to) < 2.0 || !is_clear(placer, &spring) || !placer.try_add(spring) {
        return None;
    }
    placer.anchors[b].push(Anchor { at, calm: CALM });
    placer.stage.shortcuts.push(Bridge::new([a, b], from, to, 24.0).with_kind(BridgeKind::Gap));
    Some(())
}

/// Whether the ball passes well over every coast and bridge on its way.
fn is_clear(placer: &Placer<'_>, spring: &Element) -> bool {
    const STEPS: usize = 32;
    const HEADROOM: f32 = 16.0;
    let stage = &*placer.stage;
    let flight = Flight::of(stage, spring);
    let ends = [spring.spot(), spring.target.unwrap_or_default()];
    (1..STEPS).all(|step| {
        let (at, height) = stage.from_world(flight.position(flight.seconds * step as f32 / STEPS as f32));
        let is_low_over = |island: usize| height < stage.islands[island].height + HEADROOM;
        let hits_island = |island: usize| {
            let is_at_end = ends.iter().any(|end| end.island == island && end.at.distance(at) < 14.0);
            let land = &stage.islands[island];
            is_low_over(island)
                && !is_at_end
                && placer.bounds[island].distance(at) < 10.0
                && (land.contains(at) || land.coast().any(|edge| edge.distance(at) < 10.0))
        };
        let hits_bridge = |bridge: &Bridge| {
            bridge.kind != BridgeKind::Gap
                && bridge.islands.into_iter().any(is_low_over)
                && Segment { a: bridge.from, b: bridge.to }.distance(at) < bridge.width / 2.0 + 4.0
                && !ends.iter().any(|end| end.at.distance(at) < 14.0)
        };
        !(0..stage.islands.len()).any(hits_island) && !stage.crossings().any(hits_bridge)
    })
}

impl Stage {
    /// The spring that throws the ball across a gap, if there is one.
    pub fn spring_over(&self, gap: &Bridge) -> Option<&Element> {
        let crosses =
            |element: &&Element| element.target.is_some_and(|to| gap.islands == [element.island, to.island]);
        let springs = self.elements.iter().filter(|element| element.kind == ElementKind::Spring);
        springs.filter(|_| gap.kind == BridgeKind::Gap).find(crosses)
    }
}

/// Items along a spring's flight.
pub(crate) fn arc(stage: &Stage, spring: &Element) -> impl Iterator<Item = AirItem> {
    let flight = Flight::of(stage, spring);
    (1..=5).map(move |step| {
        let (at, height) = stage.from_world(flight.position(flight.seconds * step as f32 * 0.13));
        AirItem::new(at.round(), height.round())
    })
}
