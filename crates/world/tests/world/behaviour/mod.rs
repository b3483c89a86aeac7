//! Worlds built by hand, each with its right answer.

mod awkward;
mod bounce_and_friction;
mod characters;
mod crowds;
mod errors;
mod events;
mod kinematic;
mod ledges_and_lifts;
mod motion;
mod one_way;
mod pushing;
mod queries;
mod sleep;
mod spans;
mod starting_inside;
