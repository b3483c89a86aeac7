//! The grid of a layer's tiles. A tile that no cell can hold gives pieces of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle::{Aabb, DVec2, Fill, GridId, Length, Vector};

use super::collector::Collector;
use super::merge::MergeSets;
use super::plan::{Plan, Yield};
use crate::base::error::Result;
use crate::map::geometry::THINNEST;
use crate::map::rect::Rect;
use crate::map::tile::Flip;
use crate::map::{Cell, Layer, Map};
use crate::outline::Part;
use crate::output::grid::Grid;
use crate::output::level::{Piece, Role};
use crate::output::source::Source;

const MOST_KINDS: usize = u16::MAX as usize;

/// What a tile gives, from the corner of its cell.
enum Mould {
    /// An index into the kinds.
    Kind(u16),
    Loose(Vec<Piece>),
}

pub(super) struct GridMaker<'a> {
    layer: &'a Layer,
    /// Whether a world could take one more grid.
    has_room: bool,
    kinds: Vec<Piece>,
    moulds: BTreeMap<(u32, u32, Flip), Mould>,
    /// The place and the kind of each tile that suits a cell.
    cells: Vec<([i32; 2], u16)>,
}

impl<'a> GridMaker<'a> {
    pub(super) fn new(collector: &Collector, layer: &'a Layer) -> Self {
        let has_room = GridId::new(collector.grids.len() as u64).is_some();
        Self { layer, has_room, kinds: Vec::new(), moulds: BTreeMap::new(), cells: Vec::new() }
    }

    pub(super) fn add(
        &mut self,
        collector: &mut Collector,
        cell: &Cell,
        plan: &Plan,
        sets: &MergeSets,
    ) -> Result<()> {
        for &(what, _) in &plan.yields {
            collector.tally(what)?;
        }
        let key = (cell.tile, cell.number, cell.flip);
        if !self.moulds.contains_key(&key) {
            let mould = self.mould(cell, self.pieces_of(collector.map, cell, plan, sets));
            self.moulds.insert(key, mould);
        }
        match &self.moulds[&key] {
            Mould::Kind(kind) => self.cells.push((cell.at, *kind)),
            Mould::Loose(pieces) => self.add_loose(collector, cell.at, pieces)?,
        }
        Ok(())
    }

    pub(super) fn finish(mut self, collector: &mut Collector) -> Result<()> {
        let (layer, mut cells) = (self.layer, std::mem::take(&mut self.cells));
        // Of a pile of tiles, the solid one gets the cell.
        cells.sort_unstable_by_key(|&([x, y], kind)| (y, x, self.kinds[usize::from(kind)].role, kind));
        cells.dedup();
        let mut fills = Vec::<Fill>::new();
        for pile in cells.chunk_by(|a, b| a.0 == b.0) {
            let (at, kind) = (pile[0].0, Some(pile[0].1));
            let ends_at = |run: &Fill| [run.at[0].saturating_add_unsigned(run.count[0]), run.at[1]];
            match fills.last_mut() {
                Some(run) if run.kind == kind && ends_at(run) == at => run.count[0] += 1,
                _ => fills.push(Fill { at, count: [1, 1], kind }),
            }
            for &(_, kind) in &pile[1..] {
                self.add_loose(collector, at, std::slice::from_ref(&self.kinds[usize::from(kind)]))?;
            }
        }
        if !fills.is_empty() {
            let (name, cell_size) = (free_name(collector, layer), layer.cell_size);
            collector.cell_sizes.push(cell_size);
            collector.grids.push(Grid { name, min: layer.offset, cell_size, kinds: self.kinds, fills });
        }
        Ok(())
    }

    fn pieces_of(&self, map: &Map, cell: &Cell, plan: &Plan, sets: &MergeSets) -> Vec<Piece> {
        let (tile, whole) = (map.tile(cell), Rect::new(DVec2::ZERO, self.layer.cell_size));
        let piece = |&(what, set): &(Yield, usize)| {
            let set = &sets.list[set];
            let Part { bounds, slope, role } = what.part(tile, cell.flip, whole, set.role)?;
            let meta = Arc::clone(set.shape.as_ref().unwrap_or(&tile.meta));
            let source = Source { meta, cell: None, ..Source::of_tile(map, self.layer, cell) };
            let size = bounds.size().max(DVec2::splat(THINNEST));
            Some(Piece { min: bounds.min, size, slope, role, user: cell.number.into(), source })
        };
        without_buried(plan.yields.iter().filter_map(piece).collect())
    }

