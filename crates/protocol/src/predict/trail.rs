//! Where the player's body was predicted to be, to count how often that was wrong.

use std::collections::VecDeque;

use jostle::{DVec2, Tick};

/// A body's place and velocity after a step; `None` if the player had no body.
type State = Option<[DVec2; 2]>;

#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    pub(super) predicted: u64,
    pub(super) corrected: u64,
    first: Tick,
    /// One for each tick from `first`.
    states: VecDeque<State>,
    /// Those from before the rollback that have yet to come up again, until one differs.
    expected: VecDeque<State>,
}

impl Trail {
    /// Starts again from a tick. Only a rollback that is `judged` counts.
    pub(super) fn rewind(&mut self, to: Tick, is_judged: bool) {
        self.expected = std::mem::take(&mut self.states);
        // The last step was a guess at keys that could still change.
        self.expected.pop_back();
        let past = to.0.checked_sub(self.first.0).filter(|_| is_judged).unwrap_or(u64::MAX);
        self.expected.drain(..past.min(self.expected.len() as u64) as usize);
        if self.expected.front().is_some_and(Option::is_some) {
            self.predicted += 1;
        } else {
            self.expected.clear();
        }
        self.first = to;
    }

    pub(super) fn extend(&mut self, state: State) {
        self.states.push_back(state);
        if self.expected.pop_front().is_some_and(|expected| expected != state) {
            self.corrected += 1;
            self.expected.clear();
        }
    }
}
