//! Sorts boxes into classes by size and team, and measures each class.

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Vector};

use crate::tag::{TEAMS, Tag, Teams};

/// A class takes sizes within this many doublings of each other.
const OCTAVES: u32 = 3;
/// A box whose sides are within this many doublings of each other counts as a square, so classes are few.
const SQUARISH: u32 = 4;
const CLASSES_ON_AXIS: u32 = 23;
pub(crate) const CLASSES: usize = CLASSES_ON_AXIS.pow(2) as usize * TEAMS;

/// Where classes begin and end. The typical size lies in the middle of its class.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    typical_octave: u32,
}

impl Scale {
    /// Takes the median of a sample as typical. There must be some `keys`.
    pub(crate) fn new(keys: &[u32], boxes: &[Aabb]) -> Self {
        const SAMPLES: usize = 15;
        let mut octaves: [u32; SAMPLES] = std::array::from_fn(|sample| {
            let [width, height] = sides(&boxes[keys[sample * keys.len() / SAMPLES] as usize]);
            octave(width | height)
        });
        Self { typical_octave: *octaves.select_nth_unstable(SAMPLES / 2).1 }
    }

    /// Writes the class of each of `keys`, and replaces `censuses` with one for each of those classes.
    pub(crate) fn survey(
        self,
        keys: &[u32],
        boxes: &[Aabb],
        teams: &Teams,
        classes: &mut [u32],
        censuses: &mut Vec<Census>,
    ) {
        // Most boxes are typical. Telling so takes no logarithm, and their census can stay in registers.
        let middle = 1 << self.typical_octave;
        let usual = teams.usual();
        let mut typical = Census::new(self.class([middle; 2], teams.team(usual)), usual);
        let is_typical = |[width, height]: [u64; 2]| {
            // It has the octave of the longer side.
            let longer = width | height;
            (middle / 2..middle * 4).contains(&longer) && width.min(height) >= longer >> SQUARISH
        };
        censuses.clear();
        for (&key, class) in keys.iter().zip(classes) {
            let aabb = &boxes[key as usize];
            *class = if is_typical(sides(aabb)) && teams.tag(key) == usual {
                typical.add(Census::of(typical.class, aabb, usual));
                typical.class
            } else {
                self.count_in(censuses, aabb, teams, key)
            };
        }
        if typical.count > 0 {
            typical.add_to(censuses);
        }
    }

    #[inline(never)]
    fn count_in(self, censuses: &mut Vec<Census>, aabb: &Aabb, teams: &Teams, key: u32) -> u32 {
        let class = self.class(sides(aabb), teams.team(teams.tag(key)));
        Census::of(class, aabb, teams.tag(key)).add_to(censuses);
        class
    }

    fn class(self, sides: [u64; 2], team: u32) -> u32 {
        let [x, y] = sides.map(octave);
        let octaves = if x.abs_diff(y) <= SQUARISH { [x.max(y); 2] } else { [x, y] };
        let phase = (OCTAVES + 1 - self.typical_octave % OCTAVES) % OCTAVES;
        let [x, y] = octaves.map(|octave| (octave + phase) / OCTAVES);
        (team * CLASSES_ON_AXIS + x) * CLASSES_ON_AXIS + y
    }
}

/// What a layer needs to know of its boxes before it can lay out its cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Census {
    pub(crate) class: u32,
    pub(crate) count: usize,
    pub(crate) bounds: Aabb,
    pub(crate) largest: Vector,
    /// The union of their tags.
    pub(crate) tag: Tag,
    /// It wraps among thousands of giants, which only makes their cells fit less well.
    total: [u64; 2],
}

impl Census {
    fn new(class: u32, tag: Tag) -> Self {
        let [min, max] = [i64::MAX, i64::MIN].map(|steps| Vector::splat(Length::from_steps(steps)));
        Self { class, count: 0, bounds: Aabb { min, max }, largest: Vector::ZERO, tag, total: [0; 2] }
    }

    #[inline]
    fn of(class: u32, aabb: &Aabb, tag: Tag) -> Self {
        Self { class, count: 1, bounds: *aabb, largest: aabb.size(), tag, total: sides(aabb) }
    }

    pub(crate) fn mean_size(&self, axis: Axis) -> u64 {
        self.total[axis] / self.count as u64
    }

    /// Adds it to the census of its class.
    #[inline]
    pub(crate) fn add_to(self, censuses: &mut Vec<Self>) {
        match censuses.iter_mut().find(|census| census.class == self.class) {
            Some(census) => census.add(self),
            None => censuses.push(self),
        }
    }

    #[inline]
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.bounds = self.bounds.hull(other.bounds);
        self.largest = self.largest.highest(other.largest);
        self.tag = self.tag.union(other.tag);
        self.total = Axis::BOTH.map(|axis| self.total[axis].wrapping_add(other.total[axis]));
    }
}

#[inline]
fn sides(aabb: &Aabb) -> [u64; 2] {
    [aabb.size()[X].steps() as u64, aabb.size()[Y].steps() as u64]
}

#[inline]
fn octave(side: u64) -> u32 {
    (side | 1).ilog2()
}
