//! Writing the part of an update that tells of grids.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jostle::{DVec2, GridId};

use super::chunk::{CELLS, Chunk, Codes};
use super::seen::SeenKind;
use super::terrain::{Chart, Spotted, TerrainView};
use crate::wire::{HAS_GRIDS, MORE_CELLS, put_varint, put_vector, put_zigzag};

/// Past so many bytes of chunks, the rest waits for the next update.
const MOST_BYTES: usize = 256 << 10;

/// Knows what one client has of each grid.
#[derive(Clone, Debug, Default)]
pub(crate) struct GridWriter {
    sent: BTreeMap<GridId, SentGrid>,
    /// Counts the updates.
    round: u64,
}

#[derive(Clone, Debug)]
struct SentGrid {
    layout: [DVec2; 2],
    kinds: Arc<[SeenKind]>,
    /// Each with the last round in which it was in view.
    chunks: HashMap<[i32; 2], (Arc<Chunk>, u64)>,
}

/// What an update has to say of one grid.
#[derive(Default)]
struct Entry {
    is_new: bool,
    new_kinds: usize,
    chunks: u64,
    bytes: Vec<u8>,
}

impl GridWriter {
    /// Adds what has changed, if anything has, and gives the update's flags for that.
    pub(crate) fn write(&mut self, view: &TerrainView, out: &mut Vec<u8>) -> u8 {
        let (charts, mut entries) = (&view.terrain.charts, BTreeMap::new());
        let is_gone =
            |id: &GridId, _: &mut _| charts.binary_search_by_key(id, |chart| chart.grid.id()).is_err();
        let gone = Vec::from_iter(self.sent.extract_if(.., is_gone).map(|(id, _)| id.get() as u8));
        entries.extend(charts.iter().map(|chart| (chart.grid.id(), self.introduce(chart))));
        let more = if self.write_chunks(view, &mut entries) { 0 } else { MORE_CELLS };
        entries.retain(|_, entry| entry.is_new || entry.new_kinds > 0 || entry.chunks > 0);
        if gone.is_empty() && entries.is_empty() {
            return more;
        }

        put_varint(out, gone.len() as u64);
        out.extend(gone);
        put_varint(out, entries.len() as u64);
        for (id, Entry { is_new, new_kinds, chunks, bytes }) in entries {
            let SentGrid { layout, kinds, .. } = &self.sent[&id];
            out.extend([id.get() as u8, is_new.into()]);
            layout.iter().filter(|_| is_new).for_each(|&vector| put_vector(out, vector));
            put_varint(out, new_kinds as u64);
            kinds[kinds.len() - new_kinds..].iter().for_each(|kind| kind.write(out));
            put_varint(out, chunks);
            out.extend(bytes);
        }
        HAS_GRIDS | more
    }

    pub(crate) fn memory(&self) -> usize {
        let chunks: usize = self.sent.values().map(|sent| sent.chunks.capacity()).sum();
        chunks * size_of::<([i32; 2], (Arc<Chunk>, u64))>()
    }

    /// Starts afresh unless the client has this grid, or one that only lacks its last kinds.
    fn introduce(&mut self, Chart { grid, kinds, .. }: &Chart) -> Entry {
        let layout = [grid.min(), grid.cell_size()];
        match self.sent.get_mut(&grid.id()) {
            Some(sent)
                if sent.layout == layout
                    && (Arc::ptr_eq(&sent.kinds, kinds) || kinds.starts_with(&sent.kinds)) =>
            {
                let known = std::mem::replace(&mut sent.kinds, kinds.clone()).len();
                Entry { new_kinds: kinds.len() - known, ..Entry::default() }
            }
            _ => {
                self.sent
                    .insert(grid.id(), SentGrid { layout, kinds: kinds.clone(), chunks: HashMap::new() });
                Entry { is_new: true, new_kinds: kinds.len(), ..Entry::default() }
            }
        }
    }

    /// Tells whether all of them fitted.
    fn write_chunks(&mut self, view: &TerrainView, entries: &mut BTreeMap<GridId, Entry>) -> bool {
        self.round += 1;
        let (mut written, mut is_complete) = (0, true);
        for &Spotted { chart: Chart { grid, .. }, chunk, .. } in &view.chunks {
            let (Some(sent), Some(entry)) = (self.sent.get_mut(&grid.id()), entries.get_mut(&grid.id()))
            else {
                continue;
            };
            let held = sent.chunks.get_mut(&chunk.place).map(|(held, round)| {
                *round = self.round;
                &*held
            });
            if held.is_some_and(|held| Arc::ptr_eq(held, chunk)) {
                continue;
            }
            if written >= MOST_BYTES {
                is_complete = false;
                continue;
            }
            let old = held.map_or([0; CELLS], |held| held.known_codes());
            written += entry.patch(chunk.place, &old, &chunk.codes(grid));
            sent.chunks.insert(chunk.place, (chunk.clone(), self.round));
        }
        for (sent, entry) in self.sent.values_mut().zip(entries.values_mut()) {
            for (place, _) in sent.chunks.extract_if(|_, (_, round)| *round != self.round) {
                entry.start_chunk(place);
                entry.run(CELLS, Some(0));
            }
        }
        is_complete
    }
}

impl Entry {
    /// Gives the bytes that it took.
    fn patch(&mut self, place: [i32; 2], old: &Codes, new: &Codes) -> usize {
        if old == new {
            return 0;
        }
        let (before, mut at) = (self.bytes.len(), 0);
        self.start_chunk(place);
        while at < CELLS {
            let code = (old[at] != new[at]).then_some(new[at]);
            let length = match code {
                Some(code) => new[at..].iter().take_while(|&&next| next == code).count(),
                None => old[at..].iter().zip(&new[at..]).take_while(|(old, new)| old == new).count(),
            };
            self.run(length, code);
            at += length;
        }
        self.bytes.len() - before
    }

    fn start_chunk(&mut self, place: [i32; 2]) {
        self.chunks += 1;
        place.into_iter().for_each(|at| put_zigzag(&mut self.bytes, at.into()));
    }

    /// Without a `code`, the cells stay as they are.
    fn run(&mut self, length: usize, code: Option<u16>) {
        put_varint(&mut self.bytes, length as u64);
        put_varint(&mut self.bytes, code.map_or(0, |code| u64::from(code) + 1));
    }
}
