use jostle::{Body, World};

use crate::random::{self, edit, for_seeds, play};

#[test]
fn worlds_have_differences_exactly_if_their_hashes_differ() {
    for_seeds(30, |seed, _| {
        let mut world = random::world(seed, World::builder());
        for _ in 0..20 {
            play(&mut world, seed, 3);
            let mut other = World::from_snapshot(&world.snapshot()).unwrap();
            edit(&mut other, seed + 1);
            assert_eq!(world.diff(&other).is_empty(), world.hash() == other.hash());
        }
    });
}

#[test]
fn names_each_body_and_field() {
    let mut world = World::builder().build().unwrap();
    let [a, b] = [0, 5].map(|x| world.spawn(Body::dynamic([x, 0], [1, 1])).unwrap());
    let mut other = world.clone();
    other.set_gravity([0, -1]).unwrap();
    other.set(a, |body| (body.min.x, body.layer) = (0.000001, 4)).unwrap();
    other.remove(b).unwrap();
    let lines: Vec<_> = world.diff(&other).iter().map(ToString::to_string).collect();
    let expected = [
        "gravity: [0.0, 0.0] != [0.0, -1.0]",
        "body 1: min: [0.0, 0.0] != [1e-6, 0.0]",
        "body 1: layer: 1 != 4",
        "body 2: exists: true != false",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn names_the_cells_kinds_and_regions_that_differ() {
    let mut world = World::default();
    let grid = world.add_grid([0, 0], [1, 1]).unwrap();
    let rock = world.add_cell_kind(grid, Body::fixed([0, 0], [1, 1])).ok();
    let mut other = world.clone();
    other.set_cells(grid, [3, -4], [2, 1], rock).unwrap();
    assert_eq!(world.diff(&other)[0].to_string(), "body at (3, -4) in grid 0: cell: empty != kind 0");
    other.add_cell_kind(grid, Body::fixed([0, 0], [1, 1])).unwrap();
    other.suspend_region([0, 0], [9, 9]).unwrap();
    other.add_grid([0, 0], [1, 1]).unwrap();
    let fields = Vec::from_iter(world.diff(&other).into_iter().map(|difference| difference.field));
    assert_eq!(fields, ["suspended_region", "grids", "kinds", "cell"]);
}
