//! A square of cells: the unit in which a grid comes into view.

use std::sync::OnceLock;

use jostle::{Fill, TileGrid};

pub(super) const SIDE: i32 = 32;
pub(super) const CELLS: usize = (SIDE * SIDE) as usize;

/// The cells of a chunk, row by row: 0 for an empty one, or its kind plus 1.
pub(super) type Codes = [u16; CELLS];

/// The chunk that holds a cell.
pub(super) fn place_of(cell: [i32; 2]) -> [i32; 2] {
    cell.map(|at| at.div_euclid(SIDE))
}

/// Where a cell is among its chunk's [`Codes`].
pub(super) fn index_of(cell: [i32; 2]) -> usize {
    let [x, y] = cell.map(|at| at.rem_euclid(SIDE));
    (y * SIDE + x) as usize
}

/// A chunk between two edits. It is read when a client first looks, and then shared by all.
#[derive(Debug)]
pub(super) struct Chunk {
    /// It outlasts edits, and no other chunk of the terrain has it.
    pub(super) number: u64,
    pub(super) place: [i32; 2],
    pieces: OnceLock<Box<[Piece]>>,
}

/// A [`Fill`] within a chunk, in less memory.
#[derive(Clone, Copy, Debug)]
struct Piece {
    at: [u8; 2],
    count: [u8; 2],
    kind: u16,
}

impl Chunk {
    pub(super) fn new(number: u64, place: [i32; 2]) -> Self {
        Self { number, place, pieces: OnceLock::new() }
    }

    /// Its cell with the smallest coordinates.
    pub(super) fn first(&self) -> [i32; 2] {
        self.place.map(|at| at * SIDE)
    }

    /// `grid` is that of any terrain that has this chunk.
    pub(super) fn fills(&self, grid: &TileGrid) -> impl Iterator<Item = Fill> {
        let first = self.first();
        self.pieces(grid).iter().map(move |piece| Fill {
            at: [0, 1].map(|axis| first[axis] + i32::from(piece.at[axis])),
            count: piece.count.map(u32::from),
            kind: Some(piece.kind),
        })
    }

    pub(super) fn is_empty(&self, grid: &TileGrid) -> bool {
        grid.get(self.first()).is_none() && self.pieces(grid).is_empty()
    }

    pub(super) fn codes(&self, grid: &TileGrid) -> Codes {
        self.pieces(grid);
        self.known_codes()
    }

    /// As [`codes`](Self::codes), once that has been called. So a client need not keep the grid that it last saw.
    pub(super) fn known_codes(&self) -> Codes {
        let mut codes = [0; CELLS];
        for &Piece { at: [x, y], count: [columns, rows], kind } in self.pieces.get().into_iter().flatten() {
            for y in y..y + rows {
                codes[index_of([x.into(), y.into()])..][..columns.into()].fill(kind + 1);
            }
        }
        codes
    }

    fn pieces(&self, grid: &TileGrid) -> &[Piece] {
        let piece = |Fill { at, count, kind }| {
            Some(Piece {
                at: at.map(|at| at.rem_euclid(SIDE) as u8),
                count: count.map(|it| it as u8),
                kind: kind?,
            })
        };
        let read = || grid.fills_in(self.first(), [SIDE as u32; 2]).into_iter().filter_map(piece).collect();
        self.pieces.get_or_init(read)
    }
}
