//! Widens the reaches of the bodies that a push may travel through.

use std::collections::BinaryHeap;

use jostle_math::{Aabb, Length, Side, Vector};
use rustc_hash::FxHashMap;

use crate::geometry::Shape;
use crate::kind::Kind;
use crate::store::{Bodies, SpaceMut};

/// How far each mover may be made to go towards each side.
pub(super) type Shoves = FxHashMap<u32, [Length; 4]>;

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
    let longest = |shove: &[Length; 4]| shove.iter().copied().max().unwrap_or_default();
    let mut waiting: BinaryHeap<_> = shoves.iter().map(|(&mover, shove)| (longest(shove), mover)).collect();
    let (mut near, mut last) = (Vec::new(), None);
    while let Some((priority, mover)) = waiting.pop() {
        if last.replace((priority, mover)) == Some((priority, mover)) {
            continue;
        }
        let aabb = space.movers[mover as usize].aabb;
        let ends = Side::ALL.map(|side| aabb.shifted(Vector::towards(side, shoves[&mover][side as usize])));
        reaches.widen(space, mover, ends.into_iter().fold(aabb, Aabb::hull));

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
            if relay(space, shoves, from, to) {
                waiting.push((longest(&shoves[&to]), to));
                last = None;
            }
        }
    }
}

/// Whether `to` must go further than was known.
fn relay(bodies: &Bodies, shoves: &mut Shoves, from: u32, to: u32) -> bool {
    let (pusher, pushed) = (&bodies.movers[from as usize], &bodies.movers[to as usize]);
    let Some(&shove) = shoves.get(&from).filter(|_| pushed.kind == Kind::Dynamic) else { return false };
    let (pusher, pushed) = (pusher.shape(&bodies.properties), Shape::solid(pushed.aabb));
    let mut grew = false;
    for side in Side::ALL {
        let gap = pusher.gap(side, pushed);
        let passed_on = shove[side as usize] - gap;
        if gap >= Length::ZERO && passed_on > Length::ZERO && pusher.stops(side.opposite()) {
            let known = &mut shoves.entry(to).or_default()[side as usize];
            grew |= passed_on > *known;
            *known = passed_on.max(*known);
        }
    }
    grew
}
