//! Corners are found along nearly straight paths. A member that crosses a whole hill in one tick could pass through one
//! that stands on top, so such a course is swept by itself.

use jostle_math::{Axis, Length, Side};
use rustc_hash::FxHashMap;

use crate::geometry::{Course, Path, Track};
use crate::solver::kernel::Constraint;
use crate::solver::position::path_of;
use crate::solver::setup::{Lane, Problem, Terrain};

#[derive(Debug, Default)]
pub(super) struct Crossings {
    /// Two members, the lesser first, and the axis along which they must keep their order.
    found: FxHashMap<[u32; 2], Axis>,
}

impl Crossings {
    pub(super) fn clear(&mut self) {
        self.found.clear();
    }

    /// Lists the members whose courses it is the first to find at fault.
    pub(super) fn find<'a>(
        &mut self,
        problem: &Problem,
        lanes: &[Lane; 2],
        courses: impl Iterator<Item = (&'a Terrain, &'a Course)>,
        uneasy: &mut Vec<u32>,
    ) {
        let roundabout =
            courses.filter(|(it, course)| course.is_roundabout(problem.record(it.member).aabb.size()));
        let tracks =
            roundabout.map(|(it, course)| (it.member, course.track(problem.shape(it.member), it.drift)));
        let tracks = FxHashMap::from_iter(tracks);
        if tracks.is_empty() {
            return;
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
                let axis = if has_passed(&impact.side) { impact.side } else { side }.axis();
                if self.found.insert(key(members), axis).is_none() {
                    uneasy.extend(members.into_iter().filter(|member| tracks.contains_key(member)));
                }
            }
        }
    }

    pub(super) fn impose(&self, problem: &Problem, lane: &mut Lane) {
        if self.found.is_empty() {
            return;
        }
        let members = |pair: &Constraint| key([pair.a, pair.b].map(|node| lane.member[node as usize]));
        lane.watched_pairs.retain(|pair| !self.found.contains_key(&members(pair)));
        for (&members, &axis) in &self.found {
            if axis == lane.axis {
                lane.constraints.push(lane.constraint_between(problem, members));
            }
        }
        lane.constraints.tidy();
    }
}

fn key([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
