//! A run: pages played one after another on this machine, with score and balls carried over.

use std::sync::Arc;

use wwm_game_sim::{Mode, Setup, TICK_RATE};

use super::activity::Origin;
use super::{Activity, PlayPhase, Screen};
use crate::sound::Sound;
use crate::{Device, LoadedStage, PageChoice, Progress, Request};

const TUTORIAL_PAGE: &str = "welcome";
/// Bundled pages link to each other under this address, which by RFC 2606 can never exist.
pub(crate) const BUNDLED_HOST: &str = "https://wwm.invalid/";

/// What the tutorial asks for next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lesson {
    /// With the seconds spent rolling under POWER so far.
    Roll(f32),
    Jump,
    Map,
    Goal,
}

/// Who plays, and by which rules.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Party {
    #[default]
    Solo,
    Practice,
    /// The players' devices, in their order.
    Race(Vec<Device>),
}

#[derive(Debug, Default)]
pub(crate) struct Run {
    pub party: Party,
    /// The score and balls of a solo run, once a match has been played.
    pub carried: Option<Setup>,
    /// The current page's stages, as far as they are made.
    pub stages: Vec<Arc<LoadedStage>>,
    pub count: usize,
    pub index: usize,
    pub lesson: Option<Lesson>,
    /// What was typed, to be remembered once it has proved to be a page.
    typed: Option<String>,
}

impl Run {
    pub(super) fn new(party: Party) -> Self {
        Self { party, ..Self::default() }
    }

    /// The run without its page. After the tutorial the player plays for real.
    fn without_page(self) -> Self {
        let party = if self.lesson.is_some() { Party::Solo } else { self.party };
        Self { carried: self.carried, ..Self::new(party) }
    }
}

impl Screen {
    /// The player has a way to steer, and goes on to where they were heading.
    pub(super) fn begin_playing(&mut self, room: Option<crate::RoomKind>) {
        match room {
            Some(kind) => self.request(Request::EnterRoom(kind)),
            None if !matches!(self.activity, Activity::Title) || !self.capabilities.open_pages => {
                self.close_overlay()
            }
            None if self.settings.has_seen_tutorial => self.choose_page(None),
            None => self.begin_tutorial(),
        }
    }

    pub(super) fn begin_tutorial(&mut self) {
        self.settings.hints_seen.clear();
        let run = Run { lesson: Some(Lesson::Roll(0.0)), ..Run::new(Party::Practice) };
        self.load(run, PageChoice::Bundled(TUTORIAL_PAGE.into()));
    }

    /// Ends the activity, and returns the run that it belonged to or else a new one.
    fn take_run(&mut self) -> Run {
        match std::mem::take(&mut self.activity) {
            Activity::Lobby(racers) if !racers.is_empty() => Run::new(Party::Race(racers)),
            Activity::Choosing { run, .. } | Activity::Loading { run, .. } => run,
            Activity::Playing(mut game, _) | Activity::Results(mut game) => {
                game.view.overview = 0.0;
                self.backdrop.view = Some(game.view);
                if let Origin::Run(run) = game.origin { run } else { Run::default() }
            }
            _ => Run::default(),
        }
    }

    /// Goes to the chooser, which shows why the last page failed, if it did.
    pub(super) fn choose_page(&mut self, failure: Option<String>) {
        let address = if let Activity::Loading { address, .. } = &self.activity {
            address.clone()
        } else {
            String::new()
        };
        let run = self.take_run().without_page();
        self.go(Activity::Choosing { run, failure });
        self.menus.text = address;
    }

    /// Plays `page` next, whatever the player is doing.
    pub(super) fn open(&mut self, page: PageChoice) {
        self.stop_watching();
        self.leave_room();
        self.end_match();
        let is_game_over = self.activity.game().is_some_and(|game| game.view.is_game_over());
        let mut run = self.take_run().without_page();
        run.carried.take_if(|_| is_game_over);
        self.load(run, page);
    }

