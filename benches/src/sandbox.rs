//! A world of tiles to dig in: hills, with caves and veins in them, and walkers on top.

use jostle::{Body, Fill, GridId, World, WorldBuilder};

use crate::SEED;

/// The cells of a grid, before they are put in a world.
#[derive(Debug)]
pub struct Sandbox {
    /// Columns and rows.
    pub size: [u32; 2],
    fills: Vec<Fill>,
}

impl Sandbox {
    /// About five eighths of it are solid. It has one cave or vein for every 800 cells.
    pub fn new(size: [u32; 2]) -> Self {
        let ([columns, rows], mut rng) = (size, fastrand::Rng::with_seed(SEED));
        let height = |x: f64| f64::from(rows) * (0.633 + 0.05 * (x / 170.0).sin() + 0.01 * (x / 23.0).sin());
        let column =
            |x| Fill { at: [x as i32, 0], count: [1, height(f64::from(x)).round() as u32], kind: Some(0) };
        let hollow = |_| Fill {
            at: [rng.u32(..columns), rng.u32(..=rows * 11 / 20)].map(|at| at as i32),
            count: [rng.u32(2..15), rng.u32(2..10)],
            kind: rng.bool().then_some(1),
        };
        Self { size, fills: (0..columns).map(column).chain((0..columns * rows / 800).map(hollow)).collect() }
    }

    /// A world with just these cells, one unit each.
    ///
    /// # Panics
    /// If the builder's settings are refused.
    pub fn build(&self, builder: WorldBuilder) -> (World, GridId) {
        let mut world = builder.gravity([0, -30]).build().expect("valid settings");
        let (grid, rock) =
            (world.add_grid([0, 0], [1, 1]).expect("a valid grid"), Body::fixed([0, 0], [1, 1]));
        for kind in [rock, rock.friction(0.1)] {
            world.add_cell_kind(grid, kind).expect("a valid kind");
        }
        for &Fill { at, count, kind } in &self.fills {
            world.set_cells(grid, at, count, kind).expect("a valid fill");
        }
        (world, grid)
    }

    /// Walkers, evenly spread above the hills. They pass through each other, so that a narrow world makes no more work of
    /// them than a wide one.
    pub fn walkers(&self, count: u32) -> impl Iterator<Item = Body> {
        let (mut rng, [columns, rows]) = (fastrand::Rng::with_seed(SEED), self.size.map(f64::from));
        (0..count).map(move |index| {
            let min = [columns * (0.1 + 0.8 * f64::from(index) / f64::from(count)), rows * 0.7];
            Body::dynamic(min, [0.8, 1.6]).velocity([rng.i32(-5..=5), 0]).layer(2).mask(1)
        })
    }
}
