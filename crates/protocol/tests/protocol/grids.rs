//! Tile grids, as cells and as boxes. The world itself is the twin that both are held to.

use std::collections::BTreeSet;

use fastrand::Rng;
use jostle::{Body, DVec2, GridId, Kind, Side, Slope, Tick, TileGrid, World};
use jostle_protocol::{Area, DecodeError, Encoder, Replica, Seen, Terrain};

const ALL: Area = Area { min: [-1e9; 2], size: [2e9; 2] };
const QUANTUM: f64 = 0.25;

#[derive(Default)]
struct Client {
    encoder: Encoder,
    replica: Replica,
}

impl Client {
    /// Gives the update.
    fn see_grids(&mut self, terrain: &Terrain, area: Area, most: usize) -> Vec<u8> {
        let bytes = self.encoder.encode_with_grids(Tick(0), None, [], &terrain.view(area, most));
        assert_eq!(self.replica.apply(&bytes).unwrap().has_more_cells, self.encoder.has_more_cells());
        bytes
    }

    fn see_boxes(&mut self, terrain: &Terrain, area: Area) -> Vec<u8> {
        let bytes =
            self.encoder.encode(Tick(0), None, terrain.view(area, usize::MAX).boxes(QUANTUM, usize::MAX));
        self.replica.apply(&bytes).unwrap();
        bytes
    }
}

fn terrain_of(world: &World) -> Terrain {
    let mut terrain = Terrain::default();
    terrain.follow(world.grids());
    terrain
}

fn block() -> Body {
    Body::fixed([0, 0], [1, 1])
}

fn ground(at: [i32; 2], count: [u32; 2]) -> (World, GridId) {
    let mut world = World::default();
    let grid = world.add_grid([0, 0], [1, 1]).unwrap();
    world.add_cell_kind(grid, block()).unwrap();
    world.set_cells(grid, at, count, Some(0)).unwrap();
    (world, grid)
}

/// Each kind has its grid and its index as its `user`.
fn edit_at_random(world: &mut World, rng: &mut Rng) {
    let grid = rng.choice(world.grids()).map(|grid| (grid.id(), grid.kinds().len() as u16));
    match (rng.u8(..40), grid) {
        (0, Some((id, _))) => world.remove_grid(id).unwrap(),
        (1, _) | (_, None) if world.grids().len() < 3 => {
            _ = world.add_grid([rng.i32(-1..1), 0], [1, 1]).unwrap()
        }
        (2, Some((id, kinds))) | (_, Some((id, kinds @ 0))) => {
            let ledge = Body::fixed([0.0, 0.75], [1.0, 0.25]).one_way(Side::PosY);
            let kind = rng.choice([block(), block().sensor(), block().slope(Slope::ALL[1]), ledge]).unwrap();
            world.add_cell_kind(id, kind.user(id.get() << 16 | u64::from(kinds))).unwrap();
        }
        (_, Some((id, kinds))) => {
            let longest = if rng.bool() { 3 } else { 50 };
            let (at, count) = ([(); 2].map(|()| rng.i32(-60..40)), [(); 2].map(|()| rng.u32(1..longest)));
            world.set_cells(id, at, count, rng.u16(..=kinds).checked_sub(1)).unwrap();
        }
        (_, None) => {}
    }
}

/// Edits, rolls back and looks about, and calls `check` for only some of the frames.
fn wander(seed: u64, mut check: impl FnMut(&World, &Terrain, Area)) {
    let (mut rng, mut world, mut terrain) = (Rng::with_seed(seed), World::default(), Terrain::default());
    let (mut saved, mut area) = (world.checkpoint(), ALL);
    for _ in 0..300 {
        (0..rng.u8(..5)).for_each(|_| edit_at_random(&mut world, &mut rng));
        match rng.u8(..20) {
            0 => saved = world.checkpoint(),
            1 => world.restore(&saved),
            2 => area = ALL,
            3..7 => area = Area { min: [(); 2].map(|()| rng.f64() * 150.0 - 90.0), size: [48.0, 32.0] },
            _ => {}
        }
        if rng.u8(..4) > 0 {
            terrain.follow(world.grids());
            if rng.u8(..3) > 0 {
                check(&world, &terrain, area);
            }
        }
    }
}

