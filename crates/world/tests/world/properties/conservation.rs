//! Contacts create neither energy nor momentum.

use jostle::{DVec2, World};

use crate::random::{Plan, Play, Recipe, for_seeds};

fn masses_and_velocities(world: &World) -> impl Iterator<Item = (f64, DVec2)> {
    world.bodies().map(|body| (body.to_body().mass, body.velocity()))
}

/// Plays worlds small and large, showing `check` the masses and velocities before and after each step.
fn across_each_step(recipe: Recipe, check: impl Fn(&[(f64, DVec2)], &[(f64, DVec2)])) {
    for (seeds, bodies) in [(150, 6), (60, 50), (3, 600)] {
        for_seeds(seeds, |rng| {
            let plan = Plan::new(rng, Recipe { bodies: bodies + 4, ..recipe });
            let mut play = Play::new(&plan);
            for _ in 0..recipe.ticks {
                play.edit();
                let before: Vec<_> = masses_and_velocities(&play.world).collect();
                play.world.step();
                check(&before, &masses_and_velocities(&play.world).collect::<Vec<_>>());
            }
        });
    }
}

/// The sum over the bodies whose velocity changed, so that a heavy bystander hides nothing.
fn sum_changed(of: &[(f64, DVec2)], other: &[(f64, DVec2)], term: impl Fn(f64, DVec2) -> DVec2) -> DVec2 {
    of.iter().zip(other).filter(|(a, b)| a != b).map(|(&(mass, velocity), _)| term(mass, velocity)).sum()
}

#[test]
fn kinetic_energy_never_grows() {
    let check = |before: &[(f64, DVec2)], after: &[(f64, DVec2)]| {
        // What a feather takes from an anvil can be less than the last bit of the anvil's velocity.
        let total: f64 = before.iter().map(|&(mass, velocity)| mass * velocity.length_squared()).sum();
        let energy = |of, other| sum_changed(of, other, |mass, velocity| mass * velocity * velocity);
        let (before, after) = (energy(before, after).element_sum(), energy(after, before).element_sum());
        assert!(after <= before * (1.0 + 1e-9) + total * f64::EPSILON, "from {before} to {after}");
    };
    across_each_step(Recipe { engines: false, ..Recipe::ALL }, check);
    across_each_step(Recipe { engines: false, slopes: 0.7, ..Recipe::ALL }, check);
}

#[test]
fn momentum_is_kept_away_from_walls() {
    across_each_step(Recipe { engines: false, walls: false, ..Recipe::ALL }, |before, after| {
        let momentum = |of, other| sum_changed(of, other, |mass, velocity| mass * velocity);
        let heaviest = |mass: f64, velocity: DVec2| mass * velocity.abs();
        let scale: DVec2 = before.iter().map(|&(mass, velocity)| heaviest(mass, velocity)).sum();
        let (before, after) = (momentum(before, after), momentum(after, before));
        assert!((after - before).abs().cmple(scale * 1e-12).all(), "from {before} to {after}");
    });
}
