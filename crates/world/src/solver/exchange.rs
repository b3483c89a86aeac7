//! Velocities: bodies that touch share momentum. This runs for the contacts that hold at the start of a
//! tick, and again for those that the moves end in.

use jostle_math::Length;

use super::bounce::Bouncer;
use super::chain::Chains;
use super::joint::VelocityConstraint;
use super::lane::Lane;
use super::load::Loads;
use super::pool::Pool;
use super::problem::Problem;
use super::ranges::Ranges;
use super::touch::{Contacts, Moment, closing};

#[derive(Debug, Default)]
pub(super) struct Exchange {
    pub(super) now: Contacts,
    /// At the end of the tick, those of its start.
    pub(super) earlier: Contacts,
    /// By node, at the start of the tick.
    pub(super) in_contact: Vec<bool>,
    /// Each node's velocity before the contacts pushed it.
    pub(super) before: Vec<f64>,
    /// Whether anything was closing, so that the touches bear loads which are yet to be worked out.
    pub(super) is_loaded: bool,
    pub(super) bouncer: Bouncer,
    pub(super) loads: Loads,
    /// Friction along this lane, at touches of the other.
    pub(super) grips: Vec<VelocityConstraint>,
    /// A node that lands on a carrier, and the change in what it is lent: downwards, and along the lane.
    pub(super) landings: Vec<(u32, Length, Length)>,
    /// The touches that are not waiting to bounce.
    rest: Contacts,
    /// Whether the tick has yet to move anything.
    is_start: bool,
    ranges: Ranges,
    chains: Chains,
    pool: Pool,
}

impl Exchange {
    pub(super) fn forget(&mut self) {
        self.now.clear();
        self.is_loaded = false;
    }
}

impl Lane {
    /// The exchange at the start of a tick. Merging moves shares momentum too, less exactly, and a crowd makes
    /// do with that unless friction needs the loads.
    pub(super) fn start(&mut self, problem: &Problem) {
        self.skips_start = problem.is_crowd && !self.may_rub && self.forks();
        if !self.skips_start {
            self.exchange(problem, Moment::Start);
        }
    }

    /// Changes velocities so that no contact closes.
    pub(super) fn exchange(&mut self, problem: &Problem, moment: Moment) {
        let mut touches = std::mem::take(&mut self.exchange.earlier);
        self.find_touches(problem, moment, &mut touches);
        if problem.any.events || self.may_rub {
            touches.open_tallies(&self.velocity);
        }
        self.exchange.earlier = std::mem::replace(&mut self.exchange.now, touches);
        self.exchange.is_start = moment == Moment::Start;
        self.exchange.bouncer.clear();
        self.exchange.is_loaded = self.exchange.now.any_closes(&self.velocity);
        if self.exchange.is_loaded && problem.any.restitution {
            self.bounce(problem, moment);
        }
        if self.exchange.is_loaded || self.may_rub {
            self.exchange.before.clone_from(&self.velocity);
        }
        if self.exchange.is_loaded {
            self.exchange.grips.clear();
            self.share_momentum(problem);
        }
        if problem.any.events {
            self.find_loads(problem);
        }
    }

    /// Solves the touches, and the grips if there are any, from the velocities before.
    pub(super) fn share_momentum(&mut self, problem: &Problem) {
        let Self { exchange, velocity, mass, member, moves, skips_start, .. } = self;
        let Exchange { now, rest, before, bouncer, grips, ranges, chains, pool, .. } = exchange;
        // A touch that has a bounce still to come takes no part.
        let touches = if bouncer.waiting.is_empty() { &*now } else { now.without(&bouncer.waiting, rest) };
        let throngs = (*skips_start && bouncer.is_idle()).then_some(&moves.blocks);
        let is_held = |node: usize| !problem.properties(member[node]).pushable;
        let find_walls = |ranges: &mut Ranges| {
            ranges.of_walls(touches, before, problem.any.unpushable.then_some(&is_held))
        };

        let is_walled = !touches.braces.is_empty() || problem.any.unpushable;
        let needs_pool = if grips.is_empty() {
            // What rests on a wall is settled by that alone, so a pile costs two passes.
            if is_walled {
                find_walls(ranges);
                ranges.propagate(&touches.contacts);
                ranges.clamp(velocity);
            }
            let walls = is_walled.then_some(&mut *ranges);
            touches.contacts.iter().any(|&contact| closing(contact, velocity) > 0.0)
                && pool.trouble(chains.merge(&touches.contacts, mass, before, walls, velocity, throngs))
        } else {
            pool.trouble(grips.iter().filter(|grip| grip.slides(velocity)).map(|grip| grip.a))
        };
        if needs_pool {
            if is_walled {
                find_walls(ranges);
            }
            let contacts = if grips.is_empty() { chains.branched() } else { &touches.contacts };
            pool.solve(contacts, grips, is_walled.then_some(ranges), mass, before, velocity);
            if is_walled {
                ranges.propagate(&touches.contacts);
                ranges.clamp(velocity);
            }
        }
        if self.exchange.is_start {
            self.quicken(problem);
        }
    }

    /// Derives the pace again from the velocities that changed.
    fn quicken(&mut self, problem: &Problem) {
        for (node, &velocity) in (0..).zip(&self.velocity) {
            let record = problem.record(self.member[node as usize]);
            if velocity != self.exchange.before[node as usize] || !self.exchange.grips.is_empty() {
                let own = problem.settings.distance(problem.settings.limited(velocity));
                self.moves.pace[node as usize] = own + record.lent.on(self.axis);
            }
        }
    }
}
