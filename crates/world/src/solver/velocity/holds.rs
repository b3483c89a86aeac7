//! Finds the loose bodies that are at rest on their slanted faces, and cannot start to slide. Such a face then bears its
//! body as a level one would. The lanes solve that exactly under any load, where rounds of impulses would let it creep.

use jostle_math::{Axis, Length, Side};

use crate::solver::setup::{Bearing, Lane, LooseContact, Problem};
use crate::util::float::greater;

/// A body is as good as still at this share of the speed that a tick of gravity gives it.
const SLOW: f64 = 1.0 / 16.0;
/// A neighbour that is no further off props it up.
const NEAR: Length = Length::from_steps(16);

#[derive(Debug, Default)]
pub(super) struct Holds {
    /// By member, and then by side: whether it, or a row from it, ends there at something that does not yield, or in a rough
    /// heap that is at rest.
    is_propped: Vec<[bool; 4]>,
    /// By member: whether it touches another across the lane in hand.
    is_stacked: Vec<bool>,
}

impl Holds {
    /// Makes walls of the faces that hold, and lists the others as `loose`.
    pub(super) fn sort_out(
        &mut self,
        problem: &Problem,
        lanes: &mut [Lane; 2],
        loose: &mut Vec<LooseContact>,
    ) {
        loose.clear();
        if !problem.walls.terrains.bearings.is_empty() {
            self.find_props(problem, lanes);
        }
        for &Bearing { contact, stops } in &problem.walls.terrains.bearings {
            match self.held_side(problem, contact) {
                Some(down) => lanes[down.axis()].wall_constraints[stops[down.axis()]].touching = true,
                None => loose.push(contact),
            }
        }
    }

    fn find_props(&mut self, problem: &Problem, lanes: &[Lane; 2]) {
        self.is_propped.clear();
        self.is_propped.resize(problem.movers.len(), [false; 4]);
        for bearing in &problem.walls.terrains.bearings {
            let member = problem.walls[bearing.contact.wall as usize].member as usize;
            Axis::BOTH
                .into_iter()
                .for_each(|axis| self.is_propped[member][bearing.contact.slant.inward(axis) as usize] = true);
        }
        for lane in lanes {
            let member = |node: u32| lane.member[node as usize] as usize;
            for wall in lane.wall_constraints.iter().filter(|wall| wall.touching) {
                self.is_propped[member(wall.node)][lane.side(wall.positive) as usize] = true;
            }
            self.is_stacked.clear();
            self.is_stacked.resize(problem.movers.len(), false);
            let across = &lanes[lane.axis.other()];
            for node in across
                .constraints
                .iter()
                .filter(|pair| pair.gap == Length::ZERO)
                .flat_map(|pair| [pair.a, pair.b])
            {
                self.is_stacked[across.member[node as usize] as usize] = true;
            }
            let mut pass_back = |behind: u32, ahead: u32, side: Side| {
                let its = lane.properties(problem, ahead);
                let is_heaped = its.friction > 0.0
                    && self.is_stacked[member(ahead)]
                    && is_still(problem, member(ahead) as u32);
                let holds = self.is_propped[member(ahead)][side as usize] || !its.yields() || is_heaped;
                self.is_propped[member(behind)][side as usize] |= holds;
            };
            let pairs = lane.constraints.iter().filter(|pair| pair.gap <= NEAR);
            pairs.clone().for_each(|pair| pass_back(pair.b, pair.a, lane.side(false)));
            pairs.rev().for_each(|pair| pass_back(pair.a, pair.b, lane.side(true)));
        }
    }

    /// Its `down`, if friction holds it, or it is wedged.
    fn held_side(&self, problem: &Problem, LooseContact { wall, slant }: LooseContact) -> Option<Side> {
        let wall = &problem.walls[wall as usize];
        let own = problem.properties(wall.member);
        let down = own.down(problem.settings).filter(|&down| slant.inward(down.axis()) == down)?;
        let grips =
            slant.steepness(down.axis()) <= (own.friction * problem.wall_properties(wall).friction).sqrt();
        let leans =
            self.is_propped[wall.member as usize][slant.inward(down.axis().other()).opposite() as usize];
        ((grips || leans) && is_still(problem, wall.member)).then_some(down)
    }
}

/// Whether it has as good as no speed but what gravity has just given it, and went nowhere in the last tick.
fn is_still(problem: &Problem, member: u32) -> bool {
    let (record, settings) = (problem.record(member), problem.settings);
    let fall = (settings.gravity_per_tick
        * problem.bodies.properties.derived(record.property_key).gravity_scale)
        .abs();
    let (slow, moved) = (SLOW * greater(fall.x, fall.y), record.moved.get() - record.lent.get());
    let on = |axis: Axis| {
        record.velocity[axis].abs() <= fall[axis] + slow && settings.speed(moved[axis].abs()) <= slow
    };
    on(Axis::X) && on(Axis::Y)
}
