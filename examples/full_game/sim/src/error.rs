/// Why a match could not be set up, or a recording not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The stage is damaged or cannot be played.
    #[error(transparent)]
    Stage(#[from] wwm_maze_core::Error),
    /// The stage's geometry was refused by the physics.
    #[error("the stage cannot be simulated: {0}")]
    Physics(#[from] wwm_physics::Error),
    /// The setup breaks a limit.
    #[error("a match needs one to eight players and a lead-in of at most a minute")]
    Setup,
    /// A stage's texture does not fit a snapshot.
    #[error("its texture is over 12 MB as a file, which is too large to send to players")]
    TextureTooLarge,
    /// The bytes are something else.
    #[error("this is not a wwm recording")]
    NotARecording,
    /// The recording has a later format.
    #[error("the recording has format {0}, which is newer than this program; update the game to open it")]
    NewerRecording(u32),
    /// The recording is beyond the limits.
    #[error("the recording is over the limit of 1000 stages, or of 10 million commands, effects and frames")]
    RecordingTooLarge,
    /// The recording was cut short or changed.
    #[error("the recording is damaged: {0}")]
    DamagedRecording(String),
}
