//! The kinds of cell that a grid has.

use jostle_broadphase::Tag;

use super::page::kind_bit;
use crate::body::Body;
use crate::store::collider::Collider;
use crate::store::record::Record;
use crate::store::table::PropertyTable;
use crate::util::digest::digest;

/// The last stands for all that come after it.
const MOST_TAGS: usize = 16;

/// A cell of some kind whose corner is at the origin. Its id means nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellKind {
    pub(crate) record: Record,
    pub(super) tag: Tag,
    /// The history reads this, as the world may have let the record's properties go.
    pub(super) collider: Collider,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Palette {
    pub(crate) kinds: Vec<CellKind>,
    /// The same, as users see them.
    pub(super) bodies: Vec<Body>,
    /// Tags that meet all that the kinds do, each with the [`kind_bit`]s of those it is for. There are seldom many.
    tags: Vec<(Tag, u64)>,
    pub(super) has_carriers: bool,
    pub(super) digest: u64,
}

impl Palette {
    /// The [`kind_bit`]s of the kinds that are `wanted`, and perhaps more.
    #[inline]
    pub(super) fn wanted_bits(&self, wanted: impl Fn(Tag) -> bool) -> u64 {
        self.tags.iter().fold(0, |all, &(tag, bits)| if wanted(tag) { all | bits } else { all })
    }

    /// The record's properties are already acquired.
    pub(super) fn push(&mut self, record: Record, table: &PropertyTable) {
        let (properties, tag) = (&table[record.property_key], record.tag(table));
        self.kinds.push(CellKind { record, tag, collider: Collider::of(&record, table) });
        self.bodies.push(record.to_body(table));
        let (bit, last) = (kind_bit(self.kinds.len() as u16 - 1), MOST_TAGS - 1);
        let like = self.tags.iter().position(|&(known, _)| known == tag).unwrap_or(self.tags.len().min(last));
        match self.tags.get_mut(like) {
            Some((known, bits)) => (*known, *bits) = (known.union(tag), *bits | bit),
            None => self.tags.push((tag, bit)),
        }
        self.has_carriers |= properties.is_carrier();
        self.digest = digest([self.digest, record.digest(table)]);
    }
}
