//! Worlds built by hand, each with its right answer.

mod attachments;
mod awkward;
mod bounce_and_friction;
mod bulk;
mod characters;
mod crowds;
mod diagonals;
mod errors;
mod events;
mod kinematic;
mod ledges_and_lifts;
mod motion;
mod one_way;
mod pushing;
mod queries;
mod rebounds;
mod riding;
mod routes;
mod sleep;
mod slips;
mod slopes;
mod soft;
mod spans;
mod starting_inside;
mod time_scale;
