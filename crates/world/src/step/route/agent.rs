//! What a route depends on of its chasers, and how a box of their size gets past walls.

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Vector};

use crate::geometry::{Path, Shape};
use crate::id::BodyId;
use crate::store::{Bodies, PropertyTable, Record};
use crate::util::compact::CompactSort;

/// So many places are tried on one axis, however many walls there are.
const MOST_STOPS: usize = 8;

/// Chasers that are alike in this share their navmap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Agent {
    pub(super) cell: Length,
    /// The most of a [`SizeClass`].
    pub(super) size: Vector,
    pub(super) layer: u32,
    pub(super) mask: u32,
    /// A static body that they ignore.
    pub(super) ignore: Option<BodyId>,
}

/// The sizes that are taken for one: each side is rounded up, by under a quarter, to a number of cells that has three
/// significant bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct SizeClass {
    /// The most of the class below.
    above: Vector,
    pub(super) most: Vector,
}

impl SizeClass {
    pub(super) fn of(size: Vector, cell: Length) -> Self {
        const LAST_BIT: u64 = 1 << 50;
        let length = |cells: u64| Length::from_steps((f64::from_bits(cells) * cell.steps() as f64) as i64);
        // Starting from below and comparing lengths leaves nothing to the rounding of the ratio.
        let below = |axis| (size[axis].ratio(cell).to_bits() & !(LAST_BIT - 1)) - LAST_BIT;
        let cells = Axis::BOTH.map(|axis| {
            let mut cells = below(axis);
            while length(cells) < size[axis] {
                cells += LAST_BIT;
            }
            cells
        });
        Self {
            above: Vector::from_fn(|axis| length(cells[axis] - LAST_BIT)),
            most: Vector::from_fn(|axis| length(cells[axis])),
        }
    }

    #[inline]
    pub(super) fn holds(self, size: Vector) -> bool {
        let on = |axis| (self.above[axis] < size[axis]) & (size[axis] <= self.most[axis]);
        on(X) & on(Y)
    }
}

impl Agent {
    pub(super) fn is_blocked_by(&self, wall: &Record, table: &PropertyTable) -> bool {
        let properties = &table[wall.property_key];
        let meets = self.mask & properties.layer != 0 && properties.mask & self.layer != 0;
        meets && !properties.sensor && self.ignore != Some(wall.id)
    }

    /// Visits the static bodies that block it and meet `area`.
    pub(super) fn each_wall(&self, bodies: &Bodies, area: Aabb, mut visit: impl FnMut(Shape)) {
        bodies.statics.search(
            |tag| tag.categories & self.mask != 0,
            area,
            |_, wall| {
                if self.is_blocked_by(wall, &bodies.properties) {
                    visit(wall.shape(&bodies.properties));
                }
            },
        );
    }
}

/// A box of some size among the walls near it. Places are those of its centre.
#[derive(Debug, Default)]
pub(super) struct Surroundings {
    size: Vector,
    walls: Vec<Shape>,
    stops: [Vec<Length>; 2],
}

impl Surroundings {
    /// Starts over, for a box of `size` whose centre stays in `area`.
    pub(super) fn gather(&mut self, bodies: &Bodies, agent: &Agent, size: Vector, area: Aabb) {
        self.size = size;
        self.walls.clear();
        agent.each_wall(bodies, area.grown(size - size / 2), |wall| self.walls.push(wall));
    }

    /// Whether it can go from `from` in a straight line.
    pub(super) fn is_clear(&self, from: Vector, by: Vector) -> bool {
        let path = Path::straight(self.at(from), by);
        // A box that slides along a wall only touches it. A point must not slip into a seam that way.
        let bounds = if self.size == Vector::ZERO {
            path.bounds().grown(Vector::splat(Length::STEP))
        } else {
            path.bounds()
        };
        let stops = |&wall: &Shape| {
            let is_passing_through = !wall.is_solid() && path.start.overlaps(wall);
            !is_passing_through && path.collide(&Path::still(wall)).is_some()
        };
        !self.walls.iter().filter(|wall| wall.overlaps(Shape::solid(bounds))).any(stops)
    }

    /// The place in `cell` where it fits that is nearest to the middle.
    pub(super) fn free_place(&mut self, cell: Aabb) -> Option<Vector> {
        let middle = cell.min + cell.size() / 2;
        Axis::BOTH.into_iter().for_each(|axis| self.list_stops(axis, cell, [middle[axis]; 2]));
        let [xs, ys] = &self.stops;
        let places = xs.iter().flat_map(|&x| ys.iter().map(move |&y| Vector::from_fn(|axis| [x, y][axis])));
        let fits = |&place: &Vector| !self.walls.iter().any(|&wall| self.at(place).penetrates(wall));
        let distance = |place: &Vector| (place[X] - middle[X]).abs() + (place[Y] - middle[Y]).abs();
        places.filter(fits).min_by_key(distance)
    }

    /// The first leg of a way from `from` to `to`, which is in `cell`: aside, along `axis`, and aside again. That
    /// finds a door which is in line with neither.
    pub(super) fn detour(&mut self, from: Vector, to: Vector, cell: Aabb, axis: Axis) -> Option<Vector> {
        let across = axis.other();
        self.list_stops(across, cell, [from[across], to[across]]);
        self.stops[across].iter().find_map(|&line| {
            let [mut first, mut second] = [from, to];
            (first[across], second[across]) = (line, line);
            let legs = [(from, first - from), (first, second - first), (second, to - second)];
            let is_clear = legs.iter().all(|&(start, by)| self.is_clear(start, by));
            is_clear
                .then(|| legs.iter().map(|&(_, by)| by).find(|&by| by != Vector::ZERO).unwrap_or_default())
        })
    }

    fn at(&self, centre: Vector) -> Shape {
        let min = centre - self.size / 2;
        Shape::solid(Aabb { min, max: min + self.size })
    }

    /// Lists the `given` coordinates, and those within `cell` at which it just clears a wall, nearest to the first.
    fn list_stops(&mut self, axis: Axis, cell: Aabb, given: [Length; 2]) {
        let (stops, size) = (&mut self.stops[axis], self.size[axis]);
        let beside =
            |wall: &Shape| [wall.bounds().min[axis] - (size - size / 2), wall.bounds().max[axis] + size / 2];
        stops.clear();
        stops.extend(given);
        stops.extend(
            self.walls
                .iter()
                .flat_map(beside)
                .filter(|stop| (cell.min[axis]..=cell.max[axis]).contains(stop)),
        );
        stops.order_by_key(|&stop| ((stop - given[0]).abs(), stop));
        stops.dedup();
        stops.truncate(MOST_STOPS);
    }
}
