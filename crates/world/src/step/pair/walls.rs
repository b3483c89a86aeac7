//! The static bodies in the fat boxes of one chunk's movers.

use jostle_math::{Aabb, Axis, Length, Vector};

use crate::geometry::{Extents, Runway, Shape, SideMask, is_vast};
use crate::solver::View;
use crate::step::chunk::CHUNK;
use crate::store::{PropertyKey, PropertyTable, Record, StaticKey};
use crate::util::bits::{self, ones};

/// A static body that blocks a mover, and is in its fat box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NearWall {
    /// Its box; of a vast one, only what is in or next to the fat box.
    pub(crate) part: Extents,
    /// Whether `part` tells exactly where it is.
    pub(crate) is_whole: bool,
    pub(crate) key: StaticKey,
    pub(crate) property_key: PropertyKey,
    pub(crate) flags: WallFlags,
}

/// How a wall treats the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WallFlags {
    /// The sides of the mover that it stops.
    pub(crate) stops: SideMask,
    /// As bits, so that a [`NearWall`] takes 32 bytes.
    traits: u8,
}

impl WallFlags {
    /// Whether both bodies are quiet.
    #[inline(always)]
    pub(crate) fn is_quiet(self) -> bool {
        self.traits & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn is_rough(self) -> bool {
        self.traits & 2 != 0
    }

    /// Whether the fat box is vast, so that `part` says nothing.
    #[inline(always)]
    pub(crate) fn is_vast(self) -> bool {
        self.traits & 4 != 0
    }

    /// Whether it is a slope, or the mover snaps to it.
    #[inline(always)]
    pub(crate) fn is_terrain(self) -> bool {
        self.traits & 8 != 0
    }
}

/// By a mover's *offset* in its chunk.
#[derive(Debug, Default)]
pub(crate) struct NearWalls {
    /// A bit for each mover that has any.
    walled: [u64; CHUNK / 64],
    walls: Lists,
    /// The same, with the tiles of a row or a column joined. Most movers have one.
    surfaces: Lists,
    /// What `narrow` has found out about those walls. It is empty in a world with no terrain.
    runways: Vec<Option<Runway>>,
    /// The `part` of the terrain that was last within reach, which mostly still is. It is empty likewise.
    landmarks: Vec<Option<Extents>>,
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
        key: StaticKey,
        (aabb, property_key): (Aabb, PropertyKey),
        table: &PropertyTable,
    ) -> Self {
        let (own, its) = (&table[mover.property_key], &table[property_key]);
        let is_quiet = table.derived(mover.property_key).is_quiet && table.derived(property_key).is_quiet;
        let is_rough = own.friction * its.friction > 0.0;
        let is_terrain = its.slope.is_some() | (own.snap > Length::ZERO);
        let flags = WallFlags {
            stops: table.shape(property_key, aabb).stopped_sides(),
            traits: bits::test(&[is_quiet, is_rough, is_vast(fat_box), is_terrain], |&holds| holds) as u8,
        };
        let (near, is_whole) = (fat_box.grown(Vector::splat(Length::STEP)), !is_vast(aabb));
        let part = if is_whole {
            aabb
        } else {
            Aabb { min: aabb.min.highest(near.min), max: aabb.max.lowest(near.max) }
        };
        Self { part: Extents::of(part), key, property_key, flags, is_whole: is_whole && !flags.is_vast() }
    }

