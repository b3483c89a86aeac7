//! Tools that know nothing of physics, and import nothing from this crate.

pub(crate) mod bits;
pub(crate) mod compact;
pub(crate) mod digest;
pub(crate) mod float;
pub(crate) mod forest;
pub(crate) mod sort;
pub(crate) mod stamp;
pub(crate) mod tasks;
