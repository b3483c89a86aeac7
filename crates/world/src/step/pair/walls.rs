//! The static bodies in the fat boxes of one chunk's movers.

use jostle_math::{Aabb, Axis, Length, Vector};

use crate::geometry::{Extents, SideMask, is_vast};
use crate::step::chunk::CHUNK;
use crate::store::{PropertyKey, PropertyTable, Record};
use crate::util::bits::ones;

/// A static body that blocks a mover, and is in its fat box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NearWall {
    /// Its box; of a vast one, only what is in or next to the fat box.
    pub(crate) part: Extents,
    /// Whether `part` tells exactly where it is.
    pub(crate) is_whole: bool,
    pub(crate) key: u32,
    pub(crate) properties: PropertyKey,
    pub(crate) flags: WallFlags,
}

/// How a wall treats the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WallFlags {
    /// The sides of the mover that it stops.
    pub(crate) stops: SideMask,
    /// Whether both are.
    pub(crate) is_quiet: bool,
    pub(crate) is_rough: bool,
    /// Whether the fat box is, so that `part` says nothing.
    pub(crate) is_vast: bool,
}

/// By a mover's *place* in its chunk.
#[derive(Debug, Default)]
pub(crate) struct NearWalls {
    /// A bit for each mover that has any.
    walled: [u64; CHUNK / 64],
    walls: Lists,
    /// The same, with the tiles of a row or a column joined. Most movers have one.
    surfaces: Lists,
}

/// A list for each mover, end to end.
#[derive(Debug, Default)]
struct Lists {
    /// Empty until some list is not.
    spans: Vec<[u32; 2]>,
    items: Vec<NearWall>,
    /// How many items are in no list.
    garbage: usize,
}

impl NearWall {
    #[inline]
    pub(crate) fn new(
        mover: &Record,
        fat_box: Aabb,
        key: u32,
        (aabb, properties): (Aabb, PropertyKey),
        table: &PropertyTable,
    ) -> Self {
        let (own, its) = (&table[mover.properties], &table[properties]);
        let flags = WallFlags {
            stops: table.shape(properties, aabb).stopped_sides(),
            is_quiet: table.derived(mover.properties).is_quiet && table.derived(properties).is_quiet,
            is_rough: own.friction * its.friction > 0.0,
            is_vast: is_vast(fat_box),
        };
        let (near, is_whole) = (fat_box.grown(Vector::splat(Length::STEP)), !is_vast(aabb));
        let part = if is_whole {
            aabb
        } else {
            Aabb { min: aabb.min.highest(near.min), max: aabb.max.lowest(near.max) }
        };
        Self { part: Extents::of(part), key, properties, flags, is_whole: is_whole && !flags.is_vast }
    }

    /// Takes in `other`, if the two make one box.
    #[inline]
    fn absorb(&mut self, other: &Self) -> bool {
        let beyond = other.part - self.part;
        let differs = beyond.positive() | beyond.negative();
        let lines_up = Axis::BOTH.into_iter().any(|axis| !(differs & SideMask::of(axis)).any());
        let joins = lines_up && self.flags == other.flags && self.part.meets(other.part);
        if joins {
            self.part = self.part + beyond.highest(Extents::ZERO);
        }
        joins
    }
}

impl NearWalls {
    pub(crate) fn clear(&mut self) {
        self.walled.fill(0);
        self.walls.clear();
        self.surfaces.clear();
    }

    /// The places of the movers that have walls, in order.
    pub(crate) fn list_walled(&self, places: &mut Vec<u16>) {
        places.clear();
        for (word, bits) in (0..).zip(self.walled).filter(|&(_, bits)| bits != 0) {
            places.extend(ones(bits).map(|bit| word * 64 + bit as u16));
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.walled.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn of(&self, place: usize) -> &[NearWall] {
        self.walls.get(place)
    }

    /// Their keys mean nothing.
    #[inline]
    pub(crate) fn surfaces_of(&self, place: usize) -> &[NearWall] {
        self.surfaces.get(place)
    }

    #[inline]
    pub(crate) fn forget(&mut self, place: usize) {
        if self.walled[place / 64] & (1 << (place % 64)) != 0 {
            self.walled[place / 64] ^= 1 << (place % 64);
            self.walls.forget(place);
            self.surfaces.forget(place);
        }
    }

    /// Adds a wall. Those of one mover come together.
    #[inline]
    pub(crate) fn push(&mut self, place: usize, wall: NearWall) {
        let is_first = self.walled[place / 64] & (1 << (place % 64)) == 0;
        self.walled[place / 64] |= 1 << (place % 64);
        self.walls.push(place, wall, is_first);
        if is_first || !self.surfaces.items.last_mut().is_some_and(|last| last.absorb(&wall)) {
            self.surfaces.push(place, wall, is_first);
        }
    }
}

impl Lists {
    fn clear(&mut self) {
        self.spans.clear();
        self.items.clear();
        self.garbage = 0;
    }

    #[inline]
    fn get(&self, place: usize) -> &[NearWall] {
        let [start, end] = self.spans.get(place).copied().unwrap_or_default();
        &self.items[start as usize..end as usize]
    }

    #[inline]
    fn push(&mut self, place: usize, wall: NearWall, is_first: bool) {
        if is_first {
            self.spans.resize(CHUNK, [0; 2]);
            self.spans[place][0] = self.items.len() as u32;
        }
        self.items.push(wall);
        self.spans[place][1] = self.items.len() as u32;
    }

    fn forget(&mut self, place: usize) {
        let [start, end] = std::mem::take(&mut self.spans[place]);
        self.garbage += (end - start) as usize;
        if self.garbage * 2 > self.items.len().max(CHUNK) {
            self.compact();
        }
    }

    /// Copies the lists to the end, in order, and drops all that was before.
    #[cold]
    fn compact(&mut self) {
        let old = self.items.len();
        for [start, end] in &mut self.spans {
            let new_start = (self.items.len() - old) as u32;
            self.items.extend_from_within(*start as usize..*end as usize);
            (*start, *end) = (new_start, (self.items.len() - old) as u32);
        }
        self.items.drain(..old);
        self.garbage = 0;
    }
}
