//! The phases of a step: their spans, and their timings as plain data.

use std::time::Duration;

use tracing::field::Empty;
use tracing::{Span, info_span};

/// Declares each phase once, with its span's name and the counts that the span carries.
macro_rules! phases {
    ($($phase:ident $name:literal [$($count:ident),*];)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Phase {
            $($phase),*
        }

        const NAMES: &[&str] = &[$($name),*];

        impl Phase {
            pub(crate) fn span(self) -> Span {
                match self {
                    $(Self::$phase => info_span!(target: "jostle", $name, $($count = Empty),*)),*
                }
            }
        }
    };
}

phases! {
    Tidy "tidy" [sorted];
    Separate "separate" [checked, overlapping];
    Route "route" [routes, fields];
    Intend "intend" [bodies];
    Pair "pair" [strays, rebuilt, candidates];
    Carry "carry" [riders, shoved];
    Climb "climb" [loads];
    Soften "soften" [pairs];
    Narrow "narrow" [pairs, walled];
    Group "group" [bodies, batches, largest];
    Solve "solve" [batches, rounds];
    Revise "revise" [passes, revised];
    Apply "apply" [bodies];
    Rebound "rebound" [bodies];
    Report "report" [events];
    Sleep "sleep" [asleep];
}

/// Where the last step's time went. All times are zero on bare WebAssembly, which has no clock.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub(crate) total: Duration,
    pub(crate) phases: [Duration; NAMES.len()],
}

impl Profile {
    /// The whole step.
    pub fn total(&self) -> Duration {
        self.total
    }

    /// Each phase in order, by the name of its span. A later version may have more.
    pub fn phases(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        NAMES.iter().copied().zip(self.phases)
    }
}

/// Starts a stopwatch; call the result to read it.
pub(crate) fn stopwatch() -> impl Fn() -> Duration {
    let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
    let start = has_clock.then(std::time::Instant::now);
    move || start.map_or(Duration::ZERO, |start| start.elapsed())
}
