//! Lays out a heap of bodies that were put on one spot. Pair by pair, 10,000 would be 50 million overlaps.

use jostle_broadphase::Grid;
use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Side, Vector};
use rustc_hash::FxHashSet;

use crate::body::Relation;
use crate::geometry::Shape;
use crate::kind::Kind;
use crate::limits::EVERYWHERE;
use crate::step::shift::{Ejections, shift};
use crate::store::{Bodies, Record, Space, SpaceMut};
use crate::util::compact::CompactSort;
use crate::util::float::{greater, lesser};

/// More bodies than this over one point are a heap.
const HEAP: usize = 8;
/// Walls can fold a heap back onto itself, so it is laid out up to this many times in a step.
const ROUNDS: usize = 4;

pub(super) fn spread(space: &mut SpaceMut, stuck: &[u32], ejections: &mut Ejections) {
    if stuck.len() <= HEAP {
        return;
    }
    let sort = |space: &SpaceMut, movers: &mut [u32]| {
        let record = |mover: u32| &space.movers[mover as usize];
        movers.order_by(|&a, &b| record(a).canonical_order(record(b), &space.properties));
    };
    let (mut seeds, mut placed) = (stuck.to_vec(), FxHashSet::default());
    for _ in 0..ROUNDS {
        sort(space, &mut seeds);
        placed.clear();
        for &seed in &seeds {
            if placed.contains(&seed) {
                continue;
            }
            let (spot, mut heap) = heap_at(space.read(), &space.movers[seed as usize]);
            heap.retain(|mover| !placed.contains(mover));
            if heap.len() > HEAP {
                sort(space, &mut heap);
                let moves = lay_out(space.read(), &heap, spot);
                shift(space, ejections, heap.iter().copied().zip(moves));
                placed.extend(heap);
            }
        }
        if placed.is_empty() {
            return;
        }
    }
}

/// The middle of `seed`, and the unsettled bodies over that point which are `seed`, inside it, or soft as it is.
fn heap_at(space: Space, seed: &Record) -> (Vector, Vec<u32>) {
    let (spot, mut heap) = (seed.aabb.min + seed.aabb.size() / 2, Vec::new());
    space.index.fat_boxes.grid.search(Aabb::at(spot), |mover, _| {
        let other = &space.movers[mover as usize];
        let in_heap = other.id == seed.id
            || seed.is_inside(other, &space.properties)
            || seed.relation(other, &space.properties) == Relation::Soft;
        heap.extend(
            (in_heap && other.unsettled && Shape::solid(other.aabb).overlaps(Shape::solid(Aabb::at(spot))))
                .then_some(mover),
        );
    });
    (spot, heap)
}

/// The move of each body towards its place in a square around `spot`, as far as others let it go.
fn lay_out(space: Space, heap: &[u32], spot: Vector) -> Vec<Vector> {
    let records = || heap.iter().map(|&mover| &space.movers[mover as usize]);
    let room = room_around(space, &space.movers[heap[0] as usize], heap.len());
    let places = pack_in_rows(records().map(|record| record.aabb.size()).collect(), room.size());
    let extent = places.iter().fold(Vector::ZERO, |extent, place| extent.highest(place.max));
    let origin = (spot - extent / 2).lowest(room.max - extent).highest(room.min);
    let area =
        records().fold(Aabb { min: origin, max: origin + extent }, |area, record| area.hull(record.aabb));

    let mut obstacles: Vec<Record> = Vec::new();
    space.search(|_| true, area, |_, other| obstacles.extend(stays_put(other).then_some(other)));
    let mut grid = Grid::new();
    grid.rebuild(&Vec::from_iter(obstacles.iter().map(|obstacle| obstacle.aabb)));

    let slide = |record: &Record, from: Aabb, axis: Axis, to: Length| {
        let to = to.clamp(EVERYWHERE.min[axis], EVERYWHERE.max[axis] - from.size()[axis]);
        let side = Side::new(axis, to > from.min[axis]);
        let mut distance = (to - from.min[axis]).abs();
        grid.search(from.swept(Vector::towards(side, distance)), |key, _| {
            let gap = gap_to_stop(&space, record, from, side, &obstacles[key as usize]);
            distance = gap.map_or(distance, |gap| distance.min(gap));
        });
        from.shifted(Vector::towards(side, distance))
    };
    let travel = |(record, place): (&Record, Aabb)| {
        let end = Axis::BOTH
            .into_iter()
            .fold(record.aabb, |at, axis| slide(record, at, axis, (origin + place.min)[axis]));
        end.min - record.aabb.min
    };
    records().zip(places).map(travel).collect()
}

/// The box that ends, on each side of `record`, at the nearest wall, or where a row of `count` like it would.
fn room_around(space: Space, record: &Record, count: usize) -> Aabb {
    let mut room = record.aabb;
    for side in Side::ALL {
        let size = record.aabb.size()[side.axis()];
        let row = Length::from_steps(size.steps().saturating_mul(count as i64));
        let mut free =
            row.min(-Shape::solid(record.aabb).gap(side.opposite(), Shape::solid(EVERYWHERE)) - size);
        space.search(space.noticed_by(record), record.aabb.swept(Vector::towards(side, free)), |_, other| {
            if stays_put(other) {
                free =
                    gap_to_stop(&space, record, record.aabb, side, other).map_or(free, |gap| free.min(gap));
            }
        });
        room = room.hull(record.aabb.shifted(Vector::towards(side, free)));
    }
    room
}

/// Whether a heap must go around it. Other bodies that are still to be freed are in no one's way.
fn stays_put(record: &Record) -> bool {
    record.kind != Kind::Dynamic || !record.unsettled
}

/// How far `record` gets from `from` towards `side`, if `other` stops it.
fn gap_to_stop(bodies: &Bodies, record: &Record, from: Aabb, side: Side, other: &Record) -> Option<Length> {
    let table = &bodies.properties;
    Shape::solid(from).clearance(side, other.shape(table)).filter(|_| record.blocks(other, table))
}

/// Packs boxes into rows, from the origin, as near to a square in all as fits in `room`.
fn pack_in_rows(sizes: Vec<Vector>, room: Vector) -> Vec<Aabb> {
    let area: f64 = sizes.iter().map(|size| size[X].steps() as f64 * size[Y].steps() as f64).sum();
    let width =
        Length::nearest(lesser(greater(area.sqrt(), area / room[Y].steps() as f64), room[X].steps() as f64));
    let (mut min, mut top) = (Vector::ZERO, Length::ZERO);
    let place = |size: Vector| {
        if min[X] >= width || min[X] + size[X] > room[X] {
            (min[X], min[Y]) = (Length::ZERO, top);
        }
        let place = Aabb { min, max: min + size };
        (min[X], top) = (place.max[X], top.max(place.max[Y]).min(Length::MAX));
        place
    };
    sizes.into_iter().map(place).collect()
}
