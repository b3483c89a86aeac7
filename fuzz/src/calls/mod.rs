//! Turns bytes into calls on a world. Set `JOSTLE_FUZZ_SHOW` to have them printed.

mod body;
mod command;
mod dice;
mod trio;

use jostle::{Axis, Command, World};

use self::dice::Dice;
use self::trio::Trio;

/// A little over the size from which an island is solved as a crowd.
const MOST_BODIES: usize = 80;

pub fn play(bytes: &[u8]) {
    let mut dice = Dice::new(bytes);
    let Some(mut trio) = settings(&mut dice).map(Trio::new) else { return };
    while !dice.is_spent() && !trio.is_tired() {
        let room = MOST_BODIES.saturating_sub(trio.world().len());
        match dice.below(32) {
            0..10 if room > 0 => trio.apply(Command::Spawn { body: body::any(&mut dice, trio.world()) }),
            10 => spawn_block(&mut dice, &mut trio, room),
            11..17 => trio.step(dice.pick([1, 1, 2, 3, 5, 17, 33])),
            17 => trio.fork_by_clone(),
            18 => trio.fork_by_snapshot(),
            19 if dice.one_in(2) => trio.remember(),
            19 => trio.roll_back(),
            _ => trio.apply(command::any(&mut dice, trio.world())),
        }
    }
    trio.finish();
}

fn settings(dice: &mut Dice) -> Option<World> {
    let mut builder =
        World::builder().tick_rate(dice.tick_rate).gravity(dice.gravity()).history(dice.below(4));
    if dice.one_in(8) {
        builder = builder.bounds(dice.origin - dice.size(), dice.size());
    }
    trio::show(format_args!("{builder:?}"));
    builder.build().ok()
}

/// Rows of like bodies, which would take the fuzzer long to line up one by one.
fn spawn_block(dice: &mut Dice, trio: &mut Trio, room: usize) {
    let first = body::any(dice, trio.world());
    let (count, columns) = (dice.pick([2, 3, 4, 6, 9, 14, 14, 70]), dice.pick([1, 2, 3, 9, 70]));
    let pitch = first.size + dice.pick([0.0, 0.0, 0.000001, 0.25]);
    for index in 0..room.min(count) {
        let mut body = first;
        body.min[Axis::X] += pitch.x * (index % columns) as f64;
        body.min[Axis::Y] += pitch.y * (index / columns) as f64;
        trio.apply(Command::Spawn { body });
    }
}
