//! Shelves the islands that a step left exactly as they were. The next step would do the same, and so on
//! until something comes near, so skipping them changes no result.

use super::apply::Departures;
use super::pair::Candidates;
use super::rebound::Flights;
use crate::geometry::Displacement;
use crate::id::Tick;
use crate::store::{Bodies, Record, Space, SpaceMut};
use crate::util::forest::{Sets, Trees};
use crate::util::tasks::Tasks;

/// Ticks between looks. It keeps the cost of looking low, and that of waking too often.
const INTERVAL: u64 = 16;

#[derive(Debug, Default)]
pub(super) struct StillMovers {
    /// The movers that were standing still as this step began, if it is one that looks.
    before: Vec<(u32, Record)>,
    islands: Sets,
    /// By an island's root: how many of its bodies the step left alone.
    unchanged: Vec<usize>,
}

impl StillMovers {
    pub(super) fn watch(&mut self, bodies: Space, tick: Tick, may_sleep: bool) {
        self.before.clear();
        if may_sleep && tick.0.is_multiple_of(INTERVAL) {
            // What is carried, or chases a body or around walls, depends on things that would not wake it. What
            // carries or leads others would wake too late for them, and what is jammed is to be tried again.
            let restful = |record: &Record| {
                let properties = &bodies.properties[record.property_key];
                (record.moved, record.lent) == (Displacement::ZERO, Displacement::ZERO)
                    && !record.unsettled
                    && (properties.is_suspended()
                        || !(properties.chased().is_some() || properties.is_routed()))
                    && !(properties.attach.is_some() || properties.rideable || properties.jammed)
                    && bodies.index.followers(record.id).is_empty()
            };
            self.before
                .extend((0..).zip(bodies.movers.iter().copied()).filter(|(_, record)| restful(record)));
        }
    }
}

pub(super) fn sleep(
    tasks: &Tasks,
    space: &mut SpaceMut,
    candidates: &Candidates,
    departures: &Departures,
    flights: &Flights,
    still: &mut StillMovers,
) {
    let StillMovers { before, islands, unchanged } = still;
    // One that has bounced right back to where it was has still been elsewhere.
    before.retain(|(mover, record)| {
        space.movers[*mover as usize] == *record
            && departures.ids.binary_search(&record.id).is_err()
            && !flights.has_flown(record.id)
    });
    if !before.is_empty() {
        let mut islands = find_islands(space, candidates, islands);
        unchanged.clear();
        unchanged.resize(space.movers.len(), 0);
        before.iter().for_each(|&(mover, _)| unchanged[islands.root(mover)] += 1);
        let all_unchanged = |&mover: &u32| {
            let root = islands.root(mover);
            unchanged[root] == islands.weights[root] as usize
        };
        space.put_to_sleep(&before.iter().map(|&(mover, _)| mover).filter(all_unchanged).collect::<Vec<_>>());
    }
    tasks.count("asleep", space.sleepers.records.len());
}

/// Joins all movers that are not strangers and whose fat boxes meet.
fn find_islands<'a>(bodies: &Bodies, candidates: &Candidates, sets: &'a mut Sets) -> Trees<'a, u32> {
    let mut islands = sets.singletons(bodies.movers.len());
    for links in candidates.all() {
        let detections = links.detections.iter().filter_map(|&(a, other)| Some([a, other.mover()?]));
        let blocking = links.between_movers().into_iter().flatten().copied();
        blocking.chain(detections).for_each(|pair| islands.join(pair));
    }
    islands
}