fn filled(grid: &TileGrid) -> impl Iterator<Item = ([i32; 2], u16)> {
    grid.fills().into_iter().flat_map(|fill| {
        let [columns, rows] = [0, 1].map(|axis| fill.at[axis]..fill.at[axis] + fill.count[axis] as i32);
        rows.flat_map(move |y| columns.clone().map(move |x| ([x, y], fill.kind.unwrap())))
    })
}

fn meets(area: Area, min: DVec2, size: DVec2) -> bool {
    (0..2)
        .all(|axis| min[axis] <= area.min[axis] + area.size[axis] && min[axis] + size[axis] >= area.min[axis])
}

#[test]
fn a_replica_has_exactly_the_chunks_in_view() {
    let mut client = Client::default();
    wander(1, |world, terrain, area| {
        client.see_grids(terrain, area, usize::MAX);
        assert_eq!(client.replica.grids().len(), world.grids().len());
        for (seen, grid) in client.replica.grids().iter().zip(world.grids()) {
            assert_eq!((seen.id, seen.min, seen.cell_size), (grid.id(), grid.min(), grid.cell_size()));
            let kinds =
                seen.kinds.iter().map(|it| (it.min, it.size, it.user, it.look.slope(), it.look.is_sensor()));
            assert!(kinds.eq(grid.kinds().iter().map(|it| (it.min, it.size, it.user, it.slope, it.sensor))));
            let corner = |at: [i32; 2]| grid.min() + DVec2::from(at.map(|at| f64::from(at & !31)));
            let wanted = filled(grid).filter(|&(at, _)| meets(area, corner(at), DVec2::splat(32.0)));
            assert_eq!(BTreeSet::from_iter(seen.cells()), BTreeSet::from_iter(wanted));
        }
        assert_eq!(client.see_grids(terrain, area, usize::MAX), Encoder::default().encode(Tick(0), None, []));
    });
}

#[test]
fn boxes_cover_each_cell_in_view_once_and_nothing_else() {
    let mut client = Client::default();
    wander(2, |world, terrain, area| {
        client.see_boxes(terrain, area);
        let mut covered = BTreeSet::new();
        for seen in client.replica.bodies() {
            assert!((1 << 52..1 << 53).contains(&seen.id.get()) && seen.look.kind() == Kind::Static);
            let (grid, index) =
                (world.grid(GridId::new(seen.user >> 16).unwrap()).unwrap(), seen.user as u16);
            let kind = grid.kinds()[usize::from(index)];
            let min = DVec2::from(seen.min.map(|it| it as f64)) * QUANTUM;
            let size = DVec2::from(seen.size.map(|it| it as f64)) * QUANTUM;
            assert!(meets(area, min, size) && (kind.slope.is_none() || size == kind.size));
            let (first, more) = (min - kind.min - grid.min(), size - kind.size);
            assert!(first.fract() == DVec2::ZERO && more.fract() == DVec2::ZERO);
            for y in first.y as i32..=(first.y + more.y) as i32 {
                for x in first.x as i32..=(first.x + more.x) as i32 {
                    assert!(grid.get([x, y]) == Some(index) && covered.insert((grid.id(), [x, y])));
                }
            }
        }
        for grid in world.grids() {
            for (at, kind) in filled(grid) {
                let kind = grid.kinds()[usize::from(kind)];
                let min = grid.min() + DVec2::from(at.map(f64::from)) + kind.min;
                assert!(!meets(area, min, kind.size) || covered.contains(&(grid.id(), at)));
            }
        }
    });
}

#[test]
fn a_vast_grid_is_sent_in_few_bytes_and_an_edit_in_fewer() {
    let (mut world, grid) = ground([0, 0], [4000, 760]);
    let (mut terrain, mut new, mut old) = (terrain_of(&world), Client::default(), Client::default());
    assert!(new.see_grids(&terrain, ALL, 20_000).len() < 25_000);
    old.see_boxes(&terrain, ALL);
    assert_eq!(old.replica.bodies().len(), 125 * 24);
    let before = old.replica.bodies().to_vec();

    world.set_cell(grid, [2000, 500], None).unwrap();
    terrain.follow(world.grids());
    assert!(new.see_grids(&terrain, ALL, 20_000).len() < 25 && old.see_boxes(&terrain, ALL).len() < 80);
    assert_eq!([2000, 2001].map(|x| new.replica.grids()[0].get([x, 500])), [None, Some(0)]);
    assert_eq!(before.iter().filter(|seen| old.replica.body(seen.id) != Some(seen)).count(), 1);
}

