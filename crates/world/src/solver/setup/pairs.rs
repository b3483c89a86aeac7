//! What two bodies within reach of each other ask of the solver.

use jostle_math::{Axis, Length};

use super::view::View;
use crate::geometry::{Motion, Separation, Separations, Shape};
use crate::solver::kernel::Constraint;
use crate::util::bits::ones;

/// Pairs of dynamic bodies, by the axis on which they are apart; by x if they are on both.
#[derive(Debug, Default)]
pub(crate) struct PairLists([Vec<Constraint>; 4]);

impl PairLists {
    /// Those that stay side by side, and so cannot get past each other.
    pub(crate) fn certain(&self, axis: Axis) -> &[Constraint] {
        &self.0[axis as usize * 2]
    }

    /// Those that limit each other only if a sweep shows that they really meet.
    pub(crate) fn watched(&self, axis: Axis) -> &[Constraint] {
        &self.0[axis as usize * 2 + 1]
    }

    pub(crate) fn lists(&self) -> &[Vec<Constraint>; 4] {
        &self.0
    }

    pub(crate) fn lists_mut(&mut self) -> &mut [Vec<Constraint>; 4] {
        &mut self.0
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = [u32; 2]> {
        self.0.iter().flatten().map(|constraint| [constraint.a, constraint.b])
    }

    pub(crate) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    /// Adds a pair under these indices, given the two movers.
    pub(crate) fn add(&mut self, [a, b]: [u32; 2], view: View, movers: [u32; 2]) {
        let [first, second] = movers.map(|mover| view.motion(mover));
        let separation = first.separation(&second).unwrap_or_else(|| held(&first, &second));
        self.0[separation.list()].push(Constraint { a, b, gap: separation.gap });
    }

    /// Adds pairs of movers whose fat boxes are not vast.
    #[inline]
    pub(crate) fn extend(&mut self, view: View, pairs: &[[u32; 2]], member: impl Fn(u32) -> u32) {
        for block in pairs.chunks(u64::BITS as usize) {
            let Separations { on_y, certain, overlapping, gaps } = Separations::of(block, view.motions);
            let real = u64::MAX >> (u64::BITS as usize - block.len());
            let filings = [!on_y & certain, !on_y & !certain, on_y & certain, on_y & !certain];
            for (list, filing) in self.0.iter_mut().zip(filings) {
                list.extend(ones(filing & real & !overlapping).map(|index| {
                    let ([a, b], gap) = (block[index].map(&member), gaps.as_flattened()[index]);
                    Constraint { a, b, gap: Length::from_steps(gap.into()) }
                }));
            }
            ones(overlapping & real)
                .for_each(|index| self.add(block[index].map(&member), view, block[index]));
        }
    }
}

/// Two that overlap are kept from sinking deeper until there is room to part them.
#[cold]
fn held(first: &Motion, second: &Motion) -> Separation {
    let axis = Shape::solid(first.aabb)
        .shortest_push(Shape::solid(second.aabb))
        .map_or(Axis::X, |push| push.towards.axis());
    Separation { axis, gap: Length::ZERO, certain: true }
}
