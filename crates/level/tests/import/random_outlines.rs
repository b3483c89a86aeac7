//! The pieces of random shapes, against the shapes themselves.

use std::f64::consts::TAU;

use fastrand::Rng;
use jostle::{DVec2, Side, World};
use jostle_level::Level;

use crate::support::*;

/// Tries `JOSTLE_SEEDS` times as many, or only `JOSTLE_SEED`.
fn for_seeds(count: u64, check: impl Fn(&mut Rng)) {
    let setting = |name| std::env::var(name).ok().map(|it| it.parse::<u64>().unwrap());
    let all = 0..count * setting("JOSTLE_SEEDS").unwrap_or(1);
    for seed in setting("JOSTLE_SEED").map_or(all, |only| only..only + 1) {
        println!("JOSTLE_SEED={seed}");
        check(&mut Rng::with_seed(seed));
    }
}

/// The pieces of one object. A world must take them all.
fn pieces_of(object: &str) -> Level {
    let level = read(&solid("layer:A").polygons(), &tmx(&object_layer("A", object)));
    level.spawn(&mut World::builder().build().unwrap()).unwrap();
    level
}

fn pieces_of_polygon(corners: &[DVec2]) -> Level {
    pieces_of(&polygon(&String::from_iter(corners.iter().map(|it| format!("{},{} ", it.x, it.y)))))
}

fn edges(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> + Clone {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn is_inside(corners: &[DVec2], point: DVec2) -> bool {
    let crossed = edges(corners).filter(|(a, b)| (a.y > point.y) != (b.y > point.y));
    crossed.filter(|(a, b)| point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y)).count() % 2 == 1
}

fn distance(corners: &[DVec2], point: DVec2) -> f64 {
    let nearest = |(a, b): (DVec2, DVec2)| {
        a.lerp(b, ((point - a).dot(b - a) / (b - a).length_squared().max(1e-18)).clamp(0.0, 1.0))
    };
    edges(corners).map(|edge| point.distance(nearest(edge))).fold(f64::INFINITY, f64::min)
}

/// Probes all over the shape, and as many close to its corners, where faults would be.
fn assert_fills(level: &Level, corners: &[DVec2], slack: f64, random: &mut Rng) {
    for nth in 0..400 {
        let [a, b, c] = [(); 3].map(|()| *random.choice(corners).unwrap());
        let around = if nth % 2 == 0 { a } else { a.lerp(b, random.f64()).lerp(c, random.f64()) };
        let point = around + 8.0 * (DVec2::new(random.f64(), random.f64()) - 0.5);
        let is_right = is_covered(level, point.to_array()) == is_inside(corners, point);
        assert!(is_right || distance(corners, point) <= slack, "{point} is wrong in {corners:?}");
    }
}

#[test]
fn any_polygon_is_followed_within_a_quarter_of_a_pixel() {
    for_seeds(150, |random| {
        // A coarse grid makes edges that touch and overlap, and a jitter makes slivers of those.
        let (pitch, jitter) = *random
            .choice(&[(20.0, 0.0), (20.0, 0.000003), (20.0, 0.003), (20.0, 0.7), (20.0, 20.0), (0.2, 0.1)])
            .unwrap();
        let (far, count) = (*random.choice(&[0.0, -1e8]).unwrap(), random.usize(3..14));
        let mut coordinate = || far + f64::from(random.u8(..5)) * pitch + random.f64() * jitter;
        let corners = Vec::from_iter((0..count).map(|_| DVec2::new(coordinate(), coordinate())));
        assert_fills(&pieces_of_polygon(&corners), &corners, 0.26, random);
    });
}

#[test]
fn a_spike_that_returns_along_itself_gives_no_more_than_a_line() {
    for_seeds(60, |random| {
        let mut corner = || DVec2::new(random.f64(), random.f64()) * 50.0;
        let (root, tip, other) = (corner(), corner(), corner());
        let corners = [root, tip, root.lerp(tip, 0.37), other];
        assert_fills(&pieces_of_polygon(&corners), &corners, 0.26, random);
    });
}

#[test]
fn terrain_is_exact_with_one_slope_for_each_slanted_edge() {
    for_seeds(60, |random| {
        let mut corners = vec![DVec2::new(0.0, 100.0)];
        for _ in 0..random.usize(2..20) {
            let x = corners[corners.len() - 1].x
                + if corners.len() == 1 { 0.0 } else { f64::from(random.u8(1..40)) };
            corners.push(DVec2::new(x, f64::from(random.u16(..9000)) / 100.0));
        }
        corners.push(corners[corners.len() - 1].with_y(100.0));
        let level = pieces_of_polygon(&corners);
        assert_fills(&level, &corners, 1e-9, random);

        let slanted = edges(&corners).filter(|(a, b)| a.x != b.x && a.y != b.y).count();
        assert!(level.pieces().iter().filter(|piece| piece.slope.is_some()).count() <= slanted);
        let area = edges(&corners).map(|(a, b)| a.perp_dot(b) / 2.0).sum::<f64>();
        let areas = level
            .pieces()
            .iter()
            .map(|it| it.size.element_product() / if it.slope.is_some() { 2.0 } else { 1.0 });
        assert!((areas.sum::<f64>() - area).abs() < 1e-6);
    });
}

#[test]
fn nothing_juts_through_the_top_of_a_wedge_and_its_ground_is_unbroken() {
    for_seeds(100, |random| {
        let mut corner = |x| DVec2::new(x, f64::from(random.u16(..20_000)) / 100.0);
        let (tip, a, b) = (corner(0.0), corner(150.0), corner(150.0));
        let ground = |x: f64| tip.y + (a.y.min(b.y) - tip.y) * x / 150.0;
        let level = pieces_of_polygon(&[tip, a, b]);
        let mut reached = 0.0;
        let mut pieces = Vec::from_iter(level.pieces());
        pieces.sort_by(|a, b| a.min.x.total_cmp(&b.min.x));
        for piece in pieces {
            let (min, max) = (piece.min, piece.min + piece.size);
            let corners =
                piece.slope.map_or(vec![min, min.with_x(max.x)], |it| it.corners(min, max).to_vec());
            assert!(corners.iter().all(|corner| corner.y > ground(corner.x) - 3e-6), "{piece:?}");
            if piece.slope.is_some_and(|slope| slope.faces(Side::NegY))
                && corners[0].y < ground(corners[0].x) + 3e-6
            {
                assert!((min.x - reached).abs() < 1e-9);
                reached = max.x;
            }
        }
        assert!((reached - 150.0).abs() < 1e-9 || a.y == b.y || tip.y == a.y.min(b.y));
    });
}

#[test]
fn turned_rectangles_are_exact_and_ellipses_within_half_a_pixel() {
    for_seeds(60, |random| {
        let (size, degrees) =
            (DVec2::new(random.f64(), random.f64()) * 200.0 + 1.0, random.f64() * 720.0 - 360.0);
        let turned =
            |unit: DVec2| DVec2::from_angle(degrees.to_radians()).rotate(unit * size) + DVec2::new(7.0, 9.0);
        let object =
            format!("<object x='7' y='9' width='{}' height='{}' rotation='{degrees}'>", size.x, size.y);

        let rectangle = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(turned);
        assert_fills(&pieces_of(&format!("{object}</object>")), &rectangle, 0.002, random);
        let ellipse = Vec::from_iter(
            (0..200).map(|nth| turned(DVec2::from_angle(TAU * f64::from(nth) / 200.0) / 2.0 + 0.5)),
        );
        assert_fills(&pieces_of(&format!("{object}<ellipse/></object>")), &ellipse, 0.5, random);
    });
}
