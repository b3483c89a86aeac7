//! Carrying out commands that call bodies by name.

mod grids;

use std::ops::ControlFlow;

use jostle::{BodyId, Tick, World};
use serde::{Deserialize, Serialize};

use crate::json::{Answer, Body, Command, Cue, Filter, Reference};
use crate::script::Script;
use crate::waiting::Waiting;
use crate::{CommandError, Names, ScriptError};

/// All of a running scene that is not in its world: the names of the bodies, and what is left of the script.
///
/// Saved in a self-describing format such as JSON, it goes on with a restored world from that world's tick.
///
/// ```
/// use jostle::World;
/// use jostle_scene::Director;
///
/// let (mut world, mut director) = (World::builder().build()?, Director::default());
/// let spawn = r#"{"do": "spawn", "body": {"name": "hero", "min": [0, 0], "size": [1, 2]}}"#;
/// director.apply(&mut world, &serde_json::from_str(spawn)?)?;
///
/// let look = r#"{"do": "overlap", "min": [-5, -5], "size": [10, 10]}"#;
/// let answer = director.apply(&mut world, &serde_json::from_str(look)?)?;
/// assert_eq!(serde_json::to_string(&answer)?, r#"["hero"]"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Director {
    names: Names,
    waiting: Waiting,
    script: Script,
}

impl Director {
    /// A director with this script, who knows no names yet.
    pub(crate) fn new(script: Vec<Cue>) -> Self {
        Self { script: script.into(), ..Self::default() }
    }

    /// The names of the bodies.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The cues that have not had their last tick, in their original order.
    pub(crate) fn script(&self) -> impl Iterator<Item = &Cue> {
        self.script.cues()
    }

    /// Names a body, or renames it.
    ///
    /// # Errors
    /// If the body is not in the world, or another there has the name.
    pub fn set_name(&mut self, world: &mut World, id: BodyId, name: &str) -> Result<(), CommandError> {
        world.body(id)?;
        self.names.check_free(world, name, Some(id))?;
        self.names.insert(id, name);
        self.announce(world, &name.into())
    }

    /// Applies the script's commands for the world's next tick. Call it once before each step.
    ///
    /// Gives the answers of the queries, moves and resizes among them, in order.
    ///
    /// # Errors
    /// At the first command that fails. Those before it have been applied.
    pub fn apply_script(&mut self, world: &mut World) -> Result<Vec<Answer>, ScriptError> {
        let mut answers = Vec::new();
        self.play_script(world, |answer| {
            answers.extend(answer.filter(|answer| {
                !matches!(answer, Answer::Spawned(_) | Answer::Grid { .. } | Answer::CellKind { .. })
            }));
            ControlFlow::Continue(())
        })?;
        Ok(answers)
    }

