//! The grid against the obvious loop over everything.

use std::collections::BTreeMap;

use fastrand::Rng;
use jostle_broadphase::Grid;
use jostle_math::{Aabb, Vector};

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
        Aabb::from_corner(min, shape.map(|size| size * f64::from(self.rng.u8(1..4)))).unwrap()
    }

    /// A grid after random inserts, moves and removals, and what it should hold.
    fn edited_grid(&mut self) -> (Grid, BTreeMap<u32, Aabb>) {
        let (mut grid, mut oracle) = (Grid::new(), BTreeMap::new());
        let boxes: Vec<_> = (0..self.rng.usize(0..300)).map(|_| self.aabb()).collect();
        grid.rebuild(boxes.iter().copied());
        oracle.extend((0..).zip(boxes));
        for _ in 0..self.rng.usize(0..900) {
            let key = self.rng.u32(0..400);
            if self.rng.u8(0..3) == 0 {
                assert_eq!(grid.remove(key), oracle.remove(&key));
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
            let time = |aabb: Aabb| aabb.ray(from, by).map(|impact| impact.time);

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

#[test]
fn the_order_of_pairs_is_the_same_on_any_thread_count() {
    let mut rng = Rng::with_seed(1);
    let mut grid = Grid::new();
    grid.rebuild((0..20_000).map(|_| Aabb::from_corner([rng.u32(..300), rng.u32(..300)], [2, 2]).unwrap()));
    let mut on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| grid.pairs().to_vec())
    };
    let alone = on(1);
    assert!(alone.len() > 10_000);
    for threads in [2, 3, 8] {
        assert_eq!(on(threads), alone);
    }
}
