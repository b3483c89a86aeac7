//! Rapier, threaded by whichever rayon pool it is stepped in.

use jostle::{Body, DVec2, Kind};
use rapier2d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
    Vector,
};

use super::{Engine, TICK_SECONDS, center_of, triangle_of};
use crate::options::Options;

pub struct Rapier {
    world: PhysicsWorld,
    sleep: bool,
}

impl Engine for Rapier {
    type Handle = RigidBodyHandle;

    fn new(gravity: DVec2, options: &Options) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(gravity);
        world.integration_parameters.dt = TICK_SECONDS;
        // No cap: the default, 400, would clip the `bullets` scene.
        world.integration_parameters.normalized_max_linear_velocity = f32::MAX;
        Self { world, sleep: options.sleep }
    }

    /// A collider with no body is Rapier's cheapest static.
    fn add_static(&mut self, body: &Body) {
        self.world.insert_collider(collider(body).translation(vector(center_of(body))), None);
    }

    fn add_mover(&mut self, body: &Body) -> RigidBodyHandle {
        let kind = if body.kind == Kind::Dynamic {
            RigidBodyType::Dynamic
        } else {
            RigidBodyType::KinematicVelocityBased
        };
        let builder = RigidBodyBuilder::new(kind)
            .translation(vector(center_of(body)))
            .linvel(vector(body.velocity))
            .lock_rotations()
            .can_sleep(self.sleep);
        self.world.insert(builder, collider(body).mass(body.mass as f32)).0
    }

    fn center(&self, handle: RigidBodyHandle) -> DVec2 {
        let center = self.world.bodies[handle].translation();
        DVec2::new(center.x.into(), center.y.into())
    }

    fn set_velocity(&mut self, handle: RigidBodyHandle, velocity: DVec2) {
        // Waking is extra work for the next step, so ask for it only if bodies can sleep.
        self.world.bodies[handle].set_linvel(vector(velocity), self.sleep);
    }

    fn step(&mut self) {
        self.world.step();
    }
}

fn collider(body: &Body) -> ColliderBuilder {
    let half = vector(body.size / 2.0);
    let shape = if body.soft {
        ColliderBuilder::ball(half.x.min(half.y))
    } else if let Some([a, b, c]) = triangle_of(body) {
        ColliderBuilder::triangle(vector(a), vector(b), vector(c))
    } else {
        ColliderBuilder::cuboid(half.x, half.y)
    };
    shape
        .friction(body.friction as f32)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(body.restitution as f32)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}

fn vector(exact: DVec2) -> Vector {
    Vector::new(exact.x as f32, exact.y as f32)
}
