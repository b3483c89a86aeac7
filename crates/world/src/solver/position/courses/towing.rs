//! A walker goes downhill faster than things fall, so what stands on it is given its pace.

use jostle_math::{Length, Side};

use crate::solver::setup::{Lane, Problem};

#[derive(Debug, Default)]
pub(super) struct Towing {
    /// By node.
    is_towing: Vec<bool>,
}

impl Towing {
    /// `unaided` are the paces that the nodes had before any terrain changed them.
    pub(super) fn tow(
        &mut self,
        problem: &Problem,
        lane: &mut Lane,
        unaided: &[Length],
        walkers: impl Iterator<Item = u32>,
    ) {
        if lane.constraints.is_empty() {
            return;
        }
        self.is_towing.clear();
        self.is_towing.resize(lane.member.len(), false);
        walkers.for_each(|member| self.is_towing[lane.node[member as usize] as usize] = true);

        let Lane { axis, member, constraints, moves, .. } = lane;
        let mut pass_up = |floor: usize, rider: usize, positive: bool| {
            let down = Side::new(*axis, positive);
            let sink = |length: Length| if positive { length } else { -length };
            let stands = |node: usize| problem.properties(member[node]).down(problem.settings) == Some(down);
            if self.is_towing[floor]
                && stands(floor)
                && stands(rider)
                && sink(unaided[rider] - problem.record(member[rider]).lent.on(*axis)) >= Length::ZERO
                && sink(moves.pace[floor]) > sink(moves.pace[rider])
            {
                (self.is_towing[rider], moves.pace[rider]) = (true, moves.pace[floor]);
            }
        };
        // Each pass comes to a floor before what stands on it.
        let touching = constraints.iter().filter(|pair| pair.gap == Length::ZERO);
        touching.clone().for_each(|pair| pass_up(pair.a as usize, pair.b as usize, false));
        touching.rev().for_each(|pair| pass_up(pair.b as usize, pair.a as usize, true));
    }
}
