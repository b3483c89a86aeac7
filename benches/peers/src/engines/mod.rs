//! What a physics engine must offer, and the loop that every one of them runs in.

mod box2d;
mod jostle;
mod rapier;

use std::iter::zip;
use std::time::Duration;

use ::jostle::{Body, Chase, DVec2, Kind, Target};
use jostle_benches::time;
use jostle_scene::stress::Stress;

use crate::options::Options;
use crate::overlap;
use crate::race::{Entrant, Lap, Race};

/// What the stress scenes are made for.
const TICK_SECONDS: f32 = 1.0 / 60.0;

trait Engine {
    type Handle: Copy;

    /// Whether the step itself steers the bodies that chase.
    const STEERS: bool = false;

    fn new(gravity: DVec2, options: &Options) -> Self;
    fn add_static(&mut self, body: &Body);
    /// Takes a dynamic or kinematic body.
    fn add_mover(&mut self, body: &Body) -> Self::Handle;
    /// Called once, after the last body is added.
    fn finish_loading(&mut self) {}
    fn center(&self, handle: Self::Handle) -> DVec2;
    fn set_velocity(&mut self, handle: Self::Handle, velocity: DVec2);
    fn step(&mut self);
}

pub fn race(options: &Options) -> Race {
    Race {
        title: format!("Milliseconds a step, with sleep {}", if options.sleep { "on" } else { "off" }),
        conditions: format!(
            "{} Box2D {}; Rapier {}.",
            options.summary(),
            box2d::version(),
            rapier2d::VERSION
        ),
        evidence: "overlap",
        entrants: vec![
            Entrant { name: "jostle", run: simulate::<::jostle::World> },
            Entrant { name: "Box2D", run: simulate::<box2d::Box2d> },
            Entrant { name: "Rapier", run: simulate::<rapier::Rapier> },
        ],
    }
}

/// Only [`Engine::step`] is timed, so the peers get their steering for free.
fn simulate<E: Engine>(scene: &Stress, options: &Options) -> Lap {
    let mut engine = E::new(scene.gravity, options);
    let handles = load(&mut engine, &scene.bodies);
    let chasers = zip(&handles, &scene.bodies).filter_map(|(handle, body)| handle.zip(body.chase));
    let chasers: Vec<_> = if E::STEERS { Vec::new() } else { chasers.collect() };

    let mut total = Duration::ZERO;
    for _ in 0..options.ticks {
        chasers.iter().for_each(|&(handle, chase)| steer(&mut engine, handle, chase));
        total += time(|| engine.step());
    }

    let min = |(handle, body): (Option<_>, &Body)| {
        handle.map_or(body.min, |handle| engine.center(handle) - body.size / 2.0)
    };
    let mins: Vec<_> = zip(handles, &scene.bodies).map(min).collect();
    let evidence = match overlap::deepest(&scene.bodies, &mins) {
        Ok(depth) => depth.to_f64().to_string(),
        Err(_) => "diverged".into(),
    };
    Lap { mean: total / options.ticks, evidence }
}

/// Gives a handle for each body that moves.
fn load<E: Engine>(engine: &mut E, bodies: &[Body]) -> Vec<Option<E::Handle>> {
    let add = |body: &Body| match body.kind {
        Kind::Dynamic | Kind::Kinematic => Some(engine.add_mover(body)),
        Kind::Static => {
            engine.add_static(body);
            None
        }
    };
    let handles = bodies.iter().map(add).collect();
    engine.finish_loading();
    handles
}

fn steer<E: Engine>(engine: &mut E, handle: E::Handle, chase: Chase) {
    let Target::Point(target) = chase.target else { unimplemented!("no stress scene chases a body") };
    engine.set_velocity(handle, (target - engine.center(handle)).normalize_or_zero() * chase.speed);
}

/// The corners of a slope, measured from the center of its box.
fn triangle_of(body: &Body) -> Option<[DVec2; 3]> {
    body.slope.map(|slope| slope.corners(-body.size / 2.0, body.size / 2.0))
}

fn center_of(body: &Body) -> DVec2 {
    body.min + body.size / 2.0
}
