//! Builds a world in a few lines, and watches it as it runs.

use std::ops::{Deref, DerefMut};

pub(crate) use jostle::EventKind::{Begin, Crushed, End, Enter, Exit, Inside, Left, Ongoing};
pub(crate) use jostle::Side::{NegX, NegY, PosX, PosY};
pub(crate) use jostle::{Body, BodyId, Chase, Filter, Kind, World};
use jostle::{BodyRef, Event, EventKind, Side, WorldBuilder, Xy};

use crate::geometry::{overlaps, survey};

/// A world, and every event that it has told of.
pub(crate) struct Scene {
    world: World,
    log: Vec<(u64, Event)>,
}

/// No gravity, and 60 ticks a second.
pub(crate) fn space() -> Scene {
    Scene::new(World::builder())
}

/// No gravity, and one tick a second, so that a velocity is one step's move.
pub(crate) fn turns() -> Scene {
    Scene::new(World::builder().tick_rate(1))
}

/// A gravity of 18 towards `-y`: 0.3 of speed a tick.
pub(crate) fn sky() -> Scene {
    Scene::new(World::builder().gravity([0, -18]))
}

/// [`sky`], with a [`floor`].
pub(crate) fn ground() -> Scene {
    let mut scene = sky();
    scene.add(floor());
    scene
}

/// How far a body falls from rest in [`sky`].
pub(crate) fn fall(ticks: u32) -> f64 {
    0.005 * f64::from(ticks * (ticks + 1) / 2)
}

/// Its top is at y = 0.
pub(crate) fn floor() -> Body {
    Body::fixed([-500, -2], [1000, 2])
}

/// A dynamic body of one unit by one.
pub(crate) fn cube(x: impl Into<f64>, y: impl Into<f64>) -> Body {
    Body::dynamic([x.into(), y.into()], [1, 1])
}

/// A static body that spans y = -20 to 20.
pub(crate) fn wall(x: impl Into<f64>, thickness: impl Into<f64>) -> Body {
    Body::fixed([x.into(), -20.0], [thickness.into(), 40.0])
}

#[track_caller]
pub(crate) fn assert_near(got: impl Xy, wanted: impl Xy) {
    let (got, wanted) = (got.to_dvec2(), wanted.to_dvec2());
    assert!(got.abs_diff_eq(wanted, 1e-4), "got {got}, wanted {wanted}");
}

#[track_caller]
pub(crate) fn assert_between(least: f64, got: f64, most: f64) {
    assert!((least..=most).contains(&got), "got {got}, wanted {least} to {most}");
}

impl Scene {
    pub(crate) fn new(builder: WorldBuilder) -> Self {
        Self { world: builder.build().unwrap(), log: Vec::new() }
    }

    #[track_caller]
    pub(crate) fn add(&mut self, body: Body) -> BodyId {
        self.world.spawn(body).unwrap()
    }

    pub(crate) fn add_each(&mut self, count: i32, body: impl FnMut(f64) -> Body) -> Vec<BodyId> {
        (0..count).map(f64::from).map(body).map(|body| self.add(body)).collect()
    }

    /// A floor of unit tiles from x = 0, its top at y = 0.
    pub(crate) fn add_tiles(&mut self, count: i32) -> Vec<BodyId> {
        self.add_each(count, |i| Body::fixed([i, -1.0], [1, 1]))
    }

    /// Steps, and requires that after each step nothing overlaps, unless it is reported crushed.
    #[track_caller]
    pub(crate) fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.run_loosely(1);
            self.assert_solid();
        }
    }

    /// Steps, and lets bodies overlap.
    pub(crate) fn run_loosely(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.world.step();
            self.log.extend(self.world.events().map(|event| (self.world.tick().0, event)));
        }
    }

    /// Runs, setting a body's velocity along x before each step.
    #[track_caller]
    pub(crate) fn walk(&mut self, id: BodyId, speed: impl Into<f64> + Copy, ticks: u32) {
        for _ in 0..ticks {
            self.world.set_velocity_x(id, speed).unwrap();
            self.run(1);
        }
    }

    #[track_caller]
    pub(crate) fn assert_solid(&self) {
        let crushed = |a, b| self.events().any(|e| (e.kind, e.body, e.other) == (Crushed, a, b));
        for (a, b) in overlaps(&survey(self)) {
            let excused = crushed(a.id, b.id) || crushed(b.id, a.id);
            assert!(excused, "tick {}: {:?} overlaps {:?}", self.tick(), self.at(a.id), self.at(b.id));
        }
    }

    /// Runs, and requires that no body moves or has any velocity.
    #[track_caller]
    pub(crate) fn assert_still(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.run(1);
            let restless =
                self.moved().chain(self.bodies().filter(|body| body.velocity() != [0.0; 2].into()));
            assert_eq!(restless.take(3).map(|body| format!("{body:?}")).collect::<String>(), "");
        }
    }

    #[track_caller]
    pub(crate) fn at(&self, id: BodyId) -> BodyRef<'_> {
        self.world.body(id).unwrap()
    }

    pub(crate) fn min(&self, id: BodyId) -> [f64; 2] {
        self.at(id).min().into()
    }

    pub(crate) fn velocity(&self, id: BodyId) -> [f64; 2] {
        self.at(id).velocity().into()
    }

    pub(crate) fn touching(&self, id: BodyId) -> Vec<Side> {
        self.at(id).touching().iter().collect()
    }

    /// Every event so far, with its tick.
    pub(crate) fn log(&self) -> &[(u64, Event)] {
        &self.log
    }

    /// What `body` has heard about `other`, and when.
    pub(crate) fn story(&self, body: BodyId, other: BodyId) -> Vec<(u64, EventKind)> {
        let about = self.log.iter().filter(|(_, event)| (event.body, event.other) == (body, other));
        about.map(|&(tick, event)| (tick, event.kind)).collect()
    }

    /// The first event of a kind that `body` has heard about `other`.
    #[track_caller]
    pub(crate) fn first(&self, kind: EventKind, body: BodyId, other: BodyId) -> Event {
        let mut events = self.log.iter().map(|&(_, event)| event);
        events.find(|e| (e.kind, e.body, e.other) == (kind, body, other)).expect("no such event")
    }
}

impl Deref for Scene {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Scene {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
