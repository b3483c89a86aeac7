//! What a body is: as its user describes it, and as that is checked and kept.

mod chase;
mod definition;
mod derived;
mod properties;
mod words;

pub use self::chase::{Chase, Target};
pub use self::definition::Body;
pub(crate) use self::derived::Derived;
pub(crate) use self::properties::{OPTIONAL, Optional, Properties, Relation};
pub(crate) use self::words::Words;
