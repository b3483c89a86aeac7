//! Shapes, and how they move and meet. It knows nothing of bodies, and uses only `util` and `limits`.

mod disc;
mod displacement;
mod extents;
mod motion;
pub(crate) mod nudge;
mod path;
mod shape;
mod slide;

pub(crate) use self::disc::{Disc, DiscPairs, PackedDisc, side_towards};
pub(crate) use self::displacement::Displacement;
pub(crate) use self::extents::{Extents, SideMask, is_vast};
pub(crate) use self::motion::{Motion, PackedMotion, Separation, Separations};
pub(crate) use self::nudge::{Nudge, Obstacle};
pub(crate) use self::path::Path;
pub(crate) use self::shape::Shape;
pub(crate) use self::slide::{Slide, SlideHit};
