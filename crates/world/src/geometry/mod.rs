//! Shapes, and how they move and meet. It knows nothing of bodies, and uses only `util` and `limits`.

mod course;
mod disc;
mod displacement;
mod extents;
mod footing;
mod motion;
pub(crate) mod nudge;
mod path;
mod shape;
mod slant;
mod slide;
mod track;

pub(crate) use self::course::{Course, CourseHit, Ending, Runway, Trip};
pub(crate) use self::disc::{Disc, DiscPairs, PackedDisc, side_towards};
pub(crate) use self::displacement::Displacement;
pub(crate) use self::extents::{Extents, SideMask, is_vast};
pub(crate) use self::footing::{Footing, Stance, Touch};
pub(crate) use self::motion::{Motion, PackedMotion, Separation, Separations};
pub(crate) use self::nudge::{Nudge, Obstacle};
pub(crate) use self::path::Path;
pub(crate) use self::shape::Shape;
pub(crate) use self::slant::{Slant, Tilt};
pub(crate) use self::slide::{Slide, SlideHit};
pub(crate) use self::track::{Track, Waypoint};
