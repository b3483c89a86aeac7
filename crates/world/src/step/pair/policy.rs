//! Chooses between patching the cached pairs and finding them all again. That decides no result.

/// Rough times, in nanoseconds: for a mover in a rebuild, and for one with walls besides.
const REBUILD: [usize; 2] = [70, 260];
/// The same for a stray in a patch.
const PATCH: [usize; 2] = [280, 400];
/// With more movers than this, a patch finds little in the cache and takes twice as long.
const CACHED: usize = 30_000;
/// Bodies that have slowed down keep fat boxes that are too large. They get new ones once so many candidates have
/// been tested for each nanosecond of a rebuild, which has cost about ten rebuilds.
const TESTS_A_NANOSECOND: u64 = 4;

/// What has happened since the last rebuild.
#[derive(Debug, Default)]
pub(super) struct RebuildPolicy {
    ticks: u64,
    strays: u64,
    tests: u64,
    /// The time of that rebuild.
    cost: u64,
}

impl RebuildPolicy {
    pub(super) fn note_tick(&mut self, candidates: usize) {
        self.ticks += 1;
        self.tests += candidates as u64;
    }

    /// Whether it is time for new fat boxes, even with no strays.
    pub(super) fn is_overdue(&self) -> bool {
        self.tests > TESTS_A_NANOSECOND * self.cost
    }

    /// Fat boxes that were given together run out together. It is time to start over when a patch would cost more
    /// than the mean tick has since the last rebuild, that included.
    pub(super) fn is_rebuild_due(&mut self, strays: usize, movers: usize, walled: usize) -> bool {
        let each = |[plain, walls]: [usize; 2]| (plain + walls * (walled * 16 / movers.max(1)) / 16) as u64;
        let (rebuild, patch) = (each(REBUILD) * movers as u64, each(PATCH) << u8::from(movers > CACHED));
        let mean = (rebuild + self.strays * patch) / self.ticks.max(1);
        // Where most have walls a rebuild takes several steps' time, and an even pace is worth more.
        let limit = if walled * 2 > movers { rebuild } else { mean.min(rebuild) };
        let is_due = strays as u64 * patch >= limit || self.is_overdue();
        self.strays += strays as u64;
        if is_due {
            *self = Self { cost: rebuild, ..Self::default() };
        }
        is_due
    }
}
