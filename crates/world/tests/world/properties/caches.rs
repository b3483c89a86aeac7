//! A world that keeps its caches has the same future as one that has none, on any number of threads.

use fastrand::Rng;
use jostle::{Body, BodyId, Chase, Checkpoint, DVec2, Kind, Side, Slope, World};

use crate::random::{for_seeds, pick};

const RATE: f64 = 8.0;
const FASTEST: f64 = 1000.0 * RATE;

#[derive(Clone, Copy, Debug)]
struct Style {
    scale: f64,
    origin: DVec2,
    /// In cells of four bodies' width.
    side: u32,
    odd: f64,
    lively: f64,
    gravity: f64,
    soft: f64,
}

impl Style {
    fn new(rng: &mut Rng, side: u32, scales: &[f64]) -> Self {
        let scale = pick(rng, scales);
        let span = f64::from(side) * 4.0 * scale;
        let mut end = || pick(rng, &[0.0, -span / 2.0, -1e9 + 2.0 * scale, 1e9 - span - 2.0 * scale]).round();
        let origin = DVec2::new(end(), end());
        let (odd, lively) = (pick(rng, &[0.0, 0.01, 0.1]), pick(rng, &[0.02, 0.3, 1.0]));
        let gravity = pick(rng, &[0.0, -2.0, -2.0]) * scale;
        Self { scale, origin, side, odd, lively, gravity, soft: 0.0 }
    }

    fn spot(self, rng: &mut Rng) -> DVec2 {
        self.origin
            + DVec2::from([(); 2].map(|()| f64::from(rng.u32(..self.side * 16 - 4)) / 4.0)) * self.scale
    }

    fn velocity(self, rng: &mut Rng) -> DVec2 {
        let pace = if rng.f64() < 0.05 { 8.0 } else { pick(rng, &[0.05, 0.25, 1.0]) };
        [(); 2].map(|()| (f64::from(rng.i32(-2..=2)) * pace * self.scale).clamp(-FASTEST, FASTEST)).into()
    }

    fn body(self, rng: &mut Rng, min: DVec2) -> Body {
        let kind = match rng.f64() {
            chance if chance < self.odd / 2.0 => Kind::Kinematic,
            chance if chance < self.odd => Kind::Static,
            _ => Kind::Dynamic,
        };
        let size = [(); 2].map(|()| pick(rng, &[1.0, 1.0, 1.0, 0.5, 0.75, 0.002]) * self.scale);
        let mut body = Body::new(kind, min, size);
        if kind != Kind::Static && rng.f64() < self.lively {
            body.velocity = self.velocity(rng);
        }
        body.mass = pick(rng, &[1.0, 1.0, 3.0]);
        body.soft = kind == Kind::Dynamic && self.soft > 0.0 && rng.f64() < self.soft;
        if kind != Kind::Dynamic && self.soft > 0.0 && rng.bool() {
            body.slope = Some(pick(rng, &Slope::ALL));
        }
        if rng.f64() < self.odd * 4.0 {
            match (rng.u8(..12), kind) {
                (0, _) => body.restitution = 0.5,
                (1 | 2, _) => body.friction = 0.4,
                (3, _) => body.events = true,
                (4, _) => (body.sensor, body.events) = (true, true),
                (5, _) => (body.layer, body.mask, body.detect) = (2, 2, 1),
                (6, Kind::Dynamic) => body.pushable = false,
                (7, Kind::Dynamic) => body.nudge = DVec2::splat((0.3 * self.scale).min(1000.0)),
                (8, Kind::Dynamic) => {
                    let chase = Chase::point(self.spot(rng), self.scale.min(FASTEST));
                    body.chase = Some(if body.soft { chase.around(self.scale) } else { chase });
                }
                (9, Kind::Dynamic) => body.down = Some(pick(rng, &Side::ALL)),
                (_, Kind::Dynamic) => body.gravity_scale = pick(rng, &[0.0, -1.0]),
                (6..9, _) => body.one_way = Some(pick(rng, &Side::ALL)),
                _ => body.surface_velocity.x = self.scale.min(FASTEST),
            }
        }
        body
    }
}

struct Game {
    world: World,
    ids: Vec<BodyId>,
    saved: Option<(Checkpoint, Vec<BodyId>)>,
}

