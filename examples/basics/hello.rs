//! The smallest embedding: a box falls onto a floor.
//!
//! `cargo run --example hello`

use jostle::{Body, Error, World};

fn main() -> Result<(), Error> {
    let mut world = World::builder().gravity([0.0, -30.0]).build()?;
    world.spawn(Body::fixed([-50.0, -1.0], [100.0, 1.0]))?;
    let hero = world.spawn(Body::dynamic([0.0, 5.0], [0.8, 1.6]).events())?;

    while !world.body(hero)?.is_grounded() {
        world.step();
    }

    println!("landed at {} on tick {}", world.body(hero)?.min(), world.tick());
    for event in world.events() {
        println!("{event:?}");
    }
    Ok(())
}
