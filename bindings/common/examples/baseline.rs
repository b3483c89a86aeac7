//! What `bindings/python/bench.py` times, in Rust. It loads a snapshot, and for each line of input takes a turn of so
//! many ticks, and prints its seconds and the hash.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, fs, io};

use jostle::{DVec2, Kind, World};

fn main() -> Result<(), Box<dyn Error>> {
    let snapshot = fs::read(env::args_os().nth(1).ok_or("usage: baseline SNAPSHOT")?)?;
    let mut world = World::builder().threads(1).sleep(false).load(&snapshot)?;
    let ids = Vec::from_iter(world.bodies().filter(|body| body.kind() != Kind::Static).map(|body| body.id()));
    let mut places = vec![DVec2::ZERO; ids.len()];
    for line in io::stdin().lines() {
        let (ticks, start) = (line?.parse()?, Instant::now());
        for _ in 0u32..ticks {
            world.step();
            world.read_centers(&ids, black_box(&mut places))?;
        }
        println!("{} {}", start.elapsed().as_secs_f64(), world.hash());
    }
    Ok(())
}
