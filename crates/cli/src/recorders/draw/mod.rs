//! `--png` and `--gif`.

mod animation;
mod camera;
mod canvas;
mod cells;
mod painter;
mod palette;
mod picture;

pub(crate) use animation::Animation;
pub(crate) use picture::Picture;
