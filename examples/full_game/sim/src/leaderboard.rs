//! What a host needs in order to rank the finishes in its rooms. The host itself keeps the results.

use std::sync::Arc;

use wwm_netproto::{ClientId, Payload};

use crate::packing::pack;
use crate::room_server::Route;
use crate::{HostedStage, Leader, Mode, RecordedMatch, SIMULATION_VERSION, TICK_RATE};

/// The longest run that is simulated again.
const MAX_MINUTES: u32 = 10;

#[derive(Debug, Default)]
pub(crate) struct Leaderboard {
    pub leaders: Vec<Leader>,
    /// The best run as a download, with its id.
    pub ghost: Option<(u64, Arc<[u8]>)>,
}

impl Leaderboard {
    pub(crate) fn new(leaders: Vec<Leader>, best: Option<&RecordedMatch>) -> Self {
        let ghost = best.map(|best| {
            let shown = RecordedMatch { stage: Vec::new(), commands: Vec::new(), ..best.clone() };
            let packed = pack(&shown);
            (u64::from(best.trace) << 32 | u64::from(crc32fast::hash(&packed)), packed.into())
        });
        Self { leaders, ghost }
    }
}

impl Leader {
    /// A line with this name and time.
    pub fn new(name: &str, ticks: u32) -> Self {
        Self { name: crate::clean_name(name), ticks }
    }
}

#[derive(Debug)]
pub(crate) enum Evidence {
    /// The room has played the match itself.
    Played(Box<RecordedMatch>),
    /// A guest with this name claims to have played the `RecordedMatch` in these bytes.
    Claimed(String, Vec<u8>),
}

/// A match that waits to be ranked. See [`RoomServer::poll_submission`](crate::RoomServer::poll_submission).
#[derive(Debug)]
pub struct Submission {
    pub(crate) stage: Arc<HostedStage>,
    pub(crate) evidence: Evidence,
    /// Those who want to know their place, each with the index of their player.
    pub(crate) clients: Vec<(ClientId, usize)>,
    pub(crate) room: Route,
}

/// A match whose times can be trusted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JudgedRun {
    /// For each player, their name and time if they reached the goal.
    pub finishes: Vec<Option<Leader>>,
    /// The match, without its stage.
    pub recorded: RecordedMatch,
}

impl Submission {
    /// The stage that was played.
    pub fn stage(&self) -> &Arc<HostedStage> {
        &self.stage
    }

    /// Simulates a guest's own run again, or says why it cannot be ranked. This can take a second, so keep it off
    /// the thread that steps the rooms.
    pub fn judge(&self) -> Result<JudgedRun, String> {
        let mut recorded = match &self.evidence {
            Evidence::Played(recorded) => RecordedMatch::clone(recorded),
            Evidence::Claimed(name, bytes) => self.simulate(bytes)?.with_name(name),
        };
        recorded.stage = Vec::new();
        let players = recorded.last.iter().flat_map(|state| &state.players);
        let finishes: Vec<_> =
            players.map(|player| Some(Leader::new(&player.name, player.goal_time?))).collect();
        if finishes.iter().all(Option::is_none) {
            return Err("it does not reach the goal".into());
        }
        Ok(JudgedRun { finishes, recorded })
    }

    fn simulate(&self, bytes: &[u8]) -> Result<RecordedMatch, String> {
        let claimed = RecordedMatch::read(bytes).map_err(|_| "it is damaged")?.commands_only();
        let is_solo = claimed
            .setup
            .as_ref()
            .is_some_and(|setup| setup.mode() == Mode::Solo && setup.entrants.len() == 1);
        if claimed.simulation != SIMULATION_VERSION {
            Err("another version of the game played it".into())
        } else if !is_solo {
            Err("it was not played alone and against the clock".into())
        } else if claimed.ticks > MAX_MINUTES * 60 * TICK_RATE {
            Err(format!("it lasts over {MAX_MINUTES} minutes"))
        } else {
            let again = claimed.simulate(Arc::clone(&self.stage.prepared));
            again.map_err(|_| "its steering does not give its result".into())
        }
    }
}
