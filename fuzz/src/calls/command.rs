//! Edits and queries from bytes.

use jostle::{Body, Command, DVec2, Filter, Tick, World};

use super::body::alter;
use super::dice::Dice;

/// Any but a spawn.
pub fn any(dice: &mut Dice, world: &World) -> Command {
    let body = dice.id(world);
    let mut to = world.body(body).map_or(Body::dynamic([0, 0], [1, 1]), |body| body.to_body());
    match dice.below(16) {
        0 => Command::SetVelocity { body, velocity: dice.velocity().to_array().map(Some) },
        1 => Command::SetVelocity { body, velocity: [Some(dice.velocity().x), None] },
        2 => Command::Impulse { body, impulse: dice.velocity() * to.mass },
        3 => Command::Teleport { body, min: dice.place(world, to.size) },
        4 => Command::MoveTo { body, min: to.min + dice.offset() },
        5 | 6 => Command::Move { body, by: dice.offset() },
        7 => Command::TestMove { body, by: dice.offset() },
        8 => Command::Resize { body, size: dice.size(), anchor: dice.side() },
        9 => Command::DropThrough { body },
        10 => Command::SetGravity { gravity: dice.gravity() },
        11 => Command::Remove { body },
        12 | 13 => {
            alter(dice, world, &mut to);
            Command::Set { body, to }
        }
        14 if dice.one_in(2) => tiles(dice, world),
        _ => query(dice, world),
    }
}

/// An edit of a grid, or of the suspended region.
fn tiles(dice: &mut Dice, world: &World) -> Command {
    let size = dice.size();
    let min = dice.place(world, size);
    let Some(grid) = world.grids().get(dice.below(2)) else { return Command::AddGrid { min, cell: size } };
    let (id, at) = (grid.id(), grid.cell_at(min).unwrap_or([i32::MAX; 2]));
    match dice.below(8) {
        0 => dice.pick([Command::RemoveGrid { grid: id }, Command::ResumeRegion { min, size }]),
        1 => Command::SuspendRegion { min, size },
        choice if choice == 2 || grid.kinds().is_empty() => {
            let mut kind = Body::fixed([0, 0], grid.cell_size());
            alter(dice, world, &mut kind);
            Command::AddCellKind { grid: id, kind }
        }
        _ => {
            let count = dice.pick([[1, 1], [5, 1], [2, 3], [0, 1]]);
            Command::SetCells { grid: id, at, count, kind: dice.pick([Some(0), None, Some(1), Some(2)]) }
        }
    }
}

fn query(dice: &mut Dice, world: &World) -> Command {
    let (size, by, mut filter) = (dice.size(), dice.offset(), Filter::default());
    let (min, at) = (dice.place(world, size), dice.place(world, DVec2::ZERO));
    filter.sensors = dice.one_in(2);
    filter.one_ways = !dice.one_in(3);
    filter.as_of = dice.one_in(3).then(|| Tick(world.tick().0.saturating_sub(dice.below(4) as u64)));
    let (radius, count) = (dice.length(), dice.pick([1, 0, 3, usize::MAX]));
    dice.pick([
        Command::Ray { from: min, to: at, filter },
        Command::RayAll { from: min, to: at, filter },
        Command::Cast { min, size, by, filter },
        Command::CastAll { min, size, by, filter },
        Command::Overlap { min, size, filter },
        Command::Point { at, filter },
        Command::Within { at, radius, filter },
        Command::Nearest { at, count, radius, filter },
    ])
}
