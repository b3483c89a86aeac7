//! Holding a batch to the limits on cells, since a few bytes of it can name millions of them.

use jostle::{BodyRef, DVec2, Kind, TileGrid, World};
use jostle_scene::Director;
use jostle_scene::json::{Answer, Command, Filter, GridReference, Reference};

use crate::base::limits::Limits;

/// A thin rectangle counts as this wide or high, as it takes the memory of a wider one.
const THINNEST: u32 = 8;
/// `get_cells` reads so many cells in the time that another query takes for one.
const READ_AT_ONCE: f64 = 16.0;
/// A body that spans no more cells is free, so that a batch can spawn a crowd.
const SMALL_BODY: f64 = 64.0;
/// Longer than any distance in a world.
const FURTHEST: f64 = 3e9;

/// The filled cells of all grids.
pub(crate) fn count_cells(world: &World) -> usize {
    world.grids().iter().map(TileGrid::len).sum()
}

/// What one batch has used. Counts are floats, so that no product overflows.
#[derive(Debug)]
pub(super) struct CellBudget {
    limits: Limits,
    set: f64,
    spanned: f64,
}

impl CellBudget {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, set: 0.0, spanned: 0.0 }
    }

    /// Carries out a command that is within the limits. After an error, the caller puts the world back.
    pub(super) fn apply(
        &mut self,
        director: &mut Director,
        world: &mut World,
        mut command: Command,
    ) -> Result<Option<Answer>, String> {
        if world.grids().is_empty() && !matches!(command, Command::AddGrid { .. }) {
            return director.apply(world, &command).map_err(|refusal| refusal.to_string());
        }
        self.count_set(cells_set(director, world, &command))?;
        self.count_spanned(cells_searched(director, world, &command))?;
        let is_narrowed = self.narrow(world, &mut command);

        let before = count_cells(world);
        let answer = director.apply(world, &command).map_err(|refusal| refusal.to_string())?;
        // A room that was saved under a higher limit can still be dug.
        if count_cells(world) > before.max(self.limits.cells) {
            return Err(format!("a room holds at most {} cells", self.limits.cells));
        }
        self.count_spanned(match (&command, &answer) {
            (Command::Nearest { count, radius, filter, .. }, Some(Answer::Nearby(found))) => {
                let reach = match found.len() < *count as usize {
                    true if is_narrowed => return Err(self.too_many_spanned()),
                    true => radius.unwrap_or(FURTHEST),
                    false => found.last().map_or(0.0, |near| near.distance),
                };
                span_around(world, reach, filter)
            }
            (_, Some(Answer::Fills(fills))) => fills.len() as f64,
            // Each step will meet the cells under a body.
            (_, Some(Answer::Spawned(body)))
            | (Command::Set { body, .. } | Command::Teleport { body, .. }, _) => {
                let mover = find(director, world, body).filter(|body| body.kind() != Kind::Static);
                let cells = mover.map(|body| span(world, body.size(), DVec2::ZERO, None));
                cells.filter(|&cells| cells > SMALL_BODY).unwrap_or(0.0)
            }
            _ => 0.0,
        })?;
        Ok(answer)
    }

    /// Cuts the radius of `nearest` to what is left, and tells whether it did. If it finds enough, the answer is the same.
    fn narrow(&self, world: &World, command: &mut Command) -> bool {
        let Command::Nearest { radius, filter, .. } = command else { return false };
        let (wanted, left) =
            (radius.unwrap_or(FURTHEST).min(FURTHEST), self.limits.query_cells as f64 - self.spanned);
        let mut reach = wanted;
        while reach > f64::EPSILON && span_around(world, reach, filter) > left {
            reach *= 0.75;
        }
        *radius = if reach < wanted { Some(reach) } else { *radius };
        reach < wanted
    }

    fn count_set(&mut self, cells: f64) -> Result<(), String> {
        self.set += cells;
        match self.limits.cells {
            most if self.set <= most as f64 => Ok(()),
            most => Err(format!("a batch sets at most {most} cells, and this one counts as {}", self.set)),
        }
    }

    fn count_spanned(&mut self, cells: f64) -> Result<(), String> {
        self.spanned += cells;
        if self.spanned <= self.limits.query_cells as f64 { Ok(()) } else { Err(self.too_many_spanned()) }
    }

    fn too_many_spanned(&self) -> String {
        format!("the queries and bodies of a batch span at most {} cells", self.limits.query_cells)
    }
}

