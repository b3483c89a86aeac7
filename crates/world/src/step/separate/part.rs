//! Pushes overlapping movers apart, through the solver.

use jostle_broadphase::Grid;
use jostle_math::{Aabb, Axis, Length, Push, Side, Vector};
use rustc_hash::FxHashMap;

use crate::geometry::{Displacement, Extents, PackedMotion};
use crate::kind::Kind;
use crate::settings::Settings;
use crate::solver::{Batch, Grants, Parting, Solvers, View, Wall, Walls};
use crate::step::shove::{self, Reaches, Shoves};
use crate::store::{Bodies, Place, Record, Space, SpaceMut};
use crate::util::tasks::Tasks;

/// A dynamic mover inside another mover.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    mover: u32,
    pub(super) other: Place,
    pub(super) axis: Axis,
    depth: Length,
}

impl Overlap {
    pub(super) fn movers(&self) -> Option<[u32; 2]> {
        Some([self.mover, self.other.mover()?])
    }

    fn depth_along(&self, axis: Axis, bodies: &Bodies) -> Length {
        let [own, other] =
            [Place::Awake(self.mover), self.other].map(|place| bodies.at(place).shape(&bodies.properties));
        own.depth(other, axis)
    }

    pub(super) fn along(self, axis: Axis, bodies: &Bodies) -> Self {
        Self { axis, depth: self.depth_along(axis, bodies), ..self }
    }

    pub(super) fn is_no_better(&self, bodies: &Bodies) -> bool {
        self.depth_along(self.axis, bodies) >= self.depth
            && self.depth_along(self.axis.other(), bodies) > Length::ZERO
    }
}

pub(super) fn overlaps(space: Space, stuck: &[u32]) -> Vec<Overlap> {
    let mut overlaps = Vec::new();
    for &mover in stuck {
        let record = &space.movers[mover as usize];
        space.search(space.noticed_by(record), record.aabb, |place, other| {
            let Some(index) = place.mover() else { return };
            let found_by_other = other.unsettled && index < mover;
            if !found_by_other && record.is_inside(other, &space.properties) {
                let push = record.shape(&space.properties).shortest_push(other.shape(&space.properties));
                let may_eject = |push: &Push| {
                    other.kind == Kind::Dynamic
                        || space.properties[record.property_key].may_eject(push.distance)
                };
                overlaps.extend(push.filter(may_eject).map(|push| Overlap {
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
pub(super) fn part(
    tasks: &Tasks,
    settings: &Settings,
    space: &mut SpaceMut,
    solvers: &Solvers,
    overlaps: &[Overlap],
) -> Vec<(u32, Vector)> {
    if overlaps.is_empty() {
        return Vec::new();
    }
    let (mut shoves, mut reaches) = (Shoves::default(), Widened::default());
    let shape = |place: Place| space.at(place).shape(&space.properties);
    for overlap in overlaps {
        let ends = [Place::Awake(overlap.mover), overlap.other];
        for [own, other] in [ends, [ends[1], ends[0]]] {
            let Some(mover) = own.mover().filter(|_| space.at(own).kind == Kind::Dynamic) else { continue };
            for way in [false, true].map(|positive| Side::new(overlap.axis, positive)) {
                if -shape(own).gap(way.opposite(), shape(other)) == overlap.depth {
                    shoves.add(mover, way, overlap.depth);
                }
            }
        }
    }
    shove::pass_on(space, &mut reaches, &mut shoves);

    let intent = |(mover, record): (u32, &Record)| {
        let (aabb, reach) = (Extents::of(record.aabb), Extents::of(reaches.get(space, mover)));
        (reach, PackedMotion::anywhere_in(aabb, reach))
    };
    let (reaches, motions): (Vec<_>, Vec<_>) = (0..).zip(&space.movers).map(intent).unzip();
    let view =
        View { settings, bodies: space, reaches: &reaches, motions: &motions, grants: Grants::default() };
    let mut batch = Batch { movers: shoves.movers().to_vec(), ..Batch::default() };
    let members: FxHashMap<_, _> = batch.movers.iter().copied().zip(0..).collect();
    let parting = |overlap: &Overlap| {
        let members = [members[&overlap.mover], *members.get(&overlap.other.mover()?)?];
        Some(Parting { members, axis: overlap.axis })
    };
    let partings: Vec<_> = overlaps.iter().filter_map(parting).collect();
    solvers.with(batch.movers.len(), |solver| {
        link(view, &space.index.fat_boxes.grid, &members, &mut batch, &mut solver.walls);
        solver.part(tasks, view, &mut batch, &partings);
    });
    (0..).zip(&batch.movers).map(|(member, &mover)| (mover, batch.outcome.motion(member).0.get())).collect()
}

/// Finds what is within each member's reach. Whatever is not a member stands still.
fn link(view: View, movers: &Grid, members: &FxHashMap<u32, u32>, batch: &mut Batch, walls: &mut Walls) {
    let bodies = view.bodies;
    walls.clear();
    for (member, &mover) in (0..).zip(&batch.movers) {
        let (record, reach) = (&bodies.movers[mover as usize], view.reach(mover));
        let blocks = |place: Place| record.blocks(&bodies.at(place), &bodies.properties);
        let wall = |place| Wall { moved: Displacement::ZERO, ..Wall::new(view, member, place) };
        bodies.statics.search(bodies.noticed_by(record), reach, |key, other| {
            if record.blocks(other, &bodies.properties) {
                walls.extend_while_parting(view, mover, wall(Place::Static(key)));
            }
        });
        movers.search_among(bodies.noticed_by(record), reach, |other, _| {
            if blocks(Place::Awake(other)) && reach.meets(view.reach(other)) {
                match members.get(&other) {
                    Some(&fellow) if member < fellow => {
                        batch.pairs.add([member, fellow], view, [mover, other]);
                    }
                    Some(_) => {}
                    None => walls.extend_while_parting(view, mover, wall(Place::Awake(other))),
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

    fn widen(&mut self, space: &mut SpaceMut, mover: u32, area: Aabb) {
        self.0.insert(mover, area);
        space.fit(mover, area);
    }
}
