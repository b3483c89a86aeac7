//! A grid has a slow, obvious twin: a static body for each cell.

use std::collections::BTreeMap;

use fastrand::Rng;
use jostle::{Aabb, Body, BodyId, DVec2, Fill, Filter, GridId, Hit, Side, Slope, TileGrid, World};

use crate::random::{Plan, Play, Recipe, View, between, for_plans, for_seeds, pick};

/// The `user` of the first kind, past those of any plan.
const FIRST_USER: u64 = 1 << 20;

type Query<'a, T> = &'a dyn Fn(&World) -> Vec<T>;

/// One grid in a world, and its cells as static bodies in another.
struct Twins {
    grid: GridId,
    min: DVec2,
    cell: DVec2,
    kinds: Vec<Body>,
    cells: BTreeMap<[i32; 2], (u16, BodyId)>,
    /// Edits fall between 0 and this on each axis.
    side: f64,
}

impl Twins {
    fn new(rng: &mut Rng, worlds: [&mut World; 2], side: f64, scale: f64) -> Self {
        let [tiled, plain] = worlds;
        let cell = DVec2::from(pick(rng, &[[1.0, 1.0], [0.5, 0.5], [2.0, 0.75], [0.7, 1.1]])) * scale;
        // The corner of a page, or of a sector, is mostly in the middle of things.
        let min = DVec2::from([(); 2].map(|()| (between(rng, 0.0, side) * 4.0).round() / 4.0));
        let grid = tiled.add_grid(min, cell).unwrap();
        let kinds = Vec::from_iter((0..rng.u64(1..8)).map(|index| kind(rng, cell).user(FIRST_USER + index)));
        kinds.iter().for_each(|&kind| _ = tiled.add_cell_kind(grid, kind).unwrap());
        let mut twins = Self { grid, min, cell, kinds, cells: BTreeMap::new(), side };
        (0..rng.u32(3..14)).for_each(|_| twins.edit(rng, [tiled, plain]));
        twins
    }

    /// Changes one rectangle, in any of the ways that there are.
    fn edit(&mut self, rng: &mut Rng, [tiled, plain]: [&mut World; 2]) {
        let point = [(); 2].map(|()| between(rng, 0.0, self.side));
        let at = tiled.grid(self.grid).unwrap().cell_at(point).unwrap();
        let count = pick(rng, &[[1, 1], [1, 1], [9, 1], [1, 4], [3, 2]]);
        let mut any_kind = || (rng.u8(..3) > 0).then(|| rng.u16(..self.kinds.len() as u16));
        let mut kinds = Vec::from_iter((0..count[0] * count[1]).map(|_| any_kind()));
        if rng.u8(..4) == 0 {
            tiled.write_cells(self.grid, at, count, &kinds).unwrap();
        } else {
            kinds = vec![kinds[0]; kinds.len()];
            tiled.set_cells(self.grid, at, count, kinds[0]).unwrap();
        }
        for (at, kind) in places(at, count).zip(kinds) {
            let id = match (self.cells.remove(&at), kind.map(|kind| self.body(at, kind))) {
                (Some((_, id)), Some(body)) => plain.set(id, |old| *old = body).map(|()| Some(id)),
                (Some((_, id)), None) => plain.remove(id).map(|()| None),
                (None, body) => body.map(|body| plain.spawn(body)).transpose(),
            };
            self.cells.extend(kind.zip(id.unwrap()).map(|cell| (at, cell)));
        }
    }

    fn body(&self, at: [i32; 2], kind: u16) -> Body {
        let kind = self.kinds[usize::from(kind)];
        kind.min(self.min + DVec2::from(at.map(f64::from)) * self.cell + kind.min)
    }

    /// The id of the same body in the plain world.
    fn twin_of(&self, id: BodyId) -> BodyId {
        self.cells[&id.cell().unwrap().at].1
    }
}

