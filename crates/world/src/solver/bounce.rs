//! Restitution. Bounces apply one at a time on current velocities, or a hit on a seam would count twice.

use super::lane::Lane;
use super::problem::Problem;
use super::touch::Moment;
use crate::util::float::{clamped, greater, lesser};

/// A bounce crosses this many bodies of a row in one tick, and goes on in the next.
const WAVES: usize = 32;
/// A contact that has bounced this often in one tick is collapsing, and is left to close inelastically.
const MOST_BOUNCES: u32 = 8;

#[derive(Debug, Default)]
pub(super) struct Bouncer {
    /// The touches that have a bounce still to come.
    pub(super) waiting: Vec<usize>,
    springs: Vec<Spring>,
    wave: Vec<(f64, usize)>,
}

/// A touch with restitution.
#[derive(Clone, Copy, Debug)]
struct Spring {
    touch: usize,
    restitution: f64,
    threshold: f64,
    bounces: u32,
}

impl Bouncer {
    pub(super) fn clear(&mut self) {
        self.waiting.clear();
        self.springs.clear();
    }

    /// Whether no touch has restitution.
    pub(super) fn is_idle(&self) -> bool {
        self.springs.is_empty()
    }
}

impl Lane {
    /// At the start of a tick this only notes the bounces to come: a body that left at once would keep the
    /// speed that gravity has just given it, and climb.
    pub(super) fn bounce(&mut self, problem: &Problem, moment: Moment) {
        let mut bouncer = std::mem::take(&mut self.exchange.bouncer);
        let Bouncer { waiting, springs, wave } = &mut bouncer;
        self.find_springs(problem, springs);
        for _ in 0..if moment == Moment::End { WAVES } else { 0 } {
            wave.clear();
            wave.extend((0..springs.len()).filter_map(|index| Some((self.due(&springs[index])?, index))));
            if wave.is_empty() {
                break;
            }
            // The hardest hit goes first, which a mirror image agrees with.
            wave.sort_unstable_by(|&(a_speed, a), &(b_speed, b)| {
                let (a, b) = (&springs[a], &springs[b]);
                (b_speed.total_cmp(&a_speed).then(b.restitution.total_cmp(&a.restitution)))
                    .then_with(|| self.touch_order(problem, a.touch).cmp(&self.touch_order(problem, b.touch)))
            });
            for &(_, index) in wave.iter() {
                if let Some(closing) = self.due(&springs[index]) {
                    springs[index].bounces += 1;
                    let impulse = self.rebound(problem, &springs[index], closing);
                    if let Some(tally) = self.exchange.now.tallies.get_mut(springs[index].touch) {
                        tally.impulse += impulse;
                    }
                }
            }
        }
        let is_waiting = |spring: &&Spring| spring.bounces == 0 && self.due(spring).is_some();
        waiting.extend(springs.iter().filter(is_waiting).map(|spring| spring.touch));
        self.exchange.bouncer = bouncer;
    }

    /// Contacts are in order already. Braces are not, and go by their walls.
    fn touch_order(&self, problem: &Problem, touch: usize) -> impl Ord {
        let wall = self.exchange.now.brace(touch).map(|brace| self.wall(problem, brace.stop));
        (wall.map(|wall| (wall.shape.bounds(), problem.bodies[wall.place].id)), touch)
    }

    fn find_springs(&self, problem: &Problem, springs: &mut Vec<Spring>) {
        let member = |node| {
            let properties = self.properties(problem, node);
            (properties.restitution, properties.gravity_scale.abs())
        };
        let wall = |stop| (problem.wall_properties(self.wall(problem, stop)).restitution, 0.0);
        let pairs = self.exchange.now.contacts.iter().map(|&[a, b]| (member(a), member(b)));
        let pairs =
            pairs.chain(self.exchange.now.braces.iter().map(|brace| (member(brace.node), wall(brace.stop))));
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

    /// Returns the impulse.
    fn rebound(&mut self, problem: &Problem, spring: &Spring, closing: f64) -> f64 {
        let (restitution, change) = (spring.restitution, (1.0 + spring.restitution) * closing);
        if let Some(brace) = self.exchange.now.brace(spring.touch) {
            let node = brace.node as usize;
            self.velocity[node] =
                brace.wall_velocity + restitution * if brace.positive { -closing } else { closing };
            return change * self.mass[node];
        }

        let nodes = self.exchange.now.contacts[spring.touch];
        let (a, b) = (nodes[0] as usize, nodes[1] as usize);
        let (before, mass) = ([self.velocity[a], self.velocity[b]], [self.mass[a], self.mass[b]]);
        let total = mass[0] + mass[1];
        let mut after = [before[0] - change * (mass[1] / total), before[1] + change * (mass[0] / total)];
        // An unpushable body can be slowed to a stop and no more. The other bounces off it as off a wall.
        let held = |end: usize, speed: f64| {
            let pushable = self.properties(problem, nodes[end]).pushable;
            if pushable { speed } else { clamped(speed, lesser(before[end], 0.0), greater(before[end], 0.0)) }
        };
        let yielded = |end: usize| (held(end, after[end]) - before[end]).abs() * mass[end];
        let stubborn = (0..2).filter(|&end| problem.any.unpushable && held(end, after[end]) != after[end]);
        if let Some(end) = stubborn.min_by(|&a, &b| yielded(a).total_cmp(&yielded(b))) {
            // The other gets at least the momentum that this one lost, so it is never pulled.
            let (other, own) = (1 - end, held(end, after[end]));
            let pushed = before[other] + (before[end] - own) * (mass[end] / mass[other]);
            let bounced = own + restitution * (own - before[other]);
            let further = if other == 1 { greater(pushed, bounced) } else { lesser(pushed, bounced) };
            (after[end], after[other]) = (own, held(other, further));
        }
        [self.velocity[a], self.velocity[b]] = after;
        greater((before[0] - after[0]) * mass[0], (after[1] - before[1]) * mass[1])
    }
}
