//! Queries against a look at every body, straight after edits.

use fastrand::Rng;
use jostle::math::Impact;
use jostle::{Aabb, Axis, BodyId, DVec2, Filter, Hit, Kind, Vector, World};

use crate::geometry::{Seen, penetration, survey};
use crate::random::{Plan, Play, Recipe, between, for_seeds, pick};

const BOXES: [Recipe; 2] = [Recipe::ALL, Recipe::DROWSY];
const SLOPES: [Recipe; 1] = [Recipe::ALL.sloped()];

fn after_edits(recipes: &[Recipe], mut check: impl FnMut(&mut Rng, &World, f64)) {
    for &recipe in recipes {
        for_seeds(20, |rng| {
            let plan = Plan::new(rng, recipe);
            let mut play = Play::new(&plan);
            for _ in 0..recipe.ticks {
                play.edit();
                check(rng, &play.world, plan.side);
                play.world.step();
            }
        });
    }
}

/// On a grid of quarters, so that it often lines up with a face.
fn pair(rng: &mut Rng, least: f64, most: f64) -> DVec2 {
    [(); 2].map(|()| (between(rng, least, most) * 4.0).round() / 4.0).into()
}

fn assert_hits(first: Option<Hit>, all: &[Hit], bodies: &[Seen], impact: impl Fn(Aabb) -> Option<Impact>) {
    let hit =
        |seen: &Seen| impact(seen.aabb).map(|impact| (seen.id, impact.side.opposite(), impact.fraction));
    let mut found: Vec<_> = all.iter().map(|hit| (hit.body, hit.side, hit.fraction)).collect();
    found.sort_by_key(|&(id, ..)| id);
    assert_eq!(found, bodies.iter().filter_map(hit).collect::<Vec<_>>());
    assert!(all.is_sorted_by_key(|hit| hit.fraction));
    assert_eq!(first.as_ref(), all.first());
}

#[test]
fn queries_agree_with_brute_force() {
    after_edits(&BOXES, |rng, world, side| {
        let mut bodies = survey(world);
        let (mask, ignored, sensors) = (pick(rng, &[u32::MAX, 1, 6]), pick(rng, &bodies).id, rng.bool());
        let mut filter = Filter::default().mask(mask).ignore(ignored);
        filter.sensors = sensors;
        bodies.retain(|seen| {
            seen.body.layer & mask != 0 && seen.id != ignored && (sensors || !seen.body.sensor)
        });
        let those = |test: &dyn Fn(Aabb) -> bool| -> Vec<BodyId> {
            bodies.iter().filter(|seen| test(seen.aabb)).map(|seen| seen.id).collect()
        };

        let (min, size) = (pair(rng, -2.0, side + 2.0), pair(rng, 0.25, 3.0));
        let by = pair(rng, -side, side) * pick(rng, &[DVec2::ONE, DVec2::X, DVec2::Y, DVec2::splat(1e4)]);
        let (area, travel) = (Aabb::from_min(min, size).unwrap(), Vector::new(by).unwrap());
        assert_eq!(world.point(min, filter).unwrap(), those(&|aabb| aabb.meets(Aabb::at(area.min))));
        assert_eq!(world.overlap(min, size, filter).unwrap(), those(&|aabb| aabb.overlaps(area)));
        let (first, all) = (world.ray(min, min + by, filter), world.ray_all(min, min + by, filter));
        assert_hits(first.unwrap(), &all.unwrap(), &bodies, |aabb| aabb.ray(area.min, travel));
        let (first, all) = (world.cast(min, size, by, filter), world.cast_all(min, size, by, filter));
        assert_hits(first.unwrap(), &all.unwrap(), &bodies, |aabb| area.sweep(aabb, travel));
    });
}

#[test]
fn the_nearest_are_those_that_a_look_at_every_body_finds() {
    let (mut ids, mut nearest) = (Vec::new(), Vec::new());
    after_edits(&BOXES, |rng, world, side| {
        let (at, mask) = (pair(rng, -side, 2.0 * side), pick(rng, &[u32::MAX, 1, 6]));
        let (radius, count) =
            (pick(rng, &[0.0, 1.0, side, f64::INFINITY]), pick(rng, &[0, 1, 5, usize::MAX]));
        let (filter, from) = (Filter::default().mask(mask), Vector::new(at).unwrap());
        let distance = |aabb: Aabb| (from.highest(aabb.min).lowest(aabb.max) - from).to_dvec2().length();
        let seen = survey(world).into_iter().filter(|seen| seen.body.layer & mask != 0 && !seen.body.sensor);
        let mut near = Vec::from_iter(seen.map(|seen| (seen.id, distance(seen.aabb))));
        near.retain(|&(_, distance)| distance <= radius);

        world.within_into(at, radius, filter, &mut ids).unwrap();
        assert_eq!(ids, Vec::from_iter(near.iter().map(|&(id, _)| id)));
        world.nearest_into(at, count, radius, filter, &mut nearest).unwrap();
        assert!(nearest.iter().all(|found| near.contains(&(found.body, found.distance))), "{nearest:?}");
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        assert!(nearest.iter().map(|found| found.distance).eq(near.iter().map(|it| it.1).take(count)));
    });
}

