//! The grid against the obvious loop over everything.

use std::collections::BTreeMap;

use fastrand::Rng;
use jostle_broadphase::Grid;
use jostle_math::{Aabb, Length, Side, Vector};

/// Draws boxes from a few clusters and a few shapes, on whole units so that many just touch.
struct Source {
    rng: Rng,
    clusters: Vec<[f64; 2]>,
    shapes: Vec<[f64; 2]>,
    spread: f64,
}

impl Source {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut pairs = |values: &[f64], most| -> Vec<[f64; 2]> {
            (0..rng.usize(1..=most)).map(|_| [(); 2].map(|()| *rng.choice(values).unwrap())).collect()
        };
        let clusters = pairs(&[0.0, 40.0, -5e8, 5e8], 3);
        let shapes = pairs(&[0.0, 0.01, 1.0, 1.0, 1.0, 3.0, 100.0, 1e6], 4);
        Self { spread: rng.choice([5.0, 40.0, 3000.0]).unwrap(), rng, clusters, shapes }
    }

    fn aabb(&mut self) -> Aabb {
        let cluster = *self.rng.choice(&self.clusters).unwrap();
        let shape = *self.rng.choice(&self.shapes).unwrap();
        let min = cluster.map(|at| at + (self.rng.f64_inclusive() * self.spread).floor());
        Aabb::from_min(min, shape.map(|size| size * f64::from(self.rng.u8(1..4)))).unwrap()
    }

    /// A grid after random inserts, moves and removals, and what it should hold.
    fn edited_grid(&mut self) -> (Grid, BTreeMap<u32, Aabb>) {
        let (mut grid, mut oracle) = (Grid::new(), BTreeMap::new());
        let boxes: Vec<_> = (0..self.rng.usize(0..300)).map(|_| self.aabb()).collect();
        grid.rebuild(&boxes);
        oracle.extend((0..).zip(boxes));
        for _ in 0..self.rng.usize(0..900) {
            let key = self.rng.u32(0..400);
            if self.rng.u8(0..3) == 0 {
                assert_eq!(grid.remove(key), oracle.remove(&key));
            } else if self.rng.u8(0..50) == 0 {
                let batch: Vec<_> = (0..40).map(|_| (self.rng.u32(0..400), self.aabb())).collect();
                grid.extend(batch.iter().copied());
                oracle.extend(batch);
            } else {
                let aabb = self.aabb();
                grid.insert(key, aabb);
                oracle.insert(key, aabb);
            }
        }
        assert_eq!(grid.len(), oracle.len());
        (grid, oracle)
    }
}

