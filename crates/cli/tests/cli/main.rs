//! The `jostle` binary, run as a user runs it.

mod bench;
mod completions;
mod endings;
mod examples;
mod files;
mod grids;
mod maps;
mod pictures;
mod rewind;
mod run;
mod serve;
mod support;
