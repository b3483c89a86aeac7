//! Selectors, errors and limits, which the other folders share. It uses none of them.

pub(crate) mod error;
pub(crate) mod limits;
pub(crate) mod selector;
pub(crate) mod spelling;
pub(crate) mod tile_ids;
pub(crate) mod tile_slope;
