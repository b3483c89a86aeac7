//! Finds a run's slowest step with `Profile`, then plays up to it again and watches it with a `tracing`
//! subscriber. The world is deterministic, so the second run does exactly the same work.
//!
//! `cargo run --release --example profile`

use jostle::{Error, Profile, World};
use jostle_scene::stress;
use tracing_subscriber::fmt::format::FmtSpan;

fn main() -> Result<(), Error> {
    let scene = stress::pile(5000, 1);

    let (tick, profile) = slowest_step(scene.build(World::builder())?);
    println!("The slowest step was tick {tick}, at {:.2?}:", profile.total());
    for (phase, time) in profile.phases() {
        println!("{phase:>10} {time:>10.2?}");
    }

    println!("\nIts spans, with their counts:");
    let mut world = scene.build(World::builder())?;
    (1..tick).for_each(|_| world.step());
    let subscriber = tracing_subscriber::fmt().with_span_events(FmtSpan::CLOSE).finish();
    tracing::subscriber::with_default(subscriber, || world.step());
    Ok(())
}

fn slowest_step(mut world: World) -> (u32, Profile) {
    // The first step sorts and pairs every body, so it would tell us nothing new.
    world.step();
    let steps = (2..=300).map(|tick| {
        world.step();
        (tick, world.profile().clone())
    });
    steps.max_by_key(|(_, profile)| profile.total()).expect("there was a step")
}
