//! Judges an engine by where it left the bodies, and by nothing that it says about them.

use std::iter::zip;

use jostle::math::RangeError;
use jostle::{Aabb, Axis, Body, DVec2, Kind, Length, Slope};
use jostle_broadphase::Grid;

/// The deepest overlap of a dynamic body with any other, when their smallest corners are at `mins`. Two soft
/// bodies are discs, and a slope is a triangle.
pub fn deepest(bodies: &[Body], mins: &[DVec2]) -> Result<Length, RangeError> {
    let boxes = zip(bodies, mins).map(|(body, &min)| Aabb::from_min(min, body.size));
    let boxes = boxes.collect::<Result<Vec<_>, _>>()?;
    let mut grid = Grid::new();
    grid.rebuild(&boxes);

    let pairs = grid.pairs().to_vec().into_iter().map(|pair| pair.map(|key| key as usize));
    let moves = |pair: &[usize; 2]| pair.iter().any(|&index| bodies[index].kind == Kind::Dynamic);
    let depth = |[a, b]: [usize; 2]| {
        if bodies[a].soft && bodies[b].soft {
            let [a, b] = [a, b].map(|index| {
                (mins[index] + bodies[index].size / 2.0, bodies[index].size.min_element() / 2.0)
            });
            return Length::new(a.1 + b.1 - a.0.distance(b.0)).unwrap_or_default();
        }
        let along_axes = Axis::BOTH.map(|axis| boxes[a].shared(boxes[b], axis));
        let across_face = [[a, b], [b, a]]
            .into_iter()
            .filter_map(|[it, other]| Some(under_face(bodies[it].slope?, boxes[it], boxes[other])));
        across_face.fold(along_axes[0].min(along_axes[1]), Length::min)
    };
    Ok(pairs.filter(moves).map(depth).fold(Length::ZERO, Length::max))
}

/// How far the deepest corner of `other` is behind the face of the slope in `bound`.
fn under_face(slope: Slope, bound: Aabb, other: Aabb) -> Length {
    // From the slope's own corner, so that a far place costs no precision.
    let [min, max, size] = [other.min, other.max, bound.max].map(|corner| (corner - bound.min).to_dvec2());
    let [.., deepest] = slope.corners(min, max);
    Length::new((size / 2.0 - deepest).dot(slope.normal(size))).unwrap_or_default()
}