impl Game {
    fn new(style: Style, seed: u64, threads: usize, sleep: bool) -> Self {
        let builder = World::builder().gravity([0.0, style.gravity]).tick_rate(RATE);
        let mut world = builder.threads(threads).sleep(sleep).build().unwrap();
        let (rng, Style { scale, origin, side, .. }) = (&mut Rng::with_seed(seed), style);
        let span = f64::from(side) * 4.0;
        let at = |x: f64, y: f64| origin + DVec2::new(x, y) * scale;
        for edge in [-1.0, span] {
            world.spawn(Body::fixed(at(edge, -1.0), [scale, (span + 2.0) * scale])).unwrap();
            world.spawn(Body::fixed(at(-1.0, edge), [(span + 2.0) * scale, scale])).unwrap();
        }
        let (mut ids, tiled, fill) = (Vec::new(), pick(rng, &[0.0, 0.5, 0.9]), pick(rng, &[0.5, 0.7]));
        for cell in 0..side * side {
            let (x, y) = (f64::from(cell % side) * 4.0, f64::from(cell / side) * 4.0);
            if rng.f64() < tiled {
                let width = pick(rng, &[1, 1, 2, 4]);
                for tile in (0..4).step_by(width) {
                    let mut body = Body::fixed(at(x + tile as f64, y), [width as f64 * scale, scale]);
                    body.one_way = (rng.f64() < style.odd).then_some(Side::PosY);
                    ids.push(world.spawn(body).unwrap());
                }
            }
            for [right, up] in [[0.0, 1.0], [1.0, 1.0], [2.5, 1.0], [1.0, 2.0]] {
                if rng.f64() < fill {
                    ids.push(world.spawn(style.body(rng, at(x + right, y + up))).unwrap());
                }
            }
        }
        Self { world, ids, saved: None }
    }

    fn edit(&mut self, style: Style, seed: u64, sleep: bool) {
        let (rng, Self { world, ids, saved }) = (&mut Rng::with_seed(seed), self);
        match rng.u8(..60) {
            0 => *saved = Some((world.checkpoint(), ids.clone())),
            1 if saved.is_some() => {
                let (checkpoint, then) = saved.as_ref().unwrap();
                world.restore(checkpoint);
                ids.clone_from(then);
            }
            2 => world.set_sleep(sleep && rng.clone().u8(..4) > 0),
            3 | 4 => {
                for _ in 0..ids.len() / pick(rng, &[8, 20, 40]) {
                    _ = world.remove(ids.swap_remove(rng.usize(..ids.len())));
                }
            }
            5 => {
                for _ in 0..ids.len() / 20 {
                    let min = style.spot(rng);
                    ids.extend(world.spawn(style.body(rng, min)).ok());
                }
            }
            _ => {}
        }
        for _ in 0..pick(rng, &[0, 0, 1, 2, 2 + ids.len() / 200]) {
            let (id, other, spot, velocity) =
                (pick(rng, ids), pick(rng, ids), style.spot(rng), style.velocity(rng));
            let like = style.body(rng, spot);
            _ = match rng.u8(..10) {
                0 => world.spawn(like).map(|id| ids.push(id)),
                1 => world.remove(id),
                2 => world.teleport(id, spot),
                3 => world.set(id, |body| (*body, body.min, body.size) = (like, body.min, body.size)),
                4 => world.set(id, |body| body.ignore = Some(other)),
                5 => world.move_by(id, velocity / RATE).map(drop),
                6 => world.resize(id, like.size * 2.0, Side::NegY),
                7 => world.drop_through(id).map(drop),
                _ => world.set_velocity(id, velocity),
            };
        }
    }
}

fn play(seed: u64, side: u32, ticks: u64, scales: &[f64], others: &[(usize, bool)]) {
    for soft in [0.0, 0.8] {
        let style = Style { soft, ..Style::new(&mut Rng::with_seed(seed), side, scales) };
        play_in(style, seed, ticks, others);
    }
}

fn play_in(style: Style, seed: u64, ticks: u64, others: &[(usize, bool)]) {
    let mut first = Game::new(style, seed, 1, true);
    let mut rest: Vec<_> =
        others.iter().map(|&(threads, sleep)| Game::new(style, seed, threads, sleep)).collect();

    for tick in 0..ticks {
        first.edit(style, (seed << 20) | tick, true);
        let mut fresh = match tick % 8 {
            7 => World::builder().threads(1).load(&first.world.snapshot()).unwrap(),
            _ => first.world.clone(),
        };
        first.world.step();
        fresh.step();
        for (game, &(_, sleep)) in rest.iter_mut().zip(others) {
            game.edit(style, (seed << 20) | tick, sleep);
            game.world.step();
        }
        for (index, world) in [&fresh].into_iter().chain(rest.iter().map(|game| &game.world)).enumerate() {
            let agrees = world.hash() == first.world.hash() && world.events() == first.world.events();
            assert!(agrees, "tick {tick}, world {index}, {style:?}");
        }
    }
}

/// Around the sizes at which 30, 31 and 32 bits of steps run out.
const SCALES: [f64; 9] = [1.0, 60.0, 250.0, 500.0, 900.0, 1000.0, 1073.741823, 2147.483648, 4294.967296];

#[test]
fn large_worlds_agree() {
    for_seeds(2, |rng| play(rng.u64(..1 << 40), 32, 40, &[1.0, 1.0, 250.0, 900.0], &[(2, true), (5, false)]));
}

#[test]
fn small_worlds_agree_at_any_scale() {
    for_seeds(30, |rng| play(rng.u64(..1 << 40), 4, 100, &SCALES, &[(1, false)]));
}
