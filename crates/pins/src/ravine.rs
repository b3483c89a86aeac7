//! Slopes in each of their parts: ground, cliff, roof, chute, mirror, stairs, deck and sensor.

use jostle::Slope::{NegXNegY, NegXPosY, PosXPosY};
use jostle::{Answer, Body, BodyId, Command, DVec2, Error, Filter, Side, World};

/// A ravine that scree slides into, and a hiker who walks to and fro beside it.
pub(crate) struct Ravine {
    pub(crate) world: World,
    hiker: BodyId,
}

impl Ravine {
    pub(crate) const TICKS: u32 = 360;

    pub(crate) fn new() -> Result<Self, Error> {
        let mut world = World::builder().gravity([0, -30]).build()?;
        let hiker = world.spawn(Body::dynamic([21, 0], [0.8, 1.6]).snap(0.3).nudge([0.1, 0.3]).events())?;
        let scree = (0..90).map(|index| {
            let min = DVec2::new(f64::from(index % 15) - 9.0, f64::from(index / 15) + 2.0) * 1.1;
            let rock = Body::dynamic(min, [0.6 + f64::from(index % 5) / 11.0, 0.7]).friction(0.13);
            if index % 9 == 0 { rock.restitution(0.7).events() } else { rock.slides() }
        });
        for body in land().into_iter().chain(scree) {
            world.spawn(body)?;
        }
        Ok(Self { world, hiker })
    }

    /// Plays the next tick, and gives the answers to its commands.
    pub(crate) fn tick(&mut self) -> Result<Vec<Answer>, Error> {
        let (tick, body, filter) = (self.world.tick().0, self.hiker, Filter::default().ignore(self.hiker));
        let (at, pace) = (self.world.body(body)?.center(), if tick % 240 < 140 { 7.3 } else { -9.1 });
        let commands = [
            Command::SetVelocity { body, velocity: [Some(pace), (tick % 97 == 96).then_some(13.0)] },
            Command::Move { body, by: DVec2::new(pace / 500.0, 0.0) },
            Command::RayAll { from: at, to: DVec2::new(-17.0, -9.3), filter },
            Command::Nearest { at, count: 3, radius: f64::INFINITY, filter },
        ];
        let answers = commands.into_iter().map(|command| self.world.apply(command)).collect();
        self.world.step();
        answers
    }
}

fn land() -> Vec<Body> {
    vec![
        Body::fixed([-20, -13], [20, 13]).slope(PosXPosY),
        Body::fixed([0, -13], [11, 13]).slope(NegXPosY),
        Body::fixed([11, -13], [60, 13]),
        Body::fixed([23, 0], [3.7, 1.3]).slope(NegXPosY),
        Body::fixed([26.7, 0.0], [1.9, 1.1]).slope(PosXPosY).surface_velocity([-0.7, 0.0]),
        Body::fixed([24, 3], [6, 2]).slope(NegXNegY),
        Body::fixed([30, 0], [3, 2]).slope(NegXPosY).one_way(Side::PosY),
        Body::fixed([27, 0], [5, 5]).slope(PosXPosY).sensor(),
        Body::fixed([37, 0], [1, 7]).slope(NegXPosY),
        Body::dynamic([37, 9], [0.7, 0.7]).events(),
        Body::kinematic([50, 0], [7, 3]).slope(NegXPosY).velocity([-1.3, 0.2]),
        Body::dynamic([53, 3], [1, 1]).velocity([0.4, 0.0]),
    ]
}
