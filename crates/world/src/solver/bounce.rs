//! Restitution. Bounces apply one at a time on current velocities, or a hit on a seam would count twice.

use super::exchange::{Exchange, Moment, Touches};
use super::lane::Lane;
use super::member::Problem;
use crate::float::{clamped, greater, lesser};

/// A bounce crosses this many bodies of a row in one tick, and goes on in the next.
const WAVES: usize = 32;
/// A contact that has bounced this often in one tick is collapsing, and is left to close inelastically.
const MOST_BOUNCES: u32 = 8;

#[derive(Debug, Default)]
pub(super) struct Bouncer {
    springs: Vec<Spring>,
    wave: Vec<(f64, usize)>,
}

/// A contact with restitution. Those of the lane come first, and then its braces.
#[derive(Clone, Copy, Debug)]
struct Spring {
    touch: usize,
    restitution: f64,
    threshold: f64,
    bounces: u32,
}

impl Touches {
    #[inline]
    fn closing(&self, touch: usize, velocity: &[f64]) -> f64 {
        match self.contacts.get(touch) {
            Some(contact) => contact.closing(velocity),
            None => self.braces[touch - self.contacts.len()].closing(velocity),
        }
    }

    #[inline]
    fn tally(&mut self, touch: usize) -> &mut super::exchange::Tally {
        match touch.checked_sub(self.contacts.len()) {
            None => &mut self.contacts[touch].tally,
            Some(brace) => &mut self.braces[brace].tally,
        }
    }
}

impl Lane {
    /// At the start of a tick this only marks the bounces to come: a body that left at once would keep the
    /// speed that gravity has just given it, and climb.
    pub(super) fn bounce(&mut self, problem: &Problem, moment: Moment) {
        let mut bouncer = std::mem::take(&mut self.exchange.bouncer);
        let Bouncer { springs, wave } = &mut bouncer;
        self.find_springs(problem, springs);
        for _ in 0..if moment == Moment::End { WAVES } else { 0 } {
            wave.clear();
            wave.extend((0..springs.len()).filter_map(|index| Some((self.due(&springs[index])?, index))));
            if wave.is_empty() {
                break;
            }
            // The hardest hit goes first, which a mirror image agrees with. Braces are in no fixed order,
            // but those of one node that tie here are alike.
            let touches = &self.exchange.now;
            let place = |spring: &Spring| match spring.touch.checked_sub(touches.contacts.len()) {
                None => (spring.touch, false),
                Some(brace) => (usize::MAX, touches.braces[brace].positive),
            };
            wave.sort_unstable_by(|&(a_speed, a), &(b_speed, b)| {
                let (a, b) = (&springs[a], &springs[b]);
                (b_speed.total_cmp(&a_speed).then(b.restitution.total_cmp(&a.restitution)))
                    .then_with(|| place(a).cmp(&place(b)))
                    .then_with(|| self.wall_order(problem, a.touch).cmp(&self.wall_order(problem, b.touch)))
            });
            for &(_, index) in wave.iter() {
                if let Some(closing) = self.due(&springs[index]) {
                    springs[index].bounces += 1;
                    self.rebound(problem, &springs[index], closing);
                }
            }
        }
        for spring in springs.iter().filter(|spring| spring.bounces == 0) {
            self.exchange.now.tally(spring.touch).bouncing = self.due(spring).is_some();
        }
        self.exchange.bouncer = bouncer;
    }

    fn wall_order(&self, problem: &Problem, touch: usize) -> Option<(jostle_math::Aabb, crate::BodyId)> {
        let brace = self.exchange.now.braces.get(touch.checked_sub(self.exchange.now.contacts.len())?)?;
        let wall = &problem.walls[self.stops[brace.stop as usize].wall as usize];
        Some((wall.aabb, problem.bodies[wall.place].id))
    }

    fn find_springs(&self, problem: &Problem, springs: &mut Vec<Spring>) {
        let Touches { contacts, braces } = &self.exchange.now;
        let member = |node| {
            let traits = problem.traits(self.member(problem, node).traits);
            (traits.restitution, traits.gravity_scale.abs())
        };
        let wall = |stop: u32| {
            (problem.traits(problem.walls[self.stops[stop as usize].wall as usize].traits).restitution, 0.0)
        };
        let pairs = contacts.iter().map(|contact| (member(contact.a), member(contact.b)));
        let pairs = pairs.chain(braces.iter().map(|brace| (member(brace.node), wall(brace.stop))));
        springs.clear();
        springs.extend(pairs.enumerate().filter_map(|(touch, (a, b))| {
            let (restitution, threshold) =
                (greater(a.0, b.0), greater(a.1, b.1) * problem.settings.bounce_threshold);
            (restitution > 0.0).then_some(Spring { touch, restitution, threshold, bounces: 0 })
        }));
    }

    /// The closing speed, if it is time to bounce.
    #[inline]
    fn due(&self, spring: &Spring) -> Option<f64> {
        let closing = self.exchange.now.closing(spring.touch, &self.velocity);
        (closing > spring.threshold && spring.bounces < MOST_BOUNCES).then_some(closing)
    }

    fn rebound(&mut self, problem: &Problem, spring: &Spring, closing: f64) {
        let Self { exchange: Exchange { now, .. }, velocity, mass, member, .. } = self;
        let restitution = spring.restitution;
        let Some(contact) = now.contacts.get_mut(spring.touch) else {
            let brace = &mut now.braces[spring.touch - now.contacts.len()];
            let node = brace.node as usize;
            velocity[node] =
                brace.wall_velocity + restitution * if brace.positive { -closing } else { closing };
            brace.tally.impulse += (1.0 + restitution) * closing * mass[node];
            return;
        };

        let (a, b) = (contact.a as usize, contact.b as usize);
        let (before, total, change) =
            ([velocity[a], velocity[b]], mass[a] + mass[b], (1.0 + restitution) * closing);
        let mut after = [before[0] - change * (mass[b] / total), before[1] + change * (mass[a] / total)];
        // An unpushable body can be slowed to a stop and no more. The other bounces off it as off a wall.
        let held = |end: usize, speed: f64| {
            let pushable = problem.members[member[[a, b][end]] as usize].pushable;
            if pushable { speed } else { clamped(speed, lesser(before[end], 0.0), greater(before[end], 0.0)) }
        };
        if problem.any.unpushable
            && let Some(end) = (0..2).find(|&end| held(end, after[end]) != after[end])
        {
            after[end] = held(end, after[end]);
            after[1 - end] = held(1 - end, after[end] + restitution * (after[end] - before[1 - end]));
        }
        [velocity[a], velocity[b]] = after;
        contact.tally.impulse += greater((before[0] - after[0]) * mass[a], (after[1] - before[1]) * mass[b]);
    }
}
