//! Carrying out a command.

use super::core::World;
use crate::command::{Answer, Command};
use crate::error::Error;

impl World {
    /// Carries out a command.
    ///
    /// # Errors
    /// Those of the method that it stands for.
    pub fn apply(&mut self, command: Command) -> Result<Answer, Error> {
        let done = |()| Answer::Done;
        match command {
            Command::Spawn { body } => self.spawn(body).map(Answer::Spawned),
            Command::Remove { body } => self.remove(body).map(done),
            Command::Set { body, to } => self.set(body, |body| *body = to).map(done),
            Command::SetVelocity { body, velocity } => self.set_velocity_parts(body, velocity).map(done),
            Command::Impulse { body, impulse } => self.impulse(body, impulse).map(done),
            Command::Teleport { body, min } => self.teleport(body, min).map(done),
            Command::MoveTo { body, min } => self.move_to(body, min).map(done),
            Command::Move { body, by } => self.move_by(body, by).map(|moved| Answer::Hits(moved.hits)),
            Command::TestMove { body, by } => self.test_move(body, by).map(|moved| Answer::Hits(moved.hits)),
            Command::Resize { body, size, anchor } => match self.resize(body, size, anchor) {
                Err(Error::NoRoom { .. }) => Ok(Answer::Resized(false)),
                resized => resized.map(|()| Answer::Resized(true)),
            },
            Command::DropThrough { body } => self.drop_through(body).map(|_| Answer::Done),
            Command::SetGravity { gravity } => self.set_gravity(gravity).map(done),
            Command::Ray { from, to, filter } => self.ray(from, to, filter).map(Answer::Hit),
            Command::RayAll { from, to, filter } => self.ray_all(from, to, filter).map(Answer::Hits),
            Command::Cast { min, size, by, filter } => self.cast(min, size, by, filter).map(Answer::Hit),
            Command::CastAll { min, size, by, filter } => {
                self.cast_all(min, size, by, filter).map(Answer::Hits)
            }
            Command::Overlap { min, size, filter } => self.overlap(min, size, filter).map(Answer::Bodies),
            Command::Point { at, filter } => self.point(at, filter).map(Answer::Bodies),
            Command::Within { at, radius, filter } => self.within(at, radius, filter).map(Answer::Bodies),
            Command::Nearest { at, count, radius, filter } => {
                self.nearest(at, count, radius, filter).map(Answer::Nearby)
            }
            Command::AddGrid { min, cell } => self.add_grid(min, cell).map(Answer::Grid),
            Command::RemoveGrid { grid } => self.remove_grid(grid).map(done),
            Command::AddCellKind { grid, kind } => self.add_cell_kind(grid, kind).map(Answer::CellKind),
            Command::SetCells { grid, at, count, kind } => self.set_cells(grid, at, count, kind).map(done),
            Command::GetCells { grid, at, count } => {
                self.grid(grid).map(|it| Answer::Fills(it.fills_in(at, count)))
            }
            Command::SuspendRegion { min, size } => self.suspend_region(min, size).map(done),
            Command::ResumeRegion { min, size } => self.resume_region(min, size).map(done),
        }
    }
}
