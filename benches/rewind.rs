//! What it costs to save a world, to roll it back and to keep its history.

use std::time::Duration;

use jostle::{Checkpoint, World};
use jostle_benches::{
    SEED, Table, Target, best_of_rounds, build, mean_step, millis, run, sized, sleepless, time,
};
use jostle_scene::stress;

fn main() {
    snapshots();
    rollback();
    history();
}

fn snapshots() {
    let (movers, ticks) = (sized(10_000), sized(60));
    let caption = format!("A snapshot of {movers} movers after {ticks} ticks.");
    let mut table = Table::new("snapshot", caption, ["save", "load", "bytes a body", "target"]);
    for (name, recipe) in stress::all() {
        table.row(name, || {
            let mut world = build(&recipe(movers, SEED), sleepless());
            run(&mut world, ticks);
            let snapshot = world.snapshot();
            let [save, load] =
                best_of_rounds(|| [time(|| world.snapshot()), time(|| World::from_snapshot(&snapshot))]);
            let bytes = snapshot.len() as f64 / world.len() as f64;
            [millis(save), millis(load), format!("{bytes:.0}"), Target::AtMost(100.0).verdict(bytes)]
        });
    }
}

fn rollback() {
    let (movers, rollbacks, depth) = (sized(10_000), sized(100), 4);
    let caption = format!(
        "A checkpoint and a restore {depth} ticks later, at {movers} movers. The step after a restore mends \
         the broadphase."
    );
    let columns = ["step", "both", "both / step", "target", "next / step", "target"];
    let mut table = Table::new("rollback", caption, columns);
    for (name, recipe) in stress::all().take(4) {
        table.row(name, || {
            let mut world = build(&recipe(movers, SEED), sleepless());
            run(&mut world, sized(300));
            let mut checkpoint = Checkpoint::default();
            let [step, both, next] = best_of_rounds(|| {
                let [mut step, mut both, mut next] = [Duration::ZERO; 3];
                for _ in 0..rollbacks {
                    both += time(|| world.checkpoint_into(&mut checkpoint));
                    step += mean_step(&mut world, depth);
                    both += time(|| world.restore(&checkpoint));
                    next += time(|| world.step());
                }
                [step, both, next].map(|total| total / rollbacks)
            });
            let [share, next] = [both, next].map(|time| time.div_duration_f64(step));
            let [share_verdict, next_verdict] =
                [Target::AtMost(0.5).verdict(share), Target::AtMost(1.5).verdict(next)];
            [
                millis(step),
                millis(both),
                format!("{share:.2}"),
                share_verdict,
                format!("{next:.2}"),
                next_verdict,
            ]
        });
    }
}

fn history() {
    let (movers, ticks, depth) = (sized(10_000), sized(200), 30);
    let caption = format!("The step of {movers} movers, with no history and with one of {depth} ticks.");
    Table::new("history", caption, ["without", "with"]).row("gas", || {
        let scene = stress::gas(movers, SEED);
        let mut worlds = [0, depth].map(|depth| build(&scene, sleepless().history(depth)));
        best_of_rounds(|| worlds.each_mut().map(|world| mean_step(world, ticks))).map(millis)
    });
}
