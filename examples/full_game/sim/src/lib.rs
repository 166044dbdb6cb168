//! The authoritative match of wwm: commands in, effects and motion out.
