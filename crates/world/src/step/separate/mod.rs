//! Frees the bodies that start inside others. This is a move of its own, and gives no velocity.

use std::ops::ControlFlow;

use jostle_math::{Aabb, Axis, Length, Side, Vector};
use rustc_hash::FxHashMap;

use super::shove::{self, Reaches, Shoves};
use super::{CHUNK, eject, heap};
use crate::crew::Crew;
use crate::limits::MAX_MOVE;
use crate::quad::Quad;
use crate::settings::Settings;
use crate::solver::{Batch, Context, Parting, Sketch, Solvers, Wall, Walls};
use crate::store::{Bodies, Place, Record, Stride};
use crate::{BodyId, Kind};

pub(super) fn separate(
    crew: &Crew,
    settings: &Settings,
    bodies: &mut Bodies,
    solvers: &Solvers,
    ejections: &mut FxHashMap<BodyId, Vector>,
) {
    ejections.clear();
    if bodies.unsettled.is_empty() {
        return;
    }
    crew.count("checked", bodies.unsettled.len());
    let stuck = still_stuck(crew, bodies);
    crew.count("overlapping", stuck.len());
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
        for (mover, by) in part(crew, settings, bodies, solvers, &overlaps) {
            shift(bodies, mover, by);
        }
        overlaps
            .retain(|overlap| bodies[overlap.other].kind == Kind::Dynamic && overlap.is_no_better(bodies));
        overlaps.iter_mut().for_each(|overlap| *overlap = overlap.along(overlap.axis.other(), bodies));
    }
    still_stuck(crew, bodies);
}

