//! The games, played by scripts with no window.

mod horde;
mod mine;
mod platformer;
