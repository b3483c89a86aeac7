//! The whole step on the stress scenes, beside a hash that shows if a speed-up changed the result.

use std::time::Duration;

use jostle_benches::{SEED, Table, Target, best_of_rounds, build, millis, sized, sleepless, time};
use jostle_scene::stress;

fn main() {
    let (movers, ticks) = (sized(10_000), sized(600));
    let caption = format!("The step: {movers} movers, {ticks} ticks, sleep off.");
    let mut table = Table::new("step", caption, ["mean", "p99", "p99 / mean", "target", "hash"]);
    for (name, recipe) in stress::all() {
        table.row(name, || {
            let (scene, mut hash) = (recipe(movers, SEED), 0);
            let [mean, p99] = best_of_rounds(|| {
                let mut world = build(&scene, sleepless());
                let mut steps: Vec<_> = (0..ticks).map(|_| time(|| world.step())).collect();
                steps.sort_unstable();
                hash = world.hash();
                [steps.iter().sum::<Duration>() / ticks, steps[(steps.len() * 99).div_ceil(100) - 1]]
            });
            let spike = p99.div_duration_f64(mean);
            let verdict = Target::AtMost(3.0).verdict(spike);
            [millis(mean), millis(p99), format!("{spike:.2}"), verdict, format!("{hash:016x}")]
        });
    }
}
