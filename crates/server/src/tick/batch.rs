use jostle::{Answer, Command, World};

use crate::base::error::Error;

/// Applies all of the commands, or none.
pub(crate) fn apply_all(world: &mut World, commands: Vec<Command>) -> Result<Vec<Answer>, Error> {
    // A refused command changes nothing, so only those before it need undoing.
    let before = (commands.len() > 1).then(|| world.checkpoint());
    let apply = |(index, command)| {
        world.apply(command).map_err(|cause| {
            if let Some(before) = before.as_ref().filter(|_| index > 0) {
                world.restore(before);
            }
            Error::BatchRefused { index, cause }
        })
    };
    commands.into_iter().enumerate().map(apply).collect()
}
