//! The legs off the ground: straight through the air, and along the faces that turn it.

use jostle_math::Axis::{X, Y};
use jostle_math::{Axis, Length, Side, Vector};

use super::traveller::{Leg, Traveller};
use super::{Ending, Trip};
use crate::geometry::footing::{Stance, Touch};
use crate::geometry::slant::{ROUNDING, Slant, scaled_up};

impl Traveller<'_> {
    /// A box that is sliding keeps to its face, or rounding would lift it off.
    pub(super) fn set_off(&mut self) -> Option<Leg> {
        let (at, footing, rest) = (self.at(), self.trip.footing, self.rest);
        let slides_on = |(index, other)| {
            let touch = footing.on(at.slant_beside(other)?);
            let slant = touch.loose()?;
            let is_along = rest[X].abs().max(rest[Y].abs()) > ROUNDING * 2;
            (is_along && slant.shifted(rest).is_in_line()).then_some((index, touch))
        };
        match self.shapes().find_map(slides_on) {
            Some((index, touch)) => self.meet(index, touch),
            None => Some(Leg::Fly),
        }
    }

    pub(super) fn fly(&mut self) -> Option<Leg> {
        let (from, rest) = (self.course.moved, self.rest);
        let steps = rest[X].abs().max(rest[Y].abs());
        if steps == Length::ZERO {
            return None;
        }
        let sides = Axis::BOTH.map(|axis| Side::new(axis, rest[axis] > Length::ZERO));
        let point = |step| {
            let on = |side: Side| Vector::towards(side, scaled_up(rest.along(side), step, steps));
            on(sides[X]) + on(sides[Y])
        };
        let reached = self.advance((steps, 1.0), point, Self::blocked_at);
        self.rest -= self.course.moved - from;
        if reached == steps {
            return None;
        }

        // A step along one axis meets only faces that it really lies against, so no seam can catch.
        let sides = [sides[Y], sides[X]].into_iter().filter(|&side| self.rest.along(side) > Length::ZERO);
        let mut steps = sides.map(|side| Vector::towards(side, Length::STEP));
        match steps.clone().find(|&step| !self.is_clear(step)) {
            Some(step) => self.run_into(step),
            None => {
                let step = steps.next_back()?;
                (self.course.moved, self.rest) = (self.course.moved + step, self.rest - step);
                Some(Leg::Fly)
            }
        }
    }

    pub(super) fn skid(&mut self, slant: Slant, stance: Stance) -> Option<Leg> {
        let (from, rest) = (self.course.moved, self.rest);
        let (along, steps, share) = match self.trip.footing.down.filter(|_| stance == Stance::Cliff) {
            Some(down) => {
                let steps = rest.along(down).min(slant.run(down));
                (down, steps, steps.ratio(rest.along(down)))
            }
            None => {
                let (along, steps) = self.slide(slant);
                (along, steps, 1.0)
            }
        };
        if steps <= Length::ZERO {
            return (stance == Stance::Cliff).then_some(Leg::Fly);
        }
        let inward = slant.inward(along.axis().other());
        let point = |step| {
            let by = Vector::towards(along, step);
            by + Vector::towards(inward, slant.shifted(by).gap_to_line(inward.axis()))
        };
        let reached = self.advance((steps, share), point, Self::blocked_at);
        let (steps, reached) = match self.thread(slant, along, steps - reached, share) {
            Some(further) => (reached + further, reached + further),
            None => (steps, reached),
        };
        let gone = self.course.moved - from;
        self.rest = if stance == Stance::Cliff {
            let outwards = (gone - rest).along(inward).max(Length::ZERO);
            Vector::towards(along, rest.along(along) - reached) - Vector::towards(inward, outwards)
        } else {
            point(steps) - gone
        };
        if reached == steps { Some(Leg::Fly) } else { self.run_into(point(reached + Length::STEP) - gone) }
    }

    /// Which way the rest of its move takes it along a face that acts along its true normal, and how far that way.
    fn slide(&self, slant: Slant) -> (Side, Length) {
        let is_along = slant.shifted(self.rest).is_in_line();
        let travel = |axis| if is_along { self.rest[axis] } else { slant.projected(self.rest, axis) };
        let forced = Axis::BOTH.into_iter().find_map(|axis| {
            let (side, forced) = (slant.inward(axis), self.trip.forced);
            let left = (forced - self.course.moved).along(side);
            let falls_short = Vector::from_fn(travel).along(side) < left;
            (forced.along(side) > Length::ZERO && left > Length::ZERO && falls_short).then_some((side, left))
        });
        let axis = slant.main_side().axis().other();
        forced.unwrap_or((Side::new(axis, travel(axis) > Length::ZERO), travel(axis).abs()))
    }

    /// Meets whatever blocks a short `step`: a flat face before a slanted one, and then the one that is most in the way.
    fn run_into(&mut self, step: Vector) -> Option<Leg> {
        let at = self.at();
        let against = |(_, touch): &(usize, Touch)| {
            touch.slant.map_or(f64::NEG_INFINITY, |(slant, _)| slant.normal().dot(step.to_dvec2()))
        };
        let is_real = |&(index, touch): &(usize, Touch)| {
            let other = self.trip.obstacles[index].shape;
            touch.slant.is_some() || at.shared(other, touch.side.axis().other()) > Length::ZERO
        };
        let touches = self.impacts(step).map(|(index, impact)| (index, self.touch(index, impact)));
        let first = touches.filter(is_real).min_by(|a, b| against(a).total_cmp(&against(b)));
        if let Some((index, touch)) = first {
            return self.meet(index, touch);
        }
        for axis in Axis::BOTH {
            if !self.has_room(Vector::towards(Side::new(axis, true), step[axis])) {
                (self.rest[axis], self.is_cramped) = (Length::ZERO, true);
            }
        }
        Some(Leg::Fly)
    }

    fn meet(&mut self, obstacle: usize, touch: Touch) -> Option<Leg> {
        let (side, here) = (touch.side, self.course.moved);
        if touch.slant.is_none() && Some(side) != self.trip.footing.down && self.is_nudged(side) {
            return Some(Leg::Fly);
        }
        let mut met_here = self.course.hits.iter().rev().take_while(|hit| hit.before == here);
        if met_here.any(|hit| hit.obstacle == obstacle && !hit.is_underfoot) {
            self.course.ending = if self.is_cramped { Ending::Spent } else { Ending::Wedged };
            return None;
        }
        let settles = touch.loose().is_some_and(|slant| self.settles_against(slant));
        self.note(obstacle, touch, touch.loose().is_none().then_some(side), false)?;
        if settles {
            self.course.ending = Ending::Wedged;
            return None;
        }
        // Ground takes all its speed along gravity. A cliff takes only what is towards it.
        match touch.slant {
            Some((_, Stance::Loose)) => {}
            Some((_, Stance::Cliff)) if self.rest.along(side) < Length::ZERO => {}
            _ => self.rest[side.axis()] = Length::ZERO,
        }
        Some(match touch.slant {
            Some((slant, stance)) if stance != Stance::Ground => Leg::Skid(slant, stance),
            _ if Some(side) == self.trip.footing.feet() => Leg::Walk(side),
            _ => Leg::Fly,
        })
    }

    /// Whether it has slid slowly down one face, and this other one would turn it up again.
    fn settles_against(&self, slant: Slant) -> bool {
        let (Trip { by, footing, settling, .. }, rest) = (self.trip, self.rest);
        let turns_up = |down: Side| {
            let turned = Vector::from_fn(|axis| slant.projected(rest, axis));
            rest.along(down) > Length::ZERO && turned.along(down) < Length::ZERO
        };
        by[X].abs().max(by[Y].abs()) <= settling
            && self.course.hits.last().is_some_and(|hit| hit.stop.is_none())
            && footing.down.is_some_and(turns_up)
    }

    /// Shifts it past the corners that are against its `side`, if that is allowed and leaves no others there.
    fn is_nudged(&mut self, side: Side) -> bool {
        let Some(shift) = self.nudge().sidestep(side) else { return false };
        self.course.moved += shift;
        let is_past = self.impacts(Vector::towards(side, Length::STEP)).all(|(_, impact)| impact.slanted);
        self.course.moved -= shift;
        if is_past {
            self.shift(shift);
        }
        is_past
    }
}
