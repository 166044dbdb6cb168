//! Stage elements: the parts of a stage that move or act on a ball. Each kind has one file here.
//!
//! They run inside [`Simulation::step`](crate::simulation::Simulation::step), which the match and a predicting
//! client share. A client goes back in time, so whatever an element must remember belongs in the [`State`].

pub(crate) mod lift;

use wwm_netproto::{Effect, Effects};
use wwm_physics::{Crossing, Ghost, World};

use crate::simulation::{Ball, Trigger};
use crate::{Error, PreparedStage, State};

/// Adds every element of a stage to `world`, in the order in which they act.
pub(crate) fn create_all(
    prepared: &PreparedStage,
    state: &State,
    world: &mut World,
) -> Result<Vec<Box<dyn Element>>, Error> {
    lift::create(prepared, state, world)
}

/// What an element can see and change during one tick.
pub(crate) struct Step<'a> {
    pub tick: u32,
    pub world: &'a mut World,
    /// One for each player, as they were at the start of the tick.
    pub balls: &'a [Ball],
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
