//! From a level to the bodies and the grids of a world.

use std::sync::Arc;

use jostle::{Axis, Body, BodyId, GridId, Side, TileGrid, World};

use super::grid::Grid;
use super::level::{Level, Piece, Role};
use super::source::Source;

impl Piece {
    /// The static body that stands for it. As y points down, a one-way box faces `-y`.
    pub fn to_body(&self) -> Body {
        let mut body = Body::fixed(self.min, self.size).user(self.user);
        body.slope = self.slope;
        match self.role {
            Role::Solid => body,
            Role::OneWay => body.one_way(self.slope.map_or(Side::NegY, |slope| slope.side(Axis::Y))),
            Role::Sensor => body.sensor(),
        }
    }
}

impl Level {
    /// Spawns a body for each piece, and adds each of its [grids](Self::grids). Spawn points are left to the game.
    ///
    /// ```
    /// use jostle::{Filter, World};
    /// use jostle_level::Import;
    ///
    /// let mut world = World::builder().gravity([0, 500]).build()?;
    /// let cave = Import::new().read("tests/fixtures/cave.tmx")?.spawn(&mut world)?;
    ///
    /// let hit = world.ray([70, 40], [120, 40], Filter::default())?.unwrap();
    /// let tile = &cave.piece(hit.body).unwrap().source;
    /// assert_eq!(tile.property("breakable").unwrap(), true);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a piece or a cell is outside the world's range, or the world has no room for the grids. None of the level is then
    /// left in the world.
    pub fn spawn(&self, world: &mut World) -> Result<Spawned, jostle::Error> {
        self.spawn_with(world, Piece::to_body)
    }

    /// Like [`spawn`](Self::spawn), with bodies of your making, such as ice without friction. It is also
    /// asked for each of a grid's [kinds](Grid::kinds), whose body must be static and stay within the cell.
    ///
    /// # Errors
    /// If the world refuses a body or a grid. None of the level is then left in the world.
    pub fn spawn_with(
        &self,
        world: &mut World,
        to_body: impl FnMut(&Piece) -> Body,
    ) -> Result<Spawned, jostle::Error> {
        let mut spawned =
            Spawned(Contents { bodies: Vec::with_capacity(self.pieces.len()), grids: Vec::new() });
        match spawned.add_level(world, self, to_body) {
            Ok(()) => Ok(spawned),
            Err(error) => {
                spawned.remove(world);
                Err(error)
            }
        }
    }
}

/// The bodies and the grids that [`Level::spawn`] made, each with what it was made from.
#[derive(Clone, Debug)]
pub struct Spawned(Contents);

#[derive(Clone, Debug)]
struct Contents {
    bodies: Vec<(BodyId, Piece)>,
    grids: Vec<SpawnedGrid>,
}

#[derive(Clone, Debug)]
struct SpawnedGrid {
    /// As it was before its cells were filled.
    blank: TileGrid,
    name: String,
    kinds: Vec<Piece>,
}

impl SpawnedGrid {
    /// The game may have removed it, and another grid taken its id.
    fn is_in(&self, world: &World) -> bool {
        let blank = &self.blank;
        world.grid(blank.id()).is_ok_and(|grid| {
            (grid.min(), grid.cell_size()) == (blank.min(), blank.cell_size())
                && grid.kinds().starts_with(blank.kinds())
        })
    }

    fn is_of_layer(&self, source: &Source) -> bool {
        self.kinds.first().is_some_and(|kind| Arc::ptr_eq(&kind.source.layer, &source.layer))
    }
}

impl Spawned {
    /// The piece behind a body, and so its tile and properties; `None` if the body is not of this level, or is a cell.
    /// [`piece_in`](Self::piece_in) knows cells too.
    pub fn piece(&self, body: BodyId) -> Option<&Piece> {
        // Ids count up in spawn order.
        let index = self.0.bodies.binary_search_by_key(&body, |&(id, _)| id).ok()?;
        Some(&self.0.bodies[index].1)
    }

