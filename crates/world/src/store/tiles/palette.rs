//! The kinds of cell that a grid has.

use jostle_broadphase::Tag;

use crate::body::Body;
use crate::store::collider::Collider;
use crate::store::record::Record;
use crate::store::table::PropertyTable;
use crate::util::digest::digest;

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
    /// A tag that meets all that any kind does.
    pub(super) tag: Option<Tag>,
    pub(super) has_carriers: bool,
    pub(super) digest: u64,
}

impl Palette {
    /// The record's properties are already acquired.
    pub(super) fn push(&mut self, record: Record, table: &PropertyTable) {
        let (properties, tag) = (&table[record.property_key], record.tag(table));
        self.kinds.push(CellKind { record, tag, collider: Collider::of(&record, table) });
        self.bodies.push(record.to_body(table));
        self.tag = Some(self.tag.map_or(tag, |so_far| so_far.union(tag)));
        self.has_carriers |= properties.is_carrier();
        self.digest = digest([self.digest, record.digest(table)]);
    }
}
