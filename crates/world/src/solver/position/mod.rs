//! How far each member moves. When this is done, no two overlap.

mod corners;
mod moves;
mod nudges;
mod sweep;

pub(super) use self::corners::Corners;
pub(super) use self::moves::solve_moves;
pub(super) use self::nudges::{Nudger, barely_catches, spare_grazes};
pub(super) use self::sweep::path_of;
