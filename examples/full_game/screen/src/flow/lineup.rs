//! Who races on this screen: people by their devices, and bots.

use wwm_game_sim::{MAX_PLAYERS, Mode, Setup, Skill, TICK_RATE};

use super::{Activity, Screen};
use crate::Device;
use crate::sound::Sound;

pub(crate) const MAX_RACERS: usize = 4;
const KEYBOARDS: [Device; 2] = [Device::Keyboard, Device::Arrows];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Lineup {
    /// In the order of the players. A phone that is away keeps its place.
    pub racers: Vec<Device>,
    pub bots: usize,
    /// The skill of every bot; `None` for each skill in turn.
    pub skill: Option<Skill>,
}

impl Lineup {
    pub(crate) fn of(racer: Device) -> Self {
        Self { racers: vec![racer], ..Self::default() }
    }

    /// Returns whether the device has newly got a seat.
    fn join(&mut self, device: Device) -> bool {
        let is_new = self.racers.len() < MAX_RACERS && !self.racers.contains(&device);
        if is_new {
            self.racers.push(device);
            self.bots = self.bots.min(MAX_PLAYERS - self.racers.len());
        }
        is_new
    }

    pub(super) fn keyboards(&self) -> usize {
        self.racers.iter().filter(|racer| KEYBOARDS.contains(racer)).count()
    }

    /// Goes round from no player at the keyboard to two.
    pub(super) fn step_keyboards(&mut self, by: isize) {
        let room = (MAX_RACERS - self.racers.len() + self.keyboards()).min(KEYBOARDS.len());
        let wanted = (self.keyboards() as isize + by).rem_euclid(room as isize + 1) as usize;
        self.racers.retain(|racer| !KEYBOARDS[wanted..].contains(racer));
        for &device in &KEYBOARDS[..wanted] {
            self.join(device);
        }
    }

    pub(super) fn step_bots(&mut self, by: isize) {
        let room = MAX_PLAYERS - self.racers.len().max(1);
        self.bots = (self.bots as isize + by).rem_euclid(room as isize + 1) as usize;
    }
}

pub(super) fn skill_key(skill: Option<Skill>) -> &'static str {
    match skill {
        None => "skill-mixed",
        Some(Skill::Novice) => "skill-novice",
        Some(Skill::Expert) => "skill-expert",
        Some(_) => "skill-safe",
    }
}

impl Screen {
    pub(super) fn open_lobby(&mut self) {
        self.go(Activity::Lobby(Lineup::of(self.devices.current)));
        for phone in self.devices.connected_phones().collect::<Vec<_>>() {
            self.join_race(phone);
        }
    }

    pub(super) fn join_race(&mut self, device: Device) {
        let Activity::Lobby(lineup) = &mut self.activity else { return };
        // Only when every seat is taken does a newcomer get that of someone who is away.
        if lineup.racers.len() == MAX_RACERS
            && !lineup.racers.contains(&device)
            && let Some(seat) = lineup.racers.iter_mut().find(|racer| self.devices.is_lost(**racer))
        {
            *seat = device;
        }
        if lineup.join(device) {
            self.play_sound(Sound::Confirm);
        }
    }

    /// The name that a racer has given. The first seat is that of the screen's owner, and has their name at first.
    pub(crate) fn racer_name(&self, seat: usize, device: Device) -> String {
        let given = self.devices.controllers.get(&device).map_or("", |own| &own.name);
        self.words.name(if given.is_empty() && seat == 0 { &self.settings.name } else { given }, seat)
    }

    /// The setup of the next race, and the devices that start in it. Those that are away sit it out.
    pub(super) fn race_setup(&self, lineup: &Lineup) -> (Setup, Vec<Device>) {
        let has_any = lineup.racers.iter().any(|&racer| !self.devices.is_lost(racer));
        let seats = lineup.racers.iter().copied().enumerate();
        let present = seats.filter(|&(_, racer)| !(has_any && self.devices.is_lost(racer)));
        let (names, devices): (Vec<_>, Vec<_>) =
            present.map(|(seat, racer)| (self.racer_name(seat, racer), racer)).unzip();
        let mut setup = Setup::new(Mode::Race, names.iter().map(String::as_str)).with_lead_in(3 * TICK_RATE);
        for bot in 0..lineup.bots {
            let skill = lineup.skill.unwrap_or(Skill::ALL[bot % Skill::ALL.len()]);
            setup = setup.with_bot(&format!("{} {}", self.words.get(skill_key(Some(skill))), bot + 1), skill);
        }
        (setup, devices)
    }
}
