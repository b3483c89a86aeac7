//! Shapes, and how they move and meet. It knows nothing of bodies, and uses only `util` and `limits`.

mod displacement;
mod extents;
pub(crate) mod nudge;
mod path;

pub(crate) use self::displacement::Displacement;
pub(crate) use self::extents::{Extents, SideMask, is_vast};
pub(crate) use self::nudge::{Nudge, Obstacle};
pub(crate) use self::path::Path;
