//! Finds the moves and velocities of a batch of islands. `docs/architecture.md` works through an example.
//!
//! Boxes do not rotate, so every contact is a constraint on one axis: `moved[a] - moved[b] <= gap`. Each axis
//! is a *lane* of its own, and the two only meet at corners, in friction and in nudges.
//!
//! Every loop here runs in an order that follows from the bodies' places, and nothing passes from one
//! island to another. So an island's result is the same in any batch, on any thread, in any world.
//!
//! Start at `method/careful.rs`. Each folder imports only from those in the lines above its own.

mod kernel;

pub(crate) use self::kernel::Constraint;
pub(crate) use self::setup::{
    Appeal, BATCH, Batch, CROWD, Grants, PairLists, Parting, Plough, Rebound, Slip, View, Wall, Walls,
};
pub(crate) use self::solvers::Solvers;

mod setup;

mod position;

mod velocity;

mod method;

mod solvers;
