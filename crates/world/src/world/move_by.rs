//! Moves one body at once, while all others stand still.

use jostle_math::{DVec2, Xy};

use super::core::World;
use crate::body::Relation;
use crate::command::Command;
use crate::error::Error;
use crate::geometry::{Nudge, Path, Slide, nudge};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::limits;
use crate::query::Hit;
use crate::state::{Meeting, State};
use crate::store::{Collider, Record, SpaceMut};

/// Where a [move](World::move_by) ends, and what it ran into.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// The body's `min` after the move.
    pub min: DVec2,
    /// What stopped it, in order: at most one body on each axis.
    pub hits: Vec<Hit>,
}

impl World {
    /// Moves a body now, sliding along what it meets, by the rules of one-way bodies and the nudge.
    ///
    /// It pushes nothing and keeps its velocity. Sensors that it crosses report in the next step.
    ///
    /// ```
    /// use jostle::{Body, Side, World};
    ///
    /// let mut world = World::builder().build()?;
    /// world.spawn(Body::fixed([-50, -1], [100, 1]))?;
    /// let hero = world.spawn(Body::dynamic([0, 1], [1, 1]))?;
    ///
    /// let moved = world.move_by(hero, [10, -5])?;
    /// assert_eq!(moved.min, [10.0, 0.0].into());
    /// assert_eq!(moved.hits[0].side, Side::PosY);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it does not exist or is static, or would end out of range.
    #[doc(alias = "move", alias = "move_and_slide")]
    pub fn move_by(&mut self, id: BodyId, by: impl Xy) -> Result<Move, Error> {
        let place = self.place(id)?;
        let by = by.to_dvec2();
        let (path, moved) = self.plan_move(id, by)?;
        let State { bodies, meetings, walks, .. } = &mut self.state;
        let mut space = SpaceMut::new(bodies, &mut self.index);
        let record = &space[place];
        space.read().search(space.noticed_by(record), path.bounds(), |_, other| {
            if record.relation(other, &space.properties) == Relation::Detecting
                && let Some(impact) = path.sweep(&Path::still(other.shape(&space.properties)))
            {
                meetings.crossed.extend(Meeting::new(record, impact.side, other, &space.properties));
            }
        });
        if let Some(mover) = space.wake_at(place) {
            space.relocate(mover, path.end().bounds());
        }
        walks.add(id, path.moved);
        self.note(Command::Move { body: id, by });
        Ok(moved)
    }

    /// What [`move_by`](Self::move_by) would do, without doing it.
    ///
    /// # Errors
    /// As for `move_by`.
    pub fn test_move(&self, id: BodyId, by: impl Xy) -> Result<Move, Error> {
        self.plan_move(id, by.to_dvec2()).map(|(_, moved)| moved)
    }

    fn plan_move(&self, id: BodyId, by: DVec2) -> Result<(Path, Move), Error> {
        let (record, by) = (self.record(id)?, limits::offset("by", by)?);
        if record.kind == Kind::Static {
            return Err(Error::WrongKind { name: "move", kind: record.kind });
        }
        let State { bodies, settings, .. } = &self.state;
        let properties = &bodies.properties[record.property_key];
        let allowance = properties.allowance(record.aabb.size());
        let reach = record.aabb.swept(by).grown(nudge::range(allowance, by));

        // A kinematic body that is moved this way is a character, so walls stop it too.
        let mut near: Vec<&Record> = Vec::new();
        self.space().search(
            |tag| tag.categories & properties.mask != 0,
            reach,
            |_, other| {
                let its = &bodies.properties[other.property_key];
                let passes = properties.sensor || its.sensor || (properties.soft && its.soft);
                near.extend((!passes && record.meets(other, &bodies.properties)).then_some(other));
            },
        );
        // Ties go by place, so that spawn order does not decide.
        near.sort_unstable_by_key(|other| (other.aabb, other.id));
        let obstacles: Vec<_> = near.iter().map(|other| other.obstacle(&bodies.properties)).collect();

        let Slide { path, hits } = Slide::along(Nudge {
            path: Path::straight(record.shape(&bodies.properties), by),
            allowance,
            down: properties.down(settings),
            reach,
            obstacles: &obstacles,
        });
        let hits = hits.into_iter().map(|hit| {
            Hit::new(Collider::of(near[hit.obstacle], &bodies.properties), hit.impact, hit.at.to_dvec2())
        });
        Ok((path, Move { min: limits::in_range(path.end().bounds())?.min.to_dvec2(), hits: hits.collect() }))
    }
}
