//! Takes many bodies to the nearest free cells of a lattice at once. It is a [spill](super::spill) that looks at each
//! place once and moves nothing until it is done, and so packs less tightly and takes a fraction of the time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use jostle_broadphase::Grid;
use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Side, Vector};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body::{Properties, Relation};
use crate::geometry::Shape;
use crate::kind::Kind;
use crate::limits::EVERYWHERE;
use crate::step::shift::{Ejections, shift};
use crate::store::{Bodies, Place, Record, Space, SpaceMut};
use crate::util::compact::CompactSort;

/// A class gives up after so many cells for each mover of the world. Only specks among giants get that far.
const PATIENCE: usize = 8;

/// A mover that needs a place.
#[derive(Clone, Copy)]
pub(super) struct Lodger {
    pub(super) mover: u32,
    /// Where its way begins. No wall is crossed from there.
    pub(super) start: Aabb,
    /// If not, it only goes along with a party that comes by.
    pub(super) must_go: bool,
}

/// Lodgers that are in neither list were given up on, or did not have to go.
#[derive(Default)]
pub(super) struct Rehoused {
    pub(super) housed: Vec<u32>,
    /// Those for which there is no room.
    pub(super) homeless: Vec<u32>,
}

pub(super) fn rehouse(space: &mut SpaceMut, lodgers: Vec<Lodger>, ejections: &mut Ejections) -> Rehoused {
    if lodgers.is_empty() {
        return Rehoused::default();
    }
    let mut is_leaving = vec![false; space.movers.len()];
    lodgers.iter().for_each(|lodger| is_leaving[lodger.mover as usize] = lodger.must_go);
    let (walls, mut rehoused) = (moving_walls(space.read(), &is_leaving), Rehoused::default());
    for class in &classes(space.read(), lodgers) {
        let (mut waiting, size) =
            (Grid::new(), class.iter().map(|it| it.start.size()).fold(Vector::ZERO, Vector::highest));
        waiting.rebuild(&Vec::from_iter(class.iter().map(|lodger| lodger.start)));
        let (probe, mut patience) = (meeting_all(space, class), PATIENCE * population(space));
        for (key, first) in (0..).zip(class) {
            if patience == 0 || !first.must_go || waiting.remove(key).is_none() {
                continue;
            }
            let (start, mut party) = (Aabb::at(first.start.min).swept(size), vec![key]);
            let mut site = Site {
                space: space.read(),
                walls: &walls,
                class,
                is_leaving: &mut is_leaving,
                probe: &probe,
                start,
            };
            let mut places = site.find_places(&mut waiting, &mut party, &mut patience);
            party.sort_unstable();
            let left = party.drain(places.len()..).map(|key| class[key as usize].mover);
            rehoused.homeless.extend(left.filter(|_| patience > 0));

            // Each keeps roughly its place among the others.
            in_reading_order(&mut party, |&key| class[key as usize].start.min);
            in_reading_order(&mut places, |&place| place);
            let moves = party.into_iter().zip(places).map(|(key, place)| {
                let mover = class[key as usize].mover;
                is_leaving[mover as usize] = false;
                rehoused.housed.push(mover);
                (mover, place - space.movers[mover as usize].aabb.min)
            });
            let moves = Vec::from_iter(moves);
            shift(space, ejections, moves);
        }
    }
    rehoused
}

/// The movers, whether they are awake or not.
fn population(bodies: &Bodies) -> usize {
    bodies.movers.len() + bodies.sleepers.records.len()
}

/// Those of a body that is blocked by all that blocks any of `class`.
fn meeting_all(bodies: &Bodies, class: &[Lodger]) -> Properties {
    let of = |lodger: &Lodger| &bodies.properties[bodies.movers[lodger.mover as usize].property_key];
    let mut all = *of(&class[0]);
    for its in class.iter().map(of) {
        (all.layer, all.mask, all.soft) = (all.layer | its.layer, all.mask | its.mask, all.soft & its.soft);
    }
    all
}

