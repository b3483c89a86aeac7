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
        _ => query(dice, world),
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
