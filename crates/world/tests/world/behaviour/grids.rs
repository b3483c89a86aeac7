use jostle::{Cell, Error, Fill, GridId, Slope, Tick};

use crate::support::*;

const ROCK: Option<u16> = Some(0);

/// [`sky`], with 200 by 50 unit cells of rock whose top is at y = 0.
fn quarry() -> (Scene, GridId) {
    let mut scene = sky();
    let grid = scene.add_grid([0, 0], [1, 1]).unwrap();
    scene.add_cell_kind(grid, Body::fixed([0, 0], [1, 1]).user(7)).unwrap();
    scene.set_cells(grid, [-100, -50], [200, 50], ROCK).unwrap();
    (scene, grid)
}

fn id(grid: GridId, at: [i32; 2]) -> BodyId {
    Cell { grid, at }.id().unwrap()
}

#[test]
fn a_walker_crosses_every_seam_at_its_full_speed() {
    let (mut scene, _) = quarry();
    let walker = scene.add(cube(-40, 0).velocity([30, 0]).nudge([0, 0]));
    scene.run(160);
    assert_eq!((scene.min(walker), scene.velocity(walker)), ([40.0, 0.0], [30.0, 0.0]));
}

#[test]
fn hits_contacts_and_events_name_the_cell() {
    let (mut scene, grid) = quarry();
    let (hero, under) = (scene.add(Body::dynamic([-2.9, 0.0], [0.8, 1.6]).events()), id(grid, [-3, -1]));
    scene.run(1);
    assert_eq!(scene.first(Begin, hero, under).other_user, 7);
    assert_eq!(Vec::from_iter(scene.at(hero).contacts().iter().map(|it| it.other)), [under]);
    assert_eq!(scene.test_move(hero, [0, -1]).unwrap().hits[0].body, under);
    assert_eq!(scene.at(under).to_body(), Body::fixed([-3, -1], [1, 1]).user(7));
    assert_eq!(scene.at(under).touching().iter().collect::<Vec<_>>(), [PosY]);
    assert_eq!((scene.len(), scene.bodies().count()), (1, 1));
}

#[test]
fn a_sleeper_falls_when_its_cell_goes_and_its_neighbours_sleep_on() {
    let (mut scene, grid) = quarry();
    let [faller, other] = [0, 30].map(|x| scene.add(cube(x, 0).events()));
    scene.run(40);
    assert_eq!(scene.awake(), 0);
    scene.remove(id(grid, [0, -1])).unwrap();
    assert_eq!((scene.awake(), scene.contains(id(grid, [0, -1]))), (1, false));
    scene.run(40);
    assert_eq!([scene.min(faller), scene.min(other)], [[0.0, -1.0], [30.0, 0.0]]);
    assert_eq!(scene.story(faller, id(grid, [0, -1])).last(), Some(&(41, End)));
}

#[test]
fn a_body_that_is_built_over_is_pushed_out() {
    let (mut scene, grid) = quarry();
    let item = scene.add(Body::dynamic([0.25, 0.0], [0.5, 0.5]));
    scene.run(40);
    scene.set_cells(grid, [-5, 0], [10, 1], ROCK).unwrap();
    scene.run(1);
    assert_eq!(scene.min(item), [0.25, 1.0]);
}

#[test]
fn a_chaser_takes_a_tunnel_as_soon_as_it_is_dug() {
    let mut scene = space();
    let grid = scene.add_grid([0, 0], [1, 1]).unwrap();
    scene.add_cell_kind(grid, Body::fixed([0, 0], [1, 1])).unwrap();
    scene.set_cells(grid, [0, 0], [21, 12], ROCK).unwrap();
    [1, 11].into_iter().for_each(|x| scene.set_cells(grid, [x, 1], [9, 10], None).unwrap());
    let mole = scene.add(Body::dynamic([2, 2], [0.6, 0.6]).chase(Chase::point([18, 2], 10).around(1)));
    scene.run(120);
    assert!(scene.min(mole)[0] < 10.0);
    scene.set_cell(grid, [10, 9], None).unwrap();
    scene.run(200);
    // It never slows, so it overshoots by up to a tick's move.
    assert_between(0.0, scene.at(mole).center().distance([18.0, 2.0].into()), 10.0 / 60.0);
}

#[test]
fn a_removed_grid_takes_its_cells_along_and_frees_its_id() {
    let (mut scene, grid) = quarry();
    let other = scene.add_grid([0.5, 0.5], [2, 2]).unwrap();
    let item = scene.add(cube(0, 0));
    scene.run(40);
    scene.remove_grid(grid).unwrap();
    scene.run(10);
    assert_near(scene.min(item), [0.0, -fall(10)]);
    assert_eq!(scene.set_cell(grid, [0, 0], None), Err(Error::NoSuchGrid(grid)));
    assert_eq!([other, scene.add_grid([0, 0], [1, 1]).unwrap()].map(GridId::get), [1, 0]);
}

#[test]
fn a_grid_has_no_edge_and_space_between_cells_is_free() {
    let (mut scene, grid) = quarry();
    let far = [[130_000_000, -130_000_000], [-130_000_000, 130_000_000]];
    far.into_iter().for_each(|at| scene.set_cell(grid, at, ROCK).unwrap());
    let item = scene.add(cube(far[0][0], far[0][1] + 3));
    scene.run(60);
    assert_eq!(scene.min(item), [130e6, -130e6 + 1.0]);
    let hit = scene.ray([-99.5, 100.5], [-2e8 + 0.5, 2e8 + 0.5], Filter::default()).unwrap();
    assert_eq!(hit.unwrap().body, id(grid, far[1]));
    scene.set_cells(grid, [i32::MIN; 2], [u32::MAX; 2], None).unwrap();
    assert!(scene.grid(grid).unwrap().is_empty());
}

