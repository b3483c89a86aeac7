//! Adding tile grids from their keys, and naming them.

use jostle::{GridId, World};

use super::Director;
use crate::CommandError;
use crate::json::{Body, Cell, Fill, Grid, GridReference, Reference};

impl Director {
    /// Names a grid, or renames it.
    ///
    /// # Errors
    /// If the grid is not in the world, or another there has the name.
    pub fn set_grid_name(&mut self, world: &World, id: GridId, name: &str) -> Result<(), CommandError> {
        world.grid(id)?;
        self.check_grid_name(world, name, Some(id))?;
        self.names.name_grid(id, Some(name));
        Ok(())
    }

    pub(crate) fn knows_grid(&self, world: &World, grid: &GridReference) -> bool {
        self.names.find_grid(world, grid).is_some() || self.script.may_define_grid(grid)
    }

    pub(super) fn grid_id(&self, world: &World, grid: &GridReference) -> Result<GridId, CommandError> {
        self.names.find_grid(world, grid).ok_or_else(|| CommandError::NoSuchGrid(grid.clone()))
    }

    /// Adds all of it or nothing.
    pub(crate) fn add_grid(&mut self, world: &mut World, keys: &Grid) -> Result<GridId, CommandError> {
        let cell = keys.cell.ok_or(CommandError::NoBox("a grid needs a `cell`, the size of one"))?;
        if let Some(name) = &keys.name {
            self.check_grid_name(world, name, None)?;
        }
        let before = world.checkpoint();
        let id = world.add_grid(keys.min.unwrap_or_default(), cell)?;
        self.furnish(world, id, keys).inspect_err(|_| world.restore(&before))?;
        self.names.name_grid(id, keys.name.as_deref());
        self.announce_cells(world).map(|()| id)
    }

    /// Whether it names a cell that the script may fill.
    pub(super) fn may_fill(&self, world: &World, body: &Reference) -> bool {
        let Reference::Name(name) = body else { return false };
        Cell::split(name).filter(|_| self.script.fills_cells).is_some_and(|(grid, _)| {
            let id = grid.parse().ok().and_then(GridId::new).map(GridReference::Id);
            id.into_iter().chain([grid.into()]).any(|grid| self.knows_grid(world, &grid))
        })
    }

    /// Completes the links that waited for cells which are now filled.
    pub(super) fn announce_cells(&mut self, world: &mut World) -> Result<(), CommandError> {
        let awaited = self.awaited().map(|(.., target)| target);
        let cells =
            Vec::from_iter(awaited.filter(|target| self.names.find(world, target).is_some()).cloned());
        cells.iter().try_for_each(|cell| self.announce(world, cell))
    }

    fn furnish(&self, world: &mut World, grid: GridId, keys: &Grid) -> Result<(), CommandError> {
        let at = |list, index| move |cause| CommandError::InGrid { list, index, cause: Box::new(cause) };
        for (index, kind) in keys.kinds.iter().flatten().enumerate() {
            let added =
                self.cell_kind(world, grid, kind).and_then(|kind| Ok(world.add_cell_kind(grid, kind)?));
            added.map_err(at("kinds", index))?;
        }
        for (index, &Fill { at: first, count, kind }) in keys.fills.iter().flatten().enumerate() {
            world
                .set_cells(grid, first, count, kind)
                .map_err(CommandError::from)
                .map_err(at("fills", index))?;
        }
        Ok(())
    }

    /// A kind cannot change, so what it names must be there already.
    pub(super) fn cell_kind(
        &self,
        world: &World,
        grid: GridId,
        keys: &Body,
    ) -> Result<jostle::Body, CommandError> {
        match keys.references().find(|body| self.names.find(world, body).is_none()) {
            Some(body) => Err(CommandError::NoSuchBody(body.clone())),
            None => keys.to_cell_kind(world.grid(grid)?.cell_size(), |body| self.names.find(world, body)),
        }
    }

    fn check_grid_name(&self, world: &World, name: &str, owner: Option<GridId>) -> Result<(), CommandError> {
        match self.names.find_grid(world, &name.into()) {
            Some(id) if Some(id) != owner => Err(CommandError::NameTaken(name.to_owned())),
            _ => Ok(()),
        }
    }
}
