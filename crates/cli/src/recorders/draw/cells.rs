//! The cells of a world's grids, drawn once and then only where they change.

use std::ops::{Range, RangeInclusive};

use jostle::{Aabb, Axis, Cell, Fill, TileGrid, Vector, World};

use super::camera::Camera;
use super::canvas::Canvas;
use super::palette::{self, UNCHANGED};

/// More changes than this are drawn more quickly as a whole picture.
const MOST_PATCHES: usize = 1024;
/// A grid is read in up to this many bands of rows, so that millions of fills are never held at once.
const BANDS: u32 = 128;

/// A sheet to lay over the static bodies, which is [`UNCHANGED`] where there is no cell.
#[derive(Default)]
pub(super) struct CellSheet {
    /// The grids as they are drawn.
    grids: Vec<TileGrid>,
    canvas: Option<Canvas>,
}

impl CellSheet {
    /// `None` if the world has no grid. The camera must be the same each time.
    pub(super) fn draw(&mut self, world: &World, camera: &Camera) -> Option<&Canvas> {
        if world.grids().is_empty() {
            return None;
        }
        let patches = self.changes(world.grids(), camera).unwrap_or_else(|| vec![camera.whole()]);
        let canvas = self.canvas.get_or_insert_with(|| Canvas::new(camera, UNCHANGED));
        for patch in patches {
            if let Some(patch) = canvas.start_over(patch, UNCHANGED) {
                world.grids().iter().for_each(|grid| draw_grid(canvas, camera, grid, camera.reach(&patch)));
            }
        }
        self.grids = world.grids().to_vec();
        Some(canvas)
    }

    /// The pixels that may have changed; `None` if that may be any.
    fn changes(&self, grids: &[TileGrid], camera: &Camera) -> Option<Vec<[Range<i64>; 2]>> {
        if grids.len() != self.grids.len() {
            return None;
        }
        let mut patches = Vec::new();
        for (grid, drawn) in grids.iter().zip(&self.grids) {
            let cell = first_cell(grid)?;
            for Fill { at, count, .. } in grid.changes_since(drawn)? {
                let last = Axis::BOTH.map(|axis| at[axis] + (count[axis] - 1) as i32);
                let area = cell.shifted(offset(cell, at)).hull(cell.shifted(offset(cell, last)));
                // A cell that is thinner than a pixel is drawn up to one pixel beyond its place.
                patches.push(camera.project(area).map(|pixels| pixels.start..pixels.end + 1));
            }
        }
        (patches.len() <= MOST_PATCHES).then_some(patches)
    }
}

/// Draws the cells that meet a part of the world, to the same effect as drawing each in order of id.
fn draw_grid(canvas: &mut Canvas, camera: &Camera, grid: &TileGrid, area: [RangeInclusive<f64>; 2]) {
    let Some(cell) = first_cell(grid) else { return };
    let [columns, rows] = Axis::BOTH.map(|axis| {
        let line = |at: &f64| ((at - grid.min()[axis]) / grid.cell_size()[axis]).floor() as i32;
        line(area[axis].start())..line(area[axis].end()).saturating_add(1)
    });
    let (width, height) = (columns.end.abs_diff(columns.start), rows.end.abs_diff(rows.start));
    let band = height.div_ceil(BANDS).max(16);
    for top in rows.clone().step_by(band as usize) {
        let fills = grid.fills_in([columns.start, top], [width, band.min(rows.end.abs_diff(top))]);
        draw_fills(canvas, camera, grid, cell, &fills);
    }
}

fn draw_fills(canvas: &mut Canvas, camera: &Camera, grid: &TileGrid, cell: Aabb, fills: &[Fill]) {
    let mut strips = Vec::new();
    for fill in fills {
        let Some(kind) = fill.kind.map(|kind| &grid.kinds()[usize::from(kind)]) else { continue };
        let Ok(part) = Aabb::from_min(kind.min, kind.size) else { continue };
        let lines = move |axis| lines(camera, axis, cell, part.shifted(cell.min), *fill);
        strips.extend(lines(Axis::Y).map(|(y, rows)| ([y, fill.at[0]], rows, kind, lines)));
    }
    strips.sort_unstable_by_key(|strip| strip.0);
    for ([y, x], rows, kind, lines) in strips {
        let Some(id) = Cell { grid: grid.id(), at: [x, y] }.id() else { continue };
        let (facing, paint) = (kind.slope.map(|slope| camera.facing(slope)), palette::paint(id, kind));
        lines(Axis::X).for_each(|(_, columns)| canvas.draw([columns, rows.clone()], facing, paint));
    }
}

/// The columns or the rows of a fill, each with its pixels. Of those that have the same pixels only the last shows.
fn lines(
    camera: &Camera,
    axis: Axis,
    cell: Aabb,
    part: Aabb,
    fill: Fill,
) -> impl Iterator<Item = (i32, Range<i64>)> {
    let pixels = move |line| {
        let shift = cell.size()[axis] * i64::from(line);
        (line, camera.project_on(axis, [part.min[axis] + shift, part.max[axis] + shift]))
    };
    let mut all = (fill.at[axis]..fill.at[axis] + fill.count[axis] as i32).map(pixels).peekable();
    std::iter::from_fn(move || {
        let mut line = all.next()?;
        while let Some(next) = all.next_if(|next| next.1 == line.1) {
            line = next;
        }
        Some(line)
    })
}

fn first_cell(grid: &TileGrid) -> Option<Aabb> {
    Aabb::from_min(grid.min(), grid.cell_size()).ok()
}

/// From cell (0, 0) to another.
fn offset(cell: Aabb, at: [i32; 2]) -> Vector {
    Vector::from_fn(|axis| cell.size()[axis] * i64::from(at[axis]))
}
