//! Coulomb friction: what presses on one lane grips along the other.

use super::joint::VelocityConstraint;
use super::lane::Lane;
use super::problem::Problem;

/// Solves each lane again where it slides along a touch that the other has loaded.
pub(super) fn rub(problem: &Problem, lanes: &mut [Lane; 2]) {
    if !lanes[0].may_rub {
        return;
    }
    problem.on_both(lanes, |lane| lane.find_loads(problem));
    let mut grips = lanes.each_mut().map(|lane| std::mem::take(&mut lane.exchange.grips));
    let ([x_grips, y_grips], [x, y]) = (&mut grips, &*lanes);
    problem.both(|| y.find_grips(problem, x, x_grips), || x.find_grips(problem, y, y_grips));
    lanes.iter_mut().zip(grips).for_each(|(lane, grips)| lane.exchange.grips = grips);
    problem.on_both(lanes, |lane| {
        if !lane.exchange.grips.is_empty() {
            lane.share_momentum(problem);
        }
    });
}

impl Lane {
    /// Lists the friction `along` the other lane at this one's touches.
    fn find_grips(&self, problem: &Problem, along: &Lane, grips: &mut Vec<VelocityConstraint>) {
        let friction = |node| self.properties(problem, node).friction;
        let node_along = |node: u32| along.node[self.member[node as usize] as usize];
        let touches = &self.exchange.now;
        grips.clear();
        for (touch, tally) in touches.tallies.iter().enumerate().filter(|(_, tally)| tally.impulse > 0.0) {
            let most = |a: f64, b: f64| Some((a * b).sqrt() * tally.impulse).filter(|&most| most > 0.0);
            grips.extend(match touches.brace(touch) {
                None => {
                    let [a, b] = touches.contacts[touch];
                    most(friction(a), friction(b))
                        .map(|most| VelocityConstraint::grip(node_along(a), node_along(b), most))
                }
                Some(brace) => {
                    let wall_friction = problem.wall_properties(self.wall(problem, brace.stop)).friction;
                    let velocity = self.wall_velocity(problem, &self.stops[brace.stop as usize], along.axis);
                    most(friction(brace.node), wall_friction)
                        .map(|most| VelocityConstraint::wall_grip(node_along(brace.node), velocity, most))
                }
            });
        }
    }
}