    /// Those of a mover's `walls` that are within its reach, each with its shape.
    #[inline(always)]
    pub(crate) fn within_reach<'a>(
        walls: &'a [Self],
        view: View<'a>,
        mover: u32,
    ) -> impl Iterator<Item = (&'a Self, Shape)> {
        let near = walls.iter().filter(move |wall| wall.is_within_reach(view, mover));
        near.map(move |wall| (wall, wall.shape(view, mover)))
    }

    #[inline(always)]
    pub(crate) fn is_within_reach(&self, view: View, mover: u32) -> bool {
        match self.flags.is_vast() {
            true => view.bodies.statics.record(self.key).aabb.meets(view.reach(mover)),
            false => self.part.meets(view.reaches[mover as usize]),
        }
    }

    #[inline(always)]
    pub(crate) fn shape(&self, view: View, mover: u32) -> Shape {
        let (own, aabb) = (view.motions[mover as usize].aabb, view.bodies.movers[mover as usize].aabb);
        let aabb = if self.is_whole {
            (self.part - own).around(aabb)
        } else {
            view.bodies.statics.record(self.key).aabb
        };
        view.bodies.properties.shape(self.property_key, aabb)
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
        self.runways.clear();
        self.landmarks.clear();
    }

    /// The offsets of the movers that have walls, in order.
    pub(crate) fn list_walled(&self, offsets: &mut Vec<u16>) {
        offsets.clear();
        for (word, bits) in (0..).zip(self.walled).filter(|&(_, bits)| bits != 0) {
            offsets.extend(ones(bits).map(|bit| word * 64 + bit as u16));
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.walled.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn of(&self, offset: usize) -> &[NearWall] {
        self.walls.get(offset)
    }

    #[inline]
    pub(crate) fn has_terrain_in_reach(&mut self, view: View, mover: u32, offset: usize) -> bool {
        self.landmarks.resize(CHUNK, None);
        if self.landmarks[offset].is_some_and(|part| part.meets(view.reaches[mover as usize])) {
            return true;
        }
        let terrain = self
            .walls
            .get(offset)
            .iter()
            .find(|wall| wall.flags.is_terrain() && wall.is_within_reach(view, mover));
        self.landmarks[offset] = terrain.filter(|wall| !wall.flags.is_vast()).map(|wall| wall.part);
        terrain.is_some()
    }

    /// A mover's walls, and its runway among them.
    #[inline]
    pub(crate) fn with_runway(&mut self, offset: usize) -> (&[NearWall], &mut Option<Runway>) {
        self.runways.resize(CHUNK, None);
        (self.walls.get(offset), &mut self.runways[offset])
    }

    /// Their keys mean nothing.
    #[inline]
    pub(crate) fn surfaces_of(&self, offset: usize) -> &[NearWall] {
        self.surfaces.get(offset)
    }

    #[inline]
    pub(crate) fn forget(&mut self, offset: usize) {
        if self.walled[offset / 64] & (1 << (offset % 64)) != 0 {
            self.walled[offset / 64] ^= 1 << (offset % 64);
            self.walls.forget(offset);
            self.surfaces.forget(offset);
            self.runways.get_mut(offset).map(Option::take);
            self.landmarks.get_mut(offset).map(Option::take);
        }
    }

    /// Adds a wall. Those of one mover come together.
    #[inline]
    pub(crate) fn push(&mut self, offset: usize, wall: NearWall) {
        let is_first = self.walled[offset / 64] & (1 << (offset % 64)) == 0;
        self.walled[offset / 64] |= 1 << (offset % 64);
        self.walls.push(offset, wall, is_first);
        if is_first || !self.surfaces.items.last_mut().is_some_and(|last| last.absorb(&wall)) {
            self.surfaces.push(offset, wall, is_first);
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
    fn get(&self, offset: usize) -> &[NearWall] {
        let [start, end] = self.spans.get(offset).copied().unwrap_or_default();
        &self.items[start as usize..end as usize]
    }

    #[inline]
    fn push(&mut self, offset: usize, wall: NearWall, is_first: bool) {
        if is_first {
            self.spans.resize(CHUNK, [0; 2]);
            self.spans[offset][0] = self.items.len() as u32;
        }
        self.items.push(wall);
        self.spans[offset][1] = self.items.len() as u32;
    }

    fn forget(&mut self, offset: usize) {
        let [start, end] = std::mem::take(&mut self.spans[offset]);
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
