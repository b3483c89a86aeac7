//! The heap that a world holds, and how often a step asks for more. Counting slows the allocator, so
//! nothing here is timed.

use std::alloc::System;

use jostle_benches::{SEED, Sandbox, Table, Target, build, run, sized, sleepless};
use jostle_scene::stress;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() {
    footprint();
    grid();
    allocations();
}

fn footprint() {
    let (movers, ticks) = (sized(100_000), sized(120));
    let caption = format!("The heap of a world of {movers} movers after {ticks} ticks, with spare capacity.");
    Table::new("heap", caption, ["bytes a mover", "target"]).row("gas", || {
        let scene = stress::gas(movers, SEED);
        let region = Region::new(HEAP);
        let mut world = build(&scene, sleepless());
        run(&mut world, ticks);
        let change = region.change();
        let bytes = (change.bytes_allocated - change.bytes_deallocated) as f64 / f64::from(movers);
        [format!("{bytes:.0}"), Target::AtMost(400.0).verdict(bytes)]
    });
}

fn grid() {
    let (sandbox, movers) = (Sandbox::new([sized(4000), 1200]), sized(1000));
    let caption =
        format!("The heap of a world with a grid of {:?} cells and {movers} walkers.", sandbox.size);
    Table::new("heap", caption, ["cells filled", "MB", "target"]).row("tiles", || {
        let region = Region::new(HEAP);
        let (mut world, _) = sandbox.build(sleepless());
        sandbox.walkers(movers).for_each(|walker| _ = world.spawn(walker).expect("a valid walker"));
        run(&mut world, sized(300));
        let change = region.change();
        let megabytes = (change.bytes_allocated - change.bytes_deallocated) as f64 / 1e6;
        [
            world.grids()[0].len().to_string(),
            format!("{megabytes:.1}"),
            Target::AtMost(40.0).verdict(megabytes),
        ]
    });
}

fn allocations() {
    let (movers, warm_up, ticks) = (sized(10_000), sized(600), sized(200));
    let caption = format!("Allocations and reallocations: {movers} movers, {ticks} ticks after {warm_up}.");
    let mut table = Table::new("allocations", caption, ["a step", "steps with none"]);
    for (name, recipe) in stress::all() {
        table.row(name, || {
            let mut world = build(&recipe(movers, SEED), sleepless());
            run(&mut world, warm_up);
            let counts: Vec<_> = (0..ticks).map(|_| allocations_in(|| world.step())).collect();
            let mean = counts.iter().sum::<usize>() as f64 / f64::from(ticks);
            let clean = counts.iter().filter(|&&count| count == 0).count();
            [format!("{mean:.2}"), format!("{clean} of {ticks}")]
        });
    }
}

fn allocations_in(work: impl FnOnce()) -> usize {
    let region = Region::new(HEAP);
    work();
    let change = region.change();
    change.allocations + change.reallocations
}
