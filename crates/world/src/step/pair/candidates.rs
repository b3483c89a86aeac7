//! The bodies whose fat boxes meet, kept from tick to tick.

use std::ops::Range;

use jostle_math::Aabb;

use super::policy::RebuildPolicy;
use super::walls::{NearWall, NearWalls};
use crate::body::{Properties, Relation};
use crate::geometry::is_vast;
use crate::kind::Kind;
use crate::step::chunk::CHUNK;
use crate::store::{Place, Space};
use crate::util::bits::discard;

#[derive(Debug, Default)]
pub(crate) struct Candidates {
    /// One for each chunk of movers. A link is in one of them, mostly in that of its movers.
    pub(crate) chunks: Vec<Found>,
    /// By mover.
    pub(crate) filters: Vec<PairFilter>,
    pub(super) policy: RebuildPolicy,
    /// How many have strayed since the movers were last sorted.
    pub(crate) strays: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Found {
    pub(crate) neighbours: Neighbours,
    /// Holds every mover that `neighbours` names.
    pub(crate) named: Range<u32>,
    pub(crate) walls: NearWalls,
    /// Those that are to wake.
    pub(crate) sleepers: Vec<u32>,
}

/// Bodies that are near each other and not strangers, sorted by what they are to each other.
#[derive(Debug, Default)]
pub(crate) struct Neighbours {
    /// Two dynamic movers that block each other, the lower index first.
    pub(crate) pairs: Vec<[u32; 2]>,
    /// The same, where a fat box is too large for `Extents`.
    pub(crate) vast_pairs: Vec<[u32; 2]>,
    /// Two soft movers that would block each other.
    pub(crate) soft_pairs: Vec<[u32; 2]>,
    pub(crate) vast_soft_pairs: Vec<[u32; 2]>,
    /// A dynamic mover, and a kinematic one that blocks it.
    pub(crate) kinematics: Vec<[u32; 2]>,
    /// A mover, and a static or awake body; one detects the other.
    pub(crate) detections: Vec<(u32, Place)>,
}

/// Enough of a mover to show, of most pairs, that they are plain [`Neighbours::pairs`] or soft ones.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PairFilter {
    layer: u32,
    /// Empty if there is more to it.
    mask: u32,
    soft: bool,
}

impl PairFilter {
    #[inline]
    pub(crate) fn new(properties: &Properties, fat_box: Aabb) -> Self {
        let is_plain = (properties.kind == Kind::Dynamic)
            & !(properties.sensor | properties.jammed)
            & properties.ignore.is_none();
        Self {
            layer: properties.layer,
            mask: if is_plain & !is_vast(fat_box) { properties.mask } else { 0 },
            soft: properties.soft,
        }
    }
}

impl Candidates {
    pub(crate) fn all(&self) -> impl Iterator<Item = &Neighbours> {
        self.chunks.iter().map(|found| &found.neighbours)
    }

    #[inline]
    pub(crate) fn walls_of(&self, mover: u32) -> &[NearWall] {
        self.chunks[mover as usize / CHUNK].walls.of(mover as usize % CHUNK)
    }
}

impl Found {
    pub(crate) fn clear(&mut self) {
        self.neighbours.clear();
        self.named = 0..0;
        self.walls.clear();
    }

    /// Drops the links of `strays`, which are in order.
    pub(crate) fn forget(&mut self, strays: &[u32], is_stale: &[bool]) {
        let first = strays.partition_point(|&stray| stray < self.named.start);
        if strays.get(first).is_none_or(|stray| !self.named.contains(stray)) {
            return;
        }
        let is_stale = |mover: u32| is_stale[mover as usize];
        let Neighbours { pairs, vast_pairs, soft_pairs, vast_soft_pairs, kinematics, detections } =
            &mut self.neighbours;
        for list in [pairs, vast_pairs, soft_pairs, vast_soft_pairs, kinematics] {
            discard(list, |&[a, b]| is_stale(a) | is_stale(b));
        }
        discard(detections, |&(a, other)| is_stale(a) || other.mover().is_some_and(is_stale));
    }

