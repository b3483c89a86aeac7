//! What `bindings/python/bench.py` times, in Rust. It reads a snapshot, and prints milliseconds a tick and the last hash.

use std::error::Error;
use std::hint::black_box;
use std::io::{Read, stdin};
use std::time::Instant;

use jostle::{DVec2, Kind, World};

fn main() -> Result<(), Box<dyn Error>> {
    let ticks: u32 = std::env::args().nth(1).ok_or("usage: baseline TICKS < SNAPSHOT")?.parse()?;
    let mut snapshot = Vec::new();
    stdin().read_to_end(&mut snapshot)?;
    let mut world = World::builder().threads(1).sleep(false).load(&snapshot)?;
    let ids = Vec::from_iter(world.bodies().filter(|body| body.kind() != Kind::Static).map(|body| body.id()));
    let mut places = vec![DVec2::ZERO; ids.len()];

    let start = Instant::now();
    for _ in 0..ticks {
        world.step();
        world.read_centers(&ids, black_box(&mut places))?;
    }
    println!("{} {:016x}", start.elapsed().as_secs_f64() * 1e3 / f64::from(ticks), world.hash());
    Ok(())
}