    /// As [`piece`](Self::piece), but for a cell it is the one of its grid's [kinds](Grid::kinds) that fills it now.
    pub fn piece_in(&self, world: &World, body: BodyId) -> Option<&Piece> {
        let Some(cell) = body.cell() else { return self.piece(body) };
        let kind = world.grid(cell.grid).ok()?.get(cell.at)?;
        self.0.grids.iter().find(|grid| grid.blank.id() == cell.grid)?.kinds.get(usize::from(kind))
    }

    /// Each body and its piece, in the order of [`Level::pieces`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (BodyId, &Piece)> {
        self.0.bodies.iter().map(|(id, piece)| (*id, piece))
    }

    /// Each grid's id and [name](Grid::name), in the order of [`Level::grids`].
    pub fn grids(&self) -> impl ExactSizeIterator<Item = (GridId, &str)> {
        self.0.grids.iter().map(|grid| (grid.blank.id(), grid.name.as_str()))
    }

    /// Takes out all of the tile that a body is a part of, be that a cell or several pieces, and says whether anything was
    /// there. It is for a level read with [`Import::grid`](crate::Import::grid): a merged piece goes as a whole, with its
    /// top left tile. An object is no tile.
    pub fn remove_tile(&self, world: &mut World, body: BodyId) -> bool {
        let tile = match body.cell() {
            Some(cell) => {
                let grid = self.0.grids.iter().find(|grid| grid.blank.id() == cell.grid && grid.is_in(world));
                grid.and_then(|grid| Some((&grid.kinds.first()?.source, cell.at)))
            }
            None => self.piece(body).and_then(|piece| Some((&piece.source, piece.source.cell?))),
        };
        let Some((source, at)) = tile else { return false };
        let mut was_there = false;
        if let Some(grid) = self.0.grids.iter().find(|grid| grid.is_of_layer(source) && grid.is_in(world)) {
            let id = grid.blank.id();
            was_there = world.grid(id).is_ok_and(|grid| grid.get(at).is_some())
                && world.set_cell(id, at, None).is_ok();
        }
        for (id, piece) in &self.0.bodies {
            if piece.source.cell == Some(at) && Arc::ptr_eq(&piece.source.layer, &source.layer) {
                was_there |= world.remove(*id).is_ok();
            }
        }
        was_there
    }

    /// Takes the level out of the world again.
    pub fn remove(self, world: &mut World) {
        for (id, _) in self.0.bodies {
            // The game may have removed it already.
            world.remove(id).ok();
        }
        for grid in self.0.grids {
            if grid.is_in(world) {
                world.remove_grid(grid.blank.id()).ok();
            }
        }
    }

    fn add_level(
        &mut self,
        world: &mut World,
        level: &Level,
        mut to_body: impl FnMut(&Piece) -> Body,
    ) -> Result<(), jostle::Error> {
        for grid in &level.grids {
            self.add_grid(world, grid, &mut to_body)?;
        }
        for piece in &level.pieces {
            self.0.bodies.push((world.spawn(to_body(piece))?, piece.clone()));
        }
        Ok(())
    }

    fn add_grid(
        &mut self,
        world: &mut World,
        grid: &Grid,
        mut to_body: impl FnMut(&Piece) -> Body,
    ) -> Result<(), jostle::Error> {
        let id = world.add_grid(grid.min, grid.cell_size)?;
        let furnished =
            grid.kinds.iter().try_for_each(|kind| world.add_cell_kind(id, to_body(kind)).map(drop));
        // It is listed even if a kind was refused, so that it is taken out again.
        let blank = world.grid(id)?.clone();
        self.0.grids.push(SpawnedGrid { blank, name: grid.name.clone(), kinds: grid.kinds.clone() });
        furnished?;
        grid.fills.iter().try_for_each(|fill| world.set_cells(id, fill.at, fill.count, fill.kind))
    }
}
