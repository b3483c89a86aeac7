//! Random numbers, crowds and rooms.

use jostle::{Body, DVec2};

use super::Stress;

/// The usual thickness of a room's walls.
pub(super) const THICK: f64 = 10.0;

/// Draws only integers of a fixed width, which come out the same on every platform.
pub(super) struct Dice(fastrand::Rng);

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A number from `low` to `high`, in whole thousandths.
    pub(super) fn between(&mut self, low: f64, high: f64) -> f64 {
        let thousandths = |number: f64| (number * 1000.0 + 0.5).floor() as i32;
        f64::from(self.0.i32(thousandths(low)..=thousandths(high))) / 1000.0
    }

    pub(super) fn pair(&mut self, low: f64, high: f64) -> DVec2 {
        DVec2::new(self.between(low, high), self.between(low, high))
    }

    /// Shuffles the movers, and puts them after the statics.
    pub(super) fn deal(mut self, gravity: f64, mut statics: Vec<Body>, mut movers: Vec<Body>) -> Stress {
        for last in 1..movers.len() {
            movers.swap(last, self.0.u32(..=last as u32) as usize);
        }
        statics.append(&mut movers);
        Stress { gravity: DVec2::new(0.0, gravity), bodies: statics }
    }
}

/// Places around the origin, in rows of which every other is shifted by half a pitch.
pub(super) struct Crowd {
    pub(super) centers: Vec<DVec2>,
    /// Half the size of a room that holds them.
    pub(super) half: DVec2,
}

impl Crowd {
    pub(super) fn new(dice: &mut Dice, count: u32, columns: u32, pitch: f64, jitter: f64) -> Self {
        let columns = columns.max(1);
        let middle = DVec2::new(columns.into(), count.div_ceil(columns).into()) / 2.0;
        let center = |index| {
            let (row, column) = (index / columns, index % columns);
            let cell = DVec2::new(f64::from(column) + f64::from(row % 2) / 2.0 + 0.25, f64::from(row) + 0.5);
            (cell - middle) * pitch + dice.pair(-jitter, jitter)
        };
        Self { centers: (0..count).map(center).collect(), half: (middle + 0.5) * pitch }
    }

    pub(super) fn square(dice: &mut Dice, count: u32, pitch: f64, jitter: f64) -> Self {
        let columns = count.saturating_sub(1).isqrt() + 1;
        Self::new(dice, count, columns, pitch, jitter)
    }

    /// A body at each place.
    pub(super) fn bodies(&self, mut make: impl FnMut(usize) -> Body) -> Vec<Body> {
        self.centers.iter().enumerate().map(|(index, &center)| make(index).center(center)).collect()
    }

    /// A static box at every fiftieth place, and so many bodies at the others.
    pub(super) fn among_obstacles(
        &self,
        count: u32,
        mut make: impl FnMut(usize) -> Body,
    ) -> (Vec<Body>, Vec<Body>) {
        let obstacle = Body::fixed(DVec2::ZERO, [1, 1]);
        let all = self.bodies(|index| if index % 50 == 49 { obstacle } else { make(index) });
        let (obstacles, mut movers): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|body| body.kind == obstacle.kind);
        movers.truncate(count as usize);
        (obstacles, movers)
    }
}

/// A dynamic body that is yet to be placed.
pub(super) fn mover(size: DVec2) -> Body {
    Body::dynamic(DVec2::ZERO, size)
}

/// The four walls of a room around the origin: floor, ceiling, left and right.
pub(super) fn walls(half: DVec2, thickness: f64) -> Vec<Body> {
    let outer = half + thickness;
    let (lying, standing) = ([2.0 * outer.x, thickness], [thickness, 2.0 * half.y]);
    vec![
        Body::fixed([-outer.x, -outer.y], lying),
        Body::fixed([-outer.x, half.y], lying),
        Body::fixed([-outer.x, -half.y], standing),
        Body::fixed([half.x, -half.y], standing),
    ]
}
