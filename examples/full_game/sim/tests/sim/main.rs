//! Tests of the match, on a small stage of known shape and on stages from the builder.

mod hosting;
mod lifts;
mod recording;
mod rules;
mod soundness;
mod table;
