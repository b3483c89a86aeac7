//! What a grid holds on to, and when it allocates.

use allocation_counter::measure;
use fastrand::Rng;
use jostle_broadphase::Grid;
use jostle_math::Aabb;

fn crowd(rng: &mut Rng, count: u32) -> Vec<Aabb> {
    let side = 3 * count.isqrt();
    (0..count).map(|_| Aabb::from_min([rng.u32(..side), rng.u32(..side)], [2, 2]).unwrap()).collect()
}

/// Rebuilds, and then moves a third of the boxes, a few at a time.
fn rebuild_and_patch(grid: &mut Grid, boxes: &[Aabb], batch: usize) {
    grid.rebuild(boxes);
    for first in (0..boxes.len() / 3).step_by(batch) {
        let moved = first..(first + batch).min(boxes.len() / 3);
        grid.extend(moved.map(|index| (3 * index as u32, boxes[index])));
    }
}

#[test]
fn a_box_costs_under_85_bytes() {
    for count in [10_000, 21_000, 60_000, 100_000] {
        let (boxes, mut grid) = (crowd(&mut Rng::with_seed(1), count), Grid::new());
        let held = measure(|| {
            (0..).zip(&boxes).for_each(|(key, &aabb)| grid.insert(key, aabb));
            rebuild_and_patch(&mut grid, &boxes, 100);
        });
        let each = held.bytes_current / i64::from(count);
        assert!(each < 85, "{each} bytes for each of {count}");
    }
}

#[test]
fn steady_rebuilds_and_patches_do_not_allocate() {
    for count in [100, 3000, 10_000, 70_000] {
        let (mut rng, mut grid) = (Rng::with_seed(1), Grid::new());
        for batch in [7, 100, 1000] {
            rebuild_and_patch(&mut grid, &crowd(&mut rng, count), batch);
        }
        for batch in [20, 300, 900] {
            let boxes = crowd(&mut rng, count);
            let allocations = measure(|| rebuild_and_patch(&mut grid, &boxes, batch)).count_total;
            assert_eq!(allocations, 0, "{count} boxes, {batch} at a time");
        }
    }
}
