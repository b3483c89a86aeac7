//! What a solver is given, and how that is laid out as a lane for each axis.

mod appeal;
mod batch;
mod gather;
mod lane;
mod pairs;
mod problem;
mod rank;
mod terrain;
mod view;
mod wall;

pub(crate) use self::appeal::{Appeal, Grants, Plough, Slip};
pub(crate) use self::batch::{BATCH, Batch, CROWD, Parting, Rebound};
pub(super) use self::batch::{Crush, Outcome};
pub(super) use self::gather::Members;
pub(super) use self::lane::Lane;
pub(crate) use self::pairs::PairLists;
pub(super) use self::problem::Problem;
pub(super) use self::rank::RANKED;
pub(super) use self::terrain::{Bearing, LooseContact, Terrain};
pub(crate) use self::view::View;
pub(crate) use self::wall::{Wall, Walls};
