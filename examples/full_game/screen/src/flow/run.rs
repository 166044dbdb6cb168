//! A run: pages played one after another on this machine, with score and balls carried over.

use std::collections::BTreeMap;
use std::sync::Arc;

use wwm_game_sim::{Mode, RecordedMatch, Setup, TICK_RATE, clean_name};

use super::activity::{Failure, Origin};
use super::{Activity, Lineup, PlayPhase, Screen};
use crate::sound::Sound;
use crate::tour::BUNDLED_HOST;
use crate::{LoadedStage, PageChoice, Progress, Request};

const TUTORIAL_PAGE: &str = "welcome";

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
    Race(Lineup),
}

#[derive(Debug, Default)]
pub(crate) struct Run {
    pub party: Party,
    /// The score and balls of a solo run, once a match has been played.
    pub carried: Option<Setup>,
    /// The points of each stage's best attempt, by its identity. The run's score is their sum.
    points: BTreeMap<u64, u32>,
    /// Runs to beat on the current page's stages.
    pub challenges: Vec<RecordedMatch>,
    /// Whether the ghost on the current page is the expert, whatever the settings say.
    pub races_expert: bool,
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
        Self { carried: self.carried, points: self.points, ..Self::new(party) }
    }

    /// Takes the outcome of a match on `stage` that began as `began`.
    pub(super) fn count_match(&mut self, stage: u64, began: &Setup, carried: Setup) {
        let gained = carried.entrants[0].score.saturating_sub(began.entrants[0].score);
        let best = self.points.entry(stage).or_default();
        *best = gained.max(*best);
        self.carried = Some(carried);
    }

    /// The run's score, without that of one stage.
    fn score(&self, without: Option<u64>) -> u32 {
        let others = self.points.iter().filter(|(stage, _)| Some(**stage) != without);
        others.fold(0, |sum, (_, &points)| points.saturating_add(sum))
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
            Activity::Lobby(mut lineup) => {
                if lineup.racers.is_empty() {
                    lineup.racers.push(self.devices.current);
                }
                Run::new(Party::Race(lineup))
            }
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
        self.show_chooser(run, failure.map(|reason| Failure { reason, text: address.clone() }));
        if !address.is_empty() {
            self.menus.text = address;
            self.begin_typing();
        }
    }

    fn show_chooser(&mut self, run: Run, failure: Option<Failure>) {
        self.request(Request::LoadScores);
        self.request(Request::LoadKeptPages);
        self.go(Activity::Choosing { run, failure });
    }

    /// Plays `page` next, whatever the player is doing.
    pub(super) fn open(&mut self, page: PageChoice) {
        self.stop_watching();
        self.leave_room();
        self.end_match();
        let is_game_over = self.activity.game().is_some_and(|game| game.view.is_game_over());
        let mut run = self.take_run().without_page();
        if is_game_over {
            run = Run::new(run.party);
        }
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
        self.start_stage_after(skip, TICK_RATE / 2);
    }

    /// A player on their own waits `lead_in` ticks for the start.
    pub(super) fn start_stage_after(&mut self, skip: usize, lead_in: u32) {
        let mut run = self.take_run();
        run.index = (run.index + skip).min(run.count.saturating_sub(1));
        let Some(stage) = run.stages.get(run.index).cloned() else {
            return self.go(Activity::Loading { run, progress: Progress::Testing, address: String::new() });
        };
        let identity = stage.prepared.stage().identity();
        let alone = |mode| Setup::new(mode, [self.settings.name.as_str()]);
        let (setup, racers) = match &run.party {
            Party::Solo => {
                let mut setup = run.carried.get_or_insert_with(|| alone(Mode::Solo)).clone();
                setup.entrants[0].score = run.score(Some(identity));
                (setup.with_lead_in(lead_in), None)
            }
            Party::Practice => (alone(Mode::Practice).with_lead_in(lead_in), None),
            Party::Race(lineup) => {
                let (setup, racers) = self.race_setup(lineup);
                (setup, Some(racers))
            }
        };
        let is_solo = run.party == Party::Solo;
        let rival =
            self.rival(&run, &stage).filter(|_| is_solo).map(|(recorded, name)| (recorded.clone(), name));
        self.start_match(stage, setup, Origin::Run(run), racers);
        match (rival, self.activity.game_mut()) {
            (Some((recorded, name)), Some(game)) => game.view.set_ghost(&recorded, name),
            _ if is_solo && self.settings.ghost => self.request(Request::LoadGhost(identity)),
            _ => {}
        }
    }

    /// The run that is raced in place of the player's own best, and whose it is.
    fn rival<'a>(&self, run: &'a Run, stage: &'a LoadedStage) -> Option<(&'a RecordedMatch, String)> {
        let identity = stage.prepared.stage().identity();
        let challenge = run.challenges.iter().rev().find_map(|recorded| {
            let last = recorded.last.as_ref().filter(|last| last.stage == identity)?;
            let name = &last.players.get(*last.standings().first()?)?.name;
            Some((recorded, if name.is_empty() { self.words.get("challenger") } else { clean_name(name) }))
        });
        let expert = stage.expert.as_ref().map(|trial| (&trial.take, self.words.get("skill-expert")));
        match self.settings.ghost && self.settings.ghost_is_expert {
            _ if run.races_expert => expert,
            true => challenge.or(expert),
            false => challenge,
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
        let run = self.take_run().without_page();
        match (run.score(None), run.party) {
            (score @ 1.., _) if self.capabilities.store_scores => {
                self.go(Activity::NameEntry { score });
                self.menus.text.clone_from(&self.settings.name);
            }
            (_, Party::Race(lineup)) if !was_given_up => self.go(Activity::Lobby(lineup)),
            _ if was_choosing => self.go(Activity::Title),
            (_, party) => self.show_chooser(Run::new(party), None),
        }
    }
}
