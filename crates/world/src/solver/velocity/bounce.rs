//! Restitution. Bounces apply one at a time on current velocities, or a hit on a seam would count twice.

use super::contacts::Moment;
use crate::solver::kernel::{Contacts, closing};
use crate::solver::setup::{Lane, Problem};
use crate::util::bits::{ones, test};
use crate::util::compact::CompactSort;
use crate::util::float::{clamped, greater, lesser};

/// A bounce crosses this many bodies of a row in one tick, and goes on in the next.
const WAVES: usize = 32;
/// A contact that has bounced this often in one tick is collapsing, and is left to close inelastically.
const MOST_BOUNCES: u32 = 8;
/// In a crowd each wave is a sweep along the lane or back, which takes a bounce through any number of bodies.
const SWEEPS: usize = 2;
const BLOCK: usize = u64::BITS as usize;

#[derive(Debug, Default)]
pub(super) struct Bouncer {
    pub(super) has_bounced: bool,
    /// In a crowd, only those with walls.
    springs: Vec<Spring>,
    /// By node, in a crowd: its restitution, and the speed above which it bounces.
    materials: Vec<(f64, f64)>,
    /// By pair, in a crowd.
    is_spent: Vec<bool>,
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
    /// Takes the [`material`] of each side.
    #[inline]
    fn new(contact: usize, a: (f64, f64), b: (f64, f64)) -> Option<Self> {
        let (restitution, threshold) = (greater(a.0, b.0), greater(a.1, b.1));
        (restitution > 0.0).then_some(Self { contact, restitution, threshold, bounces: 0 })
    }

    #[inline]
    fn of_pair(materials: &[(f64, f64)], contacts: &Contacts, contact: usize) -> Option<Self> {
        let [a, b] = contacts.pairs[contact].map(|node| materials[node as usize]);
        Self::new(contact, a, b)
    }