fn kind(rng: &mut Rng, cell: DVec2) -> Body {
    let mut kind = Body::fixed([0, 0], cell);
    for _ in 0..rng.u8(..3) {
        kind = match rng.u8(..10) {
            0 | 1 => kind.slope(pick(rng, &Slope::ALL)),
            2 => kind.one_way(pick(rng, &Side::ALL)),
            3 => kind
                .size(cell * DVec2::new(pick(rng, &[0.5, 1.0]), 0.5))
                .min([0.0, cell.y * pick(rng, &[0.0, 0.5])]),
            4 => kind.sensor(),
            5 => kind.friction(pick(rng, &[0.0, 0.1, 3.0])),
            6 => kind.restitution(pick(rng, &[0.5, 2.0])),
            7 => kind.surface_velocity(cell * 3.0),
            8 => kind.layer(rng.u32(1..8)).mask(rng.u32(1..8)),
            _ => kind.detect(rng.u32(..8)),
        };
    }
    kind
}

fn places([x, y]: [i32; 2], [columns, rows]: [u32; 2]) -> impl Iterator<Item = [i32; 2]> {
    (y..y + rows as i32).flat_map(move |y| (x..x + columns as i32).map(move |x| [x, y]))
}

fn play_twins(rng: &mut Rng, plan: &Plan, scale: f64, edits: f64) {
    let mut tiled = Play::with(plan, World::builder().sleep(rng.bool()), View::PLAIN);
    let mut plain = Play::new(plan);
    let mut twins = Twins::new(rng, [&mut tiled.world, &mut plain.world], plan.side, scale);
    for tick in 1..=plan.edits.len() {
        if rng.f64() < edits {
            twins.edit(rng, [&mut tiled.world, &mut plain.world]);
        }
        tiled.advance();
        plain.advance();
        assert_eq!(tiled.bodies(), plain.bodies(), "at tick {tick}");
        assert_eq!(tiled.events(), plain.events(), "at tick {tick}");
    }
}

#[test]
fn a_grid_plays_as_the_same_static_bodies_do() {
    for_plans(20, Recipe::ALL, |rng, plan| play_twins(rng, &plan, 1.0, 0.3));
    for_plans(4, Recipe::VAST, |rng, plan| play_twins(rng, &plan, Recipe::VAST.scale, 0.3));
}

#[test]
fn a_grid_wakes_sleepers_as_the_same_static_bodies_do() {
    for_plans(8, Recipe::DROWSY, |rng, plan| play_twins(rng, &plan, 1.0, 0.04));
}

#[test]
fn queries_find_cells_as_they_find_the_same_static_bodies() {
    for_seeds(60, |rng| {
        let (mut tiled, mut plain, side) =
            (World::default(), World::default(), pick(rng, &[12.0, 60.0, 400.0]));
        let mut twins = Twins::new(rng, [&mut tiled, &mut plain], side, 1.0);
        (0..150).for_each(|_| twins.edit(rng, [&mut tiled, &mut plain]));
        let corners = Vec::from_iter(plain.bodies().flat_map(|body| [body.min(), body.max()]));
        let point = |rng: &mut Rng| match rng.u8(..8) {
            0 => DVec2::from([(); 2].map(|()| between(rng, -9e8, 9e8))),
            1..4 => DVec2::from([(); 2].map(|()| between(rng, -5.0, side + 5.0))),
            _ => pick(rng, &corners),
        };
        let seen = |hit: Hit, id| (id, hit.user, hit.side, hit.fraction, hit.point, hit.normal());
        let assert_same_hits = |a: Vec<Hit>, b: Vec<Hit>| {
            let a = Vec::from_iter(a.into_iter().map(|hit| seen(hit, twins.twin_of(hit.body))));
            assert_eq!(a, Vec::from_iter(b.into_iter().map(|hit| seen(hit, hit.body))));
        };
        for _ in 0..60 {
            let all = Filter::default().sensors();
            let filter = pick(rng, &[all, Filter::default(), all.mask(2), all.skip_one_ways()]);
            let (from, to, size) = (point(rng), point(rng), DVec2::splat(pick(rng, &[0.25, 1.0, 7.0])));
            let hits: [Query<Hit>; 4] = [
                &|world| Vec::from_iter(world.ray(from, to, filter).unwrap()),
                &|world| world.ray_all(from, to, filter).unwrap(),
                &|world| Vec::from_iter(world.cast(from, size, to - from, filter).unwrap()),
                &|world| world.cast_all(from, size, to - from, filter).unwrap(),
            ];
            hits.into_iter().for_each(|query| assert_same_hits(query(&tiled), query(&plain)));
            let bodies: [Query<BodyId>; 4] = [
                &|world| world.overlap(from, size, filter).unwrap(),
                &|world| world.point(from, filter).unwrap(),
                &|world| world.within(from, size.x, filter).unwrap(),
                &|world| {
                    Vec::from_iter(
                        world.nearest(from, 3, f64::INFINITY, filter).unwrap().iter().map(|it| it.body),
                    )
                },
            ];
            for query in bodies {
                let [mut found, mut wanted] =
                    [Vec::from_iter(query(&tiled).into_iter().map(|id| twins.twin_of(id))), query(&plain)];
                found.sort();
                wanted.sort();
                assert_eq!(found, wanted);
            }
        }
        let hull = plain.bodies().map(|body| body.aabb()).reduce(Aabb::hull);
        assert_eq!(tiled.grid(twins.grid).unwrap().bounds(), hull);
    });
}

