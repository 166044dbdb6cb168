//! What a player of wwm sees and hears.
