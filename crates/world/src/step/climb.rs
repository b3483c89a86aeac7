//! Widens the reach of each body that a slope or its snap may take off its straight way, and of what stands on it.

use jostle_math::{Aabb, Length, Side, Vector};
use rayon::prelude::*;

use super::chunk::CHUNK;
use super::intend::{Intents, Widening};
use super::pair::{Candidates, NearWall};
use super::shove::{self, Reaches, Shoves};
use crate::geometry::{Displacement, Extents, Shape, Trip};
use crate::limits::MAX_MOVE;
use crate::settings::Settings;
use crate::solver::View;
use crate::store::{Place, Record, SpaceMut};
use crate::util::tasks::Tasks;

#[derive(Debug, Default)]
pub(super) struct Climbs {
    /// By mover: how much further it may go, either way.
    detours: Vec<Displacement>,
    /// By chunk: first those whose fat boxes are now too small, and then those that may lift another.
    found: Vec<Vec<u32>>,
}

/// The movers before `first` have been given their room in this step already.
pub(super) fn climb(
    tasks: &Tasks,
    mut first: usize,
    settings: &Settings,
    space: &mut SpaceMut,
    intents: &mut Intents,
    candidates: &mut Candidates,
    climbs: &mut Climbs,
) {
    if !space.properties.features().terrain {
        return;
    }
    // A wider reach may wake more.
    while first < space.movers.len() {
        climbs.measure(tasks, first, intents.view(settings, space), candidates);
        first = space.movers.len();
        climbs.widen(tasks, space, intents);
        candidates.refresh(tasks, settings, space, intents);
        let mut shoves = climbs.lifts(tasks, intents.view(settings, space), candidates);
        tasks.count("lifting", shoves.len());
        lift_loads(space, &mut Widening { settings, intents }, &mut shoves);
        candidates.refresh(tasks, settings, space, intents);
    }
}

impl Climbs {
    fn measure(&mut self, tasks: &Tasks, first: usize, view: View, candidates: &Candidates) {
        self.detours.clear();
        self.detours.resize(view.bodies.movers.len(), Displacement::ZERO);
        tasks.each(self.detours.par_chunks_mut(CHUNK), |chunk, detours| {
            for (mover, detour) in
                ((chunk * CHUNK) as u32..).zip(detours).skip(first.saturating_sub(chunk * CHUNK))
            {
                let walls = candidates.walls_of(mover);
                if walls.iter().any(|wall| wall.flags.is_terrain) {
                    let terrain =
                        NearWall::within_reach(walls, view, mover).filter(|(wall, _)| wall.flags.is_terrain);
                    let most = detour_over(view, mover, terrain.map(|(_, shape)| shape), Vector::ZERO);
                    let usual = most.lowest(view.bodies.movers[mover as usize].aabb.size());
                    *detour = Displacement::new(if usual == most {
                        most
                    } else {
                        usual + scouted(view, mover, most)
                    });
                }
            }
        });
        for &[mover, kinematic] in candidates.all().flat_map(|neighbours| &neighbours.kinematics) {
            if mover as usize >= first && view.reach(mover).meets(view.reach(kinematic)) {
                let (record, detour) =
                    (&view.bodies.movers[kinematic as usize], &mut self.detours[mover as usize]);
                let drift = record.free_move().get().highest(-record.free_move().get());
                let most = detour_over(view, mover, [record.shape(&view.bodies.properties)], drift);
                let snap = view.bodies.properties[view.bodies.movers[mover as usize].property_key].snap;
                let more = most.lowest(record.aabb.size() + drift + Vector::splat(snap));
                *detour = Displacement::new(detour.get().highest(more));
            }
        }
    }

    fn widen(&mut self, tasks: &Tasks, space: &mut SpaceMut, intents: &mut Intents) {
        self.found.resize_with(self.detours.len().div_ceil(CHUNK), Vec::new);
        let (Intents { reaches, motions, .. }, fat_boxes) = (intents, &space.index.fat_boxes.boxes);
        let chunks = (self.detours.par_chunks(CHUNK), reaches.par_chunks_mut(CHUNK), &mut self.found);
        tasks.each(chunks.into_par_iter(), |chunk, (detours, reaches, strays)| {
            for (mover, (&detour, reach)) in (chunk * CHUNK..).zip(detours.iter().zip(reaches)) {
                if detour != Displacement::ZERO {
                    let aabb = motions[mover].aabb;
                    *reach = aabb + (*reach - aabb + Extents::margin(detour)).lowest(Extents::MAX_MOVE);
                    let area = (*reach - aabb).around(space.movers[mover].aabb);
                    strays.extend((!fat_boxes[mover].contains(area)).then_some(mover as u32));
                }
            }
        });
        let strays = self.found.iter_mut().flat_map(|strays| strays.drain(..));
        strays.for_each(|mover| space.index.fat_boxes.mark_stale(mover));
    }