#[test]
fn finds_each_pair_once() {
    for seed in 0..300 {
        let (mut grid, oracle) = Source::new(seed).edited_grid();
        let mut expected = Vec::new();
        for (&a, first) in &oracle {
            expected.extend(oracle.range(a + 1..).filter(|(_, b)| first.meets(**b)).map(|(&b, _)| [a, b]));
        }
        let mut found = grid.pairs().to_vec();
        found.sort_unstable();
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn finds_each_box_in_an_area_once() {
    for seed in 0..300 {
        let mut source = Source::new(seed);
        let (grid, oracle) = source.edited_grid();
        for _ in 0..20 {
            let (area, mut found) = (source.aabb(), Vec::new());
            grid.search(area, |key, aabb| found.push((key, aabb)));
            found.sort_unstable();
            let expected: Vec<_> = oracle.clone().into_iter().filter(|(_, aabb)| aabb.meets(area)).collect();
            assert_eq!(found, expected, "seed {seed}");
        }
    }
}

#[test]
fn a_search_along_a_ray_misses_nothing() {
    for seed in 0..300 {
        let mut source = Source::new(seed);
        let (grid, oracle) = source.edited_grid();
        for _ in 0..20 {
            let from = source.aabb().min;
            let by: Vector = source.aabb().max - from;
            let time = |aabb: Aabb| aabb.ray(from, by).map(|impact| impact.fraction);

            let mut found = Vec::new();
            grid.search_along(Aabb::at(from), by, |key, aabb| {
                found.extend(time(aabb).map(|_| key));
                1.0
            });
            found.sort_unstable();
            let hit = oracle.iter().filter(|(_, aabb)| time(**aabb).is_some());
            assert_eq!(found, hit.map(|(&key, _)| key).collect::<Vec<_>>(), "seed {seed}");

            let mut first = 1.0_f64;
            grid.search_along(Aabb::at(from), by, |_, aabb| {
                first = first.min(time(aabb).unwrap_or(1.0));
                first
            });
            assert_eq!(first, oracle.values().copied().filter_map(time).fold(1.0, f64::min), "seed {seed}");
        }
    }
}

/// Compares pairs, rays, and searches of every length, on boxes that are too many or too odd to be drawn above.
fn assert_exact(boxes: &[Aabb]) {
    let mut grid = Grid::new();
    grid.par_rebuild(boxes);
    let meeting = |area: Aabb| (0..).zip(boxes).filter(move |(_, aabb)| aabb.meets(area)).map(|(key, _)| key);
    let pairs_of = |(a, &aabb)| meeting(aabb).filter(move |&b| a < b).map(move |b| [a, b]);
    let mut found = grid.pairs().to_vec();
    found.sort_unstable();
    assert!(found.into_iter().eq((0..).zip(boxes).flat_map(pairs_of)));

    for (doublings, aabb) in (0..50).zip(boxes) {
        for side in Side::ALL {
            let area = aabb.swept(Vector::towards(side, Length::from_steps(1 << doublings)));
            let mut found = Vec::new();
            grid.search(area, |key, _| found.push(key));
            found.sort_unstable();
            assert!(found.into_iter().eq(meeting(area)), "{area:?}");
        }
        // A ray to the very corner of another box leaves no room for rounding.
        let (from, by) = (aabb.max, boxes[boxes.len() - 1 - doublings].min - aabb.max);
        let by = by.lowest(Vector::splat(Length::MAX)).highest(Vector::splat(-Length::MAX));
        let is_hit = |&key: &u32| boxes[key as usize].ray(from, by).is_some();
        let mut found = Vec::new();
        grid.search_along(Aabb::at(from), by, |key, _| {
            found.push(key);
            1.0
        });
        found.sort_unstable();
        assert!(
            found.into_iter().filter(is_hit).eq((0..boxes.len() as u32).filter(is_hit)),
            "{from:?} {by:?}"
        );
    }
}

/// Boxes with corners and sizes up to so many steps.
fn scattered(count: usize, spread: [i64; 2], size: i64) -> Vec<Aabb> {
    let mut rng = Rng::with_seed(1);
    let mut up_to = |most: [i64; 2]| Vector::from_fn(|axis| Length::from_steps(rng.i64(0..=most[axis])));
    (0..count).map(|_| Aabb::at(-up_to(spread)).swept(up_to([size; 2]))).collect()
}

#[test]
fn is_exact_from_single_steps_to_giants() {
    for size in [0, 1, 5, 300, 1 << 20, 1 << 44] {
        for spread in [[1, 1], [40, 40], [3000, 1], [1, 3000], [700, 700]] {
            let spread = spread.map(|sizes| (sizes * size.max(1)).min(Length::MAX.steps()));
            assert_exact(&scattered(
                if spread[0] + spread[1] <= 2 * size { 300 } else { 1500 },
                spread,
                size,
            ));
        }
    }
}

#[test]
fn tells_apart_crowds_that_wrap_onto_each_other() {
    let crowd = scattered(200, [1 << 24; 2], 1 << 20);
    for doublings in 26..40 {
        let apart = |[x, y]: [i64; 2]| Vector::from_fn(|axis| Length::from_steps([x, y][axis] << doublings));
        let copy = |place| crowd.iter().map(move |aabb| aabb.shifted(apart(place)));
        assert_exact(&Vec::from_iter([[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().flat_map(copy)));
    }
}

#[test]
fn takes_thousands_of_boxes_as_wide_as_the_world() {
    let floor = |y| Aabb::from_min([-2e9, f64::from(y)], [2e9, 1.0]).unwrap();
    let floors = (0..5000).map(floor).map(|half| half.swept(Vector::new([2e9, 0.0]).unwrap()));
    assert_exact(&Vec::from_iter(floors));
}

#[test]
fn order_is_the_same_on_any_thread_count() {
    let (boxes, mut grid) = (scattered(20_000, [300 << 20; 2], 4 << 20), Grid::new());
    let order = |grid: &mut Grid| (Vec::from_iter(grid.keys()), grid.pairs().to_vec());
    grid.rebuild(&boxes);
    let alone = order(&mut grid);
    assert!(alone.1.len() > 10_000);
    for threads in [1, 2, 3, 8] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            grid.par_rebuild(&boxes);
            assert!(order(&mut grid) == alone);
        });
    }
}
