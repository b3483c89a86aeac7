//! The arithmetic of one axis, over plain lists. Nothing here knows of bodies or of the other axis.
//!
//! A *node* is an index into those lists. Nodes are in order along the axis, and constraints lead from a lower
//! node to a higher one, so one pass forward or back carries a limit through any chain of them.

mod block;
mod constraint;
mod constraint_list;
mod contacts;
pub(super) mod impulses;
mod loads;
mod merge_moves;
mod merge_velocities;
mod momentum;
pub(super) mod move_ranges;
mod moves;
mod pool;
mod relax;
pub(super) mod shrink;
mod velocity_constraint;
mod velocity_ranges;

pub(crate) use self::constraint::Constraint;
pub(super) use self::constraint::Face;
pub(super) use self::constraint::WallConstraint;
pub(super) use self::constraint_list::ConstraintList;
pub(super) use self::contacts::{Contacts, Tally, WallContact, closing};
pub(super) use self::impulses::{AngledContact, Other};
pub(super) use self::loads::Loads;
pub(super) use self::merge_moves::{MergeOrder, MoveBlocks};
pub(super) use self::momentum::{Momentum, Nodes};
pub(super) use self::moves::Moves;
pub(super) use self::relax::Relaxer;
pub(super) use self::velocity_constraint::VelocityConstraint;
