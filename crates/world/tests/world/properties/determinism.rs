//! Different ways to play one world give one result.

use jostle::{DVec2, World};

use crate::random::{Plan, Play, Recipe, View, between, for_plans, for_seeds, pick};

#[track_caller]
fn assert_identical(a: &World, b: &World) {
    assert_eq!(a.hash(), b.hash(), "tick {}", a.tick());
    assert_same(a.events().as_slice(), b.events().as_slice(), a);
}

#[track_caller]
fn assert_same<T: PartialEq + std::fmt::Debug>(a: &[T], b: &[T], world: &World) {
    a.iter().zip(b).for_each(|(a, b)| assert_eq!(a, b, "tick {}", world.tick()));
    assert_eq!(a.len(), b.len(), "tick {}", world.tick());
}

/// Plays both to the end. They may differ in ids and in where they are.
fn assert_alike(mut a: Play, mut b: Play, ticks: usize) {
    for _ in 0..ticks {
        a.advance();
        b.advance();
        assert_same(&a.bodies(), &b.bodies(), &a.world);
        assert_same(&a.events(), &b.events(), &a.world);
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let recipe = Recipe { bodies: 4400, ticks: 20, ..Recipe::ALL };
    for_plans(2, recipe, |_, plan| {
        let mut plays =
            [1, 2, 3, 8].map(|count| Play::with(&plan, World::builder().threads(count), View::PLAIN));
        for _ in 0..recipe.ticks {
            assert!(plays[0].world.awake() > 1500, "too few to be shared among threads");
            plays.iter_mut().for_each(Play::advance);
            plays[1..].iter().for_each(|play| assert_identical(&plays[0].world, &play.world));
        }
    });
}

#[test]
fn sleep_changes_no_result() {
    let mut slept = 0;
    for_plans(100, Recipe::DROWSY, |_, plan| {
        let mut plays = [true, false].map(|on| Play::with(&plan, World::builder().sleep(on), View::PLAIN));
        for _ in 0..Recipe::DROWSY.ticks {
            plays.iter_mut().for_each(Play::advance);
            let [drowsy, wakeful] = [&plays[0].world, &plays[1].world];
            assert_identical(drowsy, wakeful);
            let readings = |world: &World| -> Vec<_> {
                world
                    .bodies()
                    .map(|body| (body.push(), body.previous_min(), body.carrier_velocity()))
                    .collect()
            };
            assert_same(&readings(drowsy), &readings(wakeful), drowsy);
            slept += wakeful.awake() - drowsy.awake();
        }
    });
    assert!(slept > 0);
}

#[test]
fn a_clone_has_the_same_future() {
    for recipe in [Recipe::ALL, Recipe::DROWSY] {
        for_plans(30, recipe, |rng, plan| {
            let fork = rng.usize(..recipe.ticks);
            let mut original = Play::new(&plan);
            (0..fork).for_each(|_| original.advance());
            original.edit();
            let mut clone = original.clone();
            original.world.step();
            clone.world.step();
            for _ in fork + 1..recipe.ticks {
                original.advance();
                clone.advance();
                assert_identical(&original.world, &clone.world);
            }
        });
    }
}

#[test]
fn spawn_order_changes_only_ids() {
    for_plans(80, Recipe::ALL, |rng, plan| {
        let mut shuffled = plan.clone();
        rng.shuffle(&mut shuffled.bodies);
        assert_alike(Play::new(&plan), Play::new(&shuffled), Recipe::ALL.ticks);
    });
}

#[test]
fn a_far_away_island_changes_nothing_else() {
    for_seeds(80, |rng| {
        let [near, far] = [(); 2].map(|()| pick(rng, &[Recipe::ALL, Recipe { slopes: 0.7, ..Recipe::ALL }]));
        let (plan, island) = (Plan::new(rng, near), Plan::new(rng, Recipe { bodies: 120, ..far }));
        let (mut crowded, far) = (Play::new(&plan), View { shift: DVec2::new(4e6, -7e6), ..View::PLAIN });
        for &body in &island.bodies {
            crowded.world.spawn(far.body(body)).unwrap();
        }
        assert_alike(Play::new(&plan), crowded, Recipe::ALL.ticks);
    });
}

#[test]
fn a_world_acts_the_same_anywhere_in_the_range() {
    for_plans(60, Recipe::ALL, |rng, plan| {
        let shift = [(); 2].map(|()| between(rng, -9.9e8, 9.9e8).round()).into();
        let far = Play::with(&plan, World::builder(), View { shift, ..View::PLAIN });
        assert_alike(Play::new(&plan), far, Recipe::ALL.ticks);
    });
}

#[test]
fn a_small_world_acts_as_its_mirror_image_does() {
    assert_mirrored(Recipe { bodies: 6, ticks: 40, edits: false, ties: false, ..Recipe::ALL });
}

#[test]
fn slopes_act_as_their_mirror_images_do() {
    assert_mirrored(Recipe { bodies: 8, ticks: 40, edits: false, ties: false, slopes: 0.9, ..Recipe::ALL });
}

fn assert_mirrored(recipe: Recipe) {
    for_seeds(300, |rng| {
        let plan = Plan::new(rng, recipe);
        let flip = pick(rng, &[[-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]).into();
        let mut plays =
            [View::PLAIN, View { flip, ..View::PLAIN }].map(|view| Play::with(&plan, World::builder(), view));
        for tick in 1..=recipe.ticks {
            plays.iter_mut().for_each(Play::advance);
            for (body, image) in plays[0].world.bodies().zip(plays[1].world.bodies()) {
                let alike = body.center().abs_diff_eq(image.center() * flip, 1e-4);
                assert!(alike, "tick {tick}, flipped by {flip}: {body:?} and {image:?}");
            }
        }
    });
}
