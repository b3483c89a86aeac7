//! Works out the impulse through each touch from the change in each body's momentum.
//!
//! Where several touches could bear a load, they share it by their length, so a floor of many tiles acts
//! as one.

use jostle_math::Length;

use super::exchange::Exchange;
use super::lane::Lane;
use super::problem::Problem;
use super::touch::{Tally, closing};
use crate::util::float::lesser;

#[derive(Debug, Default)]
pub(super) struct Loads {
    /// By node: the momentum that it gained, and that no touch accounts for yet.
    owed: Vec<f64>,
    /// By node: the length of the touches on its negative and positive sides that can bear a load.
    bearing: Vec<[Length; 2]>,
    /// By touch.
    lengths: Vec<Length>,
}

impl Lane {
    /// Adds the loads to the tallies, unless that was done.
    pub(super) fn find_loads(&mut self, problem: &Problem) {
        if !std::mem::take(&mut self.exchange.is_loaded) {
            return;
        }
        let mut loads = std::mem::take(&mut self.exchange.loads);
        self.measure_touches(problem, &mut loads);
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
        let (contact_tallies, brace_tallies) = now.tallies.split_at_mut(now.contacts.len());
        for positive in [false, true] {
            // The share of what `node` is owed that one touch on this side bears.
            let share = |owed: &[f64], node: u32, length: Length| {
                let load = if positive { -owed[node as usize] } else { owed[node as usize] };
                let bears = load > 0.0 && length > Length::ZERO;
                if bears { load * length.ratio(bearing[node as usize][usize::from(positive)]) } else { 0.0 }
            };
            let mut pass_on = |((&[a, b], tally), &length): ((&[u32; 2], &mut Tally), &Length)| {
                let (from, to) = if positive { (a, b) } else { (b, a) };
                let impulse = share(owed, from, length);
                tally.impulse += impulse;
                owed[to as usize] += if positive { -impulse } else { impulse };
            };
            let contacts = now.contacts.iter().zip(contact_tallies.iter_mut()).zip(contact_lengths);
            if positive {
                contacts.for_each(&mut pass_on)
            } else {
                contacts.rev().for_each(&mut pass_on)
            }
            for ((brace, tally), &length) in
                now.braces.iter().zip(brace_tallies.iter_mut()).zip(brace_lengths)
            {
                tally.impulse +=
                    if brace.positive == positive { share(owed, brace.node, length) } else { 0.0 };
            }
            // What was passed on is settled; what points the other way is left for the next pass.
            owed.iter_mut().for_each(|owed| *owed = lesser(*owed, 0.0));
        }
        self.exchange.loads = loads;
    }

    fn measure_touches(&self, problem: &Problem, Loads { bearing, lengths, .. }: &mut Loads) {
        bearing.clear();
        bearing.resize(self.velocity.len(), [Length::ZERO; 2]);
        lengths.clear();
        // One that has just slid off, or only just arrived, still bears its load.
        let length = |node, other, closing: f64| {
            let shared = self.shape(problem, node).shared(other, self.axis.other());
            if closing == 0.0 { shared.max(Length::STEP) } else { Length::ZERO }
        };
        lengths.extend(self.exchange.now.contacts.iter().map(|&[a, b]| {
            let length = length(a, self.shape(problem, b), closing([a, b], &self.velocity));
            bearing[a as usize][1] += length;
            bearing[b as usize][0] += length;
            length
        }));
        lengths.extend(self.exchange.now.braces.iter().map(|brace| {
            let length =
                length(brace.node, self.wall(problem, brace.stop).shape, brace.closing(&self.velocity));
            bearing[brace.node as usize][usize::from(brace.positive)] += length;
            length
        }));
    }
}
