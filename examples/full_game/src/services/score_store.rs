//! Reads and writes scores, settings and saved files, in order, on a thread of its own.

use std::collections::VecDeque;
use std::sync::mpsc;
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use wwm_game_screen::{Board, Event, Problem, RecordingId, Settings};
use wwm_game_sim::Recording;

use super::EventSender;
use crate::pictures::{opaque_png, smallest_texture};
use crate::storage::{Home, Played, Scores};

pub(super) enum Job {
    BeginRun,
    Store(Box<Played>),
    /// Stores a match in a run of its own.
    StoreAlone(Box<Played>),
    NameRun(String),
    Scores,
    /// Writes a match as a challenge, under this name.
    Share(Box<Played>, String),
    SavePicture(String, image::RgbaImage),
    SaveSettings(Box<Settings>),
    Ranking {
        board: Board,
        skip: usize,
        count: usize,
    },
    Ghost(u64),
    Recording(RecordingId, mpsc::Sender<Result<Recording>>),
}

pub(super) struct ScoreStore {
    jobs: Option<mpsc::Sender<Job>>,
    thread: Option<JoinHandle<()>>,
}

impl ScoreStore {
    pub(super) fn start(home: &Home, events: &EventSender) -> Self {
        let (jobs, queue) = mpsc::channel();
        let mut worker = Worker {
            home: home.clone(),
            events: events.clone(),
            scores: None,
            run: None,
            unwritten: VecDeque::new(),
        };
        let thread = std::thread::spawn(move || {
            for job in queue {
                worker
                    .work(job)
                    .unwrap_or_else(|error| worker.events.warn(Problem::CannotStore, format!("{error:#}")));
                if let Some(warning) = worker.scores.as_mut().and_then(Scores::take_warning) {
                    worker.events.warn(Problem::StoreDamaged, warning);
                }
            }
            worker
                .write()
                .unwrap_or_else(|error| worker.events.warn(Problem::CannotStore, format!("{error:#}")));
        });
        Self { jobs: Some(jobs), thread: Some(thread) }
    }

    pub(super) fn send(&self, job: Job) {
        if let Some(jobs) = &self.jobs {
            _ = jobs.send(job);
        }
    }

    /// Asks for a recording. The function that is returned waits for it.
    pub(super) fn recording(&self, id: RecordingId) -> impl FnOnce() -> Result<Recording> + use<> {
        let (reply, answer) = mpsc::channel();
        self.send(Job::Recording(id, reply));
        move || answer.recv().context("the scores cannot be read")?
    }
}

impl Drop for ScoreStore {
    /// Waits until everything is written.
    fn drop(&mut self) {
        self.jobs = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Worker {
    home: Home,
    events: EventSender,
    scores: Option<Scores>,
    run: Option<i64>,
    /// Changes that failed, as on a full disk, wait here for the next try.
    unwritten: VecDeque<Job>,
}

impl Worker {
    fn work(&mut self, job: Job) -> Result<()> {
        match job {
            Job::SaveSettings(settings) => self.home.save_settings(&settings)?,
            Job::Ranking { board, skip, count } => {
                let written = self.write();
                let entries = self.scores().and_then(|scores| scores.ranking(board, skip, count));
                self.events.post(Event::Ranking(entries.as_ref().cloned().unwrap_or_default()));
                entries.and(written)?;
            }
            Job::Scores => {
                let scores = self.scores()?.all()?;
                self.events.post(Event::Scores(scores));
            }
            Job::Share(played, name) => {
                let textured = &played.level.textured;
                let recorded = played.take.with_name(&name).with_texture(smallest_texture(textured)?);
                self.save(&textured.stage.title, "wwmrec", &Recording::new(vec![recorded]).to_file())?;
            }
            Job::SavePicture(title, picture) => {
                self.save(&title, "png", &opaque_png(&picture)?)?;
            }
            Job::Ghost(stage) => {
                if let Some(ghost) = self.scores()?.ghost(stage)? {
                    self.events.post(Event::Ghost(Box::new(ghost)));
                }
            }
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

    fn save(&self, title: &str, extension: &str, bytes: &[u8]) -> Result<()> {
        let path = self.home.save_for_player(title, extension, bytes)?;
        self.events.post(Event::Saved(path.display().to_string()));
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
                (Job::StoreAlone(played), _) => {
                    self.scores().and_then(|scores| scores.add(None, played)).map(|_| run)
                }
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
