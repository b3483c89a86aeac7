//! Moves one shape among others that stand still. Its hits and nudges are those that the solver uses.

use jostle_math::{Impact, Length, Side, Vector};
use smallvec::SmallVec;

use super::course::Trip;
use super::nudge::{Nudge, Obstacle};
use super::path::Path;
use super::shape::Shape;
use super::slant::Tilt;

/// A move that was taken as far as it goes.
#[derive(Clone, Debug)]
pub(crate) struct Slide {
    pub(crate) path: Path,
    /// In order: at most one on each axis.
    pub(crate) hits: SmallVec<[SlideHit; 2]>,
    /// The way that it really takes, if that is not the path: up to a corner, and then each shift and advance.
    detour: Vec<Path>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SlideHit {
    /// An index into the obstacles.
    pub(crate) obstacle: usize,
    pub(crate) impact: Impact,
    pub(crate) tilt: Tilt,
    /// The side towards which it got no further.
    stop: Side,
    /// Where the shape's `min` was then.
    pub(crate) at: Vector,
}

impl Slide {
    /// Follows the straight path of `nudge`. Of two obstacles that are hit at once, the earlier in the list counts.
    pub(crate) fn along(nudge: Nudge) -> Self {
        let (start, by) = (nudge.path.start, nudge.path.moved);
        let first_hit = |path: &Path| first_hit(start, path, nudge.obstacles);
        let (mut path, mut hits) = (nudge.path, SmallVec::<[SlideHit; 2]>::new());
        while let Some((impact, obstacle)) = first_hit(&path) {
            let (axis, gap) = (impact.side.axis(), start.gap(impact.side, nudge.obstacles[obstacle].shape));
            path.moved[axis] = Vector::towards(impact.side, gap.max(Length::ZERO))[axis];
            hits.retain(|earlier| earlier.impact.side.axis() != axis);
            hits.push(SlideHit::on(&path, impact, obstacle));
        }

        let mut detour = Vec::<Path>::new();
        let follow = |by| {
            detour.extend(detour.is_empty().then_some(path));
            detour.push(Path::straight(detour[detour.len() - 1].end(), by));
        };
        if let Some((moved, side)) = (Nudge { path, ..nudge }).trace(follow) {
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
        Self { path, hits, detour }
    }

    /// As [`along`](Self::along), but a walker also climbs the one-way ledges that are low enough.
    pub(crate) fn walking(nudge: Nudge) -> Self {
        let (mut slide, mut obstacles) = (Self::along(nudge), nudge.obstacles.to_vec());
        let is_walking = nudge.down.is_some_and(|down| {
            let is_floor = |obstacle: &Obstacle| nudge.path.start.contact(obstacle.shape) == Some(down);
            nudge.path.moved.along(down) >= Length::ZERO && obstacles.iter().any(is_floor)
        });
        // Each in turn is taken for a solid step, until one would stop it.
        while is_walking
            && let Some(ledge) = obstacles.iter().position(|&Obstacle { shape, .. }| {
                !shape.is_solid() && Nudge { path: slide.path, ..nudge }.steps_onto(shape, shape)
            })
        {
            obstacles[ledge].shape = Shape::solid(obstacles[ledge].shape.bounds());
            let next = Self::along(Nudge { obstacles: &obstacles, ..nudge });
            if !next.hits.iter().all(|hit| nudge.obstacles[hit.obstacle].shape.stops(hit.impact.side)) {
                break;
            }
            slide = next;
        }
        slide
    }

    /// The same, over slopes or with a snap. Of the ground that it only follows, the first is a hit if it pressed on that.
    pub(crate) fn over_terrain(trip: Trip) -> Self {
        let (course, mut hits) = (trip.follow(), SmallVec::<[SlideHit; 2]>::new());
        for hit in &course.hits {
            let side = hit.stop.unwrap_or(hit.touch.side);
            if (!hit.is_underfoot || trip.by.along(side) > Length::ZERO)
                && hits.iter().all(|it| it.stop != side)
            {
                let mut impact = Impact::at_start(hit.touch.side);
                impact.fraction = hit.fraction;
                let at = trip.start.bounds().min + hit.before;
                hits.retain(|earlier| earlier.stop.axis() != side.axis());
                hits.push(SlideHit {
                    obstacle: hit.obstacle,
                    impact,
                    tilt: hit.touch.tilt(),
                    stop: side,
                    at,
                });
            }
        }
        Self {
            path: Path::straight(trip.start, course.moved),
            hits,
            detour: course.legs(trip.start).collect(),
        }
    }

    /// The straight or bent parts of its way.
    pub(crate) fn legs(&self) -> &[Path] {
        if self.detour.is_empty() { std::slice::from_ref(&self.path) } else { &self.detour }
    }
}

impl SlideHit {
    fn on(path: &Path, impact: Impact, obstacle: usize) -> Self {
        Self {
            obstacle,
            impact,
            tilt: Tilt::NONE,
            stop: impact.side,
            at: path.start.bounds().min + path.progress(impact.fraction),
        }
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
