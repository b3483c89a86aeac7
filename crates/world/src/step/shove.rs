//! Widens the reaches of the bodies that a push may travel through.

use std::collections::BinaryHeap;

use jostle_math::{Aabb, Length, Side};

use crate::geometry::{Extents, Shape};
use crate::kind::Kind;
use crate::limits::MAX_MOVE;
use crate::store::{Bodies, SpaceMut};
use crate::util::compact::CompactSort;

/// How far a mover may be made to go towards each side, in steps. It is negative where nothing shoves it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shove([i32; 4]);

impl Shove {
    const NONE: Self = Self([-1; 4]);

    #[inline]
    pub(super) fn steps(self, side: Side) -> i32 {
        self.0[side as usize].max(0)
    }

    /// Returns whether that is further than was known.
    #[inline]
    pub(super) fn raise(&mut self, side: Side, steps: i32) -> bool {
        let known = &mut self.0[side as usize];
        std::mem::replace(known, steps.max(*known)) < steps
    }

    /// The room that it needs, if it is shoved at all.
    #[inline]
    pub(super) fn leeway(self) -> Option<Extents> {
        (self.0 != Self::NONE.0).then(|| Extents::from_steps(self.0).highest(Extents::ZERO))
    }

    fn longest(self) -> i32 {
        self.0.into_iter().fold(0, i32::max)
    }
}

#[derive(Debug, Default)]
pub(super) struct Shoves {
    /// It ends at the last mover that is shoved.
    by_mover: Vec<Shove>,
    /// The movers whose shoves have grown, perhaps more than once.
    listed: Vec<u32>,
    /// How many of those have been passed on.
    passed: usize,
}

impl Shoves {
    pub(super) fn clear(&mut self) {
        self.by_mover.clear();
        self.listed.clear();
        self.passed = 0;
    }

    pub(super) fn add(&mut self, mover: u32, side: Side, distance: Length) {
        if self.by_mover.len() <= mover as usize {
            self.by_mover.resize(mover as usize + 1, Shove::NONE);
        }
        let has_grown = self.by_mover[mover as usize].raise(side, distance.min(MAX_MOVE).steps() as i32);
        self.listed.extend(has_grown.then_some(mover));
    }

    /// The longest of those that are listed.
    pub(super) fn longest(&self, side: Side) -> Length {
        let steps = self.listed.iter().map(|&mover| self.by_mover[mover as usize].steps(side));
        Length::from_steps(steps.max().unwrap_or(0).into())
    }

    /// Lends the shoves of so many `movers` to a caller that passes them on itself, and hands back those that it cannot.
    pub(super) fn take_over(&mut self, movers: usize) -> &mut [Shove] {
        self.passed = self.listed.len();
        self.by_mover.resize(movers, Shove::NONE);
        &mut self.by_mover
    }

    pub(super) fn hand_back(&mut self, mover: u32) {
        self.listed.push(mover);
    }

    /// Those that are listed, once all are passed on.
    pub(super) fn movers(&mut self) -> &[u32] {
        self.listed.order();
        self.listed.dedup();
        self.passed = self.listed.len();
        &self.listed
    }

    fn leeway(&self, mover: u32) -> Option<Extents> {
        self.by_mover.get(mover as usize)?.leeway()
    }

    /// Those that have grown since this was last asked, each with its longest shove.
    fn news(&mut self) -> impl Iterator<Item = (i32, u32)> {
        let from = std::mem::replace(&mut self.passed, self.listed.len());
        self.listed[from..].iter().map(|&mover| (self.by_mover[mover as usize].longest(), mover))
    }
}

/// The reach of each mover, including those that wake on the way.
pub(super) trait Reaches {
    fn get(&self, bodies: &Bodies, mover: u32) -> Aabb;
    /// Makes a mover's reach hold `area`, and its fat box too.
    fn widen(&mut self, space: &mut SpaceMut, mover: u32, area: Aabb);
}

/// Passes `shoves` on from body to body, less the gaps between them, until nothing more is in the way.
///
/// Shoves and reaches only grow, so the result is the same in whatever order this goes. Taking the longest
/// shove first visits most bodies once.
pub(super) fn pass_on(space: &mut SpaceMut, reaches: &mut impl Reaches, shoves: &mut Shoves) {
    let mut waiting: BinaryHeap<_> = shoves.news().collect();
    let (mut near, mut last) = (Vec::new(), None);
    while let Some((priority, mover)) = waiting.pop() {
        if last.replace((priority, mover)) == Some((priority, mover)) {
            continue;
        }
        let area = shoves.leeway(mover).unwrap_or_default().around(space.movers[mover as usize].aabb);
        reaches.widen(space, mover, area);

        let reach = reaches.get(space, mover);
        space.index.fat_boxes.grid.search_among(
            space.noticed_by(&space.movers[mover as usize]),
            reach,
            |other, _| {
                let blocks =
                    space.movers[mover as usize].blocks(&space.movers[other as usize], &space.properties);
                near.extend((blocks && reaches.get(space, other).meets(reach)).then_some(other));
            },
        );
        // Its wider reach may also have brought it into the way of another.
        for (from, to) in near.drain(..).flat_map(|other| [(mover, other), (other, mover)]) {
            relay(space, shoves, from, to);
        }
        for news in shoves.news() {
            waiting.push(news);
            last = None;
        }
    }
}

fn relay(bodies: &Bodies, shoves: &mut Shoves, from: u32, to: u32) {
    let (pusher, pushed) = (&bodies.movers[from as usize], &bodies.movers[to as usize]);
    let Some(shove) = shoves.leeway(from).filter(|_| pushed.kind == Kind::Dynamic) else { return };
    let (pusher, pushed) = (pusher.shape(&bodies.properties), Shape::solid(pushed.aabb));
    for side in Side::ALL.into_iter().filter(|&side| shove.on(side) > Length::ZERO) {
        let gap = pusher.gap(side, pushed);
        if (Length::ZERO..shove.on(side)).contains(&gap) && pusher.stops(side.opposite()) {
            shoves.add(to, side, shove.on(side) - gap);
        }
    }
}