/// Settles each unsettled body that is inside nothing, and returns the others.
fn still_stuck(crew: &Crew, bodies: &mut Bodies) -> Vec<u32> {
    let unsettled = std::mem::take(&mut bodies.unsettled);
    // A world's first step checks every body.
    let crew = crew.alone_if(unsettled.len() < CHUNK);
    let mut movers: Vec<_> =
        crew.map(&unsettled, |&id| bodies.place(id)?.mover()).into_iter().flatten().collect();
    movers.sort_unstable();
    movers.dedup();
    let is_stuck = crew.map(&movers, |&mover| {
        let record = &bodies.movers[mover as usize];
        let look = |_, other: &Record| {
            if record.is_inside(other, &bodies.traits) {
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

/// A dynamic mover inside another mover.
#[derive(Clone, Copy)]
struct Overlap {
    mover: u32,
    other: Place,
    axis: Axis,
    depth: Length,
}

impl Overlap {
    fn depth_along(&self, axis: Axis, bodies: &Bodies) -> Length {
        let difference =
            bodies.movers[self.mover as usize].aabb.minkowski_difference(bodies[self.other].aabb);
        difference.max[axis].min(-difference.min[axis])
    }

    fn along(self, axis: Axis, bodies: &Bodies) -> Self {
        Self { axis, depth: self.depth_along(axis, bodies), ..self }
    }

    fn is_no_better(&self, bodies: &Bodies) -> bool {
        self.depth_along(self.axis, bodies) >= self.depth
            && self.depth_along(self.axis.other(), bodies) > Length::ZERO
    }
}

fn overlaps(bodies: &Bodies, stuck: &[u32]) -> Vec<Overlap> {
    let mut overlaps = Vec::new();
    for &mover in stuck {
        let record = &bodies.movers[mover as usize];
        bodies.search(record.aabb, |place, other| {
            let Some(index) = place.mover() else { return };
            let found_by_other = other.unsettled && index < mover;
            if !found_by_other && record.is_inside(other, &bodies.traits) {
                let push = record.aabb.shortest_push(other.aabb);
                overlaps.extend(push.map(|push| Overlap {
                    mover,
                    other: place,
                    axis: push.towards.axis(),
                    depth: push.distance,
                }));
            }
        });
    }
    overlaps
}

/// The moves that undo `overlaps` as far as there is room, and cause no new ones.
fn part(
    crew: &Crew,
    settings: &Settings,
    bodies: &mut Bodies,
    solvers: &Solvers,
    overlaps: &[Overlap],
) -> Vec<(u32, Vector)> {
    if overlaps.is_empty() {
        return Vec::new();
    }
    let (mut shoves, mut reaches) = (Shoves::default(), Widened::default());
    for overlap in overlaps {
        let ends = [Place::Awake(overlap.mover), overlap.other];
        for [own, other] in [ends, [ends[1], ends[0]]] {
            let Some(mover) = own.mover().filter(|_| bodies[own].kind == Kind::Dynamic) else { continue };
            for way in [false, true].map(|positive| Side::new(overlap.axis, positive)) {
                if -bodies[own].aabb.gap(way.opposite(), bodies[other].aabb) == overlap.depth {
                    let shove = &mut shoves.entry(mover).or_default()[way as usize];
                    *shove = overlap.depth.min(MAX_MOVE).max(*shove);
                }
            }
        }
    }
    shove::pass_on(bodies, &mut reaches, &mut shoves);

    let intent = |(mover, record): (u32, &Record)| {
        let (aabb, reach) = (Quad::of(record.aabb), Quad::of(reaches.get(bodies, mover)));
        (reach, Sketch::anywhere_in(aabb, reach))
    };
    let (reaches, sketches): (Vec<_>, Vec<_>) = (0..).zip(&bodies.movers).map(intent).unzip();
    let context = Context { crew, settings, bodies, reaches: &reaches, sketches: &sketches };
    let mut batch = Batch { movers: shoves.keys().copied().collect(), ..Batch::default() };
    let members: FxHashMap<_, _> = batch.movers.iter().copied().zip(0..).collect();
    let parting = |overlap: &Overlap| {
        let members = [members[&overlap.mover], *members.get(&overlap.other.mover()?)?];
        Some(Parting { members, axis: overlap.axis })
    };
    let partings: Vec<_> = overlaps.iter().filter_map(parting).collect();
    solvers.with(|solver| {
        link(context, &members, &mut batch, &mut solver.walls);
        solver.part(context, &mut batch, &partings);
    });
    (0..).zip(&batch.movers).map(|(member, &mover)| (mover, batch.outcome.motion(member).0.get())).collect()
}

/// Finds what is within each member's reach. Whatever is not a member stands still.
fn link(context: Context, members: &FxHashMap<u32, u32>, batch: &mut Batch, walls: &mut Walls) {
    let bodies = context.bodies;
    walls.clear();
    for (member, &mover) in (0..).zip(&batch.movers) {
        let (record, reach) = (&bodies.movers[mover as usize], context.reach(mover));
        let blocks = |place: Place| record.blocks(&bodies[place], &bodies.traits);
        let wall = |place| Wall { moved: Stride::ZERO, ..Wall::new(context, member, place) };
        bodies.statics.grid.search(reach, |key, _| {
            walls.extend(context, mover, Some(Place::Static(key)).filter(|&it| blocks(it)).map(wall))
        });
        bodies.rooms.grid.search(reach, |other, _| {
            if blocks(Place::Awake(other)) && reach.meets(context.reach(other)) {
                match members.get(&other) {
                    Some(&fellow) if member < fellow => {
                        batch.links.add([member, fellow], context, [mover, other]);
                    }
                    Some(_) => {}
                    None => walls.extend(context, mover, [wall(Place::Awake(other))]),
                }
            }
        });
    }
}

/// While bodies part, those that nothing pushes stay where they are.
#[derive(Default)]
struct Widened(FxHashMap<u32, Aabb>);

impl Reaches for Widened {
    fn get(&self, bodies: &Bodies, mover: u32) -> Aabb {
        self.0.get(&mover).copied().unwrap_or(bodies.movers[mover as usize].aabb)
    }

    fn widen(&mut self, bodies: &mut Bodies, mover: u32, area: Aabb) {
        self.0.insert(mover, area);
        bodies.make_room(mover, area);
    }
}
