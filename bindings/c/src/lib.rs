//! The C library. Each public module is a section of `jostle.h`, which `tests/header.rs` writes from them.
//!
//! # Safety
//! Each pointer that a caller gives is null, or valid for as many items as the header says.

#![expect(unsafe_code, reason = "C is on the other side")]
#![expect(non_camel_case_types, reason = "types have their C names")]
#![expect(missing_docs, reason = "the header says only what a name does not")]
#![expect(missing_debug_implementations, reason = "no Rust program uses this")]
#![expect(clippy::missing_safety_doc, reason = "the crate's documentation has it")]

// Each module imports only from those above it.
pub mod errors;

mod pointers;
mod registry;
mod translate;

pub mod geometry;

pub mod worlds;

pub mod bodies;

pub mod queries;

pub mod bulk;
pub mod edits;
pub mod events;
pub mod grids;

pub mod levels;
pub mod rewinding;
pub mod scenes;
