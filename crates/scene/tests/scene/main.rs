//! Scenes from their text to their last tick.

mod action;
mod bad_input;
mod grids;
mod manual;
mod reading;
mod scripts;
mod stress;
mod support;
mod writing;
