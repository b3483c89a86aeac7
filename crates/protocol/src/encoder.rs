//! Writing updates.

use jostle::{BodyId, Tick};

use crate::grids::GridWriter;
use crate::wire::{HAS_OWN, IS_CUT, MORE_CELLS, UPDATE, put_varint, put_zigzag};
use crate::{Own, Seen, TerrainView};

/// Writes one client's updates, each as the difference from the one before.
#[derive(Clone, Debug, Default)]
pub struct Encoder {
    /// What the client has, by id.
    sent: Vec<Seen>,
    grids: GridWriter,
    has_more_cells: bool,
}

impl Encoder {
    /// The update that makes the client see `visible`, whose ids must rise.
    ///
    /// # Panics
    /// In a debug build, if they do not.
    pub fn encode(
        &mut self,
        tick: Tick,
        own: Option<&Own>,
        visible: impl IntoIterator<Item = Seen>,
    ) -> Vec<u8> {
        self.encode_whole(tick, own, visible, None)
    }

    /// As [`encode`](Self::encode), for a client that has [asked for grids](crate::Join::grids). It sees the cells of `view`.
    pub fn encode_with_grids(
        &mut self,
        tick: Tick,
        own: Option<&Own>,
        visible: impl IntoIterator<Item = Seen>,
        view: &TerrainView<'_>,
    ) -> Vec<u8> {
        self.encode_whole(tick, own, visible, Some(view))
    }

    /// The middle of an update, which turns one list of bodies into another. Clients who see the same can share it.
    pub fn changes(before: &[Seen], now: &[Seen]) -> Vec<u8> {
        debug_assert!(now.is_sorted_by(|a, b| a.id < b.id));
        let lists = compare(before, now);
        let mut out = Vec::with_capacity(lists.iter().map(|list| 10 + list.bytes.len()).sum());
        for list in lists {
            put_varint(&mut out, list.count);
            out.extend(list.bytes);
        }
        out
    }

    /// What goes before and after the [`changes`](Self::changes) in this client's update. `is_cut` tells it that bodies in
    /// view were left out.
    pub fn wrapping(
        &mut self,
        tick: Tick,
        own: Option<&Own>,
        is_cut: bool,
        grids: Option<&TerrainView<'_>>,
    ) -> [Vec<u8>; 2] {
        let (mut head, mut tail) = (Vec::with_capacity(96), Vec::new());
        let flags = grids.map_or(0, |view| self.grids.write(view, &mut tail));
        self.has_more_cells = flags & MORE_CELLS != 0;
        head.push(UPDATE);
        put_varint(&mut head, tick.0);
        head.push(flags | if own.is_some() { HAS_OWN } else { 0 } | if is_cut { IS_CUT } else { 0 });
        own.inspect(|own| own.write(&mut head));
        [head, tail]
    }

    /// About how much memory it holds.
    pub fn memory(&self) -> usize {
        size_of_val(&*self.sent) + self.grids.memory()
    }

    /// Whether the last update had no room for all the cells in view, so that another is needed even if nothing changes.
    pub fn has_more_cells(&self) -> bool {
        self.has_more_cells
    }

    fn encode_whole(
        &mut self,
        tick: Tick,
        own: Option<&Own>,
        visible: impl IntoIterator<Item = Seen>,
        grids: Option<&TerrainView<'_>>,
    ) -> Vec<u8> {
        let before = std::mem::replace(&mut self.sent, Vec::from_iter(visible));
        let [head, tail] = self.wrapping(tick, own, false, grids);
        [head, Self::changes(&before, &self.sent), tail].concat()
    }
}

/// Walks the old view and the new side by side.
fn compare(before: &[Seen], now: &[Seen]) -> [List; 3] {
    let [mut gone, mut shown, mut moved] = <[List; 3]>::default();
    moved.bytes.reserve(4 * now.len());
    let mut before = before.iter().peekable();
    for body in now {
        while let Some(old) = before.next_if(|old| old.id < body.id) {
            gone.entry(old.id);
        }
        match before.next_if(|old| old.id == body.id) {
            Some(old) if old == body => {}
            Some(old) if *old == (Seen { min: old.min, ..*body }) => {
                let out = moved.entry(body.id);
                put_zigzag(out, body.min[0].wrapping_sub(old.min[0]));
                put_zigzag(out, body.min[1].wrapping_sub(old.min[1]));
            }
            _ => {
                let out = shown.entry(body.id);
                out.push(body.look.0);
                body.min.into_iter().for_each(|part| put_zigzag(out, part));
                body.size.into_iter().for_each(|part| put_varint(out, part));
                put_varint(out, body.user);
            }
        }
    }
    before.for_each(|old| _ = gone.entry(old.id));
    [gone, shown, moved]
}

/// One of an update's lists, whose count is not known until it is complete.
#[derive(Clone, Debug, Default)]
struct List {
    count: u64,
    last_id: u64,
    bytes: Vec<u8>,
}

impl List {
    /// Starts an entry, and gives the place for the rest of it.
    fn entry(&mut self, id: BodyId) -> &mut Vec<u8> {
        put_varint(&mut self.bytes, id.get() - self.last_id);
        (self.count, self.last_id) = (self.count + 1, id.get());
        &mut self.bytes
    }
}
