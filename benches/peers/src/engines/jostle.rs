//! jostle, threaded by whichever rayon pool it is stepped in.

use jostle::{Body, BodyId, DVec2, World};

use super::Engine;
use crate::options::Options;

impl Engine for World {
    type Handle = BodyId;

    const STEERS: bool = true;

    fn new(gravity: DVec2, options: &Options) -> Self {
        World::builder().gravity(gravity).sleep(options.sleep).build().expect("stress scenes are valid")
    }

    fn add_static(&mut self, body: &Body) {
        self.add_mover(body);
    }

    fn add_mover(&mut self, body: &Body) -> BodyId {
        self.spawn(*body).expect("stress scenes are valid")
    }

    fn center(&self, id: BodyId) -> DVec2 {
        self.body(id).expect("the walls keep it in").center()
    }

    fn set_velocity(&mut self, id: BodyId, velocity: DVec2) {
        World::set_velocity(self, id, velocity).expect("the velocity is in range");
    }

    fn step(&mut self) {
        World::step(self);
    }
}
