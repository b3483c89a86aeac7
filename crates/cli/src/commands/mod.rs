//! One module for each subcommand, with its `Args` and its `main`.

pub(crate) mod bench;
pub(crate) mod diff;
pub(crate) mod import;
pub(crate) mod load;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod serve;
