//! Writing updates.

use jostle::{BodyId, Tick};

use crate::grids::GridWriter;
use crate::wire::{HAS_OWN, MORE_CELLS, UPDATE, put_varint, put_zigzag};
use crate::{Own, Seen, TerrainView};

/// Writes one client's updates, each as the difference from the one before.
#[derive(Clone, Debug, Default)]
pub struct Encoder {
    /// What the client has, by id.
    sent: Vec<Seen>,
    spare: Vec<Seen>,
    lists: [List; 3],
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
        self.encode_bodies(tick, own, visible).0
    }

    /// As [`encode`](Self::encode), for a client that has [asked for grids](crate::Join::grids). It sees the cells of `view`.
    pub fn encode_with_grids(
        &mut self,
        tick: Tick,
        own: Option<&Own>,
        visible: impl IntoIterator<Item = Seen>,
        view: &TerrainView<'_>,
    ) -> Vec<u8> {
        let (mut out, flags) = self.encode_bodies(tick, own, visible);
        out[flags] |= self.grids.write(view, &mut out);
        self.has_more_cells = out[flags] & MORE_CELLS != 0;
        out
    }

    /// Whether the last update had no room for all the cells in view, so that another is needed even if nothing changes.
    pub fn has_more_cells(&self) -> bool {
        self.has_more_cells
    }

    /// Also gives the place of the flags.
    fn encode_bodies(
        &mut self,
        tick: Tick,
        own: Option<&Own>,
        visible: impl IntoIterator<Item = Seen>,
    ) -> (Vec<u8>, usize) {
        std::mem::swap(&mut self.sent, &mut self.spare);
        self.sent.clear();
        self.sent.extend(visible);
        debug_assert!(self.sent.is_sorted_by(|a, b| a.id < b.id));
        self.compare();

        let mut out = Vec::with_capacity(96 + self.lists.iter().map(|list| list.bytes.len()).sum::<usize>());
        out.push(UPDATE);
        put_varint(&mut out, tick.0);
        let flags = out.len();
        out.push(if own.is_some() { HAS_OWN } else { 0 });
        own.inspect(|own| own.write(&mut out));
        self.lists.iter_mut().for_each(|list| list.drain_into(&mut out));
        (out, flags)
    }

    /// Walks the old view and the new side by side.
    fn compare(&mut self) {
        let [gone, shown, moved] = &mut self.lists;
        let mut before = self.spare.iter().peekable();
        for body in &self.sent {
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
    }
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

    fn drain_into(&mut self, out: &mut Vec<u8>) {
        put_varint(out, self.count);
        out.append(&mut self.bytes);
        (self.count, self.last_id) = (0, 0);
    }
}
