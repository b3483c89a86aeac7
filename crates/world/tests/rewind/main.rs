//! Snapshots, checkpoints, history and recordings.

mod checkpoints;
mod damage;
mod diffs;
mod drawing;
mod excerpts;
mod formats;
mod history;
mod random;
mod recordings;
mod snapshots;
