//! Commands that apply whole or not at all.

use jostle::{Answer, Command, World};

use crate::base::error::Error;

/// Applies all of the commands, or none.
pub(crate) fn apply_all(world: &mut World, commands: Vec<Command>) -> Result<Vec<Answer>, Error> {
    // A refused command changes nothing, so only those before it need undoing.
    apply_or_roll_back(world, commands, Some(1), World::apply)
        .map_err(|(index, cause)| Error::BatchRefused { index, cause })
}

/// Applies the commands in order. If one fails, it puts the world back, and gives that one's index and error.
///
/// `undo_from` is the first index at which a failure can leave something to undo. A batch that ends before
/// it costs no checkpoint.
pub fn apply_or_roll_back<C, T, E>(
    world: &mut World,
    commands: Vec<C>,
    undo_from: Option<usize>,
    mut apply: impl FnMut(&mut World, C) -> Result<T, E>,
) -> Result<Vec<T>, (usize, E)> {
    let undo = undo_from.filter(|&first| first < commands.len()).map(|first| (first, world.checkpoint()));
    let answer = |(index, command)| {
        apply(world, command).map_err(|error| {
            if let Some((_, before)) = undo.as_ref().filter(|(first, _)| index >= *first) {
                world.restore(before);
            }
            (index, error)
        })
    };
    commands.into_iter().enumerate().map(answer).collect()
}