#[test]
fn a_move_never_ends_inside_what_it_began_outside() {
    after_edits(&[&BOXES[..], &SLOPES].concat(), |rng, world, _| {
        let bodies = survey(world);
        for start in bodies.iter().filter(|seen| seen.is(Kind::Dynamic)) {
            let by = pair(rng, -4.0, 4.0);
            let moved = world.test_move(start.id, by).unwrap();
            let end = Seen { aabb: Aabb::from_min(moved.min, start.body.size).unwrap(), ..*start };
            for other in bodies.iter().filter(|other| end.is_inside(other) && !start.is_inside(other)) {
                // A step lifts what stands on it.
                let mut after = world.clone();
                after.move_by(start.id, by).unwrap();
                let lifted = Seen { aabb: after.body(other.id).unwrap().aabb(), ..*other };
                assert!(!end.is_inside(&lifted), "{start:?} moved by {by} into {other:?}");
            }
        }
    });
}

#[test]
fn queries_see_the_true_shape_of_a_slope() {
    after_edits(&SLOPES, |rng, world, side| {
        let (min, size, by) = (pair(rng, -1.0, side), pair(rng, 0.25, 2.0), pair(rng, -side, side));
        let filter = Filter::default().sensors();
        let steps =
            |point: DVec2| Axis::BOTH.map(|axis| i128::from(Vector::new(point).unwrap()[axis].steps()));
        let outline =
            |at: DVec2| [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| steps(at + corner * size));
        let (rays, casts) =
            (world.ray_all(min, min + by, filter).unwrap(), world.cast_all(min, size, by, filter).unwrap());
        let (points, areas) = (world.point(min, filter).unwrap(), world.overlap(min, size, filter).unwrap());
        let nearest = world.nearest(min, usize::MAX, f64::INFINITY, filter).unwrap();
        for slope in survey(world).iter().filter(|seen| seen.body.slope.is_some()) {
            let depth = |points: &[[i128; 2]]| penetration(points, &slope.corners());
            assert_eq!(points.contains(&slope.id), depth(&[steps(min)]) >= 0.0, "{min} in {slope:?}");
            assert_eq!(areas.contains(&slope.id), depth(&outline(min)) > 0.0, "{min}, {size} in {slope:?}");

            let [ray, cast] = [&rays, &casts].map(|hits| hits.iter().find(|hit| hit.body == slope.id));
            assert_eq!(
                ray.is_some(),
                depth(&[min, min + by].map(steps)) >= 0.0,
                "{min} by {by} at {slope:?}"
            );
            let swept = [outline(min), outline(min + by)].concat();
            assert_eq!(cast.is_some(), depth(&swept) > 0.0, "{min}, {size} by {by} at {slope:?}");
            for (hit, shape) in
                [ray.map(|it| (it, vec![steps(it.point)])), cast.map(|it| (it, outline(it.point).to_vec()))]
                    .into_iter()
                    .flatten()
                    .filter(|(hit, _)| hit.fraction > 0.0)
            {
                assert!(depth(&shape).abs() < 2.0 && hit.normal().dot(by) < 0.0, "{hit:?} on {slope:?}");
                assert!(hit.normal().is_normalized());
            }

            let corners = Vec::from_iter(
                slope.corners().iter().map(|it| DVec2::from(it.map(|steps| steps as f64 / 1e6))),
            );
            let to_edge = |index: usize| {
                let (from, along) = (corners[index], corners[(index + 1) % 3] - corners[index]);
                min.distance(
                    from + along * ((min - from).dot(along) / along.length_squared()).clamp(0.0, 1.0),
                )
            };
            let wanted =
                if points.contains(&slope.id) { 0.0 } else { (0..3).map(to_edge).fold(f64::MAX, f64::min) };
            let found = nearest.iter().find(|it| it.body == slope.id).unwrap().distance;
            assert!((found - wanted).abs() < 1e-6, "{min} is {wanted} from {slope:?}, not {found}");
        }
    });
}
