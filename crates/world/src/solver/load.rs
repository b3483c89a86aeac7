//! Works out the impulse through each contact from the change in each body's momentum.
//!
//! Where several contacts could bear a load, they share it by their length, so a floor of many tiles acts
//! as one.

use jostle_math::Length;

use super::exchange::{Brace, Contact, Exchange};
use super::lane::Lane;
use super::member::Problem;

#[derive(Debug, Default)]
pub(super) struct Loads {
    /// By node: the momentum that it gained, and that no contact accounts for yet.
    owed: Vec<f64>,
    /// By node: the length of the contacts on its negative and positive sides that can bear a load.
    bearing: Vec<[Length; 2]>,
    /// By contact, and then by brace.
    lengths: Vec<Length>,
}

impl Lane {
    pub(super) fn find_loads(&mut self, problem: &Problem) {
        let mut loads = std::mem::take(&mut self.exchange.loads);
        self.measure_contacts(problem, &mut loads);
        let Loads { owed, bearing, lengths } = &mut loads;
        let Exchange { now, before, .. } = &mut self.exchange;
        owed.clear();
        owed.extend(
            self.velocity
                .iter()
                .zip(&*before)
                .zip(&self.mass)
                .map(|((now, before), mass)| (now - before) * mass),
        );

        let (contact_lengths, brace_lengths) = lengths.split_at(now.contacts.len());
        for positive in [false, true] {
            // The share of what `node` is owed that one contact on this side bears.
            let share = |owed: &[f64], node: u32, length: Length| {
                let load = if positive { -owed[node as usize] } else { owed[node as usize] };
                let bears = load > 0.0 && length > Length::ZERO;
                if bears { load * length.ratio(bearing[node as usize][usize::from(positive)]) } else { 0.0 }
            };
            let mut pass_on = |(contact, &length): (&mut Contact, &Length)| {
                let (from, to) = if positive { (contact.a, contact.b) } else { (contact.b, contact.a) };
                let impulse = share(owed, from, length);
                contact.tally.impulse += impulse;
                owed[to as usize] += if positive { -impulse } else { impulse };
            };
            let contacts = now.contacts.iter_mut().zip(contact_lengths);
            if positive {
                contacts.for_each(&mut pass_on)
            } else {
                contacts.rev().for_each(&mut pass_on)
            }
            for (brace, &length) in
                now.braces.iter_mut().zip(brace_lengths).filter(|(brace, _)| brace.positive == positive)
            {
                brace.tally.impulse += share(owed, brace.node, length);
            }
            // What was passed on is settled; what points the other way is left for the next pass.
            owed.iter_mut().for_each(|owed| *owed = crate::float::lesser(*owed, 0.0));
        }
        self.exchange.loads = loads;
    }

    fn measure_contacts(&self, problem: &Problem, Loads { bearing, lengths, .. }: &mut Loads) {
        bearing.clear();
        bearing.resize(self.velocity.len(), [Length::ZERO; 2]);
        lengths.clear();
        // One that has just slid off, or only just arrived, still bears its load.
        let length = |node, other, bears: bool| {
            let shared = self.member(problem, node).aabb.shared(other, self.axis.other());
            if bears { shared.max(Length::STEP) } else { Length::ZERO }
        };
        lengths.extend(self.exchange.now.contacts.iter().map(|contact: &Contact| {
            let length = length(
                contact.a,
                self.member(problem, contact.b).aabb,
                contact.closing(&self.velocity) == 0.0,
            );
            bearing[contact.a as usize][1] += length;
            bearing[contact.b as usize][0] += length;
            length
        }));
        lengths.extend(self.exchange.now.braces.iter().map(|brace: &Brace| {
            let wall = &problem.walls[self.stops[brace.stop as usize].wall as usize];
            let length = length(brace.node, wall.aabb, brace.closing(&self.velocity) == 0.0);
            bearing[brace.node as usize][usize::from(brace.positive)] += length;
            length
        }));
    }
}
