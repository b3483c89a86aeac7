//! A tile layer as a grid.

use jostle::{DVec2, Fill};

use super::level::Piece;
use super::source::Source;

/// The tiles of one layer, as the cells of a [`jostle::TileGrid`]. See [`Import::grid`](crate::Import::grid).
///
/// A cell has the column and the row of its tile in the editor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The name of its layer, or `Level/Layer` if several levels were read. One that repeats is numbered: `Walls#2`.
    pub name: String,
    /// The top left corner of cell (0, 0).
    pub min: DVec2,
    /// The width and height of a cell.
    pub cell_size: DVec2,
    /// What its cells hold. The `min` of each is measured from the corner of its cell, and its source has no cell.
    pub kinds: Vec<Piece>,
    /// Its filled cells, as runs along the rows, from the top.
    pub fills: Vec<Fill>,
}

impl Grid {
    /// The boxes and slopes that its cells stand for, each in its place. A run of boxes with no gaps is one piece.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        let filled = self.fills.iter().filter_map(|it| Some((it, self.kinds.get(usize::from(it.kind?))?)));
        filled.flat_map(move |(&Fill { at: [x, y], count: [columns, rows], .. }, kind)| {
            let joins = kind.slope.is_none() && kind.size.x == self.cell_size.x;
            let (across, width) = if joins { (1, columns) } else { (columns, 1) };
            (0..rows).flat_map(move |row| (0..across).map(move |column| (column, row))).map(
                move |(column, row)| {
                    let at = [x.saturating_add_unsigned(column), y.saturating_add_unsigned(row)];
                    Piece {
                        min: self.min + DVec2::from(at.map(f64::from)) * self.cell_size + kind.min,
                        size: kind.size.with_x(kind.size.x * f64::from(width)),
                        source: Source { cell: Some(at), ..kind.source.clone() },
                        ..*kind
                    }
                },
            )
        })
    }
}
