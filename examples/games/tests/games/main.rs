//! Both games, played by scripts with no window.

mod horde;
mod platformer;
