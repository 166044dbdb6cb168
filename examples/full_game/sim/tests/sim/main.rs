//! Tests of the match, on a small stage of known shape and on stages from the builder.

mod hosting;
mod house;
mod lifts;
mod messages;
mod recording;
mod rules;
mod soundness;
mod table;
