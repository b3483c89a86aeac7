//! Moves one shape among others that stand still. Its hits and nudges are those that the solver uses.

use jostle_math::{Impact, Length, Vector};

use super::nudge::{Nudge, Obstacle};
use super::path::Path;
use super::shape::Shape;

/// A move that was taken as far as it goes.
#[derive(Clone, Debug)]
pub(crate) struct Slide {
    pub(crate) path: Path,
    /// In order: at most one on each axis.
    pub(crate) hits: Vec<SlideHit>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SlideHit {
    /// An index into the obstacles.
    pub(crate) obstacle: usize,
    pub(crate) impact: Impact,
    /// Where the shape's `min` was then.
    pub(crate) at: Vector,
}

impl Slide {
    /// Follows the straight path of `nudge`. Of two obstacles that are hit at once, the earlier in the list counts.
    pub(crate) fn along(nudge: Nudge) -> Self {
        let (start, by) = (nudge.path.start, nudge.path.moved);
        let first_hit = |path: &Path| first_hit(start, path, nudge.obstacles);
        let (mut path, mut hits) = (nudge.path, Vec::<SlideHit>::new());
        while let Some((impact, obstacle)) = first_hit(&path) {
            let (axis, gap) = (impact.side.axis(), start.gap(impact.side, nudge.obstacles[obstacle].shape));
            path.moved[axis] = Vector::towards(impact.side, gap.max(Length::ZERO))[axis];
            hits.retain(|earlier| earlier.impact.side.axis() != axis);
            hits.push(SlideHit::on(&path, impact, obstacle));
        }

        if let Some((moved, side)) = (Nudge { path, ..nudge }).find() {
            path.moved = moved;
            hits.retain(|hit| hit.impact.side != side);
            let rest = Path::straight(path.end(), Vector::towards(side, (by - moved).along(side)));
            if let Some((impact, obstacle)) =
                first_hit(&rest).filter(|_| rest.moved.along(side) > Length::ZERO)
            {
                let mut hit = SlideHit::on(&rest, impact, obstacle);
                hit.impact.fraction = moved.along(side).ratio(by.along(side));
                hits.push(hit);
            }
        }
        Self { path, hits }
    }
}

impl SlideHit {
    fn on(path: &Path, impact: Impact, obstacle: usize) -> Self {
        Self { obstacle, impact, at: path.start.bounds().min + path.progress(impact.fraction) }
    }
}

/// A shape that began at `origin` inside another may leave it or slide along it, but goes no deeper.
fn first_hit(origin: Shape, path: &Path, obstacles: &[Obstacle]) -> Option<(Impact, usize)> {
    let hit = |other: Shape| match path.start.shortest_push(other) {
        None => path.collide(&Path::still(other)),
        Some(way_out) => {
            let inwards = way_out.towards.opposite();
            let sinks = path.moved.along(inwards) > Length::ZERO && origin.penetrates(other);
            sinks.then_some(Impact::at_start(inwards))
        }
    };
    let hits = obstacles.iter().enumerate().filter_map(|(index, other)| Some((hit(other.shape)?, index)));
    hits.min_by_key(|(impact, _)| impact.order())
}
