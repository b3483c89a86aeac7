//! A soft crowd of mixed bodies that chases round walls.

use jostle::{Answer, Body, BodyId, Chase, Command, DVec2, Error, Filter, World};

/// A keep with two doors, one of which opens and shuts, and a lord who walks about in it.
pub(crate) struct Siege {
    pub(crate) world: World,
    lord: BodyId,
    gate: BodyId,
}

impl Siege {
    pub(crate) const TICKS: u32 = 420;

    pub(crate) fn new() -> Result<Self, Error> {
        let mut world = World::default();
        let lord = world.spawn(Body::dynamic([3.3, 0.2], [1, 1]).pushable(false).events())?;
        let gate = world.spawn(Body::fixed([-10, -2], [1, 4]))?;
        let walls = [[-10.0, -10.0, 1.0, 8.0], [-10.0, 2.0, 1.0, 8.0], [9.0, -10.0, 1.0, 20.0]];
        let ends = [[-9.0, -10.0, 18.0, 0.3], [-9.0, 9.7, 7.3, 0.3], [1.1, 9.7, 7.9, 0.3]];
        for [x, y, width, height] in walls.into_iter().chain(ends) {
            world.spawn(Body::fixed([x, y], [width, height]))?;
        }
        for index in 0..600 {
            let min = DVec2::new(f64::from(index % 30), f64::from(index / 30)) * 1.1 - DVec2::new(50.0, 12.0);
            let (size, speed) = (0.6 + f64::from(index % 7) / 10.0, 5 + index % 3);
            let raider = Body::dynamic(min, [size, 0.9]).mass(size * size).soft();
            let raider = raider.chase(Chase::body(lord, speed).acceleration(40).around(1));
            world.spawn(if index % 50 == 0 { raider.events() } else { raider })?;
        }
        Ok(Self { world, lord, gate })
    }

    /// Plays the next tick, and gives the answers to its commands.
    pub(crate) fn tick(&mut self) -> Result<Vec<Answer>, Error> {
        let (tick, at) = (self.world.tick().0, self.world.body(self.lord)?.center());
        let pace = if (tick / 70).is_multiple_of(2) { 2.9 } else { -2.9 };
        let filter = Filter::default().ignore(self.lord);
        let commands = [
            Command::SetVelocity { body: self.lord, velocity: [Some(pace), Some(-pace / 2.0)] },
            Command::Teleport {
                body: self.gate,
                min: DVec2::new(-10.0, if tick % 200 < 80 { -2.0 } else { -6.0 }),
            },
            Command::Nearest { at, count: 12, radius: f64::INFINITY, filter },
            Command::Within { at, radius: 13.7, filter },
        ];
        let answers = commands.into_iter().map(|command| self.world.apply(command)).collect();
        self.world.step();
        answers
    }
}