fn cells_set(director: &Director, world: &World, command: &Command) -> f64 {
    let area = |count: [u32; 2]| count.map(|it| f64::from(it.max(THINNEST))).iter().product::<f64>();
    // To empty a rectangle takes no longer than to empty the grid.
    let cost = |count, kind: Option<u16>, held: f64| {
        if kind.is_some() { area(count) } else { area(count).min(held) }
    };
    match command {
        Command::SetCells { grid, count, kind, .. } => {
            find_grid(director, world, grid).map_or(0.0, |grid| cost(*count, *kind, grid.len() as f64))
        }
        Command::AddGrid { grid } => {
            grid.fills.iter().flatten().fold(0.0, |sum, fill| sum + cost(fill.count, fill.kind, sum))
        }
        _ => 0.0,
    }
}

/// A `ray` and the way of a `cast` are free, since they end at the first cell.
fn cells_searched(director: &Director, world: &World, command: &Command) -> f64 {
    let still = DVec2::ZERO;
    match command {
        Command::RayAll { from, to, filter } => {
            span(world, still, DVec2::from(*to) - DVec2::from(*from), filter.mask)
        }
        Command::CastAll { size, by, filter, .. } => span(world, (*size).into(), (*by).into(), filter.mask),
        Command::Cast { size, filter, .. } | Command::Overlap { size, filter, .. } => {
            span(world, (*size).into(), still, filter.mask)
        }
        Command::Within { radius, filter, .. } => span_around(world, *radius, filter),
        Command::Move { body, by } | Command::TestMove { body, by } => {
            let by = DVec2::from(*by).abs();
            find(director, world, body).map_or(0.0, |body| span(world, body.size() + by, still, None))
        }
        Command::Resize { body, size, .. } => {
            find(director, world, body).map_or(0.0, |_| span(world, (*size).into(), still, None))
        }
        Command::GetCells { grid, count: [columns, rows], .. } => {
            let filled = find_grid(director, world, grid).map_or(0, TileGrid::len);
            (f64::from(*columns) * f64::from(*rows)).min(filled as f64) / READ_AT_ONCE
        }
        _ => 0.0,
    }
}

fn find<'a>(director: &Director, world: &'a World, body: &Reference) -> Option<BodyRef<'a>> {
    world.body(director.names().find(world, body)?).ok()
}

fn find_grid<'a>(director: &Director, world: &'a World, grid: &GridReference) -> Option<&'a TileGrid> {
    world.grid(director.names().find_grid(world, grid)?).ok()
}

fn span_around(world: &World, radius: f64, filter: &Filter) -> f64 {
    span(world, DVec2::splat(2.0 * radius), DVec2::ZERO, filter.mask)
}

/// The most cells that a box can meet as it moves `by`, in the grids that have a kind in `mask`.
fn span(world: &World, size: DVec2, by: DVec2, mask: Option<u32>) -> f64 {
    let mask = mask.filter(|&mask| mask != u32::MAX);
    let is_seen =
        |grid: &&TileGrid| mask.is_none_or(|mask| grid.kinds().iter().any(|it| it.layer & mask != 0));
    let cells = |grid: &TileGrid| {
        let (size, by) = (size.max(DVec2::ZERO) / grid.cell_size() + 1.0, by.abs() / grid.cell_size());
        (size.x * size.y + by.x * size.y + by.y * size.x).min(grid.len() as f64)
    };
    world.grids().iter().filter(is_seen).map(cells).sum()
}
