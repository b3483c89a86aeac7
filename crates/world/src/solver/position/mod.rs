//! How far each member moves. When this is done, no two overlap.

mod corners;
mod courses;
mod moves;
mod neighbours;
mod nudges;
mod ploughs;
mod slips;
mod sweep;

pub(super) use self::corners::Corners;
pub(super) use self::courses::{Courses, touches};
pub(super) use self::moves::solve_moves;
pub(super) use self::nudges::{Nudger, barely_catches, spare_grazes};
pub(super) use self::ploughs::Ploughs;
pub(super) use self::slips::Slips;
pub(super) use self::sweep::path_of;
