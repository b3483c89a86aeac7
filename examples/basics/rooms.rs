//! Rooms of bouncing boxes on one host: rules, a command from outside, a subscription, and late ticks.
//!
//! `cargo run --release --example rooms -- [ROOMS] [BODIES] [SECONDS]`

use std::env;
use std::error::Error;

use jostle::{Body, Command, EventKind, Tick, World};
use jostle_scene::stress;
use jostle_server::{Host, RoomOptions, Rules, RulesError, Stats};

/// Counts the boxes that enter a sensor.
struct Turnstile {
    entered: usize,
}

impl Rules for Turnstile {
    fn before_step(&mut self, world: &mut World) -> Result<(), RulesError> {
        self.entered += world.events().filter(|event| event.kind == EventKind::Enter).count();
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |index, default: u32| env::args().nth(index).map_or(Ok(default), |text| text.parse());
    let (count, bodies, seconds) = (argument(1, 4)?, argument(2, 200)?, argument(3, 3)?);

    let host = Host::new()?;
    let mut rooms = Vec::new();
    for seed in 0..count {
        let world = stress::gas(bodies, seed.into()).build(World::builder())?;
        let room = host.open(world, Turnstile { entered: 0 }, RoomOptions::default());
        room.apply(Command::Spawn { body: Body::fixed([-2, -2], [4, 4]).sensor() }).wait()?;
        rooms.push(room);
    }

    let first = rooms.first().ok_or("there must be a room")?;
    let mut states = first.states(60).wait()?;
    loop {
        let state = states.recv()?;
        let entered = first.run(|_, rules| rules.entered).wait()?;
        println!("first room, tick {}: {} bodies, {entered} entered", state.tick, state.value.len());
        if state.tick >= Tick(60 * u64::from(seconds)) {
            break;
        }
    }

    let total = |figure: fn(Stats) -> u64| rooms.iter().map(|room| figure(room.stats())).sum::<u64>();
    host.shutdown()?;
    let [ticks, late] = [total(|stats| stats.ticks), total(|stats| stats.late_ticks)];
    println!("all rooms: {ticks} ticks, {late} late, {} skipped", total(|stats| stats.skipped_ticks));
    Ok(())
}
