//! Scores, spare balls, the clock and standings, as pure functions. Times are whole ticks of any fixed rate.

use glam::Vec2;

use crate::setters::setters;
use crate::{Difficulty, Stage};

/// The numbers that a game is played by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// Seconds for a stage; `None` for no clock.
    pub stage_seconds: Option<u32>,
    /// The last seconds, in which players are warned.
    pub warning_seconds: u32,
    /// Spare balls at the start, and the most that a player can hold; `None` for unlimited balls.
    pub spare_balls: Option<u32>,
    /// Points for a small item.
    pub small_item: u32,
    /// Points for a large item.
    pub large_item: u32,
    /// Points for each whole second left at the goal.
    pub second_bonus: u32,
    /// Every multiple of this score gives an extra ball.
    pub extra_ball_every: u32,
    /// The seconds that the others have once someone has reached the goal.
    pub chase_seconds: u32,
}

impl Rules {
    /// One player against the clock.
    pub const SOLO: Self = Self {
        stage_seconds: Some(300),
        warning_seconds: 30,
        spare_balls: Some(3),
        small_item: 1,
        large_item: 100,
        second_bonus: 5,
        extra_ball_every: 3000,
        chase_seconds: 30,
    };
    /// Neither clock nor lives.
    pub const PRACTICE: Self = Self { stage_seconds: None, ..Self::RACE };
    /// Several players, with unlimited balls.
    pub const RACE: Self = Self { spare_balls: None, ..Self::SOLO };

    setters! {
        with_stage_seconds => stage_seconds: Option<u32>,
        with_warning_seconds => warning_seconds: u32,
        with_spare_balls => spare_balls: Option<u32>,
        with_small_item => small_item: u32,
        with_large_item => large_item: u32,
        with_second_bonus => second_bonus: u32,
        with_extra_ball_every => extra_ball_every: u32,
        with_chase_seconds => chase_seconds: u32,
    }

    /// These rules for a stage of this difficulty and [time limit](Stage::time_limit). Beyond classic, the clock is
    /// short, and it weighs about as much in the score as the items do.
    #[must_use]
    pub fn for_stage(self, difficulty: Difficulty, time_limit: Option<u32>) -> Self {
        let stage_seconds = self.stage_seconds.map(|seconds| time_limit.unwrap_or(seconds));
        match difficulty {
            Difficulty::Classic => Self { stage_seconds, ..self },
            _ => Self { stage_seconds, warning_seconds: 10, small_item: 5, second_bonus: 10, ..self },
        }
    }

    /// The points for reaching the goal with `ticks_left` on the clock.
    pub fn time_bonus(&self, ticks_left: u32, ticks_per_second: u32) -> u32 {
        ticks_left.checked_div(ticks_per_second).unwrap_or(0).saturating_mul(self.second_bonus)
    }

    /// The extra balls that a player with this score and these spares earns by `points` more.
    pub fn extra_balls(&self, score: u32, spare_balls: u32, points: u32) -> u32 {
        let milestones = |score: u32| score.checked_div(self.extra_ball_every).unwrap_or(0);
        let room = self.spare_balls.map_or(0, |most| most.saturating_sub(spare_balls));
        (milestones(score.saturating_add(points)) - milestones(score)).min(room)
    }

    /// What a fall or a time-out means to a player with `spare_balls`.
    pub fn loss(&self, spare_balls: u32) -> Loss {
        match (self.spare_balls, spare_balls) {
            (None, _) => Loss::Free,
            (Some(_), 0) => Loss::GameOver,
            (Some(_), _) => Loss::SpareBall,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::SOLO
    }
}

/// The price of losing a ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    /// Balls are unlimited.
    Free,
    /// Play goes on with one spare fewer.
    SpareBall,
    /// There was no spare.
    GameOver,
}

/// Where play goes on: the index in [`Stage::restarts`] of the point on `island` nearest to `last_seen`.
pub fn restart_point(stage: &Stage, island: usize, last_seen: Vec2) -> Option<usize> {
    let own = stage.restarts.iter().enumerate().filter(|(_, spot)| spot.island == island);
    own.min_by(|(_, a), (_, b)| a.at.distance_squared(last_seen).total_cmp(&b.at.distance_squared(last_seen)))
        .map(|(index, _)| index)
}

