//! Thousands of boxes fall into a bin, on one thread and then on all, with the same result.
//!
//! `cargo run --release --example stress -- [BOXES]`

use std::error::Error;
use std::time::Instant;
use std::{env, thread};

use jostle::World;
use jostle_scene::stress;

const TICKS: u32 = 600;

fn main() -> Result<(), Box<dyn Error>> {
    let boxes = env::args().nth(1).map_or(Ok(10_000), |count| count.parse());
    let scene = stress::pile(boxes.map_err(|error| format!("BOXES: {error}"))?, 1);

    for threads in [1, thread::available_parallelism()?.get()] {
        let mut world = scene.build(World::builder().threads(threads))?;
        let start = Instant::now();
        for _ in 0..TICKS {
            world.step();
        }
        let (step, awake, hash) = (start.elapsed() / TICKS, world.awake(), world.hash());
        println!("threads: {threads}, a step: {step:.2?}, still awake: {awake}, hash: {hash:016x}");
    }
    Ok(())
}
