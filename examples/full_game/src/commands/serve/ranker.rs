//! Judges and ranks submitted runs, on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result};
use wwm_game_sim::{HostedStage, Recording, RoomServer, Submission};

use super::cluster::SharedRuns;
use crate::storage::{HostStore, RankedRun};
use crate::terminal::note;

/// The places that guests are shown.
const LEADERS: u32 = 5;
/// Submissions that the thread has been given and has not answered. The rest wait with the rooms, which limit them.
const MAX_UNDER_WAY: usize = 16;

enum Job {
    Judge(Submission),
    /// Another host has ranked this.
    Adopt(RankedRun),
}

type Answer = (Submission, Result<Vec<u32>, String>);

pub(super) struct Ranker {
    jobs: Sender<Job>,
    answers: Receiver<Answer>,
    under_way: usize,
}

impl Ranker {
    /// Gives every stage its leaderboard before it returns.
    pub(super) fn start(
        store: HostStore,
        stages: Vec<Arc<HostedStage>>,
        shared: Option<SharedRuns>,
    ) -> Result<Self> {
        let mut boards = Boards { store, stages, shared };
        for stage in &boards.stages {
            boards.show(stage).context("cannot read the leaderboards")?;
        }
        let (jobs, inbox) = channel();
        let (outbox, answers) = channel();
        if let Some(shared) = &boards.shared {
            let jobs = jobs.clone();
            shared.follow(move |run| _ = jobs.send(Job::Adopt(run)));
            for stage in &boards.stages {
                shared.catch_up(boards.store.best(stage.identity(), u32::MAX)?);
            }
        }
        std::thread::spawn(move || {
            for job in inbox {
                match job {
                    Job::Judge(submission) => {
                        let places = boards.rank(&submission);
                        outbox.send((submission, places)).ok();
                    }
                    Job::Adopt(run) => _ = boards.add(&run),
                }
            }
        });
        Ok(Self { jobs, answers, under_way: 0 })
    }

    pub(super) fn serve(&mut self, rooms: &mut RoomServer) {
        for (submission, places) in self.answers.try_iter() {
            self.under_way -= 1;
            rooms.finish_submission(submission, places);
        }
        while self.under_way < MAX_UNDER_WAY
            && let Some(submission) = rooms.poll_submission()
        {
            self.under_way += usize::from(self.jobs.send(Job::Judge(submission)).is_ok());
        }
    }
}

struct Boards {
    store: HostStore,
    stages: Vec<Arc<HostedStage>>,
    shared: Option<SharedRuns>,
}

impl Boards {
    /// Each player's place; zero for those who did not finish.
    fn rank(&mut self, submission: &Submission) -> Result<Vec<u32>, String> {
        let judged = submission.judge()?;
        let winner = judged.recorded.last.as_ref().and_then(|last| last.standings().first().copied());
        let mut file = Some(Recording::new(vec![judged.recorded]).to_file());
        let mut runs: Vec<_> =
            (0..).zip(judged.finishes).filter_map(|(player, leader)| Some((player, leader?))).collect();
        // The quickest first, so that nobody is told a place that a rival in the same race then takes.
        runs.sort_by_key(|(player, leader)| (leader.ticks, Some(*player) != winner));
        let mut places = vec![0; wwm_game_sim::MAX_PLAYERS];
        for (player, leader) in runs {
            let run = RankedRun { stage: submission.stage().identity(), leader, recording: file.take() };
            places[player] = self.add(&run)?;
            // A guest hears of a place only once it would outlast this host.
            if let Some(shared) = &self.shared {
                shared.publish(run);
            }
        }
        Ok(places)
    }

    fn add(&mut self, run: &RankedRun) -> Result<u32, String> {
        let mut add = || {
            let place = self.store.add(run)?;
            let stage = self.stages.iter().find(|stage| stage.identity() == run.stage);
            if let Some(stage) = stage.filter(|_| place.is_some_and(|place| place <= LEADERS)) {
                self.show(stage)?;
            }
            Ok(place)
        };
        let place = add().map_err(|error: anyhow::Error| {
            note(format_args!("warning: cannot store a time: {error:#}"));
            "the host cannot store it"
        })?;
        Ok(place.ok_or("the leaderboard is full of better times")?)
    }

    fn show(&self, stage: &HostedStage) -> Result<()> {
        let best = self.store.best(stage.identity(), LEADERS)?;
        let ghost = best.first().and_then(RankedRun::recorded);
        stage.set_leaderboard(best.into_iter().map(|run| run.leader).collect(), ghost.as_ref());
        Ok(())
    }
}
