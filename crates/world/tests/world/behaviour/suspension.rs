use crate::support::*;

#[test]
fn a_suspended_body_goes_on_exactly_as_it_would_have() {
    let [mut paused, mut free] = [ground(), ground()];
    let thrown = cube(0, 5).velocity([3, 4]).time_scale(0.5).damping(0.2);
    let [id, _] = [paused.add(thrown), free.add(thrown)];
    paused.run(10);
    paused.suspend_region([-20, 1], [40, 40]).unwrap();
    let before = paused.at(id).to_body();
    paused.run(50);
    assert_eq!((paused.at(id).to_body(), paused.at(id).is_suspended(), paused.awake()), (before, true, 0));
    paused.resume_region([-20, 1], [40, 40]).unwrap();
    paused.run(20);
    free.run(30);
    assert_eq!(paused.at(id).to_body(), free.at(id).to_body());
}

#[test]
fn an_item_stays_while_the_cells_under_it_are_unloaded() {
    let mut scene = sky();
    let grid = scene.add_grid([0, 0], [1, 1]).unwrap();
    let rock = scene.add_cell_kind(grid, Body::fixed([0, 0], [1, 1])).ok();
    scene.set_cells(grid, [0, -32], [32, 32], rock).unwrap();
    // It only touches the chunk.
    let item = scene.add(cube(5, 0));
    scene.run(40);
    scene.suspend_region([0, -32], [32, 32]).unwrap();
    scene.set_cells(grid, [0, -32], [32, 32], None).unwrap();
    scene.run(100);
    scene.set_cells(grid, [0, -32], [32, 32], rock).unwrap();
    scene.resume_region([0, -32], [32, 32]).unwrap();
    scene.run(5);
    assert_eq!((scene.min(item), scene.at(item).is_grounded()), ([5.0, 0.0], true));
}

#[test]
fn what_comes_to_the_region_stops_and_what_is_taken_out_goes_on() {
    let mut scene = turns();
    scene.suspend_region([10, -5], [10, 10]).unwrap();
    let walker = scene.add(cube(0, 0).velocity([1, 0]));
    let lift = scene.add(Body::kinematic([12, 3], [2, 1]).velocity([0, 1]));
    scene.run(40);
    assert_eq!([scene.min(walker), scene.min(lift)], [[9.0, 0.0], [12.0, 3.0]]);
    scene.teleport(walker, [30, 0]).unwrap();
    scene.set(lift, |body| body.time_scale = 2.0).unwrap();
    scene.run(2);
    assert_eq!([scene.min(walker), scene.min(lift)], [[32.0, 0.0], [12.0, 3.0]]);
    assert_eq!(scene.at(lift).to_body().time_scale, 2.0);
}

#[test]
fn any_part_of_the_region_can_be_brought_back() {
    let mut scene = turns();
    scene.suspend_region([-100, -100], [200, 200]).unwrap();
    scene.suspend_region([0, 0], [150, 10]).unwrap();
    scene.resume_region([-10, -10], [30, 30]).unwrap();
    let area = |scene: &Scene| -> f64 {
        scene.suspended_region().iter().map(|piece| piece.size().to_dvec2().element_product()).sum()
    };
    assert_eq!(area(&scene), 40_000.0 + 500.0 - 900.0);
    let bodies = [0, 50].map(|x| scene.add(cube(x, 2).velocity([0, 1])));
    scene.run(2);
    assert_eq!(bodies.map(|id| scene.min(id)), [[0.0, 4.0], [50.0, 2.0]]);

    // Rounding leaves no sliver behind.
    scene.resume_region([-99.99999, -100.0], [300, 200]).unwrap();
    assert_eq!(scene.suspended_region(), []);
}
