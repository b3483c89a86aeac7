//! The way out of static and kinematic bodies.

use jostle_math::{Aabb, Length, Side, Vector};

use crate::geometry::Shape;
use crate::kind::Kind;
use crate::limits::EVERYWHERE;
use crate::solver::CROWD;
use crate::store::{Bodies, Record, Space};

/// The shortest push, on one axis, that frees `record` from every static body; zero if it is in none, or
/// if that is more than its `max_eject`.
pub(super) fn way_out(bodies: &Bodies, record: &Record) -> Vector {
    // Always extending the shortest try keeps the search from running the length of a tiled floor.
    let mut tries = Side::ALL.map(|towards| Some((Length::ZERO, towards)));
    while let Some((distance, towards)) = tries.into_iter().flatten().min()
        && bodies.properties[record.property_key].may_eject(distance)
    {
        let push = Vector::towards(towards, distance);
        let pushed = Record { aabb: record.aabb.shifted(push), ..*record };
        let mut further = Length::ZERO;
        let table = &bodies.properties;
        bodies.statics.search(bodies.noticed_by(record), pushed.aabb, |_, wall| {
            if pushed.is_inside(wall, table) {
                further = further.max(-pushed.shape(table).gap(towards.opposite(), wall.shape(table)));
            }
        });
        let in_range = EVERYWHERE.contains(pushed.aabb);
        if in_range && further == Length::ZERO {
            return push;
        }
        tries[towards as usize] = in_range.then_some((distance + further, towards));
    }
    Vector::ZERO
}

/// If a body of a crowd is more than a quarter into a kinematic one, where the shortest push out of that would put it,
/// as far as static bodies allow.
pub(super) fn out_of_press(space: Space, record: &Record) -> Option<Aabb> {
    let (table, own, mut deepest) = (&space.properties, Shape::solid(record.aabb), None);
    space.search(space.noticed_by(record), record.aabb, |_, other| {
        if other.kind == Kind::Kinematic && record.is_inside(other, table) {
            deepest =
                deepest.max(own.shortest_push(other.shape(table)).map(|push| (push.distance, push.towards)));
        }
    });
    let (mut distance, towards) = deepest?;
    let is_deep =
        distance > record.aabb.size()[towards.axis()] / 4 && table[record.property_key].may_eject(distance);
    if !is_deep || !space.is_in_crowd(record, CROWD) {
        return None;
    }
    space.statics.search(
        space.noticed_by(record),
        record.aabb.swept(Vector::towards(towards, distance)),
        |_, wall| {
            let gap = own.clearance(towards, wall.shape(table)).filter(|_| record.blocks(wall, table));
            distance = gap.map_or(distance, |gap| gap.min(distance));
        },
    );
    Some(record.aabb.shifted(Vector::towards(towards, distance)))
}
