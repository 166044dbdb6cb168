//! What can be wrong with a stage, and how much is asked of one.

/// A list of faults ends at this length.
pub(super) const MAX_FAULTS: usize = 1000;

/// How much is asked of a stage. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Strictness {
    /// It has meshes and routes, which is all that [`Geometry`](crate::Geometry) and
    /// [`Navigator`](crate::Navigator) ask. Numbers are within the library's limits, islands are simple
    /// polygons that do not touch, and bridges meet their coasts and cross nothing.
    Sound,
    /// A ball can roll from the start to every island, item and restart point. Bridges are at least 1.3
    /// diameters wide, or 0.8 in format 2. Decks climb 10° at most, and every island has a restart point.
    Playable,
    /// It follows the rules of the game: the size of a page, bridges that form a tree, lifts of a set size, and a
    /// goal that is not on the start's island. A classic stage has a rail on every coast, and any other a clock.
    Classic,
}

/// Why a stage cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the variants and their fields mean")]
pub enum StageFault {
    #[error("{what} is {value}, but must be from {least} to {most}")]
    OutOfRange { what: String, value: f32, least: f32, most: f32 },
    #[error("`image` must be the name of a file in the stage's own folder")]
    ImageName,
    #[error("a portal leads to something other than an http or https address")]
    PortalAddress,
    #[error("{what} refers to island {island}, which does not exist")]
    NoSuchIsland { what: &'static str, island: usize },
    #[error("island {island} is not a valid polygon")]
    BadOutline { island: usize },
    #[error("islands {} and {} touch", islands[0], islands[1])]
    IslandsTouch { islands: [usize; 2] },
    #[error("the bridges do not join all islands by exactly one way")]
    NotATree,
    #[error("bridge {bridge} does not meet a straight piece of coast at both ends")]
    BridgeOffCoast { bridge: usize },
    #[error("bridge {bridge} runs into land, a rail or another bridge")]
    BridgeBlocked { bridge: usize },
    #[error("lift {bridge} is not square to its coasts")]
    SkewLift { bridge: usize },
    #[error("the start and the goal share an island")]
    GoalAtStart,
    #[error("island {island} has no restart point")]
    NoRestart { island: usize },
    #[error("island {island} has a coast without a rail")]
    Unguarded { island: usize },
    #[error("on island {island} the ball cannot reach {what}")]
    Unreachable { island: usize, what: &'static str },
    #[error("no bridges lead from the start to island {island}")]
    Disconnected { island: usize },
    #[error(
        "a difficulty, a time limit, shortcuts, elements, air items, ferries and gaps need `\"format\": 2`"
    )]
    NeedsFormat2,
    #[error("a stage of format 2 needs a `time_limit`, and a `difficulty` that is normal or hard")]
    IncompleteFormat2,
    #[error("bridge {bridge} is a gap, which only a hard stage or a shortcut may have")]
    GapOnSafeWay { bridge: usize },
    #[error("element {element} {problem}")]
    BadElement { element: usize, problem: &'static str },
    #[error("shortcut {shortcut} {problem}")]
    BadShortcut { shortcut: usize, problem: &'static str },
}

/// Checking cannot or need not go on. The list holds at least one fault.
pub(super) struct Stop;

/// Collects the faults that matter at one level of strictness.
pub(super) struct FaultList {
    pub(super) strictness: Strictness,
    pub(super) faults: Vec<StageFault>,
    limit: usize,
    is_sound: bool,
}

/// The range of a number at one level of strictness.
pub(super) type Limits = (Strictness, [f32; 2]);

impl FaultList {
    pub(super) fn new(strictness: Strictness, limit: usize) -> Self {
        Self { strictness, faults: Vec::new(), limit, is_sound: true }
    }

    /// Notes a fault, once, unless the rule of this `level` holds or is not asked for.
    pub(super) fn require(
        &mut self,
        level: Strictness,
        holds: bool,
        fault: impl FnOnce() -> StageFault,
    ) -> Result<(), Stop> {
        if holds || level > self.strictness {
            return Ok(());
        }
        self.is_sound &= level != Strictness::Sound;
        let fault = fault();
        if !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
        if self.faults.len() < self.limit { Ok(()) } else { Err(Stop) }
    }

    /// Checks a number against the strictest range that is asked for. `limits` go from lax to strict.
    pub(super) fn within(
        &mut self,
        what: impl FnOnce() -> String,
        value: f32,
        limits: &[Limits],
    ) -> Result<(), Stop> {
        let is_outside = |&&(_, [least, most]): &&Limits| !(least..=most).contains(&value);
        let mut asked = limits.iter().filter(|limits| limits.0 <= self.strictness);
        let Some(&(level, _)) = asked.clone().find(is_outside) else { return Ok(()) };
        let Some(&(_, [least, most])) = asked.rfind(is_outside) else { return Ok(()) };
        self.require(level, false, || StageFault::OutOfRange { what: what(), value, least, most })
    }

    /// Ends the checks if those that follow would trip over a fault that has been found.
    pub(super) fn stop_unless_sound(&self) -> Result<(), Stop> {
        if self.is_sound { Ok(()) } else { Err(Stop) }
    }
}
