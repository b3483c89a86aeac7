//! Restitution. Bounces apply one at a time on current velocities, or a hit on a seam would count twice.

use super::contacts::Moment;
use crate::solver::kernel::Contacts;
use crate::solver::setup::{Lane, Problem};
use crate::util::float::{clamped, greater, lesser};

/// A bounce crosses this many bodies of a row in one tick, and goes on in the next.
const WAVES: usize = 32;
/// A contact that has bounced this often in one tick is collapsing, and is left to close inelastically.
const MOST_BOUNCES: u32 = 8;

#[derive(Debug, Default)]
pub(super) struct Bouncer {
    springs: Vec<Spring>,
    wave: Vec<(f64, usize)>,
    /// The contacts that have a bounce still to come.
    waiting: Vec<usize>,
    /// The others, if any do.
    rest: Contacts,
}

/// A contact with restitution.
#[derive(Clone, Copy, Debug)]
struct Spring {
    contact: usize,
    restitution: f64,
    threshold: f64,
    bounces: u32,
}

impl Spring {
    /// The closing speed, if it is time to bounce.
    #[inline]
    fn due(&self, contacts: &Contacts, velocity: &[f64]) -> Option<f64> {
        let closing = contacts.closing(self.contact, velocity);
        (closing > self.threshold && self.bounces < MOST_BOUNCES).then_some(closing)
    }
}

impl Bouncer {
    pub(super) fn clear(&mut self) {
        self.waiting.clear();
        self.springs.clear();
    }

    /// Whether no contact has restitution.
    pub(super) fn is_idle(&self) -> bool {
        self.springs.is_empty()
    }

    /// A contact that has a bounce still to come takes no part in sharing momentum.
    pub(super) fn not_waiting<'a>(&'a mut self, contacts: &'a Contacts) -> &'a Contacts {
        if self.waiting.is_empty() { contacts } else { contacts.without(&self.waiting, &mut self.rest) }
    }

    /// At the start of a tick this only notes the bounces to come: a body that left at once would keep the
    /// speed that gravity has just given it, and climb.
    pub(super) fn bounce(
        &mut self,
        problem: &Problem,
        lane: &mut Lane,
        contacts: &mut Contacts,
        moment: Moment,
    ) {
        let Self { waiting, springs, wave, .. } = self;
        find_springs(problem, lane, contacts, springs);
        for _ in 0..if moment == Moment::End { WAVES } else { 0 } {
            let due =
                |(index, spring): (usize, &Spring)| Some((spring.due(contacts, &lane.velocity)?, index));
            wave.clear();
            wave.extend(springs.iter().enumerate().filter_map(due));
            if wave.is_empty() {
                break;
            }
            // The hardest hit goes first, which a mirror image agrees with.
            wave.sort_unstable_by(|&(a_speed, a), &(b_speed, b)| {
                let (a, b) = (&springs[a], &springs[b]);
                let place = |spring: &Spring| contact_order(problem, lane, contacts, spring.contact);
                (b_speed.total_cmp(&a_speed).then(b.restitution.total_cmp(&a.restitution)))
                    .then_with(|| place(a).cmp(&place(b)))
            });
            for &(_, index) in wave.iter() {
                let spring = &mut springs[index];
                if let Some(closing) = spring.due(contacts, &lane.velocity) {
                    spring.bounces += 1;
                    let impulse = rebound(problem, lane, contacts, spring, closing);
                    if let Some(tally) = contacts.tallies.get_mut(spring.contact) {
                        tally.impulse += impulse;
                    }
                }
            }
        }
        let is_waiting =
            |spring: &&Spring| spring.bounces == 0 && spring.due(contacts, &lane.velocity).is_some();
        waiting.extend(springs.iter().filter(is_waiting).map(|spring| spring.contact));
    }
}

/// Pairs are in order already. Wall contacts are not, and go by their walls.
fn contact_order(problem: &Problem, lane: &Lane, contacts: &Contacts, contact: usize) -> impl Ord + use<> {
    let wall = contacts.wall(contact).map(|wall| lane.wall(problem, wall.constraint));
    (wall.map(|wall| (wall.shape.bounds(), problem.bodies.at(wall.place).id)), contact)
}

fn find_springs(problem: &Problem, lane: &Lane, contacts: &Contacts, springs: &mut Vec<Spring>) {
    let member = |node| {
        let properties = lane.properties(problem, node);
        (properties.restitution, properties.bounce_threshold(problem.settings))
    };
    let wall = |constraint: u32| {
        let is_square = lane.wall_constraints[constraint as usize].face.is_square();
        let threshold = if is_square { 0.0 } else { f64::INFINITY };
        (problem.wall_properties(lane.wall(problem, constraint)).restitution, threshold)
    };
    let pairs = contacts.pairs.iter().map(|&[a, b]| (member(a), member(b)));
    let all =
        pairs.chain(contacts.walls.iter().map(|contact| (member(contact.node), wall(contact.constraint))));
    springs.extend(all.enumerate().filter_map(|(contact, (a, b))| {
        let (restitution, threshold) = (greater(a.0, b.0), greater(a.1, b.1));
        (restitution > 0.0).then_some(Spring { contact, restitution, threshold, bounces: 0 })
    }));
}

/// Returns the impulse.
fn rebound(problem: &Problem, lane: &mut Lane, contacts: &Contacts, spring: &Spring, closing: f64) -> f64 {
    let (restitution, change) = (spring.restitution, (1.0 + spring.restitution) * closing);
    if let Some(wall) = contacts.wall(spring.contact) {
        let node = wall.node as usize;
        lane.velocity[node] =
            wall.wall_velocity + restitution * if wall.positive { -closing } else { closing };
        return change * lane.mass[node];
    }

    let nodes = contacts.pairs[spring.contact];
    let (a, b) = (nodes[0] as usize, nodes[1] as usize);
    let (before, mass) = ([lane.velocity[a], lane.velocity[b]], [lane.mass[a], lane.mass[b]]);
    let total = mass[0] + mass[1];
    let mut after = [before[0] - change * (mass[1] / total), before[1] + change * (mass[0] / total)];
    // An unpushable body can be slowed to a stop and no more. The other bounces off it as off a wall.
    let held = |end: usize, speed: f64| {
        let yields = lane.properties(problem, nodes[end]).yields();
        if yields { speed } else { clamped(speed, lesser(before[end], 0.0), greater(before[end], 0.0)) }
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
    [lane.velocity[a], lane.velocity[b]] = after;
    greater((before[0] - after[0]) * mass[0], (after[1] - before[1]) * mass[1])
}