    /// How far each climber that has a body over it may rise.
    fn lifts(&mut self, tasks: &Tasks, view: View, candidates: &Candidates) -> Shoves {
        let up = |mover: u32| {
            let record = &view.bodies.movers[mover as usize];
            view.bodies.properties[record.property_key].down(view.settings).map(Side::opposite)
        };
        let climbs =
            |mover: u32| self.detours.get(mover as usize).is_some_and(|&it| it != Displacement::ZERO);
        let lifts = |&[lower, upper]: &[u32; 2]| {
            let shape = |mover: u32| Shape::solid(view.bodies.movers[mover as usize].aabb);
            climbs(lower)
                && up(lower).is_some_and(|up| shape(lower).gap(up, shape(upper)) >= Length::ZERO)
                && view.reach(lower).meets(view.reach(upper))
        };
        self.found.resize_with(candidates.chunks.len(), Vec::new);
        tasks.each((&candidates.chunks, &mut self.found).into_par_iter(), |_, (found, lifting)| {
            let may_meet = |&&[a, b]: &&[u32; 2]| view.reaches[a as usize].meets(view.reaches[b as usize]);
            let pairs = found.neighbours.pairs.iter().filter(may_meet).chain(&found.neighbours.vast_pairs);
            lifting.extend(pairs.flat_map(|&[a, b]| [[a, b], [b, a]]).filter(lifts).map(|[lower, _]| lower));
        });
        let shove = |mover: u32| {
            (
                mover,
                Side::ALL.map(|side| {
                    if Some(side) == up(mover) { view.leeway(mover).on(side) } else { Length::ZERO }
                }),
            )
        };
        self.found.iter_mut().flat_map(|lifting| lifting.drain(..)).map(shove).collect()
    }
}

/// A load goes down with its bearer as well as up.
fn lift_loads(space: &mut SpaceMut, reaches: &mut Widening, shoves: &mut Shoves) {
    shove::pass_on(space, reaches, shoves);
    for (&mover, shove) in &*shoves {
        let reach = reaches.get(space, mover);
        let sunk = Side::ALL.map(|up| reach.shifted(Vector::towards(up, -shove[up as usize])));
        let most = space.movers[mover as usize].aabb.grown(Vector::splat(MAX_MOVE));
        let Aabb { min, max } = sunk.into_iter().fold(reach, Aabb::hull);
        reaches.widen(space, mover, Aabb { min: min.highest(most.min), max: max.lowest(most.max) });
    }
}

/// The most that a mover might go beyond its reach on each axis, over `walls` that `drift` so far.
#[inline]
fn detour_over(view: View, mover: u32, walls: impl IntoIterator<Item = Shape>, drift: Vector) -> Vector {
    let record = &view.bodies.movers[mover as usize];
    let (properties, leeway) = (&view.bodies.properties[record.property_key], view.leeway(mover));
    let (own, mut walls) = (Shape::solid(record.aabb), walls.into_iter().peekable());
    if walls.peek().is_none_or(|wall| !wall.is_slope() && properties.snap == Length::ZERO) {
        return Vector::ZERO;
    }
    let travel =
        Vector::from_fn(|axis| leeway.on(Side::new(axis, false)).max(leeway.on(Side::new(axis, true))));
    let slants = walls.filter_map(|wall| own.slant(wall));
    drift + properties.footing(view.settings).detour(slants, travel + drift, properties.snap, MAX_MOVE)
}

/// How far beyond its reach a mover would go over static bodies if it were alone, which is at `most` so far. To give a fast
/// body all that it might need would join everything around it into one island.
#[cold]
fn scouted(view: View, mover: u32, most: Vector) -> Vector {
    let (bodies, record, reach) = (view.bodies, &view.bodies.movers[mover as usize], view.reach(mover));
    let (table, area, mut walls) = (&bodies.properties, reach.grown(most), Vec::<&Record>::new());
    bodies.statics.grid.search_among(bodies.noticed_by(record), area, |key, _| {
        walls.extend(Some(&bodies[Place::Static(key)]).filter(|wall| record.blocks(wall, table)));
    });
    walls.sort_unstable_by(|a, b| a.canonical_order(b, table));
    let (start, properties) = (Shape::solid(record.aabb), &table[record.property_key]);
    let trip = Trip {
        start,
        by: record.free_move().get(),
        footing: properties.footing(view.settings),
        allowance: properties.allowance(record.aabb.size()),
        snap: properties.snap,
        settling: Length::ZERO,
        room: Aabb { min: area.min - record.aabb.min, max: area.max - record.aabb.max },
        obstacles: &Vec::from_iter(walls.iter().map(|wall| wall.obstacle(table))),
    };
    let way = trip.follow().legs(start).fold(reach, |way, leg| way.hull(leg.bounds()));
    (way.max - reach.max).highest(reach.min - way.min)
}
