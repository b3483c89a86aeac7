//! Frees the bodies that start inside others. This is a move of its own, and gives no velocity.

mod eject;
mod heap;
mod jam;
mod knots;
mod part;
mod rehouse;
mod spill;
mod tangles;

use jostle_math::Axis;

use self::part::{Overlap, overlaps, part};
use self::rehouse::{Lodger, Rehoused, rehouse};
use self::spill::{feeds_a_pile, may_go, must_go, spill};
use self::tangles::Tangles;
use super::chunk::CHUNK;
use super::shift::{Ejections, shift};
use crate::id::Tick;
use crate::kind::Kind;
use crate::settings::Settings;
use crate::solver::{CROWD, Solvers};
use crate::store::{Record, Space, SpaceMut};
use crate::util::tasks::Tasks;

/// Soft bodies may overlap, but more than this over one point are laid out as a heap, since each pair costs time.
const SOFT_HEAP: usize = 48;

pub(super) fn separate(
    tasks: &Tasks,
    settings: &Settings,
    tick: Tick,
    space: &mut SpaceMut,
    solvers: &Solvers,
    ejections: &mut Ejections,
) {
    ejections.clear();
    jam::loosen(space, tick);
    if space.unsettled.is_empty() {
        return;
    }
    tasks.count("checked", space.unsettled.len());
    let is_buried = |space: Space, record: &Record| {
        space.properties[record.property_key].soft && space.is_buried(record, SOFT_HEAP)
    };
    let mut stuck = still_stuck(tasks, space, is_buried);
    tasks.count("overlapping", stuck.len());
    if stuck.is_empty() {
        return;
    }

    let pushes = Vec::from_iter(
        stuck.iter().map(|&mover| (mover, eject::way_out(space, &space.movers[mover as usize]))),
    );
    shift(space, ejections, pushes);
    undo_knots(space, &mut stuck, ejections);
    leave_crowds(space, &mut stuck, ejections);
    heap::spread(space, &stuck, ejections);

    // Each pair parts along its shortest push. One that has no room there tries the other axis.
    let mut overlaps = overlaps(space.read(), &stuck);
    let mut tangles = Tangles::of(&overlaps, space);
    for _ in Axis::BOTH {
        let moves = part(tasks, settings, space, solvers, &overlaps);
        moves.iter().for_each(|&(mover, by)| tangles.note(mover, by));
        shift(space, ejections, moves);
        overlaps
            .retain(|overlap| space.at(overlap.other).kind == Kind::Dynamic && overlap.is_no_better(space));
        overlaps.iter_mut().for_each(|overlap| *overlap = overlap.along(overlap.axis.other(), space));
    }
    let mut locked = Vec::from_iter(overlaps.iter().filter_map(Overlap::movers).flatten());
    locked.sort_unstable();
    locked.dedup();
    let in_large = Vec::from_iter(locked.extract_if(.., |&mut mover| tangles.is_large(mover)));
    let lodger = |mover: u32| Lodger { mover, start: space.movers[mover as usize].aabb, must_go: true };
    let leaving = in_large.into_iter().filter(|&mover| must_go(space.read(), &space.movers[mover as usize]));
    rehouse(space, leaving.map(lodger).collect(), ejections);
    locked.retain(|&mover| !tangles.has_loosened(mover));
    spill(space, locked, ejections);
    still_stuck(tasks, space, |_, _| false);
}

/// Rehouses the knots. Those that find no room are jammed if they are many, and else stay `stuck`.
fn undo_knots(space: &mut SpaceMut, stuck: &mut Vec<u32>, ejections: &mut Ejections) {
    let mut knotted = knots::find(space.read(), stuck);
    if knotted.is_empty() {
        return;
    }
    // A few that are not to be moved keep their places. A heap of them has to spread like any other.
    let is_stubborn =
        |mover: u32| !may_go(&space.properties[space.movers[mover as usize].property_key].suspended(false));
    let spares_stubborn = knotted.iter().filter(|&&mover| is_stubborn(mover)).count() <= CROWD;
    knotted.sort_unstable();
    let lodger = |mover: u32| {
        let must_go = knotted.binary_search(&mover).is_ok();
        let lodger = Lodger { mover, start: space.movers[mover as usize].aabb, must_go };
        (!is_stubborn(mover) || (must_go && !spares_stubborn)).then_some(lodger)
    };
    let lodgers = stuck.iter().copied().filter_map(lodger).collect();
    let Rehoused { housed: mut done, homeless } = rehouse(space, lodgers, ejections);
    if homeless.len() > CROWD {
        jam::jam(space, &homeless);
        done.extend(homeless);
    }
    done.sort_unstable();
    stuck.retain(|mover| done.binary_search(mover).is_err());
}

/// Rehouses the bodies for which parting would have to move a crowd far: those that feed a pile, and those that a
/// kinematic body has run deep into.
fn leave_crowds(space: &mut SpaceMut, stuck: &mut Vec<u32>, ejections: &mut Ejections) {
    let (mut lodgers, read) = (Vec::new(), space.read());
    stuck.retain(|&mover| {
        let record = &read.movers[mover as usize];
        let squeezed_out = eject::out_of_press(read, record);
        let start = squeezed_out.or_else(|| feeds_a_pile(read, record).then_some(record.aabb));
        lodgers.extend(start.map(|start| Lodger { mover, start, must_go: true }));
        squeezed_out.is_none()
    });
    rehouse(space, lodgers, ejections);
}

/// Settles each unsettled body that is inside nothing and is not `also_stuck`, and returns the others.
fn still_stuck(
    tasks: &Tasks,
    space: &mut SpaceMut,
    also_stuck: impl Fn(Space, &Record) -> bool + Sync,
) -> Vec<u32> {
    let unsettled = std::mem::take(&mut space.unsettled);
    // A world's first step checks every body.
    let tasks = tasks.alone_if(unsettled.len() < CHUNK);
    let mut movers: Vec<_> =
        tasks.map(&unsettled, |&id| space.read().place(id)?.mover()).into_iter().flatten().collect();
    movers.sort_unstable();
    movers.dedup();
    let is_stuck = tasks.map(&movers, |&mover| {
        let (space, record) = (space.read(), &space.movers[mover as usize]);
        also_stuck(space, record) || space.is_inside_any(record, |_| true)
    });
    movers
        .iter()
        .zip(is_stuck)
        .for_each(|(&mover, is_stuck)| space.movers[mover as usize].unsettled = is_stuck);
    movers.retain(|&mover| space.movers[mover as usize].unsettled);
    space.unsettled = movers.iter().map(|&mover| space.movers[mover as usize].id).collect();
    movers
}