    /// Takes a rising pair.
    #[inline]
    pub(crate) fn link(&mut self, space: Space, filters: &[PairFilter], [a, b]: [u32; 2]) {
        self.name(a, b);
        let (first, second) = (filters[a as usize], filters[b as usize]);
        if (first.mask & second.layer != 0) & (second.mask & first.layer != 0) {
            let Neighbours { pairs, soft_pairs, .. } = &mut self.neighbours;
            if first.soft & second.soft { soft_pairs } else { pairs }.push([a, b]);
        } else {
            self.neighbours.link_by_relation(space, a, b);
        }
    }

    /// Finds the static and sleeping bodies in the fat box of one of this chunk's movers.
    #[inline]
    pub(crate) fn look_at_shelves(&mut self, space: Space, mover: u32) {
        let (record, fat_box) = (&space.movers[mover as usize], space.index.fat_boxes.boxes[mover as usize]);
        let table = &space.properties;
        space.statics.search_boxes(space.noticed_by(record), fat_box, |key, aabb, properties| {
            let (own, its) = (&table[record.property_key], &table[properties]);
            // Few ignore anything, so the other's record is seldom read.
            let relation = match own.ignore.or(its.ignore) {
                Some(_) => record.relation(&space.statics.record(key), table),
                None => own.relation(its),
            };
            match relation {
                Relation::Blocking => self.walls.push(
                    mover as usize % CHUNK,
                    NearWall::new(record, fat_box, key, (aabb, properties), table),
                ),
                Relation::Detecting => {
                    self.name(mover, mover);
                    self.neighbours.detections.push((mover, Place::Static(key)));
                }
                // No static body is soft.
                Relation::Soft | Relation::Strangers => {}
            }
        });
        space.sleepers_near(record, fat_box, |key| self.sleepers.push(key));
    }

    #[inline]
    fn name(&mut self, least: u32, most: u32) {
        let start = if self.named.is_empty() { least } else { self.named.start.min(least) };
        self.named = start..self.named.end.max(most + 1);
    }
}

impl Neighbours {
    pub(crate) fn len(&self) -> usize {
        self.between_movers().iter().map(|list| list.len()).sum::<usize>() + self.detections.len()
    }

    /// Every list but the detections.
    pub(crate) fn between_movers(&self) -> [&[[u32; 2]]; 5] {
        [&self.pairs, &self.vast_pairs, &self.soft_pairs, &self.vast_soft_pairs, &self.kinematics]
    }

    pub(crate) fn any_soft(&self) -> bool {
        !self.soft_pairs.is_empty() || !self.vast_soft_pairs.is_empty()
    }

    fn clear(&mut self) {
        self.pairs.clear();
        self.vast_pairs.clear();
        self.soft_pairs.clear();
        self.vast_soft_pairs.clear();
        self.kinematics.clear();
        self.detections.clear();
    }

    fn link_by_relation(&mut self, space: Space, a: u32, b: u32) {
        let (first, second) = (&space.movers[a as usize], &space.movers[b as usize]);
        let any_vast = [a, b].into_iter().any(|mover| is_vast(space.index.fat_boxes.boxes[mover as usize]));
        match (first.relation(second, &space.properties), first.kind, second.kind) {
            (Relation::Blocking, Kind::Dynamic, Kind::Dynamic) if any_vast => self.vast_pairs.push([a, b]),
            (Relation::Blocking, Kind::Dynamic, Kind::Dynamic) => self.pairs.push([a, b]),
            (Relation::Blocking, Kind::Dynamic, _) => self.kinematics.push([a, b]),
            (Relation::Blocking, ..) => self.kinematics.push([b, a]),
            (Relation::Soft, ..) if any_vast => self.vast_soft_pairs.push([a, b]),
            (Relation::Soft, ..) => self.soft_pairs.push([a, b]),
            (Relation::Detecting, ..) => self.detections.push((a, Place::Awake(b))),
            (Relation::Strangers, ..) => {}
        }
    }
}
