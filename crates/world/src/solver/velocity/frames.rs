//! While riders exchange momentum with bodies that are carried differently, their velocities are those in the world.

use super::carriers::Mixed;
use super::contacts::Moment;
use crate::solver::kernel::Contacts;
use crate::solver::setup::{Lane, Problem};
use crate::util::float::{clamped, greater, lesser};

#[derive(Debug, Default)]
pub(super) struct Frames {
    /// By node; empty if no velocity is converted.
    nodes: Vec<Option<Frame>>,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    /// What its carrier adds, as far as walls let it.
    speed: f64,
    /// Its velocity as it came.
    own: f64,
    yields: bool,
    is_queuing: bool,
}

impl Frames {
    /// Converts the velocities of the `mixed` members, and of their walls.
    pub(super) fn enter(
        &mut self,
        problem: &Problem,
        lane: &mut Lane,
        contacts: &mut Contacts,
        mixed: &[Mixed],
        moment: Moment,
    ) {
        self.nodes.clear();
        if mixed.is_empty() {
            return;
        }
        self.nodes.resize(lane.member.len(), None);
        for &Mixed { member, lent, is_queuing } in mixed {
            let (node, yields) = (lane.node[member as usize] as usize, problem.properties(member).yields());
            self.nodes[node] = Some(Frame {
                speed: problem.settings.speed(lent),
                own: lane.velocity[node],
                yields,
                is_queuing,
            });
        }
        // The speed of a wall that does not carry its node.
        let wall_speed = |constraint: u32| {
            let wall = lane.wall(problem, constraint);
            let carries = lane.wall_constraints[constraint as usize].is_down
                && problem.wall_properties(wall).is_carrier();
            (!carries).then(|| problem.settings.speed(wall.moved.on(lane.axis)))
        };
        for positive in [false, true] {
            let walls = contacts.walls.iter().filter(|wall| wall.positive == positive);
            let walls = walls.filter_map(|wall| Some((wall.node, wall_speed(wall.constraint)?)));
            self.hold_back(positive, walls, &contacts.pairs, moment);
        }
        for wall in &mut contacts.walls {
            if let Some(frame) = self.nodes[wall.node as usize] {
                wall.wall_velocity = wall_speed(wall.constraint).unwrap_or(frame.speed);
            }
        }
        for (velocity, frame) in lane.velocity.iter_mut().zip(&self.nodes) {
            *velocity = frame.map_or(*velocity, |frame| frame.own + frame.speed);
        }
    }

    /// A rider that is carried into a wall, or into a row that ends at one, is going nowhere. If that counted as a hit,
    /// it would walk off backwards once its carrier stopped.
    fn hold_back(
        &mut self,
        positive: bool,
        walls: impl Iterator<Item = (u32, f64)>,
        pairs: &[[u32; 2]],
        moment: Moment,
    ) {
        let (sign, mut most) = (if positive { 1.0 } else { -1.0 }, vec![f64::INFINITY; self.nodes.len()]);
        walls.for_each(|(node, speed)| most[node as usize] = lesser(most[node as usize], sign * speed));
        let mut pass_back = |behind: u32, ahead: u32| {
            let stubborn = self.nodes[ahead as usize].filter(|frame| !frame.yields || frame.is_queuing);
            let own = stubborn.map_or(f64::INFINITY, |frame| sign * (frame.own + frame.speed));
            most[behind as usize] = lesser(most[behind as usize], lesser(most[ahead as usize], own));
        };
        if positive {
            pairs.iter().rev().for_each(|&[a, b]| pass_back(a, b));
        } else {
            pairs.iter().for_each(|&[a, b]| pass_back(b, a));
        }
        for (frame, most) in self.nodes.iter_mut().zip(most) {
            if let Some(Frame { speed, own, is_queuing, .. }) = frame {
                let most = greater(most, 0.0);
                // Nor does it keep what an earlier hit took off its carried speed. That waits for the end of the
                // tick, as a pace follows only what the exchange itself changes.
                if moment == Moment::End && !*is_queuing && sign * *own < 0.0 && sign * (*own + *speed) > most
                {
                    *own = 0.0;
                }
                *speed = sign * lesser(sign * *speed, most);
            }
        }
    }

    /// What is added to a node's velocity.
    #[inline]
    pub(super) fn speed(&self, node: u32) -> f64 {
        self.nodes.get(node as usize).copied().flatten().map_or(0.0, |frame| frame.speed)
    }

    /// What a node's `velocity` is to its carrier.
    #[inline]
    pub(super) fn relative(&self, node: usize, velocity: f64) -> f64 {
        match self.nodes.get(node).copied().flatten() {
            None => velocity,
            Some(Frame { speed, own, .. }) if velocity == own + speed => own,
            Some(Frame { speed, yields, .. }) if yields || speed == 0.0 => velocity - speed,
            Some(Frame { speed, own, .. }) => clamped(velocity - speed, lesser(own, 0.0), greater(own, 0.0)),
        }
    }

    pub(super) fn leave(&mut self, lane: &mut Lane) {
        for (node, velocity) in lane.velocity.iter_mut().enumerate().take(self.nodes.len()) {
            *velocity = self.relative(node, *velocity);
        }
        self.nodes.clear();
    }
}
