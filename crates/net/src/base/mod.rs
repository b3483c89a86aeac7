//! Configuration, errors, metrics, and the helpers that the other folders share. It uses none of them.

pub(crate) mod address;
pub(crate) mod budget;
pub(crate) mod config;
pub(crate) mod disconnect;
pub(crate) mod error;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod metrics;
pub(crate) mod recorder;
pub(crate) mod refusal;
pub(crate) mod secret;
pub(crate) mod settings;
pub(crate) mod source;
pub(crate) mod sync;
