//! Frees the bodies that start inside others. This is a move of its own, and gives no velocity.

mod eject;
mod heap;
mod part;

use std::ops::ControlFlow;

use jostle_math::{Axis, Vector};
use rustc_hash::FxHashMap;

use self::part::{overlaps, part};
use super::chunk::CHUNK;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::settings::Settings;
use crate::solver::Solvers;
use crate::store::{Bodies, Record};
use crate::util::tasks::Tasks;

pub(super) fn separate(
    tasks: &Tasks,
    settings: &Settings,
    bodies: &mut Bodies,
    solvers: &Solvers,
    ejections: &mut FxHashMap<BodyId, Vector>,
) {
    ejections.clear();
    if bodies.unsettled.is_empty() {
        return;
    }
    tasks.count("checked", bodies.unsettled.len());
    let stuck = still_stuck(tasks, bodies);
    tasks.count("overlapping", stuck.len());
    if stuck.is_empty() {
        return;
    }

    let mut shift = |bodies: &mut Bodies, mover: u32, by: Vector| {
        let record = &bodies.movers[mover as usize];
        if by != Vector::ZERO {
            *ejections.entry(record.id).or_default() += by;
            bodies.relocate(mover, record.aabb.shifted(by));
        }
    };
    for &mover in &stuck {
        let push = eject::way_out(bodies, &bodies.movers[mover as usize]);
        shift(bodies, mover, push);
    }
    heap::spread(bodies, &stuck, &mut shift);

    // Each pair parts along its shortest push. One that has no room there tries the other axis.
    let mut overlaps = overlaps(bodies, &stuck);
    for _ in Axis::BOTH {
        for (mover, by) in part(tasks, settings, bodies, solvers, &overlaps) {
            shift(bodies, mover, by);
        }
        overlaps
            .retain(|overlap| bodies[overlap.other].kind == Kind::Dynamic && overlap.is_no_better(bodies));
        overlaps.iter_mut().for_each(|overlap| *overlap = overlap.along(overlap.axis.other(), bodies));
    }
    still_stuck(tasks, bodies);
}

/// Settles each unsettled body that is inside nothing, and returns the others.
fn still_stuck(tasks: &Tasks, bodies: &mut Bodies) -> Vec<u32> {
    let unsettled = std::mem::take(&mut bodies.unsettled);
    // A world's first step checks every body.
    let tasks = tasks.alone_if(unsettled.len() < CHUNK);
    let mut movers: Vec<_> =
        tasks.map(&unsettled, |&id| bodies.place(id)?.mover()).into_iter().flatten().collect();
    movers.sort_unstable();
    movers.dedup();
    let is_stuck = tasks.map(&movers, |&mover| {
        let record = &bodies.movers[mover as usize];
        let look = |_, other: &Record| {
            if record.is_inside(other, &bodies.properties) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        record.kind == Kind::Dynamic && bodies.try_search(record.aabb, look).is_break()
    });
    movers
        .iter()
        .zip(is_stuck)
        .for_each(|(&mover, is_stuck)| bodies.movers[mover as usize].unsettled = is_stuck);
    movers.retain(|&mover| bodies.movers[mover as usize].unsettled);
    bodies.unsettled = movers.iter().map(|&mover| bodies.movers[mover as usize].id).collect();
    movers
}
