//! The legs over the ground, which keep a box's pace across gravity and find its height.

use jostle_math::{Impact, Length, Side, Vector};

use super::Ending;
use super::traveller::{Leg, Traveller};
use crate::geometry::footing::{Stance, Touch};
use crate::geometry::shape::{CRACK, Shape};
use crate::util::float::lesser;

/// What it stands on, as it goes one way.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub(super) obstacle: usize,
    pub(super) touch: Touch,
    /// Its rise over its run, that way.
    gradient: f64,
    /// How far that holds.
    pub(super) run: Length,
}

impl Ground {
    /// The move that takes a box on it so far `ahead`.
    #[inline]
    pub(super) fn point(self, down: Side, ahead: Side, step: Length) -> Vector {
        let by = Vector::towards(ahead, step);
        let fall = self.touch.slant.map(|(slant, _)| slant.shifted(by).gap_to_line(down.axis()));
        by + Vector::towards(down, fall.unwrap_or_default())
    }
}

impl Traveller<'_> {
    #[inline]
    pub(super) fn walk(&mut self, down: Side) -> Option<Leg> {
        let across = down.axis().other();
        let ahead = Side::new(across, self.rest[across] > Length::ZERO);
        let Some(ground) = self.ground(down, ahead) else {
            if !self.course.has_walked {
                return Some(if self.course.hits.is_empty() { Leg::Start } else { Leg::Fly });
            }
            let most = self.trip.snap.max(self.trip.allowance[down.axis()].min(CRACK));
            let has_dropped = self.drop(down, most).is_some_and(|(_, depth)| depth > Length::ZERO);
            return Some(if has_dropped { Leg::Walk(down) } else { Leg::Fly });
        };
        self.course.has_walked = true;
        if self.course.hits.last().is_none_or(|last| last.obstacle != ground.obstacle) {
            self.note(ground.obstacle, ground.touch, Some(down), true)?;
        }
        self.rest[down.axis()] = Length::ZERO;
        let left = self.rest.along(ahead);
        if left == Length::ZERO {
            return None;
        }

        let point = |step| ground.point(down, ahead, step);
        let (from, steps) = (self.course.moved, left.min(ground.run));
        let blocked_at = |this: &Self, by| {
            this.ledges(down, ahead, by).map(|(_, it)| it.fraction).chain(this.blocked_at(by)).reduce(lesser)
        };
        let reached = self.advance((steps, steps.ratio(left)), point, blocked_at);
        self.rest -= Vector::towards(ahead, reached);
        if reached == steps {
            // Only at the end of a piece of ground is there more to find out.
            return (steps == ground.run).then_some(Leg::Walk(down));
        }
        if let Some((slant, _)) = ground.touch.slant
            && let Some(further) = self.thread(slant, ahead, steps - reached, steps.ratio(left))
        {
            self.rest -= Vector::towards(ahead, further);
            if further == Length::ZERO {
                self.course.ending = Ending::Rounded;
            }
            return (further > Length::ZERO).then_some(Leg::Walk(down));
        }
        // It has come to the foot of a slope.
        if reached > Length::ZERO
            && self.ground(down, ahead).is_some_and(|next| next.gradient > ground.gradient)
        {
            return Some(Leg::Walk(down));
        }
        self.step_on(down, ahead, ground, from + point(reached + Length::STEP) - self.course.moved)
    }

    /// Follows the drop that it ends over, if that is within its snap.
    pub(super) fn snap_at_end(&mut self, down: Side) {
        let is_on_ground = |hit: &super::CourseHit| hit.is_underfoot && self.rest == Vector::ZERO;
        if self.trip.snap > Length::ZERO
            && self.course.ending == Ending::Spent
            && !(self.course.hits.last().is_some_and(is_on_ground) && self.ground(down, down).is_some())
            && let Some((obstacle, _)) = self.drop(down, self.trip.snap)
            && let Some(touch) = self.at().touch(self.trip.obstacles[obstacle].shape, self.trip.footing)
        {
            self.course.has_walked = true;
            self.note(obstacle, touch, Some(down), true);
        }
    }

    /// Of all that it stands on, what is highest just `ahead`.
    #[inline]
    pub(super) fn ground(&self, down: Side, ahead: Side) -> Option<Ground> {
        let (at, goes_on) = (self.at(), self.rest.along(ahead) > Length::ZERO);
        let can_descend = self.has_room(Vector::towards(down, Length::STEP));
        let mut best = None::<Ground>;
        for (obstacle, other) in self.shapes().filter(|(_, other)| at.bounds().meets(other.bounds())) {
            let Some(touch) = at.touch(other, self.trip.footing).filter(|touch| touch.side == down) else {
                continue;
            };
            let to_its_end = -at.gap(ahead.opposite(), other.boxed());
            let flat = Ground { obstacle, touch: Touch::flat(down), gradient: 0.0, run: to_its_end };
            let ground = match (touch.slant, at.slant(other)) {
                (Some((slant, Stance::Ground)), _) => {
                    let (is_uphill, run) = (slant.inward(ahead.axis()) == ahead, slant.run(ahead));
                    let gradient = slant.steepness(down.axis()) * if is_uphill { 1.0 } else { -1.0 };
                    let is_under = at.shared(other, down.axis().other()) > Length::ZERO;
                    match (goes_on, is_uphill) {
                        (true, true) if run == Length::ZERO => flat,
                        (true, false) if run == Length::ZERO || !can_descend => continue,
                        (false, _) if !is_under => continue,
                        _ => Ground { obstacle, touch, gradient, run },
                    }
                }
                (Some(_), _) => continue,
                // It stands on the tip, until its corner comes to the face.
                (None, Some(slant))
                    if slant.inward(down.axis()) == down && slant.inward(ahead.axis()) != ahead =>
                {
                    Ground { run: -slant.run(ahead.opposite()), ..flat }
                }
                (None, _) => flat,
            };
            if best.is_none_or(|best| (ground.gradient, ground.run) > (best.gradient, best.run)) {
                best = Some(ground);
            }
        }
        best
    }

    /// Takes it down to the nearest ground, if that is at `most` so far. Returns that obstacle, and how far it was.
    fn drop(&mut self, down: Side, most: Length) -> Option<(usize, Length)> {
        let (footing, mut out) = (self.trip.footing, Vector::ZERO);
        loop {
            let at = self.at().shifted(out);
            let steep = |other| at.slant_ahead(down, other).filter(|&slant| footing.on(slant).side != down);
            let below = |(index, other)| Some((at.clearance(down, other)?, steep(other).is_some(), index));
            let (depth, _, obstacle) = self.shapes().filter_map(below).min().filter(|it| it.0 <= most)?;
            let Some(slant) = steep(self.trip.obstacles[obstacle].shape) else {
                let by = Vector::towards(down, depth);
                (self.has_room(out + by) && (out == Vector::ZERO || self.is_clear(out))).then_some(())?;
                if out != Vector::ZERO {
                    self.shift(out);
                    self.spend(out);
                }
                self.shift(by);
                return Some((obstacle, depth));
            };
            // A cliff that it walks off moves it out to its toe.
            let ahead = slant.inward(down.axis().other()).opposite();
            let walks_off = self.trip.snap > Length::ZERO && self.trip.by.along(ahead) > Length::ZERO;
            (walks_off && footing.stance(slant) == Stance::Cliff).then_some(())?;
            out += Vector::towards(ahead, slant.run(ahead));
        }
    }

    /// Counts a shift towards its move, as far as that goes.
    fn spend(&mut self, by: Vector) {
        let left = self.rest - by;
        self.rest = left.highest(self.rest.lowest(Vector::ZERO)).lowest(self.rest.highest(Vector::ZERO));
    }

    /// The one-way bodies that a move would walk in at the end of, if they are low enough to climb.
    #[inline]
    fn ledges(&self, down: Side, ahead: Side, by: Vector) -> impl Iterator<Item = (usize, Impact)> {
        let is_step = move |&(_, other): &(usize, Shape)| {
            let rise = -self.at().gap(down, other);
            other.is_ledge_for(down)
                && rise > Length::ZERO
                && self.nudge().allows(rise, down.axis())
                && self.at().gap(ahead, other.boxed()) >= Length::ZERO
        };
        let steps = self.shapes().filter(|(_, other)| !other.is_solid()).filter(is_step);
        steps.filter_map(move |(index, other)| Some((index, self.at().sweep(other, by)?)))
    }

    /// Takes one `step` along the `ground`, which is blocked: onto other ground, or up a lip. Else it stops.
    #[cold]
    fn step_on(&mut self, down: Side, ahead: Side, ground: Ground, step: Vector) -> Option<Leg> {
        if step.along(down) > Length::ZERO && !self.has_room(Vector::towards(down, step.along(down))) {
            // Something that is not among the obstacles holds it up.
            let room = &mut self.trip.room;
            (if down.is_positive() { &mut room.max } else { &mut room.min })[down.axis()] =
                self.course.moved[down.axis()];
            return Some(Leg::Walk(down));
        }
        let (nudge, brow) = (self.nudge(), self.brow(down, ahead, step));
        if let Some(brow) = brow.filter(|&brow| brow != step) {
            let forward = Vector::towards(ahead, brow.along(ahead));
            if self.stride(forward, brow - forward, -brow.along(down)) {
                return Some(Leg::Walk(down));
            }
        }
        let forward = Vector::towards(ahead, Length::STEP);
        let height = |index: usize| -self.at().shifted(forward).gap(down, self.trip.obstacles[index].shape);
        let (mut rise, mut in_the_way, mut barrier) = (-step.along(down), None, None);
        for (index, impact) in self.impacts(step) {
            let touch = self.touch(index, impact);
            let is_ground = touch.side == down && touch.loose().is_none();
            rise = rise.max(height(index));
            in_the_way = in_the_way.or((!is_ground).then_some((index, touch)));
            let is_low = brow == Some(step) && nudge.allows(height(index), down.axis());
            barrier = barrier.or((!is_ground && !is_low).then_some((index, touch)));
        }
        let onto_ledges =
            self.ledges(down, ahead, step).map(|(index, _)| height(index)).fold(rise, Length::max);
        if barrier.is_none()
            && [onto_ledges, rise]
                .into_iter()
                .any(|rise| self.stride(forward, Vector::towards(down, -rise), rise))
        {
            return Some(Leg::Walk(down));
        }
        if self.has_room(forward) {
            let overhead = || {
                let mut impacts = self.impacts(Vector::towards(down, -rise.max(Length::ZERO)));
                impacts.next().map(|(index, impact)| (index, self.touch(index, impact)))
            };
            let (obstacle, touch) =
                barrier.or(in_the_way).or_else(overhead).unwrap_or((ground.obstacle, ground.touch));
            self.note(obstacle, touch, Some(ahead), touch.side == down)?;
        }
        self.rest = Vector::ZERO;
        None
    }

    /// The move onto the top of the cliffs that a `step` would run into, which is that step if there are none. It is `None`
    /// if they are too high for a nudge.
    fn brow(&self, down: Side, ahead: Side, step: Vector) -> Option<Vector> {
        let (start, mut by) = (self.at(), step);
        loop {
            let at = start.shifted(by);
            let over = |(_, other): (usize, Shape)| {
                let slant = at.slant(other).filter(|slant| slant.inward(ahead.axis()) == ahead)?;
                let is_cliff = self.trip.footing.stance(slant) == Stance::Cliff;
                let is_hit = at.overlaps(other) && !start.overlaps(other) && at.is_stopped_by_slant(other);
                let forward = Vector::towards(ahead, (slant.run(ahead) + Length::STEP).max(Length::ZERO));
                (is_cliff && is_hit).then(|| forward + Vector::towards(down, at.gap(down, other.boxed())))
            };
            let Some(further) = self.shapes().find_map(over) else { return Some(by) };
            by += further;
            self.nudge().allows(-by.along(down), down.axis()).then_some(())?;
        }
    }

    /// Goes up and then `forward`, or forward and then down, if both are clear.
    fn stride(&mut self, forward: Vector, lift: Vector, rise: Length) -> bool {
        let [first, second] = if rise > Length::ZERO { [lift, forward] } else { [forward, lift] };
        if !self.is_clear(first) {
            return false;
        }
        self.course.moved += first;
        let is_clear = self.is_clear(second);
        self.course.moved -= first;
        if is_clear {
            [first, second].into_iter().for_each(|by| self.shift(by));
            self.spend(forward);
        }
        is_clear
    }
}
