//! Friction by Gauss-Seidel, for a crowd that shears all over. It may hold less than its limit, but never more. It
//! keeps momentum, and adds no energy.

use super::momentum::Nodes;
use super::velocity_constraint::VelocityConstraint;
use crate::util::float::{clamped, greater, lesser};

#[derive(Debug, Default)]
pub(crate) struct Relaxer {
    /// By node.
    inverse_mass: Vec<f64>,
}

impl Relaxer {
    /// Takes the frictions between nodes first. It may leave contacts closing.
    pub(crate) fn relax(&mut self, frictions: &mut [VelocityConstraint], nodes: Nodes, velocity: &mut [f64]) {
        self.inverse_mass.clear();
        self.inverse_mass.extend(nodes.mass.iter().map(|mass| 1.0 / mass));
        let inverse_mass = &self.inverse_mass[..velocity.len()];
        let (pairs, walls) =
            frictions.split_at_mut(frictions.partition_point(|friction| !friction.is_on_wall()));
        let ease = |friction: &mut VelocityConstraint, velocity: &mut [f64]| {
            let (a, b) = (friction.a as usize, friction.b as usize);
            let needed = friction.impulse + (velocity[a] - velocity[b]) / (inverse_mass[a] + inverse_mass[b]);
            let impulse = clamped(needed, friction.least, friction.most);
            let change = impulse - std::mem::replace(&mut friction.impulse, impulse);
            velocity[a] -= change * inverse_mass[a];
            velocity[b] += change * inverse_mass[b];
        };
        pairs.iter_mut().for_each(|friction| ease(friction, velocity));
        pairs.iter_mut().rev().for_each(|friction| ease(friction, velocity));
        // These go last, so that what a wall can hold is at rest on it.
        for &mut VelocityConstraint { a, most, impulse: wall_velocity, .. } in walls {
            let (own, most) = (&mut velocity[a as usize], most * inverse_mass[a as usize]);
            *own = clamped(wall_velocity, *own - most, *own + most);
        }
        for node in nodes.unpushable.iter().map(|&node| node as usize) {
            let own = nodes.before[node];
            velocity[node] = clamped(velocity[node], lesser(own, 0.0), greater(own, 0.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two nodes of mass 1 and 3, at 8 and at rest, with friction between them and then with a wall at rest.
    fn relaxed(between: f64, on_wall: f64, unpushable: &[u32]) -> [f64; 2] {
        let mut frictions =
            [VelocityConstraint::friction(0, 1, between), VelocityConstraint::wall_friction(1, 0.0, on_wall)];
        let mut velocity = [8.0, 0.0];
        let nodes = Nodes { mass: &[1.0, 3.0], before: &[8.0, 0.0], unpushable };
        Relaxer::default().relax(&mut frictions, nodes, &mut velocity);
        velocity
    }

    #[test]
    fn no_friction_passes_its_limit() {
        assert_eq!(relaxed(3.0, 1.5, &[]), [5.0, 0.5]);
        assert_eq!(relaxed(100.0, 100.0, &[]), [2.0, 0.0]);
    }

    #[test]
    fn an_unpushable_node_is_not_dragged() {
        assert_eq!(relaxed(3.0, 1.5, &[1]), [5.0, 0.0]);
    }
}
