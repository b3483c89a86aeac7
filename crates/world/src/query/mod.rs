//! Asking what is where, now and in the past. It changes no body.

mod filter;
mod history;
mod hit;
mod past;
mod probe;
mod search;

pub use self::filter::Filter;
pub(crate) use self::history::History;
pub use self::hit::{Hit, Nearby};
pub(crate) use self::past::Past;
pub(crate) use self::probe::{Probe, area};
pub(crate) use self::search::Search;
