//! The rules of overlap, push, side and sweep, by example and against brute force.

use fastrand::Rng;
use jostle_math::Side::{NegX, NegY, PosX, PosY};
use jostle_math::{Aabb, Axis, Length, Side, Vector};

/// A move is tried in this many slices. Every whole speed up to 6 divides half of it, so an overlap starts
/// on an even slice and is first seen on the next.
const SLICES: i64 = 120;

fn aabb(min: [i32; 2], size: [i32; 2]) -> Aabb {
    Aabb::from_min(min, size).unwrap()
}

fn vector(units: [i32; 2]) -> Vector {
    Vector::new(units).unwrap()
}

/// Two boxes and a move, in small whole numbers so that ties are common, near the origin or far from it.
fn cases() -> impl Iterator<Item = (Aabb, Aabb, Vector)> {
    let mut rng = Rng::with_seed(1);
    (0..20_000).map(move |case| {
        let origin = vector([0, 999_999_000].map(|far| far * (case % 3 - 1)));
        let mut pair = |least, most| [rng.i32(least..=most), rng.i32(least..=most)];
        let [a, b] = [(); 2].map(|()| aabb(pair(-3, 3), pair(1, 4)).shifted(origin));
        (a, b, vector(pair(-6, 6)))
    })
}

/// The box after some slices of a move, with all lengths stretched so that nothing is rounded.
fn after(aabb: Aabb, by: Vector, slices: i64) -> Aabb {
    Aabb { min: aabb.min * SLICES, max: aabb.max * SLICES }.shifted(by * slices)
}

/// The face of `a` that hit, given where it was just before it reached `b`.
fn face(a: Aabb, b: Aabb, by: Vector, is_apart: impl Fn(Length) -> bool) -> Side {
    let axis = if is_apart(a.shared(b, Axis::Y)) { Axis::Y } else { Axis::X };
    Side::new(axis, by[axis] > Length::ZERO)
}

#[test]
fn builds_a_box_from_its_corner_or_its_centre() {
    assert_eq!(Aabb::from_center([1, -2], [4, 6]), Ok(aabb([-1, -5], [4, 6])));
    assert_eq!(aabb([-1, -5], [4, 6]).center().to_array(), [1.0, -2.0]);
    assert_eq!(Aabb::from_min([0.1, 0.0], [0.2, 1.0]).unwrap().max, Vector::new([0.3, 1.0]).unwrap());
}

#[test]
fn refuses_numbers_that_the_lattice_cannot_hold() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 2.1e9] {
        assert!(Aabb::from_min([bad, 0.0], [1, 1]).is_err());
        assert!(Aabb::from_center([0, 0], [1.0, bad]).is_err());
    }
    assert!(Aabb::from_min([0, 0], [1, -1]).is_err());
}

#[test]
fn rounds_a_mirror_image_alike() {
    for units in [0.000_000_4, 0.000_000_5, 1.234_567_5, 987_654_321.123_456] {
        assert_eq!(Length::new(-units).unwrap(), -Length::new(units).unwrap());
    }
}

#[test]
fn the_minkowski_difference_is_centred_on_the_difference_and_adds_the_sizes() {
    for (a, b, _) in cases() {
        let difference = a.minkowski_difference(b);
        assert_eq!((difference.center(), difference.size()), (a.center() - b.center(), a.size() + b.size()));
    }
}

#[test]
fn boxes_overlap_when_the_origin_is_strictly_inside_their_difference() {
    for (a, b, _) in cases() {
        let Aabb { min, max } = a.minkowski_difference(b);
        let inside = Axis::BOTH.into_iter().all(|axis| min[axis] < Length::ZERO && Length::ZERO < max[axis]);
        let share_area = Axis::BOTH.into_iter().all(|axis| a.shared(b, axis) > Length::ZERO);
        assert_eq!((a.overlaps(b), inside), (share_area, share_area), "{a:?} {b:?}");
    }
}

