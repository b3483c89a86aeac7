//! Numbers from bytes, most of them at or beside a limit. Zeros give the plainest.

use arbitrary::Unstructured;
use jostle::{BodyId, DVec2, Side, World};

const STEP: f64 = 0.000001;
/// Where 32 bits of steps wrap.
const WRAP: f64 = 4294.967296;
#[rustfmt::skip]
const LENGTHS: [f64; 20] = [
    0.001, 0.002, 0.016, 0.1, 30.0, 100.0, 500.0, 954.0, 999.0, 1000.0, 1001.0,
    WRAP / 8.0, WRAP / 4.0, WRAP / 2.0, WRAP, WRAP / 4.0 - 1000.0, 2000.0, 1e6, 1e9, 2e9,
];

pub struct Dice<'a> {
    bytes: Unstructured<'a>,
    pub tick_rate: f64,
    /// Where the bodies gather.
    pub origin: DVec2,
}

impl<'a> Dice<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut dice = Self { bytes: Unstructured::new(bytes), tick_rate: 0.0, origin: DVec2::ZERO };
        dice.tick_rate = dice.pick([60.0, 60.0, 1.0, 64.0, 7.3, 0.001, 1e6]);
        dice.origin =
            dice.pair(|dice| dice.pick([0.0, 0.0, WRAP / 2.0, -WRAP, -1e9, 1e9 - 8.0, 1e9 - 2500.0]));
        dice
    }

    pub fn is_spent(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.bytes.choose_index(count).unwrap_or(0)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.below(N)]
    }

    pub fn pair(&mut self, mut each: impl FnMut(&mut Self) -> f64) -> DVec2 {
        DVec2::new(each(self), each(self))
    }

    pub fn side(&mut self) -> Side {
        self.pick(Side::ALL)
    }

    /// Now and then, one that is not there.
    pub fn id(&mut self, world: &World) -> BodyId {
        let body = world.bodies().nth(self.below(world.len() + 1));
        body.map(|body| body.id()).or_else(|| BodyId::new(self.below(90) as u64 + 1)).expect("it is not 0")
    }

    pub fn length(&mut self) -> f64 {
        match self.below(16) {
            0..7 => self.pick([1.0, 0.5, 2.0, 0.25, 3.0, 4.0, 10.0]),
            7..11 => self.pick(LENGTHS),
            11 | 12 => self.pick(LENGTHS) + self.pick([-STEP, STEP, -2.0 * STEP, -1.0, 1.0]),
            13 => self.below(1 << 24) as f64 * STEP,
            14 => self.below(1 << 31) as f64 * STEP,
            _ => self.pick([STEP, 0.0009, 0.0, 0.3, 1.0 / 3.0, 1e18, 1e-300, f64::INFINITY, f64::NAN]),
        }
    }

    pub fn size(&mut self) -> DVec2 {
        self.pair(Self::length)
    }

    pub fn distance(&mut self) -> f64 {
        match self.below(3) {
            0 => 0.0,
            1 => self.length(),
            _ => -self.length(),
        }
    }

    pub fn offset(&mut self) -> DVec2 {
        self.pair(Self::distance)
    }

    pub fn velocity(&mut self) -> DVec2 {
        self.offset() * self.pick([self.tick_rate, self.tick_rate, 1.0])
    }

    pub fn gravity(&mut self) -> DVec2 {
        match self.below(4) {
            0 => DVec2::ZERO,
            1 | 2 => DVec2::new(0.0, -self.tick_rate * self.tick_rate / 120.0),
            _ => self.velocity() * self.tick_rate,
        }
    }

    /// A `min` for a box of this size: on each axis it is often against another body, or flush with it.
    pub fn place(&mut self, world: &World, size: DVec2) -> DVec2 {
        let other = world.body(self.id(world)).map_or([self.origin; 2], |body| [body.min(), body.max()]);
        DVec2::from([0, 1].map(|axis| {
            let ([min, max], size) = (other.map(|corner| corner[axis]), size[axis]);
            let place = self.pick([max, min, min - size, max - size, (min + max - size) / 2.0]);
            if self.one_in(2) { place + self.distance() } else { place }
        }))
    }
}
