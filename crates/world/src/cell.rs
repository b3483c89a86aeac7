//! Names for tile grids and their cells.

use std::fmt;

use crate::id::BodyId;

/// A cell's id is this bit, its grid, and then its two coordinates.
const CELL_BIT: u64 = 1 << 63;
const COORDINATE_BITS: u32 = 28;
/// Cells are numbered from minus this to just below it, on each axis.
pub(crate) const CELL_RANGE: i64 = 1 << (COORDINATE_BITS - 1);
pub(crate) const MOST_GRIDS: usize = 1 << (63 - 2 * COORDINATE_BITS);

/// Names a [`TileGrid`](crate::TileGrid). A new grid takes the lowest number that is free, from 0 to 127.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GridId(u8);

impl GridId {
    /// The id with this number; `None` if no grid can have it.
    pub fn new(number: u64) -> Option<Self> {
        (number < MOST_GRIDS as u64).then_some(Self(number as u8))
    }

    /// The id as a number, for a file or a message.
    pub fn get(self) -> u64 {
        self.0.into()
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for GridId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A place in a [`TileGrid`](crate::TileGrid). What fills it is a static body, whose id names the place.
///
/// ```
/// use jostle::{Cell, GridId};
///
/// let cell = Cell { grid: GridId::new(0).unwrap(), at: [40, -3] };
/// assert_eq!(cell.id().unwrap().cell(), Some(cell));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The grid that it is in.
    pub grid: GridId,
    /// Its column and its row.
    pub at: [i32; 2],
}

impl Cell {
    /// The id of whatever fills it; `None` if it is over 134 million cells from the origin.
    pub fn id(self) -> Option<BodyId> {
        let at = self.at.map(i64::from);
        at.iter().all(|at| (-CELL_RANGE..CELL_RANGE).contains(at)).then(|| BodyId::of_cell(self.grid, at))
    }
}

impl BodyId {
    /// The cell that it names, if it is of a tile grid. That holds even after the cell is emptied.
    #[inline]
    pub fn cell(self) -> Option<Cell> {
        let field = |index: u32| (self.get() >> (index * COORDINATE_BITS)) % (1 << COORDINATE_BITS);
        let at = [0, 1].map(|index| (field(index) as i64 - CELL_RANGE) as i32);
        self.is_cell().then(|| Cell { grid: GridId((field(2) % MOST_GRIDS as u64) as u8), at })
    }

    #[inline]
    pub(crate) fn is_cell(self) -> bool {
        self.get() & CELL_BIT != 0
    }

    /// Cells come after every spawned body, by grid, row and column.
    #[inline]
    pub(crate) fn of_cell(grid: GridId, at: [i64; 2]) -> Self {
        let [x, y] = at.map(|at| (at + CELL_RANGE) as u64);
        let number = CELL_BIT | (grid.get() << (2 * COORDINATE_BITS)) | (y << COORDINATE_BITS) | x;
        Self::new(number).expect("a bit is set")
    }
}

impl fmt::Display for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cell() {
            Some(Cell { grid, at: [x, y] }) => write!(f, "at ({x}, {y}) in grid {grid}"),
            None => self.get().fmt(f),
        }
    }
}

/// A rectangle of cells that are all of one kind, or all empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fill {
    /// Its cell with the smallest coordinates.
    pub at: [i32; 2],
    /// How many columns and rows it has.
    pub count: [u32; 2],
    /// An index into the grid's [kinds](crate::TileGrid::kinds).
    pub kind: Option<u16>,
}
