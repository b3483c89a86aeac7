//! Corners are found along nearly straight paths. A member that crosses a whole hill in one tick could pass through one
//! that stands on top, so such a course is swept by itself.

use jostle_math::{Axis, Length, Side};
use rustc_hash::FxHashMap;

use crate::geometry::{Course, Path, Track};
use crate::solver::position::path_of;
use crate::solver::setup::{Lane, Problem, Terrain};

#[derive(Debug, Default)]
pub(super) struct Crossings {
    /// Two members that must keep their order along an axis.
    found: Vec<([u32; 2], Axis)>,
}

impl Crossings {
    pub(super) fn clear(&mut self) {
        self.found.clear();
    }

    /// Returns whether there are more.
    pub(super) fn find<'a>(
        &mut self,
        problem: &Problem,
        lanes: &[Lane; 2],
        courses: impl Iterator<Item = (&'a Terrain, &'a Course)>,
    ) -> bool {
        let roundabout =
            courses.filter(|(it, course)| course.is_roundabout(problem.record(it.member).aabb.size()));
        let tracks =
            roundabout.map(|(it, course)| (it.member, course.track(problem.shape(it.member), it.drift)));
        let (tracks, known) = (FxHashMap::from_iter(tracks), self.found.len());
        if tracks.is_empty() {
            return false;
        }
        let watched = Axis::BOTH.into_iter().flat_map(|axis| problem.pairs.watched(axis));
        for members in
            watched.map(|pair| [pair.a, pair.b]).filter(|pair| pair.iter().any(|it| tracks.contains_key(it)))
        {
            let [a, b] = members.map(|member| path_of(problem, lanes, member));
            let has_passed = |side: &Side| {
                a.start.gap(*side, b.start) >= Length::ZERO && a.end().gap(*side, b.end()) < Length::ZERO
            };
            let track =
                |member: u32, path: Path| tracks.get(&member).cloned().unwrap_or_else(|| Track::of(path));
            if let Some(side) = Side::ALL.into_iter().find(has_passed)
                && let Some(impact) = track(members[0], a).first(&track(members[1], b), 0.0, Path::collide)
            {
                let crossing = (members, if has_passed(&impact.side) { impact.side } else { side }.axis());
                self.found.extend((!self.found.contains(&crossing)).then_some(crossing));
            }
        }
        self.found.len() > known
    }

    pub(super) fn impose(&self, problem: &Problem, lane: &mut Lane) {
        for &(members, axis) in &self.found {
            let constraint = lane.constraint_between(problem, members);
            lane.watched_pairs.retain(|watched| watched.key() != constraint.key());
            if axis == lane.axis {
                lane.constraints.push(constraint);
                lane.constraints.tidy();
            }
        }
    }
}
