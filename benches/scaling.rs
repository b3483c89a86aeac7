//! How the step scales with bodies and with threads.

use jostle_benches::{SEED, Table, Target, best_of_rounds, build, mean_step, millis};
use jostle_benches::{nanos_each, run, sized, sleepless};
use jostle_scene::stress::{self, Recipe};

fn main() {
    with_bodies();
    with_threads();
}

fn with_bodies() {
    let (few, many, ticks) = (sized(10_000), sized(1_000_000), sized(40));
    let caption = format!("A mover's share of a step, among {few} and among {many}.");
    let mut table = Table::new("bodies", caption, ["few", "many", "ratio", "target"]);
    for (name, recipe) in [("gas", stress::gas as Recipe), ("level", stress::level)] {
        table.row(name, || {
            // Worlds this large are slow to build, so each round goes on from the last.
            let mut worlds = [few, many].map(|movers| build(&recipe(movers, SEED), sleepless()));
            worlds.iter_mut().for_each(|world| run(world, sized(10)));
            let [small, large] = best_of_rounds(|| worlds.each_mut().map(|world| mean_step(world, ticks)));
            let (small, large) = (nanos_each(small, few), nanos_each(large, many));
            let (ratio, target) = (large / small, Target::AtMost(2.0));
            [format!("{small:.1} ns"), format!("{large:.1} ns"), format!("{ratio:.2}"), target.verdict(ratio)]
        });
    }
}

fn with_threads() {
    let (movers, ticks) = (sized(100_000), sized(120));
    let caption = format!("The step on 1 and 2 threads: {movers} movers, {ticks} ticks, sleep off.");
    let mut table = Table::new("threads", caption, ["1 thread", "2 threads", "speed-up", "target"]);
    for (name, recipe) in stress::all() {
        table.row(name, || {
            let scene = recipe(movers, SEED);
            let step_on = |threads| mean_step(&mut build(&scene, sleepless().threads(threads)), ticks);
            let [one, two] = best_of_rounds(|| [1, 2].map(step_on));
            let is_one_island = matches!(name, "horde" | "pile");
            let target = Target::AtLeast(if is_one_island { 1.5 } else { 1.7 });
            let speed_up = one.div_duration_f64(two);
            [millis(one), millis(two), format!("{speed_up:.2}"), target.verdict(speed_up)]
        });
    }
}
