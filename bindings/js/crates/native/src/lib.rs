//! The WebAssembly under the JavaScript package. Its API is private: `../../src` has the one that users see.
//!
//! The level reader is a module of its own, so that a game that has no use for it does not download it.

#![cfg(target_family = "wasm")]
#![allow(unreachable_pub, reason = "wasm-bindgen exports what is `pub`")]

mod convert;

#[cfg(feature = "level")]
mod level;

#[cfg(not(feature = "level"))]
mod words;
#[cfg(not(feature = "level"))]
mod world;
