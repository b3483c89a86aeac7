//! Rooms, as a game uses them. No test asserts how long anything takes.

mod calls;
mod failures;
mod lifecycle;
mod pacing;
mod subscriptions;
mod support;
