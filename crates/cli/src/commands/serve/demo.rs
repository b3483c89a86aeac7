//! What `jostle serve` shows without a file: a yard of hills, lifts, belts, crates and a crowd that follows players.

use anyhow::Result;
use jostle::{Body, BodyId, DVec2, Error, Side, Slope, World};
use jostle_net::{News, Rules, RulesError, Settings, Stage};
use jostle_scene::{Scene, json};

const WIDTH: f64 = 96.0;
const HEIGHT: f64 = 46.0;
/// Each lift's name, the two ends of its trip, and the seconds there and back.
const LIFTS: [(&str, [f64; 2], [f64; 2], f64); 4] = [
    ("west lift", [1.0, -0.5], [1.0, 29.5], 14.0),
    ("east lift", [90.0, 29.5], [90.0, -0.5], 14.0),
    ("ferry", [31.0, 29.5], [60.0, 29.5], 12.0),
    ("shuttle", [58.0, 14.5], [33.0, 14.5], 9.0),
];
/// Where each hill starts, and its heights at the edges of its tiles.
const HILLS: [(f64, [f64; 10]); 2] = [
    (9.0, [0.0, 1.0, 2.0, 2.0, 1.0, 1.0, 3.0, 3.0, 2.0, 0.0]),
    (69.0, [0.0, 1.0, 2.0, 4.0, 4.0, 3.0, 2.0, 2.0, 1.0, 0.0]),
];
const TILE_WIDTH: f64 = 2.0;
/// The `user` of each sort of body.
const CRATE: u64 = 1;
const CRITTER: u64 = 2;
const BALL: u64 = 3;
/// How far a critter sees a player.
const SIGHT: f64 = 12.0;

/// The yard's rules. They have no state: all follows from the tick and the world.
pub(super) struct Demo;

impl Demo {
    pub(super) fn scene() -> Result<Scene> {
        let mut scene = Scene::from(World::builder().gravity([0, -40]).build()?);
        for body in buildings().into_iter().chain(hills()).chain(crates()).chain(crowd()) {
            scene.world.spawn(body)?;
        }
        for (name, start, ..) in LIFTS {
            let lift = scene.world.spawn(Body::kinematic(start, [5.0, 0.5]).one_way(Side::PosY))?;
            scene.director.set_name(&mut scene.world, lift, name)?;
        }
        Ok(scene)
    }

    pub(super) fn settings() -> Settings {
        let mut player = json::Body::default();
        (player.size, player.mass, player.nudge) = (Some([1.0, 1.5]), Some(6.0), Some([0.3, 0.35]));
        let mut settings = Settings::default();
        settings.player = Some(player);
        settings.spawns = Some(vec![[44.0, 11.0], [52.0, 11.0], [22.0, 17.0], [74.0, 17.0]]);
        settings.view = Some([2.0 * WIDTH, 2.0 * HEIGHT]);
        settings
    }
}

impl Rules for Demo {
    fn before_step(&mut self, stage: &mut Stage<'_>, _: &News) -> Result<(), RulesError> {
        // An admin may have made this room from another scene, or changed the yard. What is refused is left be.
        if LIFTS.iter().any(|(name, ..)| stage.names.id(name).is_some()) {
            run_lifts(stage);
            stir_crowd(stage).ok();
        }
        Ok(())
    }
}

fn buildings() -> Vec<Body> {
    let ledge = |x: f64, y: f64, width: f64| Body::fixed([x, y - 0.5], [width, 0.5]).one_way(Side::PosY);
    let belt = |x: f64, speed: f64| Body::fixed([x, 29.0], [23.0, 1.0]).surface_velocity([speed, 0.0]);
    let mut bodies = vec![
        Body::fixed([-2.0, -2.0], [WIDTH + 4.0, 2.0]),
        Body::fixed([-2.0, HEIGHT], [WIDTH + 4.0, 2.0]),
        Body::fixed([-2.0, 0.0], [2.0, HEIGHT]),
        Body::fixed([WIDTH, 0.0], [2.0, HEIGHT]),
        Body::fixed([7, 14], [22, 1]),
        Body::fixed([67, 14], [22, 1]),
        belt(7.0, 3.0),
        belt(66.0, -3.0),
        // Two trampolines, and the island where players start.
        Body::fixed([30.0, 0.0], [4.0, 0.3]).restitution(1),
        Body::fixed([62.0, 0.0], [4.0, 0.3]).restitution(1),
        ledge(41.0, 7.5, 14.0),
        ledge(43.0, 37.5, 10.0),
        // Stairs up from the island, to jump and drop through.
        Body::fixed([35.0, 7.5], [6.0, 3.7]).slope(Slope::PosXPosY).one_way(Side::PosY),
        Body::fixed([55.0, 7.5], [6.0, 3.7]).slope(Slope::NegXPosY).one_way(Side::PosY),
    ];
    let steps = [(36.0, 3.8), (31.0, 11.2), (24.0, 18.8), (30.5, 22.5), (36.0, 26.2), (36.0, 33.8)];
    for (x, y) in steps {
        bodies.extend([ledge(x, y, 4.0), ledge(WIDTH - x - 4.0, y, 4.0)]);
    }
    bodies
}

