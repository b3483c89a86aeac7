//! Bodies that ride, inherit, are attached, run on their own time and bounce off bumpers.

use jostle::{Answer, Body, BodyId, Command, DVec2, Error, Filter, Side, World};

/// A fairground, where an acrobat with a pole leaps about on a raft, a pony and a sinking ledge.
pub(crate) struct Fair {
    pub(crate) world: World,
    acrobat: BodyId,
    raft: BodyId,
    pony: BodyId,
}

impl Fair {
    pub(crate) const TICKS: u32 = 360;

    pub(crate) fn new() -> Result<Self, Error> {
        let mut world = World::builder().gravity([0, -30]).build()?;
        let acrobat = world.spawn(Body::dynamic([1, 3], [0.8, 1.6]).inherit().events())?;
        let raft = world.spawn(Body::kinematic([-2, 2], [8, 1]))?;
        let pony = world.spawn(Body::dynamic([20, 0], [3, 1]).rideable().mass(5).nudge([0.1, 0.3]))?;
        let pole = world.spawn(Body::kinematic([1.8, 3.7], [1.3, 0.1]).attach(acrobat))?;
        let flag = Body::kinematic([2.9, 3.8], [0.2, 0.6]).sensor().attach(pole).ignore(pole);
        for body in props().into_iter().chain([flag]) {
            world.spawn(body)?;
        }
        Ok(Self { world, acrobat, raft, pony })
    }

    /// Plays the next tick, and gives the answers to its commands.
    pub(crate) fn tick(&mut self) -> Result<Vec<Answer>, Error> {
        let Self { acrobat, raft, pony, .. } = *self;
        let (tick, now) = (self.world.tick().0, self.world.body(acrobat)?.to_body());
        let pace = if (tick / 90).is_multiple_of(2) { 2.3 } else { -2.3 };
        let filter = Filter::default().ignore(acrobat).skip_one_ways();
        let mut commands = vec![
            Command::SetVelocity { body: raft, velocity: [Some(pace), Some(pace / 7.0)] },
            Command::SetVelocity { body: pony, velocity: [Some(pace), None] },
            Command::RayAll { from: now.min, to: DVec2::new(41.0, -3.0), filter },
        ];
        commands.extend(match tick {
            10 | 200 => Some(Command::SetVelocity { body: acrobat, velocity: [None, Some(9.1)] }),
            20 => Some(Command::Set { body: acrobat, to: now.time_scale(0) }),
            28 => Some(Command::Set { body: acrobat, to: now.time_scale(1) }),
            100 => Some(Command::Move { body: acrobat, by: DVec2::new(0.7, -0.1) }),
            150 => {
                let min = self.world.body(pony)?.min() + DVec2::new(1.4, 1.3);
                Some(Command::Teleport { body: acrobat, min })
            }
            260 => Some(Command::Teleport { body: acrobat, min: DVec2::new(40.0, 7.0) }),
            300 => Some(Command::DropThrough { body: acrobat }),
            301 => Some(Command::SetVelocity { body: acrobat, velocity: [Some(0.0), Some(0.0)] }),
            _ => None,
        });
        let answers = commands.into_iter().map(|command| self.world.apply(command)).collect();
        self.world.step();
        answers
    }
}

fn props() -> Vec<Body> {
    let crate_at = |min: [f64; 2]| Body::dynamic(min, [1, 1]).friction(0.3);
    vec![
        Body::fixed([-60, -5], [120, 5]),
        // A crate for the pole to push, a load for the pony and a step for it to climb, and the ledge.
        crate_at([3.4, 3.0]).inherit(),
        crate_at([20.1, 1.0]),
        Body::fixed([24, 0], [4.0, 0.2]),
        Body::kinematic([38, 12], [8.0, 0.5]).one_way(Side::PosY).velocity([0.3, -1.3]),
        // A ball between a bumper and one that moves.
        Body::fixed([-20, 0], [3, 1]).restitution(1.7),
        Body::kinematic([-20, 9], [3, 1]).restitution(1.2).velocity([0.0, -0.4]),
        Body::dynamic([-19, 4], [0.5, 0.5]).max_speed([40, 40]).events(),
        // A quick crate that runs into a slow one, on a slow conveyor.
        Body::fixed([-40, 0], [12, 1]).surface_velocity([1.1, 0.0]).time_scale(0.5),
        crate_at([-39.0, 1.0]).time_scale(2.5).velocity([7, 0]),
        crate_at([-36.0, 1.0]).time_scale(0.3),
        // One crate is shallow enough in the floor to get out, and one is not.
        crate_at([-50.0, -0.3]).max_eject(0.4),
        crate_at([-53.0, -0.6]).max_eject(0.4).events(),
    ]
}
