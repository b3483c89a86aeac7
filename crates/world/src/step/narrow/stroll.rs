//! Spots the bodies that are calm on terrain: they only fly over it, or follow its ground. As with the other tests of
//! calm, one that is in doubt is called troubled.

use jostle_math::{Aabb, Axis, Length, Side, Vector};

use crate::geometry::{Displacement, Extents, Obstacle, Runway, Shape, SideMask, Stance, Trip};
use crate::limits::MAX_MOVE;
use crate::solver::View;
use crate::step::pair::NearWall;

#[derive(Clone, Copy)]
pub(super) enum Stroll {
    /// No terrain is within its reach.
    Elsewhere,
    Troubled,
    /// With its move, and the side on which the ground holds it up.
    Calm(Displacement, Option<Side>),
}

/// `obstacles` is a buffer.
#[inline]
pub(super) fn stroll(
    view: View,
    mover: u32,
    (walls, runway): (&[NearWall], &mut Option<Runway>),
    obstacles: &mut Vec<Obstacle>,
) -> Stroll {
    if let Some(stroll) = runway.as_ref().and_then(|runway| along(view, mover, runway)) {
        return stroll;
    }
    if !walls.iter().any(|wall| wall.flags.is_terrain() && wall.is_within_reach(view, mover)) {
        return Stroll::Elsewhere;
    }
    let stroll = trace(view, mover, walls, obstacles);
    if let Stroll::Calm(moved, Some(down)) = stroll {
        *runway = survey(view, mover, walls, (moved.get(), down), obstacles);
    }
    stroll
}

#[inline]
fn along(view: View, mover: u32, runway: &Runway) -> Option<Stroll> {
    let (record, down) = (&view.bodies.movers[mover as usize], runway.down);
    let (by, across) = (record.wanted.get(), down.axis().other());
    let moved = Displacement::new(runway.follow(record.aabb.min, by[across])?);
    let (shift, aabb) = (Extents::shift(Displacement::new(by)), view.motions[mover as usize].aabb);
    let is_plain = (record.lent == Displacement::ZERO)
        & !record.unsettled
        & (shift.positive() == SideMask::leading(record.velocity))
        & (by.along(down) >= Length::ZERO)
        & (view.bodies.properties.derived(record.property_key).down(view.settings) == SideMask::only(down))
        & view.reaches[mover as usize].contains(aabb + Extents::shift(moved));
    is_plain.then_some(Stroll::Calm(moved, Some(down)))
}

/// The runway that a mover is on once it has `moved`, as far as its fat box goes.
fn survey(
    view: View,
    mover: u32,
    walls: &[NearWall],
    (moved, down): (Vector, Side),
    obstacles: &mut Vec<Obstacle>,
) -> Option<Runway> {
    let record = &view.bodies.movers[mover as usize];
    let (start, across) = (Shape::solid(record.aabb.shifted(moved)), down.axis().other());
    let footing = view.bodies.properties[record.property_key].footing(view.settings);
    let goes = moved[across] != Length::ZERO;
    obstacles.clear();
    for wall in walls {
        let shape = wall.shape(view, mover);
        let is_ground = start.slant(shape).is_none_or(|slant| footing.stance(slant) == Stance::Ground);
        if !(wall.flags.is_quiet() && !(wall.flags.is_rough() && goes) && shape.is_solid() && is_ground) {
            return None;
        }
        obstacles.push(Obstacle { shape, is_dynamic: false });
    }
    let by = Vector::towards(
        Side::new(across, moved[across] > Length::ZERO),
        if goes { MAX_MOVE } else { Length::ZERO },
    );
    Trip::plain(start, by, footing, obstacles).runway(down)
}

fn trace(view: View, mover: u32, walls: &[NearWall], obstacles: &mut Vec<Obstacle>) -> Stroll {
    let record = &view.bodies.movers[mover as usize];
    let (start, properties) = (Shape::solid(record.aabb), &view.bodies.properties[record.property_key]);
    let (footing, by) = (properties.footing(view.settings), record.wanted.get());
    let (mut is_plain, mut is_rough) = (record.lent == Displacement::ZERO, false);
    obstacles.clear();
    for (wall, shape) in NearWall::within_reach(walls, view, mover) {
        is_rough |= wall.flags.is_rough();
        is_plain &=
            wall.flags.is_quiet() && start.slant(shape).is_none_or(|it| footing.stance(it) == Stance::Ground);
        obstacles.push(Obstacle { shape, is_dynamic: false });
    }
    // The move of a soft body may go one way and its velocity the other, and a speed may be too small to move it.
    let heading = |axis: Axis| (by[axis] != Length::ZERO).then(|| Side::new(axis, by[axis] > Length::ZERO));
    let agrees = |axis: Axis| {
        heading(axis).map_or(record.velocity[axis] == 0.0, |side| record.velocity.dot(side.normal()) > 0.0)
    };
    let Some(down) =
        footing.feet().filter(|_| is_plain && !record.unsettled && Axis::BOTH.into_iter().all(agrees))
    else {
        return Stroll::Troubled;
    };
    if is_rough && heading(down.axis().other()).is_some() {
        return Stroll::Troubled;
    }

    Shape::join_stairs(start, obstacles, |obstacle| &mut obstacle.shape);
    let touch = |at: Shape, obstacle: &Obstacle| at.touch(obstacle.shape, footing).map(|touch| touch.side);
    let snaps = properties.snap > Length::ZERO
        && by.along(down) >= Length::ZERO
        && obstacles.iter().any(|obstacle| touch(start, obstacle) == Some(down));
    let (snap, allowance) =
        (if snaps { properties.snap } else { Length::ZERO }, properties.allowance(record.aabb.size()));
    let room = view.leeway(mover).around(Aabb::at(Vector::ZERO));
    let course = Trip { allowance, snap, room, ..Trip::plain(start, by, footing, obstacles) }.follow();

    let (end, is_held) = (start.shifted(course.moved), !course.hits.is_empty());
    let arrives = |obstacle: &Obstacle| {
        touch(end, obstacle)
            .is_some_and(|side| heading(side.axis()) == Some(side) && !(is_held && side == down))
    };
    let is_calm = course.hits.iter().all(|hit| hit.stop == Some(down))
        && course.moved[down.axis().other()] == by[down.axis().other()]
        && (course.has_walked || (!is_held && course.moved == by))
        && !course.is_roundabout(record.aabb.size())
        && !obstacles.iter().any(arrives);
    if is_calm {
        Stroll::Calm(Displacement::new(course.moved), is_held.then_some(down))
    } else {
        Stroll::Troubled
    }
}
