//! Asking what is where, now and in the past. It changes no body.

mod filter;
mod history;
mod hit;
mod past;
mod probe;

pub use self::filter::Filter;
pub(crate) use self::history::History;
pub use self::hit::Hit;
pub(crate) use self::hit::hit_order;
pub(crate) use self::past::Past;
pub(crate) use self::probe::{Probe, area};
