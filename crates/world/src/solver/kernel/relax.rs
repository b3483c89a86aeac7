//! Friction in a few passes, for a crowd that shears all over. It may hold less than its limit, but never more. It keeps
//! momentum, and adds no energy.
//!
//! Each node hands its mass and momentum on towards the side that bears the crowd, as if nothing slipped. On the way
//! back each friction passes what that takes, within its limit. That is exact for a stack that holds, or that slides on
//! its floor. Where something else slips it can overshoot, so it is scaled to the least energy, and a pass of
//! Gauss-Seidel mends the rest.

use super::momentum::Nodes;
use super::velocity_constraint::VelocityConstraint;
use crate::util::float::{clamped, greater, lesser};

#[derive(Debug, Default)]
pub(crate) struct Relaxer {
    /// These three are by node.
    parcels: Vec<Parcel>,
    gains: Vec<f64>,
    inverse_mass: Vec<f64>,
    /// What passes to each wall.
    to_walls: Vec<f64>,
}

/// A node, with its share of all that lean on it.
#[derive(Clone, Copy, Debug)]
struct Parcel {
    mass: f64,
    momentum: f64,
    /// The sum of the limits of the frictions that it leans on, and then the inverse of that.
    grip: f64,
    /// Its velocity, less what it has passed on so far.
    velocity: f64,
}

impl Parcel {
    /// Passes on its share, for a friction of this limit, of what would bring it to `velocity`. Returns that.
    #[inline]
    fn settle(&mut self, most: f64, velocity: f64) -> f64 {
        let impulse = clamped(most * self.grip * (self.momentum - self.mass * velocity), -most, most);
        self.velocity -= impulse / self.mass;
        impulse
    }
}

impl Relaxer {
    /// Takes the frictions between nodes first, each from the node that leans to the one that bears it, and after all
    /// that lean on the first. It may leave contacts closing.
    pub(crate) fn relax(&mut self, frictions: &mut [VelocityConstraint], nodes: Nodes, velocity: &mut [f64]) {
        self.inverse_mass.clear();
        self.inverse_mass.extend(nodes.mass.iter().map(|mass| 1.0 / mass));
        let (pairs, walls) =
            frictions.split_at_mut(frictions.partition_point(|friction| !friction.is_on_wall()));
        self.hand_on(pairs, walls, nodes.mass, velocity);
        let scale = self.settle(pairs, walls, velocity);
        let Self { gains, inverse_mass, to_walls, .. } = self;
        for ((velocity, gain), inverse_mass) in velocity.iter_mut().zip(gains).zip(&*inverse_mass) {
            *velocity += scale * *gain * inverse_mass;
        }

        for friction in pairs.iter() {
            let (a, b, so_far) = (friction.a as usize, friction.b as usize, scale * friction.impulse);
            let needed = so_far + (velocity[a] - velocity[b]) / (inverse_mass[a] + inverse_mass[b]);
            let change = clamped(needed, friction.least, friction.most) - so_far;
            velocity[a] -= change * inverse_mass[a];
            velocity[b] += change * inverse_mass[b];
        }
        // These go last, so that what a wall can hold is at rest on it.
        for (&VelocityConstraint { a, most, impulse: wall_velocity, .. }, so_far) in
            walls.iter().zip(to_walls)
        {
            let (own, inverse_mass) = (&mut velocity[a as usize], inverse_mass[a as usize]);
            let free = *own + scale * *so_far * inverse_mass;
            *own = clamped(wall_velocity, free - most * inverse_mass, free + most * inverse_mass);
        }
        for node in nodes.unpushable.iter().map(|&node| node as usize) {
            let own = nodes.before[node];
            velocity[node] = clamped(velocity[node], lesser(own, 0.0), greater(own, 0.0));
        }
    }

    fn hand_on(
        &mut self,
        pairs: &[VelocityConstraint],
        walls: &[VelocityConstraint],
        mass: &[f64],
        velocity: &[f64],
    ) {
        let alone = |(&mass, &velocity): (&f64, &f64)| Parcel {
            mass,
            momentum: mass * velocity,
            grip: 0.0,
            velocity,
        };
        self.parcels.clear();
        self.parcels.extend(mass.iter().zip(velocity).map(alone));
        let parcels = self.parcels.as_mut_slice();
        pairs.iter().chain(walls).for_each(|friction| parcels[friction.a as usize].grip += friction.most);
        parcels.iter_mut().for_each(|parcel| parcel.grip = 1.0 / greater(parcel.grip, f64::MIN_POSITIVE));
        for friction in pairs {
            let (from, to) = (parcels[friction.a as usize], &mut parcels[friction.b as usize]);
            let share = friction.most * from.grip;
            (to.mass, to.momentum) = (to.mass + share * from.mass, to.momentum + share * from.momentum);
        }
        parcels.iter_mut().for_each(|parcel| parcel.velocity = parcel.momentum / parcel.mass);
    }

    /// Finds each friction's impulse and each node's gain. Returns the part of those that leaves the least energy.
    fn settle(
        &mut self,
        pairs: &mut [VelocityConstraint],
        walls: &[VelocityConstraint],
        velocity: &[f64],
    ) -> f64 {
        let Self { parcels, gains, inverse_mass, to_walls } = self;
        gains.clear();
        gains.resize(parcels.len(), 0.0);
        to_walls.clear();
        let mut work = 0.0;
        for &VelocityConstraint { a, most, impulse: wall_velocity, .. } in walls {
            let impulse = parcels[a as usize].settle(most, wall_velocity);
            gains[a as usize] -= impulse;
            work += impulse * (velocity[a as usize] - wall_velocity);
            to_walls.push(impulse);
        }
        for friction in pairs.iter_mut().rev() {
            let (a, b) = (friction.a as usize, friction.b as usize);
            let bearer = parcels[b].velocity;
            friction.impulse = parcels[a].settle(friction.most, bearer);
            gains[a] -= friction.impulse;
            gains[b] += friction.impulse;
            work += friction.impulse * (velocity[a] - velocity[b]);
        }
        let stiffness: f64 =
            gains.iter().zip(&*inverse_mass).map(|(gain, inverse_mass)| gain * gain * inverse_mass).sum();
        if work > 0.0 && stiffness > 0.0 { lesser(work / stiffness, 1.0) } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two nodes of mass 1, at 8 and at rest, with friction between them and then with a wall at rest.
    fn relaxed(between: f64, on_wall: f64, unpushable: &[u32]) -> [f64; 2] {
        let mut frictions =
            [VelocityConstraint::friction(0, 1, between), VelocityConstraint::wall_friction(1, 0.0, on_wall)];
        let mut velocity = [8.0, 0.0];
        let nodes = Nodes { mass: &[1.0; 2], before: &[8.0, 0.0], unpushable };
        Relaxer::default().relax(&mut frictions, nodes, &mut velocity);
        velocity
    }

    #[test]
    fn no_friction_passes_its_limit() {
        assert_eq!(relaxed(3.0, 1.5, &[]), [5.0, 1.5]);
        assert_eq!(relaxed(100.0, 4.0, &[]), [2.0, 2.0]);
        assert_eq!(relaxed(100.0, 100.0, &[]), [0.0, 0.0]);
    }

    #[test]
    fn an_unpushable_node_is_not_dragged() {
        assert_eq!(relaxed(3.0, 1.5, &[1]), [5.0, 0.0]);
    }
}
