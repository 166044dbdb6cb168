//! Stage elements: the parts of a stage that move or act on a ball.
//!
//! Each kind has one file here, which chooses where it goes and makes its shape. What it does and how it looks
//! is up to the game.

pub(crate) mod lift;
