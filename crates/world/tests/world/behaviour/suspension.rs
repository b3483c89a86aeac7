use crate::random::for_seeds;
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

#[test]
fn the_region_of_an_endless_world_stays_in_few_pieces() {
    let (mut scene, mut rng, mut at) = (space(), fastrand::Rng::with_seed(1), [0, 0]);
    scene.suspend_region([-1e9, -1e9], [2e9, 2e9]).unwrap();
    let around =
        |[x, y]: [i32; 2]| Vec::from_iter((0..9).map(|index| [x + index % 3 * 64, y + index / 3 * 64]));
    for _ in 0..500 {
        let before = around(at);
        at = at.map(|at| at + rng.i32(-1..=2) * 64);
        around(at).into_iter().for_each(|chunk| scene.resume_region(chunk, [64, 64]).unwrap());
        let left = before.into_iter().filter(|chunk| !around(at).contains(chunk));
        left.for_each(|chunk| scene.suspend_region(chunk, [64, 64]).unwrap());
        assert_eq!(scene.suspended_region().len(), 4);
    }
}

#[test]
fn a_region_has_the_same_pieces_however_it_came_about() {
    for_seeds(40, |rng| {
        let ([mut edited, mut plain], mut cells) = ([space(), space()], [[false; 12]; 12]);
        for _ in 0..30 {
            let ([x, y], [columns, rows], is_in) =
                ([rng.usize(..8), rng.usize(..8)], [rng.usize(1..5), rng.usize(1..5)], rng.bool());
            let [min, size] = [[x, y], [columns, rows]].map(|pair| pair.map(|it| it as f64));
            if is_in { edited.suspend_region(min, size) } else { edited.resume_region(min, size) }.unwrap();
            cells[x..x + columns].iter_mut().for_each(|column| column[y..y + rows].fill(is_in));
        }
        let held =
            (0..144).map(|index| [index / 12, index % 12]).filter(|&[x, y]| cells[x as usize][y as usize]);
        held.clone().for_each(|at: [i32; 2]| plain.suspend_region(at, [1, 1]).unwrap());
        assert_eq!(edited.suspended_region(), plain.suspended_region());
        let area: f64 =
            edited.suspended_region().iter().map(|it| it.size().to_dvec2().element_product()).sum();
        assert_eq!(area, held.count() as f64);
    });
}

#[test]
fn no_conveyor_carries_a_suspended_body_and_a_chaser_sleeps() {
    let mut scene = sky();
    scene.add(floor().surface_velocity([3, 0]));
    let parcel = scene.add(cube(0, 0));
    let hound = scene.add(cube(5, 0).chase(Chase::body(parcel, 4).around(1)));
    scene.suspend_region([-9, -9], [30, 30]).unwrap();
    scene.run(40);
    assert_eq!(([scene.min(parcel), scene.min(hound)], scene.awake()), ([[0.0, 0.0], [5.0, 0.0]], 0));
    scene.resume_region([-9, -9], [30, 30]).unwrap();
    scene.run(20);
    assert_near(scene.min(parcel), [1, 0]);
    assert!(scene.min(hound)[0] < 5.0);
}
