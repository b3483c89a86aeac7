//! Nothing overlaps, and nothing passes through.

use jostle::{Axis, BodyId, EventKind, Kind, Length, Side, World};

use crate::geometry::{Seen, find, overlaps, survey};
use crate::random::{Plan, Play, Recipe, for_seeds};

/// Plays random worlds in which every body reports being crushed, showing `check` the bodies before each step.
fn after_each_step(seeds: u64, recipe: Recipe, check: impl Fn(&[Seen], &World)) {
    for_seeds(seeds, |rng| {
        let plan = Plan::new(rng, recipe);
        let mut play = Play::new(&plan);
        for _ in 0..recipe.ticks {
            play.edit();
            for deaf in survey(&play.world).iter().filter(|seen| !seen.body.events) {
                play.world.set(deaf.id, |body| body.events = true).unwrap();
            }
            let before = survey(&play.world);
            play.world.step();
            check(&before, &play.world);
        }
    });
}

fn is_crushed(world: &World, a: BodyId, b: BodyId) -> bool {
    let mut crushes = world.events().filter(|event| event.kind == EventKind::Crushed);
    crushes.any(|event| [(a, b), (b, a)].contains(&(event.body, event.other)))
}

/// The dynamic bodies that are inside a static one, and so may come out anywhere.
fn buried(bodies: &[Seen]) -> Vec<BodyId> {
    let both_ways = overlaps(bodies).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    both_ways.filter(|(_, wall)| wall.is(Kind::Static)).map(|(body, _)| body.id).collect()
}

fn assert_no_new_overlap(before: &[Seen], world: &World) {
    let buried = buried(before);
    let tangled: Vec<_> = overlaps(before).into_iter().flat_map(|(a, b)| [a.id, b.id]).collect();
    for (a, b) in overlaps(&survey(world)) {
        let excused = if a.is(Kind::Static) || b.is(Kind::Static) {
            a.body.max_eject.or(b.body.max_eject).is_some()
                && tangled.contains(&a.id)
                && is_crushed(world, a.id, b.id)
        } else if a.is(Kind::Kinematic) || b.is(Kind::Kinematic) {
            is_crushed(world, a.id, b.id)
        } else {
            let ids = [a.id, b.id];
            ids.iter().all(|id| tangled.contains(id)) || ids.iter().any(|id| buried.contains(id))
        };
        assert!(excused, "tick {}: {a:?} overlaps {b:?}", world.tick());
    }
}

/// The side with which `a` went right through `b`, judged only by where both began and ended.
fn passed_through(a: [&Seen; 2], b: [&Seen; 2]) -> Option<Side> {
    Side::ALL.into_iter().find(|&side| {
        let across: Axis = side.axis().other();
        let always_in_line = a.iter().all(|a| b.iter().all(|b| a.aabb.shared(b.aabb, across) > Length::ZERO));
        always_in_line
            && a[0].aabb.gap(side, b[0].aabb) >= Length::ZERO
            && a[1].aabb.gap(side.opposite(), b[1].aabb) >= Length::ZERO
    })
}

fn assert_nothing_passed_through(before: &[Seen], world: &World) {
    let (after, tangles) = (survey(world), overlaps(before));
    let (buried, is_tangled) = (buried(before), |id| tangles.iter().any(|(a, b)| a.id == id || b.id == id));
    let paths: Vec<_> = after.iter().map(|now| [find(before, now.id).unwrap(), now]).collect();
    for &a in paths.iter().filter(|[a, _]| a.is(Kind::Dynamic) && !buried.contains(&a.id)) {
        for &b in paths.iter().filter(|[b, _]| b.aabb != a[0].aabb && a[0].blocks(b)) {
            let (a_id, b_id) = (a[0].id, b[0].id);
            let Some(side) = passed_through(a, b).filter(|&side| a[0].is_stopped_by(b[0], side)) else {
                continue;
            };
            let untangling = !b[0].is(Kind::Static) && (is_tangled(a_id) || is_tangled(b_id));
            // One that has bounced, and is fast enough to get clear and back, may have gone round.
            let (across, [was, is]) = (side.axis().other(), a.map(|a| a.body.velocity));
            let in_line = a.map(|a| a.aabb.shared(b[0].aabb, across).to_f64());
            let went_round = was[across] * is[across] < 0.0
                && was[across].abs() / world.tick_rate() > in_line[0] + in_line[1];
            let excused = untangling || went_round || is_crushed(world, a_id, b_id);
            assert!(excused, "tick {}: the {side} of {a:?} passed through {b:?}", world.tick());
        }
    }
}

#[test]
fn nothing_overlaps_unless_it_was_put_there_or_is_crushed() {
    after_each_step(100, Recipe::ALL, assert_no_new_overlap);
}

#[test]
fn nothing_overlaps_in_a_crowd() {
    after_each_step(4, Recipe { bodies: 700, ticks: 40, ..Recipe::ALL }, assert_no_new_overlap);
}

#[test]
fn vast_bodies_are_as_solid() {
    after_each_step(60, Recipe::VAST, |before, world| {
        assert_no_new_overlap(before, world);
        assert_nothing_passed_through(before, world);
    });
}

#[test]
fn soft_bodies_are_as_solid_to_all_others() {
    let crowd = Recipe { bodies: 700, ticks: 40, ..Recipe::ALL };
    for (seeds, recipe) in [(100, Recipe::ALL), (40, Recipe::VAST), (2, crowd)] {
        after_each_step(seeds, recipe.softened(), |before, world| {
            assert_no_new_overlap(before, world);
            assert_nothing_passed_through(before, world);
        });
    }
}

#[test]
fn no_property_of_a_controller_makes_a_body_less_solid() {
    let crowd = Recipe { bodies: 700, ticks: 40, ..Recipe::ALL };
    for (seeds, recipe) in [(150, Recipe::ALL), (40, Recipe::VAST), (2, crowd)] {
        after_each_step(seeds, recipe.playful(), |before, world| {
            assert_no_new_overlap(before, world);
            assert_nothing_passed_through(before, world);
        });
    }
}

#[test]
fn nothing_passes_through_what_blocks_it() {
    after_each_step(100, Recipe::ALL, assert_nothing_passed_through);
}

#[test]
fn slopes_are_as_solid() {
    let crowd = Recipe { bodies: 700, ticks: 40, ..Recipe::ALL };
    for (seeds, recipe) in [(200, Recipe::ALL), (40, Recipe::VAST), (2, crowd)] {
        after_each_step(seeds, recipe.sloped(), assert_no_new_overlap);
    }
}