fn cells_of(fills: &[Fill]) -> BTreeMap<[i32; 2], Option<u16>> {
    let cells =
        Vec::from_iter(fills.iter().flat_map(|fill| places(fill.at, fill.count).map(|at| (at, fill.kind))));
    let map = BTreeMap::from_iter(cells.iter().copied());
    assert_eq!(map.len(), cells.len(), "two fills overlap");
    map
}

#[test]
fn cells_read_back_as_they_were_set_and_hash_alike_however_they_got_there() {
    let blank = || {
        let mut world = World::default();
        let grid = world.add_grid([0, 0], [1, 1]).unwrap();
        (0..3).for_each(|_| _ = world.add_cell_kind(grid, Body::fixed([0, 0], [1, 1])).unwrap());
        (world, grid)
    };
    for_seeds(12, |rng| {
        let ((mut world, id), mut model) = (blank(), BTreeMap::new());
        let rect = |rng: &mut Rng| {
            let most = pick(rng, &[3, 20, 70]);
            ([(); 2].map(|()| rng.i32(-140..20)), [(); 2].map(|()| rng.u32(..most)))
        };
        for _ in 0..12 {
            let (older, before): (TileGrid, _) = (world.grid(id).unwrap().clone(), model.clone());
            for _ in 0..3 {
                let ((at, count), kind) = (rect(rng), pick(rng, &[None, None, Some(0), Some(1), Some(2)]));
                world.set_cells(id, at, count, kind).unwrap();
                model.extend(places(at, count).map(|at| (at, kind)));
            }
            model.retain(|_, kind| kind.is_some());
            let (grid, (at, count)) = (world.grid(id).unwrap(), rect(rng));
            let kind_in = |cells: &BTreeMap<_, Option<u16>>, at| cells.get(&at).copied().flatten();
            assert_eq!((grid.len(), older.len()), (model.len(), before.len()));
            assert!(grid.read(at, count).eq(places(at, count).map(|at| kind_in(&model, at))));
            let part = BTreeMap::from_iter(places(at, count).filter_map(|at| Some((at, *model.get(&at)?))));
            assert_eq!(cells_of(&grid.fills_in(at, count)), part);
            let changed =
                model.keys().chain(before.keys()).filter(|&&at| kind_in(&model, at) != kind_in(&before, at));
            let changes = BTreeMap::from_iter(changed.map(|&at| (at, kind_in(&model, at))));
            assert_eq!(cells_of(&grid.changes_since(&older).unwrap()), changes);
        }
        let (grid, (mut copy, _)) = (world.grid(id).unwrap(), blank());
        assert_eq!(cells_of(&grid.fills()), model);
        model.iter().for_each(|(&at, &kind)| copy.set_cell(id, at, kind).unwrap());
        assert_eq!((copy.hash(), copy.snapshot()), (world.hash(), world.snapshot()));
        assert_eq!(copy.grid(id).unwrap().fills(), grid.fills());
        let area = |body: Body| body.size.element_product();
        let drawn: f64 = grid.fills().into_iter().flat_map(|fill| grid.bodies(fill)).map(area).sum();
        assert_eq!(drawn, model.len() as f64);
    });
}
