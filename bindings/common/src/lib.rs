//! What the Python, JavaScript and C packages share, so that each only translates its language's values.
//!
//! [`with_properties!`] is the one list of a body's properties that they all expand.

// Each module imports only from those in the lines above its own.
mod failure;

mod value;

mod property;
mod reading;

pub mod bulk;
pub mod cells;
pub mod level;
pub mod options;
mod slot;

pub use failure::{Cause, Failure, Result};
pub use property::{Property, changed, new_body, new_cell_kind};
pub use reading::Reading;
pub use slot::Slot;
pub use value::{EVENT_KINDS, Keys, Value, body_id, event_kinds, grid_id, side};
