//! A world's state as bytes, and the differences between two.

mod body;
mod diff;
mod envelope;
mod journal;
pub(crate) mod snapshot;
mod values;
mod wire;

pub use self::diff::Difference;
pub(crate) use self::diff::differences;
pub(crate) use self::journal::{Entries, Entry, Journal};