    /// Bounces if it is due, and returns whether it was.
    #[inline]
    fn fire(&mut self, problem: &Problem, lane: &mut Lane, contacts: &mut Contacts) -> bool {
        let Some(closing) = self.due(contacts, &lane.velocity) else { return false };
        self.bounces += 1;
        let impulse = rebound(problem, lane, contacts, self, closing);
        if let Some(tally) = contacts.tallies.get_mut(self.contact) {
            tally.impulse += impulse;
        }
        true
    }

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
        self.materials.clear();
        self.has_bounced = false;
    }

    /// Whether no contact has restitution.
    pub(super) fn is_idle(&self) -> bool {
        self.springs.is_empty() && self.materials.is_empty()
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
        let swept = if problem.is_crowd { contacts.pairs.len() } else { 0 };
        find_springs(problem, lane, contacts, swept, &mut self.springs);
        let slowest = if swept > 0 { self.read_materials(problem, lane, swept) } else { f64::INFINITY };
        let waves = if problem.is_crowd { SWEEPS } else { WAVES };
        for wave in 0..if moment == Moment::End { waves } else { 0 } {
            if !(self.sweep(problem, lane, contacts, slowest, wave % 2 == 1)
                | self.wave(problem, lane, contacts))
            {
                break;
            }
            self.has_bounced = true;
        }

        let Self { springs, materials, is_spent, waiting, .. } = self;
        let is_due = |spring: &Spring| spring.due(contacts, &lane.velocity).is_some();
        for (block, start) in contacts.pairs[..swept].chunks(BLOCK).zip((0..).step_by(BLOCK)) {
            let closing =
                ones(test(block, |&pair| closing(pair, &lane.velocity) > slowest)).map(|index| start + index);
            let is_waiting = |&contact: &usize| {
                !is_spent[contact]
                    && Spring::of_pair(materials, contacts, contact).is_some_and(|it| is_due(&it))
            };
            waiting.extend(closing.filter(is_waiting));
        }
        waiting.extend(
            springs
                .iter()
                .filter(|spring| spring.bounces == 0 && is_due(spring))
                .map(|spring| spring.contact),
        );
    }

    /// Returns the speed up to which no two nodes bounce.
    fn read_materials(&mut self, problem: &Problem, lane: &Lane, pairs: usize) -> f64 {
        self.is_spent.clear();
        self.is_spent.resize(pairs, false);
        self.materials.extend((0..lane.member.len() as u32).map(|node| material(problem, lane, node)));
        let thresholds = self
            .materials
            .iter()
            .map(|&(restitution, threshold)| if restitution > 0.0 { threshold } else { f64::INFINITY });
        let slowest = thresholds.fold(f64::INFINITY, lesser);
        if slowest == f64::INFINITY {
            self.materials.clear();
        }
        slowest
    }

    /// Bounces a crowd's pairs in order of place. Returns whether any was due.
    fn sweep(
        &mut self,
        problem: &Problem,
        lane: &mut Lane,
        contacts: &mut Contacts,
        slowest: f64,
        forwards: bool,
    ) -> bool {
        let (pairs, mut any) = (if self.materials.is_empty() { 0 } else { contacts.pairs.len() }, false);
        for contact in (0..pairs).map(|step| if forwards { step } else { pairs - 1 - step }) {
            if closing(contacts.pairs[contact], &lane.velocity) > slowest
                && let Some(mut spring) = Spring::of_pair(&self.materials, contacts, contact)
                && spring.fire(problem, lane, contacts)
            {
                (self.is_spent[contact], any) = (true, true);
            }
        }
        any
    }

    /// Bounces the springs that are due. Returns whether there were any.
    fn wave(&mut self, problem: &Problem, lane: &mut Lane, contacts: &mut Contacts) -> bool {
        let Self { springs, wave, .. } = self;
        let due = |(index, spring): (usize, &Spring)| Some((spring.due(contacts, &lane.velocity)?, index));
        wave.clear();
        wave.extend(springs.iter().enumerate().filter_map(due));
        // The hardest hit goes first, which a mirror image agrees with.
        wave.order_by(|&(a_speed, a), &(b_speed, b)| {
            let (a, b) = (&springs[a], &springs[b]);
            let place = |spring: &Spring| contact_order(problem, lane, contacts, spring.contact);
            (b_speed.total_cmp(&a_speed).then(b.restitution.total_cmp(&a.restitution)))
                .then_with(|| place(a).cmp(&place(b)))
        });
        wave.iter().for_each(|&(_, index)| _ = springs[index].fire(problem, lane, contacts));
        !wave.is_empty()
    }
}

/// Pairs are in order already. Wall contacts are not, and go by their walls.
fn contact_order(problem: &Problem, lane: &Lane, contacts: &Contacts, contact: usize) -> impl Ord + use<> {
    let wall = contacts.wall(contact).map(|wall| lane.wall(problem, wall.constraint));
    (wall.map(|wall| (wall.shape.bounds(), problem.bodies.at(wall.place).id)), contact)
}

/// A node's restitution, and the speed above which it bounces.
#[inline]
fn material(problem: &Problem, lane: &Lane, node: u32) -> (f64, f64) {
    let properties = lane.properties(problem, node);
    (properties.restitution, properties.bounce_threshold(problem.settings))
}

/// Passes over the pairs that are `swept`.
fn find_springs(
    problem: &Problem,
    lane: &Lane,
    contacts: &Contacts,
    swept: usize,
    springs: &mut Vec<Spring>,
) {
    let member = |node| material(problem, lane, node);
    let wall = |constraint: u32| {
        let is_square = lane.wall_constraints[constraint as usize].face.is_square();
        let threshold = if is_square { 0.0 } else { f64::INFINITY };
        (problem.wall_properties(lane.wall(problem, constraint)).restitution, threshold)
    };
    let pairs = contacts.pairs[swept..].iter().map(|&[a, b]| (member(a), member(b)));
    let all =
        pairs.chain(contacts.walls.iter().map(|contact| (member(contact.node), wall(contact.constraint))));
    springs.extend(all.zip(swept..).filter_map(|((a, b), contact)| Spring::new(contact, a, b)));
}

/// Returns the impulse.
#[inline]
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
