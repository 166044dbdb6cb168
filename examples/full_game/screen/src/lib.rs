//! What a player of wwm sees and hears.

pub mod scenery;
