//! Reads and writes scores and settings, in order, on a thread of its own.

use std::collections::VecDeque;
use std::sync::mpsc;
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use wwm_game_screen::{Board, Event, RecordingId, Settings};
use wwm_game_sim::Recording;

use super::Mailbox;
use crate::storage::{Home, Played, Scores};

pub(super) enum Job {
    BeginRun,
    Store(Box<Played>),
    NameRun(String),
    SaveSettings(Box<Settings>),
    Ranking { board: Board, skip: usize, count: usize },
    Ghost(u64),
    Recording(RecordingId, mpsc::Sender<Result<Recording>>),
}

pub(super) struct Archivist {
    jobs: Option<mpsc::Sender<Job>>,
    thread: Option<JoinHandle<()>>,
}

impl Archivist {
    pub(super) fn start(home: &Home, mailbox: &Mailbox) -> Self {
        let (jobs, queue) = mpsc::channel();
        let mut desk = Desk {
            home: home.clone(),
            mailbox: mailbox.clone(),
            scores: None,
            run: None,
            unwritten: VecDeque::new(),
        };
        let thread = std::thread::spawn(move || {
            for job in queue {
                desk.work(job).unwrap_or_else(|error| desk.mailbox.warn(format!("{error:#}")));
                if let Some(warning) = desk.scores.as_mut().and_then(Scores::take_warning) {
                    desk.mailbox.warn(warning);
                }
            }
            desk.write().unwrap_or_else(|error| desk.mailbox.warn(format!("{error:#}")));
        });
        Self { jobs: Some(jobs), thread: Some(thread) }
    }

    pub(super) fn give(&self, job: Job) {
        self.jobs.iter().zip([job]).for_each(|(jobs, job)| _ = jobs.send(job));
    }

    /// Asks for a recording. The function that is returned waits for it.
    pub(super) fn recording(&self, id: RecordingId) -> impl FnOnce() -> Result<Recording> + use<> {
        let (reply, answer) = mpsc::channel();
        self.give(Job::Recording(id, reply));
        move || answer.recv().context("the scores cannot be read")?
    }
}

impl Drop for Archivist {
    /// Waits until everything is written.
    fn drop(&mut self) {
        self.jobs = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Desk {
    home: Home,
    mailbox: Mailbox,
    scores: Option<Scores>,
    run: Option<i64>,
    /// Changes that failed, as on a full disk, wait here for the next try.
    unwritten: VecDeque<Job>,
}

impl Desk {
    fn work(&mut self, job: Job) -> Result<()> {
        match job {
            Job::SaveSettings(settings) => self.home.save_settings(&settings)?,
            Job::Ranking { board, skip, count } => {
                let written = self.write();
                let entries = self.scores().and_then(|scores| scores.ranking(board, skip, count));
                self.mailbox.post(Event::Ranking(entries.as_ref().cloned().unwrap_or_default()));
                entries.and(written)?;
            }
            Job::Ghost(stage) => self
                .scores()?
                .ghost(stage)?
                .into_iter()
                .for_each(|take| self.mailbox.post(Event::Ghost(Box::new(take)))),
            Job::Recording(id, reply) => {
                _ = reply.send(self.scores().and_then(|scores| scores.recording(id)))
            }
            change => {
                self.unwritten.push_back(change);
                self.write()?;
            }
        }
        Ok(())
    }

    fn scores(&mut self) -> Result<&mut Scores> {
        let scores = self.scores.take().map_or_else(|| Scores::open(&self.home), Ok)?;
        Ok(self.scores.insert(scores))
    }

    fn write(&mut self) -> Result<()> {
        while let Some(change) = self.unwritten.pop_front() {
            let run = self.run;
            let outcome = match (&change, run) {
                (Job::Store(played), _) => self.scores().and_then(|scores| scores.add(run, played)).map(Some),
                (Job::NameRun(name), Some(id)) => {
                    self.scores().and_then(|scores| scores.rename(id, name)).map(|()| run)
                }
                _ => Ok(None),
            };
            self.run = outcome.inspect_err(|_| self.unwritten.push_front(change))?;
        }
        Ok(())
    }
}
