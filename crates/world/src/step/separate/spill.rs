//! Takes bodies that parting cannot free to the nearest places that are. Parting moves rows and columns, and those
//! through one spot can both be full in a room that is nearly empty.
//!
//! A box of the largest one's size floods out from it, through bodies that yield but through no wall. It picks up the
//! others that it meets, and sets one down wherever there is room.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use jostle_math::{Aabb, Axis, Length, Side, Vector};
use rustc_hash::FxHashSet;

use crate::body::{Properties, Relation};
use crate::geometry::Shape;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::limits::EVERYWHERE;
use crate::solver::CROWD;
use crate::step::shift::{Ejections, shift};
use crate::store::{Bodies, Place, Record, Space, SpaceMut};
use crate::util::compact::CompactSort;

/// A flood gives up after so many places for each body that it has met. Only a speck among giants gets that far.
const PATIENCE: usize = 64;

/// Whether it was put, with others, where a crowd has already come to rest. To part those would only stack a tower.
pub(super) fn feeds_a_pile(space: Space, record: &Record) -> bool {
    let (middle, mut found) = (Aabb::at(record.aabb.min + record.aabb.size() / 2), [false; 2]);
    space.search(space.noticed_by(record), middle, |_, other| {
        found[usize::from(other.unsettled)] |=
            other.kind == Kind::Dynamic && record.is_inside(other, &space.properties);
    });
    found == [true; 2] && must_go(space, record) && space.is_in_crowd(record, CROWD)
}

/// Moves as many of the `locked`, which come once each, as it takes, as far as there is room for them.
pub(super) fn spill(space: &mut SpaceMut, mut locked: Vec<u32>, ejections: &mut Ejections) {
    let record = |mover: u32| &space.movers[mover as usize];
    locked.order_by(|&a, &b| {
        let (a, b) = (record(a), record(b));
        area(b).total_cmp(&area(a)).then_with(|| a.canonical_order(b, &space.properties))
    });
    let mut waiting = FxHashSet::from_iter(locked.iter().copied());
    for first in locked {
        if waiting.remove(&first) {
            let mut flood = Flood::from(space, first);
            flood.run(space, &mut waiting, ejections);
            // One that is much smaller may yet find room.
            let is_small = |&mover: &u32| area(&space.movers[mover as usize]) * 2.0 < area(&flood.probe);
            waiting.extend(flood.passengers.into_iter().filter(is_small));
        }
    }
}

fn area(record: &Record) -> f64 {
    record.aabb.size().to_dvec2().element_product()
}

/// Whether it is inside a dynamic body that has as good a claim to the place: by mass, and then by being there first.
pub(super) fn must_go(space: Space, record: &Record) -> bool {
    let claim = |it: &Record| (!may_go(&space.properties[it.property_key]), it.mass, !it.unsettled);
    may_go(&space.properties[record.property_key])
        && space.is_inside_any(record, |other| other.kind == Kind::Dynamic && claim(other) >= claim(record))
}

pub(super) fn may_go(properties: &Properties) -> bool {
    properties.yields() && properties.max_eject.is_none()
}

struct Flood {
    /// The body that it began with, as it was then.
    probe: Record,
    /// The shifts of that which are still to be tried, the shortest first.
    frontier: BinaryHeap<Reverse<(i128, Vector)>>,
    /// Those that were ever in it, in halves of the probe's size.
    tried: FxHashSet<[i64; 2]>,
    /// The movers that it has picked up.
    passengers: VecDeque<u32>,
    met: FxHashSet<BodyId>,
}

impl Flood {
    fn from(bodies: &Bodies, first: u32) -> Self {
        let (frontier, tried, met) = Default::default();
        let mut flood =
            Self { probe: bodies.movers[first as usize], frontier, tried, passengers: [first].into(), met };
        flood.reach(Vector::ZERO);
        flood
    }

    fn run(&mut self, space: &mut SpaceMut, waiting: &mut FxHashSet<u32>, ejections: &mut Ejections) {
        while self.drop_freed(space.read())
            && self.tried.len() <= PATIENCE * (self.met.len() + 1)
            && let Some(Reverse((_, offset))) = self.frontier.pop()
        {
            self.spread(space.read(), offset, waiting);
            let (passenger, place) = (self.passengers[0], self.probe.aabb.min + offset);
            let record = &space.movers[passenger as usize];
            let by = place - record.aabb.min;
            if !space.read().is_inside_any(&Record { aabb: record.aabb.shifted(by), ..*record }, |_| true) {
                shift(space, ejections, [(passenger, by)]);
            }
        }
    }

    /// Lets go of the passengers at the front that no longer have to move. Returns whether any are left.
    fn drop_freed(&mut self, space: Space) -> bool {
        while self
            .passengers
            .front()
            .is_some_and(|&passenger| !must_go(space, &space.movers[passenger as usize]))
        {
            self.passengers.pop_front();
        }
        !self.passengers.is_empty()
    }

    /// Picks up those that are `waiting` at a place, and goes on from there as far as walls allow.
    fn spread(&mut self, space: Space, offset: Vector, waiting: &mut FxHashSet<u32>) {
        let (table, size) = (&space.properties, self.probe.aabb.size());
        let (own, at) = (&table[self.probe.property_key], Shape::solid(self.probe.aabb.shifted(offset)));
        let (mut steps, mut boarding) = (Side::ALL.map(|side| size[side.axis()]), Vec::new());
        space.search(space.noticed_by(&self.probe), at.bounds().grown(size), |place, other| {
            let (its, shape) = (&table[other.property_key], other.shape(table));
            if other.kind == Kind::Dynamic {
                self.met.insert(other.id);
                let fits = other.aabb.size().lowest(size) == other.aabb.size()
                    && (its.layer, its.mask) == (own.layer, own.mask);
                boarding.extend(
                    Place::mover(place).filter(|mover| fits && at.overlaps(shape) && waiting.remove(mover)),
                );
            }
            let is_wall = other.kind != Kind::Dynamic || !(its.yields() || at.penetrates(shape));
            if is_wall && own.relation(its) == Relation::Blocking {
                for (step, side) in steps.iter_mut().zip(Side::ALL) {
                    let gap =
                        if at.penetrates(shape) { Some(Length::ZERO) } else { at.clearance(side, shape) };
                    *step = gap.map_or(*step, |gap| gap.min(*step));
                }
            }
        });
        boarding
            .order_by(|&a, &b| space.movers[a as usize].canonical_order(&space.movers[b as usize], table));
        self.passengers.extend(boarding);
        Side::ALL
            .into_iter()
            .zip(steps)
            .for_each(|(side, step)| self.reach(offset + Vector::towards(side, step)));
    }

    fn reach(&mut self, offset: Vector) {
        let size = self.probe.aabb.size();
        let cell = Axis::BOTH.map(|axis| 2 * offset[axis].steps() / size[axis].steps());
        if EVERYWHERE.contains(self.probe.aabb.shifted(offset)) && self.tried.insert(cell) {
            let [x, y] = Axis::BOTH.map(|axis| i128::from(offset[axis].steps()));
            self.frontier.push(Reverse((x * x + y * y, offset)));
        }
    }
}
