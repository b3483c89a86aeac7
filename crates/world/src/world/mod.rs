//! [`World`] and its methods, a file for each topic. Nothing else in the crate imports from here.

mod apply;
mod body_ref;
mod builder;
mod bulk;
mod checkpoint;
mod core;
mod edit;
mod excerpt;
mod grids;
mod history;
mod move_by;
mod query;
mod recording;
mod region;
mod replay;
mod snapshot;

pub use self::body_ref::{BodyRef, Contact};
pub use self::builder::WorldBuilder;
pub use self::checkpoint::Checkpoint;
pub use self::core::World;
pub use self::move_by::Move;
pub use self::replay::Replay;
