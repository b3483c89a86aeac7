//! Works out the impulse through each contact from the change in each node's momentum.
//!
//! Where several contacts could bear a load, they share it by their length, so a floor of many tiles acts
//! as one.

use jostle_math::Length;

use super::contacts::{Contacts, Tally, WallContact, closing};
use crate::util::float::lesser;

#[derive(Debug, Default)]
pub(crate) struct Loads {
    /// By node: the momentum that it gained, and that no contact accounts for yet.
    owed: Vec<f64>,
    /// By node: the length of the contacts on its negative and positive sides that can bear a load.
    loaded: Vec<[Length; 2]>,
    /// By contact.
    lengths: Vec<Length>,
}

impl Loads {
    /// Notes each contact's length, which `of_pair` and `of_wall` give.
    #[inline]
    pub(crate) fn measure(
        &mut self,
        contacts: &Contacts,
        velocity: &[f64],
        of_pair: impl Fn([u32; 2]) -> Length,
        of_wall: impl Fn(&WallContact) -> Length,
    ) {
        let Self { loaded, lengths, .. } = self;
        loaded.clear();
        loaded.resize(velocity.len(), [Length::ZERO; 2]);
        lengths.clear();
        // One that has just slid off, or only just arrived, still bears its load.
        let length = |shared: Length, closing: f64| {
            if closing == 0.0 { shared.max(Length::STEP) } else { Length::ZERO }
        };
        lengths.extend(contacts.pairs.iter().map(|&[a, b]| {
            let length = length(of_pair([a, b]), closing([a, b], velocity));
            loaded[a as usize][1] += length;
            loaded[b as usize][0] += length;
            length
        }));
        lengths.extend(contacts.walls.iter().map(|wall| {
            let length = length(of_wall(wall), wall.closing(velocity));
            loaded[wall.node as usize][usize::from(wall.positive)] += length;
            length
        }));
    }

    /// Adds the loads to the tallies of the contacts that were measured.
    pub(crate) fn tally(&mut self, contacts: &mut Contacts, [mass, before, velocity]: [&[f64]; 3]) {
        let (Self { owed, loaded, lengths }, Contacts { pairs, walls, tallies }) = (self, contacts);
        owed.clear();
        owed.extend(velocity.iter().zip(before).zip(mass).map(|((now, before), mass)| (now - before) * mass));

        let (pair_lengths, wall_lengths) = lengths.split_at(pairs.len());
        let (pair_tallies, wall_tallies) = tallies.split_at_mut(pairs.len());
        for positive in [false, true] {
            // The share of what `node` is owed that one contact on this side bears.
            let share = |owed: &[f64], node: u32, length: Length| {
                let load = if positive { -owed[node as usize] } else { owed[node as usize] };
                let bears = load > 0.0 && length > Length::ZERO;
                if bears { load * length.ratio(loaded[node as usize][usize::from(positive)]) } else { 0.0 }
            };
            let mut pass_on = |((&[a, b], tally), &length): ((&[u32; 2], &mut Tally), &Length)| {
                let (from, to) = if positive { (a, b) } else { (b, a) };
                let impulse = share(owed, from, length);
                tally.impulse += impulse;
                owed[to as usize] += if positive { -impulse } else { impulse };
            };
            let pairs = pairs.iter().zip(pair_tallies.iter_mut()).zip(pair_lengths);
            if positive {
                pairs.for_each(&mut pass_on)
            } else {
                pairs.rev().for_each(&mut pass_on)
            }
            for ((wall, tally), &length) in walls.iter().zip(wall_tallies.iter_mut()).zip(wall_lengths) {
                tally.impulse += if wall.positive == positive { share(owed, wall.node, length) } else { 0.0 };
            }
            // What was passed on is settled; what points the other way is left for the next pass.
            owed.iter_mut().for_each(|owed| *owed = lesser(*owed, 0.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_bears_on_two_tiles_by_their_lengths() {
        let tile = |constraint| WallContact { node: 0, constraint, positive: false, wall_velocity: 0.0 };
        let mut contacts =
            Contacts { pairs: vec![[0, 1]], walls: vec![tile(1), tile(3)], tallies: Vec::new() };
        let (mass, falling, held, mut loads) = ([1.0, 3.0], [-2.0; 2], [0.0; 2], Loads::default());
        contacts.open_tallies(&falling);
        loads.measure(&contacts, &held, |_| Length::UNIT, |wall| Length::UNIT * wall.constraint.into());
        loads.tally(&mut contacts, [&mass, &falling, &held]);
        assert_eq!(Vec::from_iter(contacts.tallies.iter().map(|tally| tally.impulse)), [6.0, 2.0, 6.0]);
    }
}