    fn load(&mut self, mut run: Run, page: PageChoice) {
        if run.carried.is_none() {
            self.request(Request::BeginRun);
        }
        let address = if let PageChoice::Typed(_) | PageChoice::Linked(_) = page {
            self.menus.text.clone()
        } else {
            String::new()
        };
        run.typed = if let PageChoice::Typed(text) = &page { Some(text.clone()) } else { None };
        self.request(Request::Load(page));
        self.go(Activity::Loading { run, progress: Progress::Opening, address });
    }

    pub(super) fn add_run_stage(&mut self, stage: Arc<LoadedStage>, count: usize) {
        let Some(run) = self.activity.run_mut() else { return };
        run.stages.push(stage);
        run.count = count;
        if let Some(typed) = run.typed.take() {
            self.settings.remember(&typed);
            self.save_settings();
        }
        if matches!(self.activity, Activity::Loading { .. }) {
            self.start_stage(0);
        }
    }

    /// Starts the stage that is `skip` after the run's current one, or waits for it to be made.
    pub(super) fn start_stage(&mut self, skip: usize) {
        let mut run = self.take_run();
        run.index += skip;
        let Some(stage) = run.stages.get(run.index).cloned() else {
            return self.go(Activity::Loading { run, progress: Progress::Testing, address: String::new() });
        };
        let alone = |mode| Setup::new(mode, [self.settings.name.as_str()]).with_lead_in(TICK_RATE / 2);
        let setup = match &run.party {
            Party::Solo => run.carried.get_or_insert_with(|| alone(Mode::Solo)).clone(),
            Party::Practice => alone(Mode::Practice),
            Party::Race(racers) => {
                let names: Vec<_> =
                    (0..).zip(racers).map(|(seat, &racer)| self.racer_name(seat, racer)).collect();
                Setup::new(Mode::Race, names.iter().map(String::as_str)).with_lead_in(3 * TICK_RATE)
            }
        };
        let ghost =
            (self.settings.ghost && run.party == Party::Solo).then(|| stage.prepared.stage().identity());
        self.start_match(stage, setup, Origin::Run(run));
        if let Some(stage) = ghost {
            self.request(Request::LoadGhost(stage));
        }
    }

    /// Moves the tutorial on to `next`, if it is at `lesson`.
    pub(super) fn learn(&mut self, lesson: Lesson, next: Lesson) {
        if let Some(run) = self.activity.run_mut().filter(|run| run.lesson == Some(lesson)) {
            run.lesson = Some(next);
            if !matches!(next, Lesson::Roll(_)) {
                self.play_sound(Sound::Confirm);
            }
        }
    }

    pub(super) fn follow_portal(&mut self, portal: usize) {
        let Some(portal) = self.view().and_then(|view| view.stage().portals.get(portal)) else { return };
        self.open(match portal.url.strip_prefix(BUNDLED_HOST) {
            Some(name) => PageChoice::Bundled(name.into()),
            None => PageChoice::Linked(portal.url.clone()),
        });
    }

    /// Leaves the run behind: by way of the ranking, if it has a score for it.
    pub(super) fn finish_run(&mut self) {
        self.end_match();
        self.request(Request::CancelLoad);
        let was_choosing = matches!(self.activity, Activity::Choosing { .. });
        let was_given_up = self.activity.phase() == Some(PlayPhase::Paused);
        let Run { party, carried, .. } = self.take_run().without_page();
        match (carried.map_or(0, |setup| setup.entrants[0].score), party) {
            (score @ 1.., _) if self.capabilities.store_scores => {
                self.go(Activity::NameEntry { score });
                self.menus.text.clone_from(&self.settings.name);
            }
            (_, Party::Race(racers)) if !was_given_up => self.go(Activity::Lobby(racers)),
            _ if was_choosing => self.go(Activity::Title),
            (_, party) => self.go(Activity::Choosing { run: Run::new(party), failure: None }),
        }
    }
}
