//! What holds in every world, tried on random ones.

mod caches;
mod conservation;
mod determinism;
mod events;
mod momentum;
mod queries;
mod solidity;