#[test]
fn too_many_cells_for_one_update_follow_the_nearest() {
    let (mut world, grid) = ground([0, 0], [1, 1]);
    let checks = Vec::from_iter((0..601 * 601).map(|index| (index % 2 == 0).then_some(0)));
    world.write_cells(grid, [-300, -300], [601, 601], &checks).unwrap();
    let (terrain, mut client) = (terrain_of(&world), Client::default());
    assert!(client.see_grids(&terrain, ALL, 20_000).len() < 260 << 10 && client.encoder.has_more_cells());
    assert_eq!([[0, 0], [300, 300]].map(|at| client.replica.grids()[0].get(at)), [Some(0), None]);
    (0..2).for_each(|_| _ = client.see_grids(&terrain, ALL, 20_000));
    assert!(!client.encoder.has_more_cells());
    assert_eq!(client.replica.grids()[0].cells().count(), world.grids()[0].len());
}

#[test]
fn a_limit_keeps_the_nearest_chunks_and_boxes() {
    let (mut world, grid) = ground([100_000_000, 0], [1, 1]);
    let columns = [-70, -3, 0, 29, 33, 40, 500];
    columns.into_iter().for_each(|x| world.set_cell(grid, [x, 0], Some(0)).unwrap());
    let (terrain, area) = (terrain_of(&world), Area { min: [32.0 - 1e9, -1e9], ..ALL });
    let nearest = |most| {
        let mut places =
            Vec::from_iter(terrain.view(area, 99).boxes(1.0, most).iter().map(|it: &Seen| it.min[0]));
        places.sort_unstable();
        places
    };
    assert_eq!((nearest(0), nearest(2), nearest(5)), (vec![], vec![29, 33], vec![-3, 0, 29, 33, 40]));
    assert_eq!(nearest(99).last(), Some(&100_000_000));

    let mut client = Client::default();
    client.see_grids(&terrain, area, 2);
    assert!(client.replica.grids()[0].cells().map(|(at, _)| at[0]).eq([0, 29, 33, 40]));
}

#[test]
fn the_bytes_of_grids_stay_as_they_are() {
    let ((mut world, grid), mut client) = (ground([-32, 1], [3, 1]), Client::default());
    let (zero, one) = (0f64.to_le_bytes(), 1f64.to_le_bytes());
    let (head, unit) = ([1, 0, 2, 0, 0, 0], [zero, zero, one, one].concat());
    let chunk = [1, 1, 0, 32, 0, 3, 2, 221, 7, 0];
    let first = [&head[..], &[0, 1, 0, 1], &unit, &[1, 1], &unit, &[0], &chunk].concat();
    assert_eq!(client.see_grids(&terrain_of(&world), ALL, 9), first);
    world.remove_grid(grid).unwrap();
    assert_eq!(client.see_grids(&terrain_of(&world), ALL, 9), [&head[..], &[1, 0, 0]].concat());
}

#[test]
fn damaged_grids_are_errors() {
    let whole = Client::default().see_grids(&terrain_of(&ground([-5, -5], [40, 9]).0), ALL, 99);
    for length in 0..whole.len() {
        assert_eq!(Replica::default().apply(&whole[..length]), Err(DecodeError::Truncated));
    }
    let mut rng = Rng::with_seed(3);
    for _ in 0..3000 {
        let (mut damaged, mut replica) = (whole.clone(), Replica::default());
        damaged[rng.usize(..whole.len())] = rng.u8(..);
        _ = replica.apply(&damaged);
        assert!(
            replica
                .grids()
                .iter()
                .all(|grid| grid.cells().all(|(_, kind)| usize::from(kind) < grid.kinds.len()))
        );
    }
    assert_eq!(Replica::default().apply(&[1, 0, 2, 0, 0, 0, 1, 5, 0]), Err(DecodeError::BadGrid(5)));
}
