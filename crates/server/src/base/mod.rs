//! The plain values and helpers that the other folders share. It uses none of them.

pub(crate) mod blocking;
pub(crate) mod error;
pub(crate) mod helpers;
pub(crate) mod lock;
pub(crate) mod options;
pub(crate) mod stats;
