//! What the game sounds like. Everything is synthesised, by a [`Mixer`].

mod effects;
mod mixer;
mod music;
mod voice;

use wwm_game_sim::Obstacle;

pub use self::mixer::Mixer;

/// Something that is heard once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sound {
    /// The focus moved, or a value changed.
    Move,
    /// Something was chosen.
    Confirm,
    /// A menu was left.
    Back,
    /// The ball left the ground.
    Jump,
    /// It hit something, at this many diameters a second.
    Knock(Obstacle, f32),
    /// It took a small item, after this many others in quick succession.
    SmallItem(u32),
    /// It took a large item.
    LargeItem,
    /// The player earned a ball.
    ExtraBall,
    /// A lift near the ball set off on its two seconds' trip: upward if true.
    Lift(bool),
    /// The ball dropped below the islands.
    Fall,
    /// It met the sea.
    Splash,
    /// It forms inside its wire mesh.
    Form,
    /// It rolled into a portal.
    Portal,
    /// A second of a countdown passed.
    Countdown,
    /// The countdown is over.
    Go,
    /// The last seconds began.
    Warning,
    /// The clock ran out.
    TimeUp,
    /// The ball reached the goal, and fireworks follow for four seconds.
    Goal,
    /// The last ball is gone.
    GameOver,
    /// The result's count went up.
    Tally,
    /// The ball rolled on to an element, hit it, or was thrown by it.
    Element(wwm_maze_core::ElementKind),
    /// A ferry near the ball set off.
    Ferry,
    /// The result shows this medal.
    Medal(wwm_maze_core::rules::Medal),
    /// The player has taken the lead from the ghost if true, or else lost it.
    Lead(bool),
}

/// A piece of music, which loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Music {
    /// For the title and the menus.
    Title,
    /// For a match, until time runs short.
    Play,
    /// For the last seconds.
    Hurry,
    /// For the result and the ranking.
    Result,
    /// In place of `Play`, on a dark page.
    Night,
}

/// What is heard all the time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Soundscape {
    /// `None` for silence.
    pub music: Option<Music>,
    /// How fast the ball rolls, in diameters a second; zero in the air.
    pub rolling: f32,
    /// From 0 to 1.
    pub music_volume: f32,
    /// From 0 to 1.
    pub effects_volume: f32,
}
