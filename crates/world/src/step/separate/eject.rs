//! The way out of static bodies.

use jostle_math::{Length, Side, Vector};

use crate::limits::EVERYWHERE;
use crate::store::{Bodies, Record};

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
