//! Moves one body at once, while all others stand still.

use jostle_math::{Aabb, Axis, DVec2, Impact, Length, Side, Vector, Xy};

use super::core::World;
use crate::body::Relation;
use crate::command::Command;
use crate::error::Error;
use crate::geometry::{Nudge, Obstacle, Path, nudge};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::limits;
use crate::query::{Hit, hit_order};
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
        space.read().search(path.start.swept(path.moved), |_, other| {
            if record.relation(other, &space.properties) == Relation::Detecting
                && let Some(impact) = path.sweep(&Path::straight(other.aabb, Vector::ZERO))
            {
                meetings.crossed.extend(Meeting::new(record, impact.side, other, &space.properties));
            }
        });
        if let Some(mover) = space.mover(place) {
            space.relocate(mover, path.end());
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
        let properties = &bodies.properties[record.properties];
        let reach = record.aabb.swept(by).grown(nudge::range(properties.nudge, by));

        // A kinematic body that is moved this way is a character, so walls stop it too.
        let mut near: Vec<&Record> = Vec::new();
        self.space().search(reach, |_, other| {
            let blocks = record.meets(other, &bodies.properties)
                && !properties.sensor
                && !bodies.properties[other.properties].sensor;
            near.extend(blocks.then_some(other));
        });
        let is_solid = |other: &Record| {
            bodies.properties[other.properties].one_way.is_none() && properties.one_way.is_none()
        };
        let first_hit = |path: &Path| {
            let hits = near.iter().filter_map(|&other| {
                let impact = match path.start.shortest_push(other.aabb) {
                    None => path.sweep(&Path::straight(other.aabb, Vector::ZERO))?,
                    Some(way_out) => deeper(path, way_out.towards.opposite())
                        .filter(|_| record.aabb.overlaps(other.aabb) && is_solid(other))?,
                };
                let stops = bodies.properties[other.properties].stops(impact.side)
                    && properties.stops(impact.side.opposite());
                stops.then_some((impact, other))
            });
            hits.min_by_key(|&(impact, other)| hit_order(&(impact, Collider::of(other, &bodies.properties))))
        };
        let hit = |path: &Path, (impact, other): (Impact, &Record)| {
            Hit::new(
                Collider::of(other, &bodies.properties),
                impact,
                (path.start.min + path.progress(impact.fraction)).to_dvec2(),
            )
        };

        let (mut path, mut hits) = (Path::straight(record.aabb, by), Vec::new());
        while let Some((impact, other)) = first_hit(&path) {
            let (axis, gap) = (impact.side.axis(), record.aabb.gap(impact.side, other.aabb));
            path.moved[axis] = Vector::towards(impact.side, gap.max(Length::ZERO))[axis];
            hits.retain(|earlier: &Hit| earlier.side.axis() != axis);
            hits.push(hit(&path, (impact, other)));
        }

        let obstacle =
            |other: &&Record| Obstacle { aabb: other.aabb, properties: &bodies.properties[other.properties] };
        let obstacles: Vec<_> = near.iter().map(obstacle).collect();
        let nudge = Nudge {
            path,
            allowance: properties.nudge,
            down: properties.down(settings),
            reach,
            obstacles: &obstacles,
        };
        if let Some((moved, side)) = Axis::BOTH.into_iter().find_map(|axis| nudge.past(axis)) {
            path.moved = moved;
            hits.retain(|hit| hit.side != side.opposite());
            let rest = Path::straight(path.end(), Vector::towards(side, (by - moved).along(side)));
            if let Some((impact, other)) = first_hit(&rest).filter(|_| rest.moved.along(side) > Length::ZERO)
            {
                hits.push(Hit {
                    fraction: moved.along(side).ratio(by.along(side)),
                    ..hit(&rest, (impact, other))
                });
            }
        }
        let end: Aabb = limits::in_range(path.end())?;
        Ok((path, Move { min: end.min.to_dvec2(), hits }))
    }
}

/// A body that starts inside another may leave it or slide along it, but is stopped at once going `inwards`.
fn deeper(path: &Path, inwards: Side) -> Option<Impact> {
    (path.moved.along(inwards) > Length::ZERO).then_some(Impact::at_start(inwards))
}