#[test]
fn the_history_remembers_a_cell_that_was_dug_and_a_grid_that_is_gone() {
    let (mut scene, grid) = quarry();
    scene.set_history(9);
    scene.run(1);
    scene.set_cell(grid, [0, -1], None).unwrap();
    scene.run(1);
    scene.remove_grid(grid).unwrap();
    scene.run(1);
    let ground = |tick| scene.ray([0.5, 5.0], [0.5, -5.0], Filter::default().as_of(Tick(tick))).unwrap();
    assert_eq!([1, 2, 3].map(|tick| ground(tick).map(|hit| hit.point.y)), [Some(0.0), Some(-1.0), None]);
}

#[test]
fn cells_are_joined_for_drawing_only_where_the_shape_stays_the_same() {
    let (mut scene, grid) = quarry();
    let block = Body::fixed([0, 0], [1, 1]);
    for kind in [block.one_way(PosY), block.size([0.5, 1.0]), block.slope(Slope::NegXPosY)] {
        scene.add_cell_kind(grid, kind).unwrap();
    }
    let sizes = |kind| {
        let bodies = scene.grid(grid).unwrap().bodies(Fill { at: [0, 0], count: [3, 2], kind });
        Vec::from_iter(bodies.map(|body| body.size.to_array()))
    };
    let wanted = [vec![[3.0, 2.0]], vec![[3.0, 1.0]; 2], vec![[0.5, 2.0]; 3], vec![[1.0, 1.0]; 6], vec![]];
    assert_eq!([0, 1, 2, 3, 4].map(Some).map(sizes), wanted);
}

#[test]
fn a_bad_edit_is_refused_with_its_cause_and_changes_nothing() {
    let (mut scene, grid) = quarry();
    let (before, cell, block) = (scene.snapshot(), id(grid, [0, -1]), Body::fixed([0, 0], [1, 1]));
    let refusals = [
        (scene.set_cell(grid, [0, 0], Some(1)), "there is no kind 1: the grid has 1"),
        (scene.set_cell(grid, [1 << 27, 0], ROCK), "a cell's column must be from"),
        (scene.set_cells(grid, [0, 0], [1, u32::MAX], ROCK), "a cell's row must be from"),
        (scene.set_cells(grid, [0, 0], [100_000; 2], ROCK), "at most 1048576 squares"),
        (scene.write_cells(grid, [0, 0], [2, 2], &[ROCK; 3]), "there are 4 cells, but 3 kinds"),
        (scene.write_cells(grid, [0, 0], [2, 1], &[ROCK, Some(9)]), "there is no kind 9"),
        (scene.add_cell_kind(grid, block.size([1.5, 1.0])).map(drop), "a kind's min plus its width must be"),
        (scene.add_cell_kind(grid, block.min([0.0, 0.1])).map(drop), "a kind's min plus its height"),
        (scene.add_cell_kind(grid, cube(0, 0)).map(drop), "does not apply to a dynamic body"),
        (scene.add_cell_kind(grid, block.friction(-1)).map(drop), "friction"),
        (scene.add_grid([0, 0], [0, 1]).map(drop), "cell must be from"),
        (scene.add_grid([f64::NAN, 0.0], [1, 1]).map(drop), "the position"),
        (scene.teleport(cell, [0, 5]), "teleport does not apply to a cell"),
        (scene.set(cell, |body| body.friction = 0.0), "set does not apply to a cell"),
        (scene.resize(cell, [2, 2], NegY), "resize does not apply to a cell"),
        (scene.set_velocity(cell, [1, 0]), "does not apply to a static body"),
        (scene.remove(id(grid, [0, 9])), "there is no body at (0, 9) in grid 0"),
    ];
    for (refusal, cause) in refusals {
        let error = refusal.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(scene.snapshot(), before);
}

#[test]
fn large_cells_end_where_the_world_does_and_grids_are_limited() {
    let mut scene = space();
    let grid = scene.add_grid([500, 0], [1000, 1000]).unwrap();
    scene.add_cell_kind(grid, Body::fixed([0, 0], [1000, 1000])).unwrap();
    let fits = [-1_000_001, -1_000_000, 999_998, 999_999].map(|x| scene.set_cell(grid, [x, 0], ROCK).is_ok());
    assert_eq!(fits, [false, true, true, false]);
    assert_eq!((0..200).filter(|_| scene.add_grid([0, 0], [1, 1]).is_ok()).count(), 127);
}

#[test]
fn the_upper_half_of_a_cell_fits_however_it_rounds() {
    let (mut scene, third) = (space(), 1.0 / 3.0);
    let grid = scene.add_grid([0, 0], [third, third]).unwrap();
    scene.add_cell_kind(grid, Body::fixed([0.0, third / 2.0], [third, third / 2.0])).unwrap();
    scene.set_cell(grid, [0, 0], ROCK).unwrap();
    assert_eq!(scene.at(id(grid, [0, 0])).max(), scene.grid(grid).unwrap().cell_size());
}
