//! The world, tested through its public API.
//!
//! `JOSTLE_SEEDS=50` runs the random worlds on 50 times as many seeds, and `JOSTLE_SEED=7` on that one alone.

#![allow(clippy::disallowed_methods)]

mod api;
mod behaviour;
mod geometry;
mod properties;
mod random;
mod support;
