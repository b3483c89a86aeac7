//! What holds in every world, tried on random ones.

mod caches;
mod conservation;
mod determinism;
mod events;
mod friction;
mod grids;
mod momentum;
mod queries;
mod solidity;
mod terrain;