/// Lodgers that are within a factor of two in size. The largest come first, and in each
/// class those nearest to its middle.
fn classes(space: Space, lodgers: Vec<Lodger>) -> Vec<Vec<Lodger>> {
    let all = lodgers.iter().map(|lodger| lodger.start);
    let (largest, bounds) =
        (all.clone().map(Aabb::size).fold(Vector::ZERO, Vector::highest), all.reduce(Aabb::hull));
    let middle = bounds.map_or(Vector::ZERO, |bounds| bounds.min + bounds.size() / 2);
    let record = |lodger: &Lodger| &space.movers[lodger.mover as usize];
    let class = |lodger: &Lodger| {
        let [x, y] =
            Axis::BOTH.map(|axis| (largest[axis].steps() / lodger.start.size()[axis].steps()).ilog2());
        (x + y, x)
    };
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    lodgers.into_iter().for_each(|it| classes.entry(class(&it)).or_default().push(it));
    for class in classes.values_mut() {
        class.order_stably_by_key(|it| distance(it.start.min - middle));
        for ring in
            class.chunk_by_mut(|a, b| distance(a.start.min - middle) == distance(b.start.min - middle))
        {
            ring.order_by(|a, b| record(a).canonical_order(record(b), &space.properties));
        }
    }
    classes.into_values().collect()
}

/// The kinematic and unpushable bodies, but for lodgers. Those are few, so they are quicker to search by themselves.
fn moving_walls(space: Space, is_leaving: &[bool]) -> (Grid, Vec<Record>) {
    let awake =
        space.movers.iter().zip(is_leaving).filter(|&(_, &is_leaving)| !is_leaving).map(|(record, _)| record);
    let all = awake.chain(space.sleepers.records.iter().map(|(_, record)| record));
    let is_wall =
        |it: &&Record| it.kind == Kind::Kinematic || !space.properties.derived(it.property_key).yields;
    let (mut grid, records) = (Grid::new(), Vec::from_iter(all.filter(is_wall).copied()));
    grid.rebuild(&Vec::from_iter(records.iter().map(|record| record.aabb)));
    (grid, records)
}

/// Sorts into bands along y, and each of those along x.
fn in_reading_order<T>(items: &mut [T], at: impl Fn(&T) -> Vector) {
    items.order_stably_by_key(|item| at(item)[Y]);
    let band = items.len().isqrt().max(1);
    items.chunks_mut(band).for_each(|band| band.order_stably_by_key(|item| at(item)[X]));
}

/// Sorts as the length of `offset` does.
#[inline]
fn distance(offset: Vector) -> u64 {
    let [x, y] = Axis::BOTH.map(|axis| offset[axis].steps() as f64);
    (x * x + y * y).to_bits()
}

/// Where one party looks for places.
struct Site<'a> {
    space: Space<'a>,
    walls: &'a (Grid, Vec<Record>),
    class: &'a [Lodger],
    /// By mover, as far as those that were awake.
    is_leaving: &'a mut [bool],
    probe: &'a Properties,
    /// Where the first of the party is, as large as the largest.
    start: Aabb,
}

