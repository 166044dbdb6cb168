//! Tests of the match, on a small stage of known shape and on stages from the builder.

mod elements;
mod fixture;
mod hosting;
mod lifts;
mod messages;
mod recording;
mod room_server;
mod rules;
mod soundness;