#[test]
fn the_shortest_push_is_the_first_that_frees_it() {
    for (a, b, _) in cases() {
        let tries = (0..).flat_map(|units| Side::ALL.map(|side| Vector::towards(side, Length::UNIT * units)));
        let first = tries.into_iter().find(|&push| !a.shifted(push).overlaps(b));
        let wanted = first.filter(|&push| push != Vector::ZERO);
        assert_eq!(a.shortest_push(b).map(|push| push.to_vector()), wanted, "{a:?} {b:?}");
    }
}

#[test]
fn equal_pushes_go_in_the_order_of_the_sides() {
    for (min, size, towards) in [([2, 2], [5, 5], NegX), ([4, 0], [5, 5], PosX), ([4, 1], [9, 3], NegY)] {
        assert_eq!(aabb(min, [1, 1]).shortest_push(aabb([0, 0], size)).unwrap().towards, towards);
    }
}

#[test]
fn the_side_of_a_hit_is_on_the_axis_with_the_shorter_time() {
    // It is 1 deep from the left and 2 deep from below.
    let (runner, block) = (aabb([0, 0], [4, 4]), aabb([3, 2], [9, 9]));
    let cases =
        [([1, 1], PosX), ([1, 3], PosY), ([1, 2], PosY), ([0, -1], NegY), ([-1, 0], NegX), ([0, 0], PosX)];
    for (velocity, side) in cases {
        assert_eq!(runner.hit_side(block, vector(velocity)), Some(side), "at {velocity:?}");
    }
}

#[test]
fn the_side_of_a_hit_is_where_rewinding_parts_them() {
    for (a, b, by) in cases().filter(|&(.., by)| by != Vector::ZERO) {
        let (a_near, b_near) = (a.shifted(-b.min), b.shifted(-b.min));
        let block = after(b_near, by, 0);
        let parted = (0..).map(|slices| after(a_near, by, -slices)).find(|a| !a.overlaps(block)).unwrap();
        let wanted = a.overlaps(b).then(|| face(parted, block, by, |shared| shared <= Length::ZERO));
        assert_eq!(a.hit_side(b, by), wanted, "{a:?} {b:?} {by:?}");
    }
}

#[test]
fn a_sweep_finds_the_first_overlap() {
    for (a, b, by) in cases() {
        let (a_near, block) = (a.shifted(-b.min), after(b.shifted(-b.min), by, 0));
        let first = (0..=SLICES).find(|&slices| after(a_near, by, slices).overlaps(block));
        let wanted = first.map(|first| {
            if first == 0 {
                return (0.0, a.hit_side(b, by).unwrap(), false);
            }
            let touching = after(a_near, by, first - 1);
            let corner = Axis::BOTH.into_iter().all(|axis| touching.shared(block, axis) == Length::ZERO);
            let side = face(touching, block, by, |shared| shared <= Length::ZERO);
            ((first - 1) as f64 / SLICES as f64, side, corner)
        });
        assert_eq!(
            a.sweep(b, by).map(|hit| (hit.fraction, hit.side, hit.corner)),
            wanted,
            "{a:?} {b:?} {by:?}"
        );
    }
}

#[test]
fn sliding_along_a_face_or_arriving_at_one_is_no_hit() {
    let (skater, floor) = (aabb([0, 0], [1, 1]), aabb([-9, -1], [20, 1]));
    assert_eq!(skater.sweep(floor, vector([5, 0])), None);
    assert_eq!(skater.shifted(vector([0, 3])).sweep(floor, vector([1, -3])), None);
}

#[test]
fn a_ray_finds_the_first_point_in_or_on_a_box() {
    for (a, b, by) in cases() {
        let (tip, block) = (Aabb::at(a.min - b.min), after(b.shifted(-b.min), by, 0));
        let first = (0..=SLICES).find(|&slices| after(tip, by, slices).meets(block));
        let hit = b.ray(a.min, by);
        assert_eq!(
            hit.map(|hit| hit.fraction),
            first.map(|first| first as f64 / SLICES as f64),
            "{a:?} {b:?} {by:?}"
        );
        if let Some(first @ 1..) = first {
            let side = face(after(tip, by, first - 1), block, by, |shared| shared < Length::ZERO);
            assert_eq!(hit.unwrap().side, side, "{a:?} {b:?} {by:?}");
        }
    }
}
