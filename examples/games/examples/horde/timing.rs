//! Times whole ticks: the step, and the game's own queries and edits.

use std::time::{Duration, Instant};

use jostle::Error;
use jostle_games::horde::{ENEMIES, Horde, Score};

use crate::script::Script;

/// A minute of play.
const TICKS: usize = 3600;

pub(crate) fn report(mut game: Horde) -> Result<(), Error> {
    let (mut script, mut ticks) = (Script::default(), Vec::new());
    let mut parts = Vec::from_iter(game.world().profile().phases().map(|(name, _)| (name, Vec::new())));
    let mut outside_step = Vec::new();
    for _ in 0..TICKS {
        let (input, start) = (script.next_input(&game), Instant::now());
        game.tick(input)?;
        let (elapsed, profile) = (start.elapsed(), game.world().profile());
        ticks.push(elapsed);
        outside_step.push(elapsed.saturating_sub(profile.total()));
        parts.iter_mut().zip(profile.phases()).for_each(|((_, times), (_, time))| times.push(time));
    }

    let (Score { kills, gems }, hash) = (game.score(), game.world().hash());
    let budget = Duration::from_secs_f64(1.0 / game.world().tick_rate());
    let late = ticks.iter().filter(|&&time| time > budget).count();
    println!("{ENEMIES} enemies, {TICKS} ticks, {kills} kills, {gems} gems, hash {hash:016x}");
    println!("{late} ticks took over {budget:.1?}\n");
    println!("{:<12}{:>8}{:>8}{:>8}", "ms", "mean", "99%", "slowest");
    print_row("whole tick", ticks);
    print_row("  game", outside_step);
    parts.into_iter().for_each(|(name, times)| print_row(&format!("  {name}"), times));
    Ok(())
}

fn print_row(name: &str, mut times: Vec<Duration>) {
    times.sort_unstable();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let row = [mean, times[times.len() * 99 / 100], times[times.len() - 1]];
    let [mean, p99, slowest] = row.map(|time| time.as_secs_f64() * 1e3);
    println!("{name:<12}{mean:>8.2}{p99:>8.2}{slowest:>8.2}");
}