    /// As [`apply_script`](Self::apply_script), but it hands over each command's answer, and can be broken off.
    ///
    /// # Errors
    /// At the first command that fails.
    pub fn play_script(
        &mut self,
        world: &mut World,
        mut take: impl FnMut(Option<Answer>) -> ControlFlow<()>,
    ) -> Result<(), ScriptError> {
        self.names.sweep(world);
        let tick = world.tick().next();
        for command in self.script.advance_to(tick) {
            let failed =
                |cause| ScriptError { tick, command: command.verb(), body: command.subject(), cause };
            if take(self.carry_out(world, &command).map_err(failed)?).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Carries out one command now. An edit with nothing to tell gives `None`.
    ///
    /// # Errors
    /// If it refers to a body that is neither in the world nor to come from the script, if it gives a name
    /// that is taken, or if the world refuses it.
    pub fn apply(&mut self, world: &mut World, command: &Command) -> Result<Option<Answer>, CommandError> {
        let as_of = command.filter().and_then(|filter| filter.as_of);
        let unknown =
            |body: &&Reference| !self.knows(world, body) && self.find_as_of(world, body, as_of).is_none();
        match command.references().find(unknown) {
            Some(body) => Err(CommandError::NoSuchBody(body.clone())),
            None => self.carry_out(world, command),
        }
    }

    pub(crate) fn knows(&self, world: &World, body: &Reference) -> bool {
        self.names.find(world, body).is_some() || self.script.may_define(body) || self.may_fill(world, body)
    }

    /// A query of the past may mean a body that has been removed since.
    fn find_as_of(&self, world: &World, body: &Reference, as_of: Option<Tick>) -> Option<BodyId> {
        as_of.and_then(|tick| self.names.recall(world, body, tick)).or_else(|| self.names.find(world, body))
    }

    /// Each body whose `chase`, `ignore` or `attach` is held back, with that key and the body that it waits for.
    pub(crate) fn awaited(&self) -> impl Iterator<Item = (BodyId, &'static str, &Reference)> {
        self.waiting.iter()
    }

    fn carry_out(&mut self, world: &mut World, command: &Command) -> Result<Option<Answer>, CommandError> {
        use jostle::Command as To;
        let id = |body: &Reference| {
            self.names.find(world, body).ok_or_else(|| CommandError::NoSuchBody(body.clone()))
        };
        let among = |filter: &Filter| filter.to_filter(|body| self.find_as_of(world, body, filter.as_of));
        let grid_id = |grid| self.grid_id(world, grid);
        let xy = |pair: &[f64; 2]| jostle::DVec2::from(*pair);

        let command = match command {
            Command::Spawn { body } => {
                let id = self.spawn(world, body)?;
                return Ok(Some(Answer::Spawned(self.names.refer(id))));
            }
            Command::Set { body, keys } => return self.set(world, id(body)?, keys).map(|()| None),
            Command::Remove { body } => {
                let body = id(body)?;
                self.waiting.release(body);
                To::Remove { body }
            }
            Command::SetVelocity { body, velocity } => {
                To::SetVelocity { body: id(body)?, velocity: *velocity }
            }
            Command::Impulse { body, impulse } => To::Impulse { body: id(body)?, impulse: xy(impulse) },
            Command::Teleport { body, min } => To::Teleport { body: id(body)?, min: xy(min) },
            Command::MoveTo { body, min } => To::MoveTo { body: id(body)?, min: xy(min) },
            Command::Move { body, by } => To::Move { body: id(body)?, by: xy(by) },
            Command::TestMove { body, by } => To::TestMove { body: id(body)?, by: xy(by) },
            Command::Resize { body, size, anchor } => {
                To::Resize { body: id(body)?, size: xy(size), anchor: *anchor }
            }
            Command::DropThrough { body } => To::DropThrough { body: id(body)? },
            Command::SetGravity { gravity } => To::SetGravity { gravity: xy(gravity) },
            Command::Ray { from, to, filter } => {
                To::Ray { from: xy(from), to: xy(to), filter: among(filter) }
            }
            Command::RayAll { from, to, filter } => {
                To::RayAll { from: xy(from), to: xy(to), filter: among(filter) }
            }
            Command::Cast { min, size, by, filter } => {
                To::Cast { min: xy(min), size: xy(size), by: xy(by), filter: among(filter) }
            }
            Command::CastAll { min, size, by, filter } => {
                To::CastAll { min: xy(min), size: xy(size), by: xy(by), filter: among(filter) }
            }
            Command::Overlap { min, size, filter } => {
                To::Overlap { min: xy(min), size: xy(size), filter: among(filter) }
            }
            Command::Point { at, filter } => To::Point { at: xy(at), filter: among(filter) },
            Command::Within { at, radius, filter } => {
                To::Within { at: xy(at), radius: *radius, filter: among(filter) }
            }
            Command::Nearest { at, count, radius, filter } => To::Nearest {
                at: xy(at),
                count: *count as usize,
                radius: radius.unwrap_or(f64::INFINITY),
                filter: among(filter),
            },
            Command::AddGrid { grid } => {
                let id = self.add_grid(world, grid)?;
                return Ok(Some(Answer::Grid { grid: self.names.refer_to_grid(id) }));
            }
            Command::RemoveGrid { grid } => To::RemoveGrid { grid: grid_id(grid)? },
            Command::AddCellKind { grid, kind } => {
                let grid = grid_id(grid)?;
                To::AddCellKind { grid, kind: self.cell_kind(world, grid, kind)? }
            }
            &Command::SetCells { ref grid, at, count, kind } => {
                To::SetCells { grid: grid_id(grid)?, at, count, kind }
            }
            &Command::GetCells { ref grid, at, count } => To::GetCells { grid: grid_id(grid)?, at, count },
            Command::SuspendRegion { min, size } => To::SuspendRegion { min: xy(min), size: xy(size) },
            Command::ResumeRegion { min, size } => To::ResumeRegion { min: xy(min), size: xy(size) },
        };
        let answer = world.apply(command)?;
        if matches!(command, To::SetCells { .. }) {
            self.announce_cells(world)?;
        }
        Ok(Answer::new(&answer, &self.names))
    }

    pub(crate) fn spawn(&mut self, world: &mut World, keys: &Body) -> Result<BodyId, CommandError> {
        if let Some(name) = keys.new_name() {
            self.names.check_free(world, name, None)?;
        }
        let id = world.spawn(keys.to_body(|body| self.names.find(world, body))?)?;
        self.note(world, id, keys)?;
        self.announce(world, &id.into())?;
        Ok(id)
    }

    fn set(&mut self, world: &mut World, id: BodyId, keys: &Body) -> Result<(), CommandError> {
        if let Some(name) = keys.new_name() {
            self.names.check_free(world, name, Some(id))?;
        }
        let to = keys.over(world.body(id)?.to_body(), |body| self.names.find(world, body))?;
        world.set(id, |body| *body = to)?;
        self.note(world, id, keys)
    }

    /// Keeps those of a body's keys that the world could not take: its name, and links to absent bodies.
    fn note(&mut self, world: &mut World, id: BodyId, keys: &Body) -> Result<(), CommandError> {
        self.waiting.update(id, keys, |body| self.names.find(world, body).is_none());
        match &keys.name {
            Some(Some(name)) => self.set_name(world, id, name)?,
            Some(None) => self.names.remove(id),
            None => {}
        }
        Ok(())
    }

    /// Completes the links that waited for this body.
    fn announce(&mut self, world: &mut World, arrival: &Reference) -> Result<(), CommandError> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        for waiter in self.waiting.waiters(arrival) {
            let keys = self.waiting.release(waiter);
            if world.contains(waiter) {
                self.set(world, waiter, &keys).map_err(|error| match error {
                    CommandError::World(cause) => {
                        CommandError::Link { waiter: self.names.refer(waiter), cause }
                    }
                    other => other,
                })?;
            }
        }
        Ok(())
    }
}
