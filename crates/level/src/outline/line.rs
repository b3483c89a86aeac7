//! Following an open outline, which has no inside.

use jostle::Axis::{X, Y};
use jostle::{Side, Vector};

use super::edge::Edge;
use super::{Budget, Part, THINNEST, TOLERANCE};
use crate::base::error::Result;
use crate::output::level::Role;

/// A solid line with more rise than this to its run was meant as a wall.
const WALL_GRADIENT: i64 = 2;

pub(super) fn parts(corners: &[Vector], role: Role, budget: &mut Budget) -> Result<Vec<Part>> {
    let is_closed = corners.first() == corners.last();

    let mut parts = Vec::new();
    for (index, ends) in corners.windows(2).enumerate() {
        let edge = Edge { from: ends[0], to: ends[1] };
        let top_face = if edge.faces_up() { edge } else { edge.reversed() };
        let [run, rise] = [X, Y].map(|axis| edge.span()[axis].abs().steps());
        match role {
            Role::OneWay => parts.extend((run > 0).then(|| ledge(top_face))),
            _ if run == 0 => parts.push(wall(corners, index, role)),
            _ if rise == 0 => parts.push(Part { role, ..ledge(top_face) }),
            Role::Sensor => parts.extend(tripwire(top_face, budget)?),
            Role::Solid => {
                parts.push(ledge(top_face));
                if is_closed || rise > WALL_GRADIENT * run {
                    parts.push(top_face.reversed().slope(Role::OneWay));
                }
            }
        }
    }
    Ok(parts)
}

/// What holds bodies on an edge that faces up, and lets them through from below.
pub(super) fn ledge(edge: Edge) -> Part {
    if edge.is_slanted() {
        edge.slope(Role::OneWay)
    } else {
        Part::between(edge.from, edge.to, None, Role::OneWay)
    }
}

/// The upright edge that starts at `corners[index]`. Its thickness lies away from the line at its top, or its
/// corner would stand out of a slope there.
fn wall(corners: &[Vector], index: usize, role: Role) -> Part {
    let (from, to) = (corners[index], corners[index + 1]);
    let past_top = if from[Y] < to[Y] { corners[..index].last() } else { corners.get(index + 2) };
    let side = if past_top.is_some_and(|corner| corner[X] > from[X]) { Side::NegX } else { Side::PosX };
    Part::between(from, to + Vector::towards(side, THINNEST), None, role)
}

/// A sensor detects with its whole area, so a slanted line takes a row of small ones.
fn tripwire(edge: Edge, budget: &mut Budget) -> Result<impl Iterator<Item = Part> + use<>> {
    let count = (edge.depth() / TOLERANCE).ceil() as i64;
    budget.add_corners(usize::try_from(count - 1).unwrap_or(usize::MAX))?;
    let stretch = move |nth| Edge { from: edge.at(nth, count), to: edge.at(nth + 1, count) };
    Ok((0..count).map(move |nth| stretch(nth).slope(Role::Sensor)))
}