fn hills() -> Vec<Body> {
    let mut tiles = Vec::new();
    for (start, heights) in HILLS {
        for (index, &[left, right]) in heights.array_windows().enumerate() {
            let (x, base) = (start + TILE_WIDTH * index as f64, left.min(right));
            if base > 0.0 {
                tiles.push(Body::fixed([x, 0.0], [TILE_WIDTH, base]));
            }
            if left != right {
                let slope = if left < right { Slope::NegXPosY } else { Slope::PosXPosY };
                tiles.push(Body::fixed([x, base], [TILE_WIDTH, (left - right).abs()]).slope(slope));
            }
        }
    }
    tiles
}

fn crates() -> Vec<Body> {
    let one = |x: f64, y: f64| Body::dynamic([x, y], [1.2, 1.2]).friction(0.3).mass(0.5).user(CRATE);
    let mut bodies = Vec::new();
    for (x, y, base) in [(10.0, 15.0, 7), (77.0, 15.0, 7), (44.7, 37.5, 5)] {
        for row in 0..base {
            let [left, level] = [x + 0.65 * f64::from(row), y + 1.2 * f64::from(row)];
            bodies.extend((0..base - row).map(|column| one(left + 1.3 * f64::from(column), level)));
        }
    }
    let on_belts = (0..6).map(|index| 9.0 + 3.0 * f64::from(index));
    bodies.extend(on_belts.flat_map(|x| [one(x, 30.0), one(WIDTH - x - 1.2, 30.0)]));
    bodies
}

fn crowd() -> impl Iterator<Item = Body> {
    let critters = (0..140).map(|index| {
        let x = 8.0 + 1.15 * f64::from(index / 2);
        let above_ground = if (28.0..68.0).contains(&x) { 1.0 } else { 4.5 };
        Body::dynamic([x, above_ground + f64::from(index % 2)], [0.6, 0.6])
            .mass(0.1)
            .nudge([0.001, 0.29])
            .user(CRITTER)
    });
    let balls = (0..10).map(|index| {
        let (min, drift) = ([12 + 8 * index, 44], if index % 2 == 0 { 5 } else { -5 });
        Body::dynamic(min, [0.8, 0.8]).velocity([drift, 0]).mass(0.05).restitution(0.9).user(BALL)
    });
    critters.chain(balls)
}

fn run_lifts(stage: &mut Stage<'_>) {
    let now = stage.world.tick().next().0 as f64 / stage.world.tick_rate();
    for (name, from, to, period) in LIFTS {
        // There and back, easing to a halt at each end.
        let way = 1.0 - (2.0 * (now / period).fract() - 1.0).abs();
        let place = DVec2::from(from).lerp(to.into(), way * way * (3.0 - 2.0 * way));
        stage.names.id(name).inspect(|&lift| _ = stage.world.move_to(lift, place));
    }
}

/// Every so often each critter hops towards the nearest player, or else wanders, and a resting ball is kicked.
fn stir_crowd(stage: &mut Stage<'_>) -> Result<(), Error> {
    let world = &*stage.world;
    let players: Vec<_> = stage.players().filter_map(|player| world.body(player.body).ok()).collect();
    let its_turn = |id: BodyId| (world.tick().0 + 7 * id.get()).is_multiple_of(45);
    let mut dice = fastrand::Rng::with_seed(world.tick().0);
    let mut hops = Vec::new();
    for body in world.bodies().filter(|body| its_turn(body.id()) && body.is_grounded()) {
        let offsets = players.iter().map(|player| player.center() - body.center());
        let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length()));
        let velocity = match (body.user(), nearest.filter(|offset| offset.length() < SIGHT)) {
            (CRITTER, Some(offset)) => [5.0 * offset.x.signum(), 8.0 + 11.0 * dice.f64()],
            (CRITTER, None) => [8.0 * dice.f64() - 4.0, if dice.u8(..4) == 0 { 10.0 } else { 0.0 }],
            (BALL, _) => [24.0 * dice.f64() - 12.0, 45.0],
            _ => continue,
        };
        hops.push((body.id(), velocity));
    }
    hops.into_iter().try_for_each(|(body, velocity)| stage.world.set_velocity(body, velocity))
}
