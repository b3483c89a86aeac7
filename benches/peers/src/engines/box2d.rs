//! Box2D v3 through its C API, threaded by its built-in scheduler.
//!
//! Safety, for every block here: definitions start from `b2Default*Def`, and every id comes from a world
//! that lives until [`Box2d`] is dropped.
#![allow(unsafe_code)]

use boxdd_sys::ffi::*;
use jostle::{Body, DVec2, Kind};

use super::{Engine, TICK_SECONDS, center_of, triangle_of};
use crate::options::Options;

/// The count that Box2D's manual and samples use.
const SUBSTEPS: i32 = 4;
/// The default, 400, would clip the `bullets` scene.
const SPEED_CAP: f32 = 1e6;

pub fn version() -> String {
    let b2Version { major, minor, revision } = unsafe { b2GetVersion() };
    format!("{major}.{minor}.{revision}+{}", &boxdd_sys::UPSTREAM_SHA[..7])
}

pub struct Box2d {
    world: b2WorldId,
    /// One body carries every static shape.
    ground: b2BodyId,
}

impl Engine for Box2d {
    type Handle = b2BodyId;

    fn new(gravity: DVec2, options: &Options) -> Self {
        unsafe {
            let world = b2CreateWorld(&b2WorldDef {
                gravity: vector(gravity),
                maximumLinearSpeed: SPEED_CAP,
                enableSleep: options.sleep,
                workerCount: options.threads.into(),
                ..b2DefaultWorldDef()
            });
            Self { world, ground: b2CreateBody(world, &b2DefaultBodyDef()) }
        }
    }

    fn add_static(&mut self, body: &Body) {
        // Moving shapes find the static ones; the reverse search is wasted work.
        let def = b2ShapeDef { invokeContactCreation: false, updateBodyMass: false, ..shape_def(body) };
        let (half, upright) = (vector(body.size / 2.0), b2Rot { c: 1.0, s: 0.0 });
        let center = vector(center_of(body));
        unsafe {
            let polygon = match triangle_of(body) {
                Some(corners) => {
                    let hull = b2ComputeHull(corners.map(vector).as_ptr(), 3);
                    assert_eq!(hull.count, 3, "the slope is too small for Box2D");
                    b2MakeOffsetPolygon(&hull, center, upright)
                }
                None => b2MakeOffsetBox(half.x, half.y, center, upright),
            };
            b2CreatePolygonShape(self.ground, &def, &polygon);
        }
    }

    fn add_mover(&mut self, body: &Body) -> b2BodyId {
        let (half, is_dynamic) = (vector(body.size / 2.0), body.kind == Kind::Dynamic);
        let mass = b2MassData { mass: body.mass as f32, center: vector(DVec2::ZERO), rotationalInertia: 0.0 };
        unsafe {
            let mut def = b2DefaultBodyDef();
            def.type_ = if is_dynamic { b2BodyType_b2_dynamicBody } else { b2BodyType_b2_kinematicBody };
            def.position = vector(center_of(body));
            def.linearVelocity = vector(body.velocity);
            def.motionLocks.angularZ = true;
            let id = b2CreateBody(self.world, &def);
            if body.soft {
                b2CreateCircleShape(
                    id,
                    &shape_def(body),
                    &b2Circle { center: mass.center, radius: half.x.min(half.y) },
                );
            } else {
                b2CreatePolygonShape(id, &shape_def(body), &b2MakeBox(half.x, half.y));
            }
            if is_dynamic {
                b2Body_SetMassData(id, mass);
            }
            id
        }
    }

    fn finish_loading(&mut self) {
        unsafe { b2World_RebuildStaticTree(self.world) }
    }

    fn center(&self, id: b2BodyId) -> DVec2 {
        let center = unsafe { b2Body_GetPosition(id) };
        DVec2::new(center.x.into(), center.y.into())
    }

    fn set_velocity(&mut self, id: b2BodyId, velocity: DVec2) {
        unsafe { b2Body_SetLinearVelocity(id, vector(velocity)) }
    }

    fn step(&mut self) {
        unsafe { b2World_Step(self.world, TICK_SECONDS, SUBSTEPS) }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.world) }
    }
}

/// Box2D's own mixing rules are jostle's: greatest restitution, geometric mean of friction.
fn shape_def(body: &Body) -> b2ShapeDef {
    let mut def = unsafe { b2DefaultShapeDef() };
    def.material.friction = body.friction as f32;
    def.material.restitution = body.restitution as f32;
    def
}

fn vector(exact: DVec2) -> b2Vec2 {
    b2Vec2 { x: exact.x as f32, y: exact.y as f32 }
}
