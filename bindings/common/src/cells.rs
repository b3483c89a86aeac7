//! The cells of a tile grid as arrays, row by row, in which an empty one is -1.

use jostle::{GridId, TileGrid, World};

use crate::failure::{Cause, Result};

/// As many as all of a world's grids can hold.
const MOST_READ: u64 = 1 << 28;

/// The kinds of a rectangle of cells.
pub fn read(grid: &TileGrid, at: [i32; 2], count: [u32; 2]) -> Result<Vec<i32>> {
    let cells = u64::from(count[0]) * u64::from(count[1]);
    if cells > MOST_READ {
        return Err(
            Cause::Invalid.with(format_args!("one call reads at most {MOST_READ} cells, not {cells}"))
        );
    }
    let mut kinds = Vec::with_capacity(cells as usize);
    kinds.extend(grid.read(at, count).map(|kind| kind.map_or(-1, i32::from)));
    Ok(kinds)
}

/// Gives each cell of a rectangle its own kind.
pub fn write<T: Copy + Into<f64>>(
    world: &mut World,
    grid: GridId,
    at: [i32; 2],
    count: [u32; 2],
    kinds: &[T],
) -> Result {
    let kinds =
        kinds.iter().enumerate().map(|(index, &it)| kind(it.into()).map_err(|failure| failure.at(index)));
    Ok(world.write_cells(grid, at, count, &kinds.collect::<Result<Vec<_>>>()?)?)
}

/// The kind with this number, or none for -1.
pub fn kind(number: f64) -> Result<Option<u16>> {
    match number {
        -1.0 => Ok(None),
        _ if f64::from(number as u16) == number => Ok(Some(number as u16)),
        _ => Err(Cause::Invalid
            .with(format_args!("a kind of cell is from 0 to 65534, or -1 for none, not {number}"))),
    }
}

/// The cell that holds a point.
pub fn at(grid: &TileGrid, point @ [x, y]: [f64; 2]) -> Result<[i32; 2]> {
    grid.cell_at(point)
        .ok_or_else(|| Cause::Invalid.with(format_args!("({x:?}, {y:?}) is out of the grid's range")))
}
