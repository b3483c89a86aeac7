//! Shares momentum through contacts that lie at any angle, one impulse at a time. Lanes cannot, as such a contact joins
//! the two axes. It is exact for one body on one face. In a group it comes nearer with each round, and adds no energy.

use jostle_math::DVec2;

use crate::util::float::{clamped, greater};

/// The second body is behind the face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AngledContact {
    body: u32,
    other: Other,
    /// Towards the first body.
    normal: DVec2,
    friction: f64,
    /// How much of a change in their relative velocity each takes.
    shares: [f64; 2],
    /// What the contact has changed that by so far: along the normal, and across it.
    pub(crate) push: f64,
    rub: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Other {
    Body(u32),
    /// With the velocity of its face.
    Wall(DVec2),
}

impl AngledContact {
    pub(crate) fn new(body: u32, other: Other, normal: DVec2, friction: f64, shares: [f64; 2]) -> Self {
        Self { body, other, normal, friction, shares, push: 0.0, rub: 0.0 }
    }

    pub(crate) fn closing(&self, velocities: &[DVec2]) -> f64 {
        -(velocities[self.body as usize] - self.other_velocity(velocities)).dot(self.normal)
    }

    /// Leaves the two parting at a speed of at least `bounce`. Returns whether that changed anything.
    #[inline]
    pub(crate) fn solve(&mut self, velocities: &mut [DVec2], bounce: f64) -> bool {
        let (tangent, behind) = (self.normal.perp(), self.other_velocity(velocities));
        let relative = velocities[self.body as usize] - behind;
        let (parting, sliding) = (relative.dot(self.normal), relative.dot(tangent));
        let push = greater(0.0, self.push + (bounce - parting));
        let rub = clamped(self.rub - sliding, -self.friction * push, self.friction * push);
        let (pushed, rubbed) = (push - self.push, rub - self.rub);
        if pushed == 0.0 && rubbed == 0.0 {
            return false;
        }
        (self.push, self.rub) = (push, rub);
        match self.other {
            // Built up again from its two parts, what is held is exactly at rest.
            Other::Wall(_) => {
                velocities[self.body as usize] =
                    behind + self.normal * (parting + pushed) + tangent * (sliding + rubbed);
            }
            Other::Body(other) => {
                let change = self.normal * pushed + tangent * rubbed;
                velocities[self.body as usize] += change * self.shares[0];
                velocities[other as usize] -= change * self.shares[1];
            }
        }
        true
    }

    #[inline]
    fn other_velocity(&self, velocities: &[DVec2]) -> DVec2 {
        match self.other {
            Other::Body(other) => velocities[other as usize],
            Other::Wall(velocity) => velocity,
        }
    }
}

/// Stops early only if a round changes nothing, so that one group's result does not depend on another.
pub(crate) fn solve_all(contacts: &mut [AngledContact], velocities: &mut [DVec2], rounds: usize) {
    for _ in 0..rounds {
        if !contacts.iter_mut().fold(false, |any, contact| contact.solve(velocities, 0.0) | any) {
            break;
        }
    }
}