impl Site<'_> {
    /// Finds a place for each of the `party`, as far as there is room. Those that are `waiting` on the way join it.
    fn find_places(&mut self, waiting: &mut Grid, party: &mut Vec<u32>, patience: &mut usize) -> Vec<Vector> {
        let (size, mut near) = (self.start.size(), Vec::new());
        let origin = self.origin(&mut near);
        let ideal = |cell: [i64; 2]| origin + Vector::from_fn(|axis| size[axis] * cell[axis]);
        let cell_of = |at: Vector| {
            Axis::BOTH
                .map(|axis| ((at - origin)[axis] + size[axis] / 2).steps().div_euclid(size[axis].steps()))
        };
        let start = self.start.min;
        let (mut frontier, mut reached) =
            (BinaryHeap::from([Reverse((0, start, cell_of(start)))]), FxHashSet::from_iter([cell_of(start)]));
        let (mut places, mut taken, mut any_askew) = (Vec::new(), FxHashMap::default(), false);
        while places.len() < party.len()
            && *patience > 0
            && let Some(Reverse((_, min, cell))) = frontier.pop()
        {
            *patience -= 1;
            let at = Aabb::at(min).swept(size);
            self.walls_in(at.grown(size * 2), &mut near);
            let at = Axis::BOTH.into_iter().fold(at, |at, axis| slide(at, axis, ideal(cell)[axis], &near));
            self.pick_up(at, &near, waiting, party);

            any_askew |= at.min != ideal(cell);
            if self.is_free(at) && !(any_askew && is_taken(&taken, cell, at)) {
                places.push(at.min);
                taken.insert(cell, at);
            }
            for side in Side::ALL {
                let (axis, mut beside) = (side.axis(), cell);
                beside[axis] += if side.is_positive() { 1 } else { -1 };
                let next = || slide(at, axis, ideal(beside)[axis], &near).min;
                if !reached.contains(&beside)
                    && let next = next()
                    && reached.insert(cell_of(next))
                {
                    frontier.push(Reverse((distance(next - start), next, cell_of(next))));
                }
            }
        }
        places
    }

    /// Has those join the party that are at a place, or next to it with no wall near. Left there, they would push it all.
    fn pick_up(&mut self, at: Aabb, walls: &[Shape], waiting: &mut Grid, party: &mut Vec<u32>) {
        let (known, area) = (party.len(), if walls.is_empty() { at.grown(at.size()) } else { at });
        waiting.search(area, |key, start| {
            party.extend(Shape::solid(area).overlaps(Shape::solid(start)).then_some(key))
        });
        for &key in &party[known..] {
            waiting.remove(key);
            self.is_leaving[self.class[key as usize].mover as usize] = true;
        }
    }

    /// Puts the lattice flush with the nearest wall on each axis, of those that a party's row might reach.
    fn origin(&self, near: &mut Vec<Shape>) -> Vector {
        let (start, size) = (self.start, self.start.size());
        let row = population(&self.space).isqrt() as i64;
        Vector::from_fn(|axis| {
            let stops = [false, true].map(|positive| {
                let way = Vector::towards(Side::new(axis, positive), size[axis] * row)
                    .highest(-EVERYWHERE.size())
                    .lowest(EVERYWHERE.size());
                self.walls_in(start.swept(way), near);
                slide(start, axis, (start.min + way)[axis], near).min[axis]
            });
            stops.into_iter().min_by_key(|&stop| (stop - start.min[axis]).abs()).unwrap_or_default()
        })
    }

    fn walls_in(&self, area: Aabb, near: &mut Vec<Shape>) {
        let (Self { space, walls: (grid, records), probe, .. }, table) = (self, &self.space.properties);
        near.clear();
        let mut add = |wall: &Record| {
            near.extend(
                (probe.relation(&table[wall.property_key]) == Relation::Blocking).then(|| wall.shape(table)),
            );
        };
        space.statics.search(|tag| probe.tag().meets(tag), area, |_, wall| add(wall));
        grid.search(area, |key, _| add(&records[key as usize]));
    }

    fn is_free(&self, at: Aabb) -> bool {
        let (Self { space, probe, .. }, table) = (self, &self.space.properties);
        let is_in_the_way = |place: Place, other: &Record| {
            let has_left =
                place.mover().is_some_and(|mover| self.is_leaving.get(mover as usize) == Some(&true));
            !has_left
                && Shape::solid(at).penetrates(other.shape(table))
                && probe.relation(&table[other.property_key]) == Relation::Blocking
        };
        EVERYWHERE.contains(at) && !space.any(|tag| probe.tag().meets(tag), at, is_in_the_way)
    }
}

/// Moves a box towards `to` along an axis, as far as `walls` let it. In a wall it can only go out the short way.
fn slide(from: Aabb, axis: Axis, to: Length, walls: &[Shape]) -> Aabb {
    let (own, side) = (Shape::solid(from), Side::new(axis, to > from.min[axis]));
    let room = |&wall: &Shape| match own.shortest_push(wall).filter(|_| wall.is_solid()) {
        Some(push) => (push.towards != side).then_some(Length::ZERO),
        None => own.clearance(side, wall),
    };
    from.shifted(Vector::towards(
        side,
        walls.iter().filter_map(room).fold((to - from.min[axis]).abs(), Length::min),
    ))
}

/// Whether a box at a `cell` overlaps that of a neighbour. It can only where a wall has put one of them askew.
fn is_taken(taken: &FxHashMap<[i64; 2], Aabb>, [x, y]: [i64; 2], at: Aabb) -> bool {
    let mut around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).filter_map(move |y| taken.get(&[x, y])));
    around.any(|&other| Shape::solid(at).overlaps(Shape::solid(other)))
}