    fn mould(&mut self, cell: &Cell, pieces: Vec<Piece>) -> Mould {
        let ([piece], true) = (&pieces[..], self.has_room) else { return Mould::Loose(pieces) };
        let Some(kind) = fitted(piece, self.layer.cell_size) else { return Mould::Loose(pieces) };
        // Most tiles look the same flipped.
        let all_flips = Flip { diagonal: true, mirror: [true; 2] };
        let flips = (cell.tile, cell.number, Flip::default())..=(cell.tile, cell.number, all_flips);
        let twin = self.moulds.range(flips).find_map(|(_, mould)| match *mould {
            Mould::Kind(index) if self.kinds[usize::from(index)] == kind => Some(index),
            _ => None,
        });
        match twin {
            Some(index) => Mould::Kind(index),
            None if self.kinds.len() == MOST_KINDS => Mould::Loose(pieces),
            None => {
                self.kinds.push(kind);
                Mould::Kind(self.kinds.len() as u16 - 1)
            }
        }
    }

    fn add_loose(&self, collector: &mut Collector, at: [i32; 2], pieces: &[Piece]) -> Result<()> {
        if pieces.is_empty() {
            return Ok(());
        }
        collector.box_quota.spend(pieces.len() as u64)?;
        let Layer { offset, cell_size, .. } = *self.layer;
        let corner = offset + DVec2::from(at.map(f64::from)) * cell_size;
        collector.pieces.extend(pieces.iter().map(|piece| Piece {
            min: corner + piece.min,
            source: Source { cell: Some(at), ..piece.source.clone() },
            ..*piece
        }));
        if collector.cell_sizes.last() != Some(&cell_size) {
            collector.cell_sizes.push(cell_size);
        }
        *if self.has_room { &mut collector.loose_tiles } else { &mut collector.tiles_past_grids } += 1;
        Ok(())
    }
}

/// Leaves out the solids that lie within the largest solid box, as when a tile gives both its cell and its shapes.
fn without_buried(mut pieces: Vec<Piece>) -> Vec<Piece> {
    let boxes = pieces.iter().enumerate().filter(|(_, it)| it.role == Role::Solid && it.slope.is_none());
    let largest =
        boxes.min_by(|(_, a), (_, b)| b.size.element_product().total_cmp(&a.size.element_product()));
    if let Some((kept, outer)) = largest.map(|(index, piece)| (index, piece.clone())) {
        let is_buried = |piece: &Piece| {
            piece.role == Role::Solid
                && Arc::ptr_eq(&piece.source.meta, &outer.source.meta)
                && piece.min.cmpge(outer.min).all()
                && (piece.min + piece.size).cmple(outer.min + outer.size).all()
        };
        let mut indices = 0..;
        pieces.retain(|piece| indices.next() == Some(kept) || !is_buried(piece));
    }
    pieces
}

/// The piece on the world's lattice, if it lies within a cell there.
fn fitted(piece: &Piece, cell_size: DVec2) -> Option<Piece> {
    let part = Aabb { min: Vector::new(piece.min).ok()?, max: Vector::new(piece.min + piece.size).ok()? };
    let cell = Aabb::from_min(DVec2::ZERO, cell_size).ok()?;
    let size = part.size().highest(Vector::splat(Length::new(THINNEST).ok()?));
    let fits = cell.contains(Aabb { max: part.min + size, ..part });
    fits.then(|| Piece { min: part.min.to_dvec2(), size: size.to_dvec2(), ..piece.clone() })
}

fn free_name(collector: &Collector, layer: &Layer) -> String {
    let has_levels = collector.map.layers.iter().any(|other| other.level != layer.level);
    let wanted = match &layer.level {
        Some(level) if has_levels => format!("{level}/{}", layer.meta.name),
        _ => layer.meta.name.clone(),
    };
    let (mut name, mut count) = (wanted.clone(), 1);
    while collector.grids.iter().any(|grid| grid.name == name) {
        count += 1;
        name = format!("{wanted}#{count}");
    }
    name
}
