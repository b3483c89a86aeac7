//! What a solver is given, and how that is laid out as a lane for each axis.

mod batch;
mod gather;
mod lane;
mod pairs;
mod problem;
mod rank;
mod view;
mod wall;

pub(crate) use self::batch::{Appeal, BATCH, Batch, CROWD, Parting, Rebound, Slip};
pub(super) use self::batch::{Crush, Outcome};
pub(super) use self::gather::Members;
pub(super) use self::lane::Lane;
pub(crate) use self::pairs::PairLists;
pub(super) use self::problem::Problem;
pub(super) use self::rank::RANKED;
pub(crate) use self::view::View;
pub(crate) use self::wall::{Wall, Walls};
