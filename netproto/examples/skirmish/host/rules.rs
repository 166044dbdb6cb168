//! The rules. Every function changes the fight and returns what happened, and callers chain those lists.

use wwm_netproto::{Effect, Effects};

use super::messages::{Buff, Fight, Fighter, Kind, Side, Skill};

fn effect(kind: Kind, side: Side) -> Effect {
    Effect::new(kind).with_target(side.into())
}

fn opponent(side: Side) -> Side {
    if side == Side::Hero { Side::Foe } else { Side::Hero }
}

impl Fight {
    pub(super) fn begin() -> Self {
        let fighter =
            |name: &str, health| Fighter { name: name.into(), health, max_health: health, buffs: vec![0; 2] };
        Self { fighters: vec![fighter("Knight", 40), fighter("Ogre", 60)], round: 1, ..Self::default() }
    }

    pub(super) fn foe_skill(&self) -> Skill {
        [Skill::Guard, Skill::Strike, Skill::Rally, Skill::Flurry, Skill::Strike][self.round as usize % 5]
    }

    pub(super) fn take_turn(&mut self, side: Side, skill: Skill) -> Effects {
        let aim = if matches!(skill, Skill::Strike | Skill::Flurry) { opponent(side) } else { side };
        let outcome = match skill {
            Skill::Strike => self.hit(side, 8),
            Skill::Flurry => (0..3).map(|_| self.hit(side, 2)).collect(),
            Skill::Mend => self.heal(side, 10),
            Skill::Rally => self.set_buff(side, Buff::Might, 3),
            Skill::Guard => self.set_buff(side, Buff::Shield, 2),
        };
        Effects::from(effect(Kind::Skill, side).with_subtype(skill.into()).with_place(aim.into()))
            .then(outcome)
            .then(self.pass_turn(side))
    }

    fn hit(&mut self, attacker: Side, power: i32) -> Effects {
        if self.over {
            return Effects::new();
        }
        let victim = opponent(attacker);
        let might = self.spend(attacker, Buff::Might);
        let shield = self.spend(victim, Buff::Shield);
        let power = if might.is_empty() { power } else { power + 5 };
        let health = &mut self.fighters[victim as usize].health;
        let damage = (if shield.is_empty() { power } else { power / 4 }).min(*health);
        *health -= damage;
        self.over = *health == 0;
        let fall: Effects = self.over.then(|| effect(Kind::Fall, victim)).into_iter().collect();
        might + shield + effect(Kind::Damage, victim).with_value(-damage) + fall
    }

    fn heal(&mut self, side: Side, most: i32) -> Effects {
        let fighter = &mut self.fighters[side as usize];
        let healed = most.min(fighter.max_health - fighter.health);
        fighter.health += healed;
        effect(Kind::Heal, side).with_value(healed).into()
    }

    /// Empty if there was no charge to spend.
    fn spend(&mut self, side: Side, buff: Buff) -> Effects {
        match self.fighters[side as usize].buffs[buff as usize] {
            0 => Effects::new(),
            charges => self.set_buff(side, buff, charges - 1),
        }
    }

    fn set_buff(&mut self, side: Side, buff: Buff, charges: i32) -> Effects {
        self.fighters[side as usize].buffs[buff as usize] = charges;
        effect(Kind::Buff, side).with_subtype(buff.into()).with_value(charges).into()
    }

    fn pass_turn(&mut self, from: Side) -> Effects {
        if self.over {
            return Effects::new();
        }
        self.set_turn(opponent(from));
        self.round += i32::from(from == Side::Foe);
        effect(Kind::Turn, opponent(from)).with_value(self.round).into()
    }
}