/// Orders racers, given each one's time at the goal (if they reached it) and points from items. Returns
/// their indices, winner first: the earlier time wins, and items decide ties.
pub fn standings(racers: impl IntoIterator<Item = (Option<u32>, u32)>) -> Vec<usize> {
    let mut racers: Vec<_> = racers.into_iter().enumerate().collect();
    racers.sort_by_key(|&(_, (time, items))| (time.is_none(), time, std::cmp::Reverse(items)));
    racers.into_iter().map(|(index, _)| index).collect()
}

/// A reward for a quick run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Medal {
    /// For finishing; on a classic stage, within twice par.
    Bronze,
    /// For a clean run on the safe way; on a classic stage, within one and a half times par.
    Silver,
    /// For a run that takes shortcuts; on a classic stage, within par.
    Gold,
}

impl Medal {
    /// The medal for a `time`, in the same unit as `par`.
    pub fn for_time(time: u32, par: u32) -> Option<Self> {
        let within = |halves: u64| u64::from(time) * 2 <= u64::from(par) * halves;
        [(Self::Gold, 2), (Self::Silver, 3), (Self::Bronze, 4)]
            .into_iter()
            .find_map(|(medal, halves)| within(halves).then_some(medal))
    }
}

/// The longest times that earn each medal on one stage, in any unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MedalTimes {
    /// For gold.
    pub gold: u32,
    /// For silver.
    pub silver: u32,
    /// For bronze; `None` if every finish earns it.
    pub bronze: Option<u32>,
}

impl MedalTimes {
    /// Times with bronze for every finish.
    pub const fn new(gold: u32, silver: u32) -> Self {
        Self { gold, silver, bronze: None }
    }

    /// The times of a classic stage, as [`Medal::for_time`] has them.
    pub const fn from_par(par: u32) -> Self {
        Self { gold: par, silver: par.saturating_add(par / 2), bronze: Some(par.saturating_mul(2)) }
    }

    /// The medal that a finish in `time` earns.
    pub fn medal_for(&self, time: u32) -> Option<Medal> {
        self.best_within_reach(time).map(|(medal, _)| medal)
    }

    /// The best medal that a run which has taken `time` so far can still earn, and the time for it.
    pub fn best_within_reach(&self, time: u32) -> Option<(Medal, Option<u32>)> {
        let medals = [
            (Medal::Gold, Some(self.gold)),
            (Medal::Silver, Some(self.silver)),
            (Medal::Bronze, self.bronze),
        ];
        medals.into_iter().find(|(_, longest)| longest.is_none_or(|longest| time <= longest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Spot;

    #[test]
    fn only_whole_seconds_count() {
        assert_eq!(Rules::SOLO.time_bonus(120 * 7 + 119, 120), 35);
    }

    #[test]
    fn extra_balls_come_at_each_milestone_up_to_the_limit() {
        assert_eq!(Rules::SOLO.extra_balls(2998, 1, 1), 0);
        assert_eq!(Rules::SOLO.extra_balls(2999, 1, 1), 1);
        assert_eq!(Rules::SOLO.extra_balls(3000, 1, 1), 0);
        assert_eq!(Rules::SOLO.extra_balls(2999, 2, 6001), 1);
        assert_eq!(Rules::RACE.extra_balls(2999, 0, 1), 0);
        assert_eq!(Rules::SOLO.extra_balls(u32::MAX, 0, 100), 0);
    }

    #[test]
    fn the_last_ball_ends_only_a_solo_game() {
        assert_eq!([1, 0].map(|spares| Rules::SOLO.loss(spares)), [Loss::SpareBall, Loss::GameOver]);
        assert_eq!(Rules::PRACTICE.loss(0), Loss::Free);
    }

    #[test]
    fn a_nearer_restart_on_another_island_is_passed_over() {
        let mut stage = Stage::empty(0, 100);
        stage.restarts =
            [(0, 10.0), (0, 40.0), (1, 52.0)].map(|(island, x)| Spot { island, at: Vec2::X * x }).into();
        assert_eq!(restart_point(&stage, 0, Vec2::X * 50.0), Some(1));
        assert_eq!(restart_point(&stage, 2, Vec2::ZERO), None);
    }

    #[test]
    fn time_wins_and_items_break_ties() {
        assert_eq!(standings([(None, 900), (Some(50), 1), (Some(50), 2), (Some(49), 0)]), [3, 2, 1, 0]);
    }

    #[test]
    fn medals_follow_par() {
        let medals = [40, 41, 60, 80, 81].map(|time| Medal::for_time(time, 40));
        assert_eq!(
            medals,
            [Some(Medal::Gold), Some(Medal::Silver), Some(Medal::Silver), Some(Medal::Bronze), None]
        );
    }
}
