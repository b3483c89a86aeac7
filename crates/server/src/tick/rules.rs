use jostle::World;

/// Any error, so that `?` works in [`Rules`].
pub type RulesError = Box<dyn std::error::Error + Send + Sync>;

/// A game's own logic, run on each tick. An error or a panic ends the room, and no other.
///
/// A closure serves as [`before_step`](Self::before_step), and `()` as no rules. The room's ticks and
/// calls wait for them, so they should wait for nothing, be it a disk, a socket or a lock that is held for long.
///
/// ```
/// use jostle::{EventKind, World};
/// use jostle_server::{Rules, RulesError};
///
/// struct Coins {
///     score: u32,
/// }
///
/// impl Rules for Coins {
///     fn before_step(&mut self, world: &mut World) -> Result<(), RulesError> {
///         let touched = world.events().find(|event| event.kind == EventKind::Enter);
///         if let Some(coin) = touched.map(|event| event.body) {
///             world.remove(coin)?;
///             self.score += 1;
///         }
///         Ok(())
///     }
/// }
/// ```
#[expect(unused_variables, reason = "the defaults do nothing")]
pub trait Rules: Send + 'static {
    /// Runs after the tick's commands. The step to come is `world.tick().next()`.
    ///
    /// # Errors
    /// Any that should end the room.
    fn before_step(&mut self, world: &mut World) -> Result<(), RulesError> {
        Ok(())
    }

    /// Runs after the step, and before subscribers hear of it.
    ///
    /// # Errors
    /// Any that should end the room.
    fn after_step(&mut self, world: &mut World) -> Result<(), RulesError> {
        Ok(())
    }
}

impl Rules for () {}

impl<F: FnMut(&mut World) -> Result<(), RulesError> + Send + 'static> Rules for F {
    fn before_step(&mut self, world: &mut World) -> Result<(), RulesError> {
        self(world)
    }
}

impl Rules for Box<dyn Rules> {
    fn before_step(&mut self, world: &mut World) -> Result<(), RulesError> {
        self.as_mut().before_step(world)
    }

    fn after_step(&mut self, world: &mut World) -> Result<(), RulesError> {
        self.as_mut().after_step(world)
    }
}
