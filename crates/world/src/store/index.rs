//! Finds movers by id and by place, and keeps other notes on the bodies. All of it can be worked out again or done
//! without, so no copy of a world takes it along.

use std::sync::{Arc, OnceLock};

use jostle_broadphase::Grid;
use rustc_hash::FxHashMap;

use super::bodies::Bodies;
use super::fat_boxes::FatBoxes;
use super::spawn_order::SpawnOrder;
use super::static_edits::StaticEdits;
use crate::id::BodyId;
use crate::util::compact::CompactSort;
use crate::util::stamp::Stamp;

#[derive(Debug)]
pub(crate) struct MoverIndex {
    pub(crate) fat_boxes: FatBoxes,
    pub(crate) spawn_order: SpawnOrder,
    pub(crate) static_edits: StaticEdits,
    /// Each body that has another attached, and that one, in order.
    pub(super) attachments: Vec<[BodyId; 2]>,
    pub(super) by_id: FxHashMap<BodyId, u32>,
    /// The `numbering` that those two were built for.
    pub(super) numbering: Stamp,
    /// Present until an edit or a step builds the fat boxes. Meanwhile queries make a grid of their own.
    stopgap: Option<OnceLock<Grid>>,
    /// Whether the fat boxes, and the pairs cached for them, are of these movers, if perhaps in other places.
    may_refit: bool,
}

impl MoverIndex {
    pub(crate) fn new(bodies: &Bodies) -> Self {
        let (fat_boxes, spawn_order, static_edits, attachments, by_id, numbering) = Default::default();
        let mut index = Self {
            fat_boxes,
            spawn_order,
            static_edits,
            attachments,
            by_id,
            numbering,
            stopgap: None,
            may_refit: false,
        };
        index.reset(bodies);
        index
    }

    /// Readies it for a [`reset`](Self::reset) from the bodies of `now` to those of `then`. If the same ones are awake,
    /// most fat boxes will still do.
    pub(crate) fn compare(&mut self, now: &Bodies, then: &Bodies) {
        let is_known = now.statics.differences(&then.statics, |area| {
            self.fat_boxes.mark_stale_in(area);
            self.static_edits.note(area);
        });
        if !is_known {
            self.static_edits.lose_track();
        }
        self.may_refit = (self.may_refit || self.stopgap.is_none())
            && is_known
            && now.numbering == then.numbering
            && Arc::ptr_eq(&now.sleepers, &then.sleepers);
    }

    /// Starts over for other `bodies`, in the same buffers.
    pub(crate) fn reset(&mut self, bodies: &Bodies) {
        if self.numbering != bodies.numbering {
            self.by_id.clear();
            self.by_id.extend(bodies.movers.iter().map(|record| record.id).zip(0..));
            self.attachments.clear();
            if bodies.properties.features().attach {
                self.attachments
                    .extend(bodies.movers.iter().filter_map(|it| it.attachment(&bodies.properties)));
                self.attachments.order();
            }
            self.numbering = bodies.numbering;
        }
        self.spawn_order = SpawnOrder::default();
        self.stopgap = Some(OnceLock::new());
    }

    /// The bodies that have others attached, some of which may be gone.
    pub(crate) fn leaders(&self) -> impl Iterator<Item = BodyId> {
        self.attachments.chunk_by(|a, b| a[0] == b[0]).map(|run| run[0][0])
    }

    /// The movers that are attached to a body, directly or not. Each comes after its own leader.
    pub(crate) fn followers(&self, leader: BodyId) -> Vec<u32> {
        let of = |id: BodyId| {
            let from = self.attachments.partition_point(|pair| pair[0] < id);
            self.attachments[from..].iter().take_while(move |pair| pair[0] == id)
        };
        let (mut followers, mut next) = (Vec::from_iter(of(leader).map(|pair| pair[1])), 0);
        while let Some(&id) = followers.get(next) {
            // Attachments may go round in a ring.
            followers.extend(of(id).map(|pair| pair[1]).filter(|&id| id != leader));
            next += 1;
        }
        followers.iter().map(|id| self.by_id[id]).collect()
    }

    /// Builds them if they are missing. A mover's own box lies within any fat box that it had, so it is
    /// as far from every sleeper.
    #[inline]
    pub(super) fn build_fat_boxes(&mut self, bodies: &Bodies) {
        if self.stopgap.is_some() {
            self.stopgap = None;
            if self.may_refit { self.fat_boxes.refit(bodies) } else { self.fat_boxes.reset(bodies) }
        }
    }

    /// A grid with each mover under a box that holds it.
    #[inline]
    pub(super) fn grid(&self, bodies: &Bodies) -> &Grid {
        let Some(stopgap) = &self.stopgap else { return &self.fat_boxes.grid };
        stopgap.get_or_init(|| {
            let mut grid = Grid::new();
            grid.set_tags(bodies.movers.iter().map(|record| record.tag(&bodies.properties)));
            grid.rebuild(&Vec::from_iter(bodies.movers.iter().map(|record| record.aabb)));
            grid
        })
    }
}
