//! Seeded random worlds, with random edits, that can be played in more than one way.

mod generate;
mod play;

use fastrand::Rng;
pub(crate) use generate::{Plan, Recipe};
pub(crate) use play::{Play, View};

/// Runs `test` on `count` seeds, or as the environment says, and names the seeds on which it fails.
pub(crate) fn for_seeds(count: u64, mut test: impl FnMut(&mut Rng)) {
    let number = |name| std::env::var(name).ok().map(|value| value.parse::<u64>().expect(name));
    let seeds = match number("JOSTLE_SEED") {
        Some(seed) => seed..seed + 1,
        None => 0..count * number("JOSTLE_SEEDS").unwrap_or(1),
    };
    let mut fails = |seed| {
        let run = std::panic::AssertUnwindSafe(|| test(&mut Rng::with_seed(seed)));
        std::panic::catch_unwind(run).is_err()
    };
    let failed: Vec<_> = seeds.filter(|&seed| fails(seed)).take(5).collect();
    assert!(failed.is_empty(), "failed with JOSTLE_SEED set to each of {failed:?}");
}

/// As [`for_seeds`], on plans of a recipe, then softened, playful and sloped.
pub(crate) fn for_plans(count: u64, recipe: Recipe, mut test: impl FnMut(&mut Rng, Plan)) {
    for recipe in [recipe, recipe.softened(), recipe.playful(), recipe.sloped()] {
        for_seeds(count, |rng| {
            let plan = Plan::new(rng, recipe);
            test(rng, plan);
        });
    }
}

/// A number from `least` to `most`.
pub(crate) fn between(rng: &mut Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * rng.f64()
}

pub(crate) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
