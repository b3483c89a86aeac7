//! Judges an engine by where it left the bodies, and by nothing that it says about them.

use std::iter::zip;

use jostle::math::RangeError;
use jostle::{Aabb, Axis, Body, DVec2, Kind, Length};
use jostle_broadphase::Grid;

/// The deepest overlap of a moving body with any other, when their smallest corners are at `mins`. Two soft
/// bodies are discs.
pub fn deepest(bodies: &[Body], mins: &[DVec2]) -> Result<Length, RangeError> {
    let boxes = zip(bodies, mins).map(|(body, &min)| Aabb::from_min(min, body.size));
    let boxes = boxes.collect::<Result<Vec<_>, _>>()?;
    let mut grid = Grid::new();
    grid.rebuild(&boxes);

    let pairs = grid.pairs().to_vec().into_iter().map(|pair| pair.map(|key| key as usize));
    let moves = |pair: &[usize; 2]| pair.iter().any(|&index| bodies[index].kind != Kind::Static);
    let depth = |[a, b]: [usize; 2]| {
        if bodies[a].soft && bodies[b].soft {
            let [a, b] = [a, b].map(|index| {
                (mins[index] + bodies[index].size / 2.0, bodies[index].size.min_element() / 2.0)
            });
            return Length::new(a.1 + b.1 - a.0.distance(b.0)).unwrap_or_default();
        }
        boxes[a].shared(boxes[b], Axis::X).min(boxes[a].shared(boxes[b], Axis::Y))
    };
    Ok(pairs.filter(moves).map(depth).fold(Length::ZERO, Length::max))
}
