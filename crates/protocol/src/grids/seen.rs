//! A client's copy of a grid, and reading what an update says of it.

use std::collections::BTreeMap;

use jostle::{Body, DVec2, GridId};

use super::chunk::{CELLS, Codes, SIDE, index_of, place_of};
use crate::wire::{Reader, put_varint, put_vector};
use crate::{DecodeError, Look};

/// A kind of cell, in the world's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeenKind {
    /// From the corner of its cell to its own.
    pub min: DVec2,
    /// Width and height.
    pub size: DVec2,
    /// Its 64 bits of the game's own.
    pub user: u64,
    /// What sort of static body it is.
    pub look: Look,
}

impl SeenKind {
    pub(super) fn new(kind: &Body) -> Self {
        Self { min: kind.min, size: kind.size, user: kind.user, look: Look::of(kind) }
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.push(self.look.0);
        put_vector(out, self.min);
        put_vector(out, self.size);
        put_varint(out, self.user);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let look = Look(reader.byte()?);
        Ok(Self { look, min: reader.vector()?, size: reader.vector()?, user: reader.varint()? })
    }
}

/// A tile grid, with those of its cells that are in view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeenGrid {
    /// Which grid.
    pub id: GridId,
    /// The smallest corner of cell (0, 0), in the world's units.
    pub min: DVec2,
    /// The width and height of a cell.
    pub cell_size: DVec2,
    /// Its palette.
    pub kinds: Vec<SeenKind>,
    /// None is empty.
    chunks: BTreeMap<[i32; 2], Box<Codes>>,
}

impl SeenGrid {
    /// A cell's index into `kinds`; `None` if it is empty or out of view.
    pub fn get(&self, at: [i32; 2]) -> Option<u16> {
        self.chunks.get(&place_of(at))?[index_of(at)].checked_sub(1)
    }

    /// The place and the kind of each filled cell, chunk by chunk.
    pub fn cells(&self) -> impl Iterator<Item = ([i32; 2], u16)> {
        self.chunks.iter().flat_map(|(&[x, y], codes)| {
            codes.iter().zip(0..).filter_map(move |(code, index)| {
                Some(([x * SIDE + index % SIDE, y * SIDE + index / SIDE], code.checked_sub(1)?))
            })
        })
    }

    fn read_chunk(&mut self, reader: &mut Reader<'_>) -> Result<(), DecodeError> {
        let fault = DecodeError::BadGrid(self.id.get() as u8);
        let mut coordinate = || {
            let first = reader.zigzag()?.saturating_mul(SIDE.into());
            i32::try_from(first).map(|first| first / SIDE).or(Err(fault))
        };
        let place = [coordinate()?, coordinate()?];
        let codes = self.chunks.entry(place).or_insert_with(|| Box::new([0; CELLS]));
        let mut left = &mut codes[..];
        while !left.is_empty() {
            let length = usize::try_from(reader.varint()?).or(Err(fault))?;
            let run = left.split_off_mut(..length).ok_or(fault)?;
            if let Some(code) = reader.varint()?.checked_sub(1) {
                let known = u16::try_from(code).ok().filter(|&code| usize::from(code) <= self.kinds.len());
                run.fill(known.ok_or(fault)?);
            }
        }
        if **codes == [0; CELLS] {
            self.chunks.remove(&place);
        }
        Ok(())
    }
}

/// Applies an update's changes to `grids`, which are in order of id. Gives how many chunks it tells of.
pub(crate) fn read_grids(reader: &mut Reader<'_>, grids: &mut Vec<SeenGrid>) -> Result<u64, DecodeError> {
    let find = |grids: &[SeenGrid], number: u8| grids.binary_search_by_key(&number.into(), |it| it.id.get());
    for _ in 0..reader.varint()? {
        let number = reader.byte()?;
        grids.remove(find(grids, number).or(Err(DecodeError::BadGrid(number)))?);
    }
    let mut chunks = 0;
    for _ in 0..reader.varint()? {
        let number = reader.byte()?;
        let fault = DecodeError::BadGrid(number);
        if reader.byte()? != 0 {
            let id = GridId::new(number.into()).ok_or(fault)?;
            let (min, cell_size) = (reader.vector()?, reader.vector()?);
            let grid = SeenGrid { id, min, cell_size, kinds: Vec::new(), chunks: BTreeMap::new() };
            match find(grids, number) {
                Ok(index) => grids[index] = grid,
                Err(index) => grids.insert(index, grid),
            }
        }
        let index = find(grids, number).or(Err(fault))?;
        for _ in 0..reader.varint()? {
            grids[index].kinds.push(SeenKind::read(reader)?);
        }
        for _ in 0..reader.varint()? {
            grids[index].read_chunk(reader)?;
            chunks += 1;
        }
    }
    Ok(chunks)
}
