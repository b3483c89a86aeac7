//! Cutting a slanted edge into as few slopes as fit inside its outline.

use jostle::Axis::{X, Y};
use jostle::{DVec2, Length, Vector};

use super::edge::Edge;
use super::edge_tree::EdgeTree;
use super::{Budget, THINNEST, TOLERANCE};
use crate::base::error::Result;

/// An edge that comes no further than this past a leg of a slope only runs along that leg.
const GRAZE: Length = Length::from_steps(2);
/// An edge that runs along the face is the far side of a sliver, even if rounding puts it a hair outside.
const HAIR: f64 = 1e-14;
/// The share of its room that a slope takes, so that its corner stays under the surface on the far side.
const CLEARANCE: f64 = 0.99;

/// A stretch of a slanted edge.
pub(super) struct Stair {
    pub(super) face: Edge,
    /// If not, its slope juts out of the outline, by no more than the tolerance. That happens in a sharp tip.
    pub(super) fits: bool,
}

pub(super) fn stairs(edge: Edge, outline: &EdgeTree, budget: &mut Budget) -> Result<Vec<Stair>> {
    let space = SlopeSpace::new(edge);
    let near =
        outline.near(edge, budget)?.into_iter().map(|index| outline.edges[index]).filter(|&it| it != edge);
    let mut intruders: Vec<_> = near.map(|it| [it.from, it.to].map(|end| space.of(end))).collect();
    intruders.retain(|&intruder| space.first_contact(intruder, 0.0).is_some());

    let (notches, shortest) = (notches(edge), TOLERANCE / edge.depth());
    let (mut stairs, mut notch) = (Vec::new(), 0);
    while notch < notches {
        budget.compare(intruders.len())?;
        let start = notch as f64 / notches as f64;
        let contacts = intruders.iter().filter_map(|&intruder| space.first_contact(intruder, start));
        let room = contacts.reduce(f64::min).map_or(f64::INFINITY, |contact| (contact - start) * CLEARANCE);
        let (left, longest) = (1.0 - start, room.max(shortest));
        // A cut never leaves a crumb at the end.
        let length = if left <= longest { left } else { longest.min(left - shortest / 2.0) };
        let next = if length == left { notches } else { notch + ((length * notches as f64) as i64).max(1) };
        budget.add_corners(usize::from(next < notches))?;
        let face = Edge { from: edge.at(notch, notches), to: edge.at(next, notches) };
        stairs.push(Stair { face, fits: length <= room });
        notch = next;
    }
    Ok(stairs)
}

/// Into how many equal lengths an edge is divided. If the lattice allows, they end exactly on it, so that each
/// slope has exactly its gradient.
fn notches(edge: Edge) -> i64 {
    let [run, rise] = [X, Y].map(|axis| edge.span()[axis].abs().steps());
    let (exact, finest) = (greatest_common_divisor(run, rise), run.max(rise));
    if finest / exact <= 10 * THINNEST.steps() { exact } else { finest }
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Coordinates in which an edge runs from (0, 0) to (1, 1), and the right angle of its slope is at (1, 0).
struct SlopeSpace {
    edge: Edge,
    is_transposed: bool,
    graze: DVec2,
}

impl SlopeSpace {
    fn new(edge: Edge) -> Self {
        let space = Self { edge, is_transposed: edge.corner()[X] == edge.from[X], graze: DVec2::ZERO };
        Self { graze: space.of(edge.from + Vector::splat(GRAZE)).abs(), ..space }
    }

    fn of(&self, point: Vector) -> DVec2 {
        let [x, y] = [X, Y].map(|axis| (point - self.edge.from)[axis].ratio(self.edge.span()[axis]));
        if self.is_transposed { DVec2::new(y, x) } else { DVec2::new(x, y) }
    }

    /// How far along the edge a slope that begins at `start` can end before it meets the segment, if it ever does.
    fn first_contact(&self, [a, b]: [DVec2; 2], start: f64) -> Option<f64> {
        let insets = |at: DVec2| [at.y - start - self.graze.y, 1.0 - at.x - self.graze.x, at.x - at.y + HAIR];
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (at_a, at_b) in insets(a).into_iter().zip(insets(b)) {
            match (at_a > 0.0, at_b > 0.0) {
                (false, false) => return None,
                (false, true) => enters = enters.max(at_a / (at_a - at_b)),
                (true, false) => leaves = leaves.min(at_a / (at_a - at_b)),
                (true, true) => {}
            }
        }
        let along = |share: f64| a.x + (b.x - a.x) * share;
        (enters < leaves).then(|| along(enters).min(along(leaves)))
    }
}
