//! Making outlines fit to be cut.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::IntOverlayOptions;
use i_overlay::core::simplify::Simplify;
use i_overlay::i_float::int::point::IntPoint;
use jostle::Axis::{X, Y};
use jostle::{Length, Vector};

use super::edge;
use super::edge_tree::EdgeTree;
use super::{Budget, THINNEST};
use crate::base::error::Result;

/// Closed outlines that do not cross. Holes run the other way round.
pub(super) type Rings = Vec<Vec<Vector>>;

/// The rings around what a polygon fills. Where it crosses itself, every other region is filled, as in Tiled.
pub(super) fn untangle(corners: Vec<Vector>, budget: &mut Budget) -> Result<Rings> {
    pay_for_crossings(&corners, budget)?;
    Ok(filled(&[corners], FillRule::EvenOdd))
}

/// The rings around the region that `outlines` fill by a rule.
pub(super) fn filled(outlines: &[Vec<Vector>], rule: FillRule) -> Rings {
    let to_point = |corner: &Vector| IntPoint::new(corner[X].steps(), corner[Y].steps());
    let to_corner =
        |point: &IntPoint<i64>| Vector::from_fn(|axis| Length::from_steps([point.x, point.y][axis]));
    let outlines: Vec<Vec<_>> = outlines.iter().map(|it| it.iter().map(to_point).collect()).collect();
    let regions = outlines.simplify(rule, IntOverlayOptions::default());
    regions.iter().flatten().map(|ring| ring.iter().map(to_corner).collect()).collect()
}

/// Makes coordinates equal where no body would fit between them.
pub(super) fn weld(corners: &mut Vec<Vector>) {
    for axis in [X, Y] {
        let mut kept: Vec<_> = corners.iter().map(|corner| corner[axis]).collect();
        kept.sort_unstable();
        kept.dedup_by(|next, last| *next - *last < THINNEST);
        for corner in corners.iter_mut() {
            corner[axis] = kept[kept.partition_point(|&it| it <= corner[axis]) - 1];
        }
    }
    corners.dedup();
}

/// A scribble crosses itself as often as the square of its length, so that is counted before it is untangled.
fn pay_for_crossings(corners: &[Vector], budget: &mut Budget) -> Result<()> {
    let tree = EdgeTree::new(edge::around(corners).collect());
    for (index, &edge) in tree.edges.iter().enumerate() {
        let later = tree.near(edge, budget)?.into_iter().filter(|&other| other > index + 1);
        let met =
            later.map(|other| tree.edges[other]).filter(|&it| !edge.is_clear_of(it) && !it.is_clear_of(edge));
        budget.add_corners(met.count())?;
    }
    Ok(())
}
