//! How effects change the state. The match and every client use this one function, so they cannot disagree.

use wwm_maze_core::Difficulty;
use wwm_maze_core::rules::{self, Rules};
use wwm_netproto::Effect;

use crate::{EffectKind, Entrant, Mode, Phase, Player, Setup, Skill, State, TICK_RATE, Trip};

impl Mode {
    /// The numbers that this mode is played by on a classic stage; see [`State::rules`].
    pub fn rules(self) -> Rules {
        match self {
            Self::Solo => Rules::SOLO,
            Self::Practice => Rules::PRACTICE,
            Self::Race => Rules::RACE,
        }
    }
}

impl EffectKind {
    /// Whether an effect of this kind happens to one player, whose index is its target.
    pub fn has_target(self) -> bool {
        !matches!(
            self,
            Self::Countdown
                | Self::Started
                | Self::LiftStarted
                | Self::FerryLeft
                | Self::TimeWarning
                | Self::DeadlineSet
                | Self::Ended
        )
    }
}

impl Setup {
    /// A new game for players of these names, which starts at once.
    pub fn new<'a>(mode: Mode, names: impl IntoIterator<Item = &'a str>) -> Self {
        let spare_balls = mode.rules().spare_balls.unwrap_or(0);
        let entrants =
            names.into_iter().map(|name| Entrant { name: name.into(), spare_balls, ..Entrant::default() });
        Self { mode: mode.into(), entrants: entrants.collect(), lead_in: 0 }
    }

    /// Adds a player whom the [`Host`](crate::Host) steers with this skill.
    #[must_use]
    pub fn with_bot(mut self, name: &str, skill: Skill) -> Self {
        let bot = (1..).zip(Skill::ALL).find(|(_, known)| **known == skill).map_or(0, |(bot, _)| bot);
        self.entrants.push(Entrant { name: name.into(), bot, ..Entrant::default() });
        self
    }

    /// Starts after this many ticks.
    #[must_use]
    pub fn with_lead_in(self, lead_in: u32) -> Self {
        Self { lead_in, ..self }
    }
}

impl State {
    /// Applies one effect. One that is unknown, or names nothing that exists, changes nothing.
    pub fn apply(&mut self, effect: &Effect) {
        let Ok(kind) = EffectKind::try_from(effect.kind) else { return };
        let place = effect.place as usize;
        let value = effect.value as u32;
        match kind {
            EffectKind::DeadlineSet => self.deadline = Some(value),
            EffectKind::Ended => self.end = Some(value),
            EffectKind::LiftStarted => {
                set(&mut self.lifts, place, Trip { up: effect.subtype == 1, began: Some(value) })
            }
            EffectKind::TileTouched => set(&mut self.tiles, place, value.saturating_add(1)),
            EffectKind::SmallItemTaken => set(&mut self.small_taken, place, true),
            EffectKind::LargeItemTaken => set(&mut self.large_taken, place, true),
            _ => {}
        }
        if let Some(player) = self.players.get_mut(effect.target as usize) {
            player.apply(kind, effect);
        }
    }

    /// The numbers that this match is played by.
    pub fn rules(&self) -> Rules {
        let difficulty = Difficulty::ALL.get(self.difficulty as usize).copied().unwrap_or(Difficulty::Hard);
        self.mode().rules().for_stage(difficulty, self.time_limit)
    }

    /// The seconds since the start at `tick`, by which ferries, sweepers and tiles move.
    pub fn clock(&self, tick: u32) -> f32 {
        crate::seconds(tick.saturating_sub(self.start))
    }

    /// The ticks on the clock at `tick`; `None` without a clock.
    pub fn ticks_left(&self, tick: u32) -> Option<u32> {
        Some(self.deadline?.saturating_sub(self.end.unwrap_or(tick).max(self.start)))
    }

    /// Whether the last seconds are running at `tick`.
    pub fn is_urgent(&self, tick: u32) -> bool {
        self.ticks_left(tick).is_some_and(|left| left <= self.rules().warning_seconds * TICK_RATE)
    }

    /// The players' indices, winner first.
    pub fn standings(&self) -> Vec<usize> {
        let rules = self.rules();
        rules::standings(self.players.iter().map(|player| (player.goal_time, player.item_points(&rules))))
    }

    /// The setup for the next stage, with scores and spare balls carried over.
    pub fn carried_over(&self) -> Setup {
        let entrant = |player: &Player| Entrant {
            name: player.name.clone(),
            score: player.score,
            spare_balls: player.spare_balls,
            number: player.number,
            bot: 0,
        };
        Setup { mode: self.mode, entrants: self.players.iter().map(entrant).collect(), lead_in: self.start }
    }
}

fn set<T>(list: &mut [T], index: usize, value: T) {
    if let Some(slot) = list.get_mut(index) {
        *slot = value;
    }
}

impl Player {
    /// The points that items gave on this stage.
    pub fn item_points(&self, rules: &Rules) -> u32 {
        let small = self.small_items.saturating_mul(rules.small_item);
        small.saturating_add(self.large_items.saturating_mul(rules.large_item))
    }

    /// Whether the player has neither reached the goal nor dropped out.
    pub fn is_playing(&self) -> bool {
        !matches!(self.phase(), Phase::Finished | Phase::Out)
    }

    fn apply(&mut self, kind: EffectKind, effect: &Effect) {
        let value = effect.value as u32;
        let add = |count: &mut u32, more: u32| *count = count.saturating_add(more);
        match kind {
            EffectKind::PowerChanged => self.power = value != 0,
            EffectKind::GroundChanged => self.grounded = value != 0,
            EffectKind::SmallItemTaken => add(&mut self.small_items, 1),
            EffectKind::LargeItemTaken => add(&mut self.large_items, 1),
            EffectKind::TimeBonus => self.time_bonus = value,
            EffectKind::SpareBallsChanged => {
                self.spare_balls = self.spare_balls.saturating_add_signed(effect.value)
            }
            EffectKind::Fell | EffectKind::TimeUp => {
                let is_new_loss = self.phase() != Phase::Lost;
                add(&mut self.balls_lost, is_new_loss.into());
                self.timed_out |= kind == EffectKind::TimeUp;
                self.set_phase(Phase::Lost);
            }
            EffectKind::Restarted => self.set_phase(Phase::Forming),
            EffectKind::Released => self.set_phase(Phase::Rolling),
            EffectKind::Goal => {
                self.goal_time = Some(value);
                self.set_phase(Phase::Finished);
            }
            EffectKind::Out => self.set_phase(Phase::Out),
            EffectKind::PortalEntered => self.portal = Some(effect.place as u32),
            EffectKind::PortalLeft => {
                self.portal = self.portal.filter(|&portal| portal != effect.place as u32)
            }
            _ => {}
        }
        if matches!(kind, EffectKind::SmallItemTaken | EffectKind::LargeItemTaken | EffectKind::TimeBonus) {
            add(&mut self.score, value);
        }
    }
}
