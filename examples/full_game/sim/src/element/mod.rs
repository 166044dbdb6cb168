//! Stage elements: the parts of a stage that move or act on a ball. Each kind has one file here.
//!
//! They run inside [`Simulation::step`](crate::simulation::Simulation::step), which the match and a predicting
//! client share. A client goes back in time, so whatever an element must remember belongs in the [`State`].

mod bumper;
mod ferry;
mod field;
pub(crate) mod floor;
pub(crate) mod lift;
pub(crate) mod spring;
pub(crate) mod sweeper;
pub(crate) mod tiles;

use glam::Vec3;
use wwm_maze_core::{ElementKind, ElementPart};
use wwm_netproto::{Effect, Effects};
use wwm_physics::{Crossing, Ghost, World};

use crate::prepared_stage::BALL_RADIUS;
use crate::simulation::{Ball, Trigger};
use crate::{EffectKind, Error, PreparedStage, State};

/// Adds every element of a stage to `world`, in the order in which they act.
pub(crate) fn create_all(
    prepared: &PreparedStage,
    state: &State,
    world: &mut World,
) -> Result<Vec<Box<dyn Element>>, Error> {
    let mut elements = lift::create(prepared, state, world)?;
    for (index, ferry) in prepared.ferries().iter().enumerate() {
        elements.push(ferry::create(index, ferry, world)?);
    }
    for (index, part) in prepared.elements().iter().enumerate() {
        match part.kind {
            ElementKind::Spring => elements.push(spring::create(index, prepared)),
            ElementKind::Bumper => bumper::create(part, world)?,
            ElementKind::Boost | ElementKind::Fan => field::create(part, world)?,
            ElementKind::Sweeper => elements.push(sweeper::create(index, part, world)?),
            ElementKind::Tiles => elements.push(tiles::create(index, prepared, world)?),
            // The others are part of the floor or of the walls.
            _ => {}
        }
        elements.extend(Announcer::of(index, part));
    }
    Ok(elements)
}

/// Tells the clients when a ball reaches an element that does not say so itself.
#[derive(Debug)]
struct Announcer {
    element: usize,
    center: Vec3,
    size: Vec3,
    is_round: bool,
}

impl Announcer {
    fn of(element: usize, part: &ElementPart) -> Option<Box<dyn Element>> {
        let size = match part.kind {
            ElementKind::Spring | ElementKind::Sweeper | ElementKind::Tiles => return None,
            ElementKind::Bumper | ElementKind::Letters => {
                Vec3::new(part.size.x + 0.06, 0.8, part.size.y + 0.06)
            }
            _ => under_centre(part, 0.2),
        };
        let center = part.center + Vec3::Y * (BALL_RADIUS - 0.1);
        Some(Box::new(Self { element, center, size, is_round: part.kind.is_round() }))
    }
}

impl Element for Announcer {
    fn triggers(&self, tag: Trigger) -> Vec<Ghost<Trigger>> {
        vec![match self.is_round {
            true => Ghost::cylinder(self.center, self.size.y, self.size.x / 2.0, tag),
            false => Ghost::cuboid(self.center, self.size, tag),
        }]
    }

    fn on_trigger(&self, step: &mut Step<'_>, player: usize, crossing: Crossing) -> Result<(), Error> {
        if crossing == Crossing::Enter {
            step.announce(player, self.element);
        }
        Ok(())
    }
}

/// The size of a box that a ball touches only while its centre is over the element.
fn under_centre(part: &ElementPart, height: f32) -> Vec3 {
    Vec3::new(part.size.x - 2.0 * BALL_RADIUS, height, part.size.y - 2.0 * BALL_RADIUS).max(Vec3::splat(0.02))
}

/// What an element can see and change during one tick.
pub(crate) struct Step<'a> {
    pub tick: u32,
    pub world: &'a mut World,
    /// One for each player, as they were at the start of the tick.
    pub balls: &'a [Ball],
    /// For each player, the ticks that are left of a spring's throw.
    pub flights: &'a mut [u32],
    /// Whether this is a client's prediction, in which only its own ball is in play.
    pub is_predicted: bool,
    pub state: &'a mut State,
    pub effects: &'a mut Effects,
}

impl Step<'_> {
    /// Changes the state, and tells the clients.
    pub(crate) fn emit(&mut self, effect: Effect) {
        self.state.apply(&effect);
        self.effects.push(effect);
    }

    fn announce(&mut self, player: usize, element: usize) {
        self.emit(
            Effect::new(EffectKind::ElementTouched).with_target(player as i32).with_place(element as i32),
        );
    }
}

/// One element of a stage. A kind implements only the methods that it needs.
pub(crate) trait Element: std::fmt::Debug + Send + Sync {
    /// The volumes, each tagged with `tag`, whose crossings go to [`on_trigger`](Self::on_trigger).
    fn triggers(&self, _tag: Trigger) -> Vec<Ghost<Trigger>> {
        Vec::new()
    }

    /// Acts before the balls move.
    fn before_physics(&self, _step: &mut Step<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Acts after the balls have moved, if a player's has crossed one of the triggers.
    fn on_trigger(&self, _step: &mut Step<'_>, _player: usize, _crossing: Crossing) -> Result<(), Error> {
        Ok(())
    }

    /// Puts the element's bodies where they were at `tick`.
    fn rewind(&self, _tick: u32, _state: &State, _world: &mut World) -> Result<(), Error> {
        Ok(())
    }

    /// Adds the numbers that the screen draws the element by.
    fn write_motion(&self, _tick: u32, _state: &State, _values: &mut Vec<f32>) {}
}
