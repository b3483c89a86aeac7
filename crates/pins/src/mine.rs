//! A tile grid that is dug and built on, and a region that is put to rest.

use jostle::{Answer, Body, BodyId, Command, DVec2, Error, Filter, GridId, Side, Slope, World};

/// A miner tunnels through layers of every kind of cell, and leaves the spoil to fall.
pub(crate) struct Mine {
    pub(crate) world: World,
    grid: GridId,
    miner: BodyId,
}

impl Mine {
    pub(crate) const TICKS: u32 = 300;

    pub(crate) fn new() -> Result<Self, Error> {
        let mut world = World::builder().gravity([0, -30]).build()?;
        let (grid, block) = (world.add_grid([0.3, 0.0], [0.7, 0.9])?, Body::fixed([0, 0], [0.7, 0.9]));
        let kinds = [
            block,
            block.slope(Slope::NegXPosY),
            block.surface_velocity([1.3, 0.0]),
            block.size([0.7, 0.2]).one_way(Side::PosY),
            block.sensor(),
            block.restitution(0.6),
        ];
        for kind in kinds {
            world.add_cell_kind(grid, kind)?;
        }
        world.set_cells(grid, [-40, -40], [80, 30], Some(0))?;
        let layers = Vec::from_iter((0..600_u16).map(|index| Some(index * 7 % 11).filter(|&kind| kind < 6)));
        world.write_cells(grid, [-30, -10], [60, 10], &layers)?;
        let miner = world.spawn(Body::dynamic([-9, 1], [0.5, 0.8]).nudge([0.1, 0.3]).events())?;
        Ok(Self { world, grid, miner })
    }

    /// Plays the next tick, and gives the answers to its commands.
    pub(crate) fn tick(&mut self) -> Result<Vec<Answer>, Error> {
        let Self { ref world, grid, miner } = *self;
        let (tick, from) = (world.tick().0, world.body(miner)?.center());
        let (to, filter) = (from + DVec2::new(1.1, -0.7), Filter::default().ignore(miner));
        let mut commands = vec![
            Command::SetVelocity { body: miner, velocity: [Some(3.1), None] },
            Command::RayAll { from, to: DVec2::new(17.0, -13.0), filter },
        ];
        if let Some(hit) =
            world.ray(from, to, filter)?.filter(|hit| tick % 7 == 0 && hit.body.cell().is_some())
        {
            let spoil =
                Body::dynamic(hit.point, [0.2, 0.2]).velocity([-2.3, 6.0]).friction(0.3).ignore(miner);
            commands.extend([Command::Remove { body: hit.body }, Command::Spawn { body: spoil }]);
        }
        let (min, size) = (DVec2::new(-20.0, -9.0), DVec2::new(13.0, 12.0));
        commands.extend(match tick {
            90 => Some(Command::SuspendRegion { min, size }),
            150 => Some(Command::SetCells { grid, at: [-14, -2], count: [6, 2], kind: Some(0) }),
            200 => Some(Command::ResumeRegion { min, size: size * DVec2::new(0.9, 1.0) }),
            _ => None,
        });
        let answers = commands.into_iter().map(|command| self.world.apply(command)).collect();
        self.world.step();
        answers
    }
}
