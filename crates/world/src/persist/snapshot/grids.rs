//! The tile grids and the suspended region. A world with neither writes nothing for them.

use std::sync::Arc;

use jostle_math::Aabb;
use rustc_hash::FxHashMap;

use super::layout::Row;
use crate::body::{Body, Properties};
use crate::cell::GridId;
use crate::error::Flaw;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::persist::wire::{Reader, Wire, Writer};
use crate::state::{Region, State};
use crate::store::{PAGE_CELLS, Page, Record, TileGrid};
use crate::util::compact::CompactSort;

/// The first version that has them.
const SINCE: u32 = 2;
/// They follow this, which stands where the length of the list of properties would.
const MARK: u64 = u64::MAX;

/// With an `area`, only the pieces and the pages that meet it.
pub(super) fn write(state: &State, area: Option<Aabb>, out: &mut Writer) {
    let (grids, mut pieces) = (state.bodies.statics.tiles.grids(), state.suspended.pieces().to_vec());
    pieces.retain(|&piece| area.is_none_or(|area| area.meets(piece)));
    if grids.is_empty() && pieces.is_empty() {
        return;
    }
    out.raise_version(SINCE);
    MARK.put(out);
    pieces.put(out);
    (grids.len() as u64).put(out);
    for grid in grids {
        grid.id().put(out);
        grid.layout.first.put(out);
        (grid.palette.kinds.len() as u64).put(out);
        for Record { aabb, mass, user, property_key, .. } in grid.palette.kinds.iter().map(|kind| kind.record)
        {
            state.bodies.properties[property_key].to_body().put(out);
            Row { skipped: 0, properties: 0, aabb, mass, user, movement: None }.put(out);
        }
        write_pages(grid, area, out);
    }
}

/// Each page is its place, and then runs of cells. A run is twice its code, which is 0 or a kind plus 1. If it is longer than
/// one cell that number is odd, and its length follows.
fn write_pages(grid: &TileGrid, area: Option<Aabb>, out: &mut Writer) {
    let (mut pages, cells) = (Vec::new(), area.map_or(grid.layout.range, |area| grid.layout.meeting(area)));
    grid.cells.each_page(cells, |place, page| pages.push((place, page)));
    pages.order_by_key(|&(place, _)| place);
    (pages.len() as u64).put(out);
    for (place, page) in pages {
        place.put(out);
        let kinds: [_; PAGE_CELLS] = std::array::from_fn(|index| page.get(index));
        for run in kinds.chunk_by(|a, b| a == b) {
            (run[0].map_or(0, |kind| u64::from(kind) + 1) * 2 + u64::from(run.len() > 1)).put(out);
            if run.len() > 1 {
                (run.len() as u64).put(out);
            }
        }
    }
}

/// `admit` checks a kind as it would a body.
pub(super) fn read(
    reader: &mut Reader,
    state: &mut State,
    admit: impl Fn(&mut State, BodyId, Row, Properties) -> Result<Record, Flaw>,
) -> Result<(), Flaw> {
    if reader.version() < SINCE || reader.clone().get() != Ok(MARK) {
        return Ok(());
    }
    reader.get::<u64>()?;
    state.suspended = Region::new(reader.get()?).map_err(Flaw::invalid)?;

    let mut last = None;
    for _ in 0..reader.length()? {
        let id: GridId = reader.get()?;
        Flaw::unless(last.replace(id) < Some(id), "the grids are out of order")?;
        state.bodies.statics.tiles.add(id, reader.get()?);
        for _ in 0..reader.length()? {
            let properties =
                Properties::of(&reader.get::<Body>()?, &state.settings).map_err(Flaw::invalid)?;
            Flaw::unless(properties.kind == Kind::Static, "a kind of cell is not static")?;
            let record = admit(state, state.next_id, reader.get()?, properties)?;
            let (tiles, table) = (&mut state.bodies.statics.tiles, &state.bodies.properties);
            tiles
                .check_kind(id, record.aabb)
                .and_then(|aabb| tiles.add_kind(id, Record { aabb, ..record }, table))
                .map_err(Flaw::invalid)?;
        }
        read_pages(reader, id, state)?;
    }
    Ok(())
}

fn read_pages(reader: &mut Reader, grid: GridId, state: &mut State) -> Result<(), Flaw> {
    // Pages that are written alike are one page, so a small file makes a small world.
    let (mut known, mut last) = (FxHashMap::default(), None);
    for _ in 0..reader.length()? {
        let place: [i32; 2] = reader.get()?;
        Flaw::unless(last.replace(place) < Some(place), "a grid's cells are out of order")?;
        let (start, kinds) = (reader.rest(), read_runs(reader)?);
        let bytes = &start[..start.len() - reader.rest().len()];
        let page = known.entry(bytes).or_insert_with(|| Arc::new(Page::of(|index| kinds[index])));
        state.bodies.statics.tiles.put_page(grid, place, Arc::clone(page)).map_err(Flaw::invalid)?;
    }
    Ok(())
}

fn read_runs(reader: &mut Reader) -> Result<[Option<u16>; PAGE_CELLS], Flaw> {
    let (mut kinds, mut done) = ([None; PAGE_CELLS], 0);
    while done < PAGE_CELLS {
        let run: u64 = reader.get()?;
        let length = if run % 2 == 1 { reader.get::<u16>()?.into() } else { 1 };
        let (code, cells) = (u16::try_from(run / 2).ok(), kinds.get_mut(done..done + length));
        let (code, cells) = code.zip(cells).ok_or_else(|| Flaw::invalid("a run of cells is impossible"))?;
        cells.fill(code.checked_sub(1));
        done += length;
    }
    Ok(kinds)
}
