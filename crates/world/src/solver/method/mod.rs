//! The three ways through a batch. Each is a short list of the same stages.

pub(super) mod careful;
pub(super) mod crowd;
mod outcome;
pub(super) mod parting;
mod stages;

pub(super) use self::stages::Stages;
