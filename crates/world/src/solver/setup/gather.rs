//! Copies what each lane needs of the members out of the world.
//!
//! A large batch does this in chunks, so that each record is read by the thread that has it in its cache.
//! Only these small copies then cross between cores.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length};
use rayon::prelude::*;

use super::problem::Problem;
use crate::geometry::Displacement;
use crate::store::{PropertyKey, Record};

const CHUNK: usize = 512;

/// The lists are by axis, and then by member.
#[derive(Debug, Default)]
pub(crate) struct Members {
    /// Doubled, to be whole.
    pub(crate) centres: [Vec<Length>; 2],
    pub(crate) entries: [Vec<MemberAxis>; 2],
    /// By member alone. Empty unless friction or events need the loads.
    pub(crate) boxes: Vec<Aabb>,
    /// By member alone. Empty unless something in the batch may carry.
    pub(crate) loans: Vec<Displacement>,
    /// Whether friction can act, which takes a push on one axis and a slide on the other.
    pub(crate) may_rub: bool,
}

/// A member, along one axis.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct MemberAxis {
    pub(crate) velocity: f64,
    pub(crate) mass: f64,
    /// In steps: its pace, and the least and most that it may move.
    pub(crate) moves: [i32; 3],
    pub(crate) property_key: PropertyKey,
}

impl Members {
    pub(crate) fn gather(&mut self, problem: &Problem) {
        let members = problem.movers.len();
        self.centres.iter_mut().for_each(|centres| centres.resize(members, Length::ZERO));
        self.entries.iter_mut().for_each(|entries| entries.resize(members, MemberAxis::default()));
        let rides_a_mover = problem.walls.any_moves && problem.any.rideable;
        let stirs = Axis::BOTH
            .map(|axis| AtomicBool::new(problem.walls.stirs(axis) || problem.has_terrain() || rides_a_mover));
        let columns = (self.centres.each_mut(), self.entries.each_mut());
        let ([x_centres, y_centres], [x, y]) = (
            columns.0.map(|centres| centres.par_chunks_mut(CHUNK)),
            columns.1.map(|entries| entries.par_chunks_mut(CHUNK)),
        );
        let fill = |chunk: usize, (x_centres, y_centres, x, y): Chunk| {
            let rows = x_centres.iter_mut().zip(y_centres).zip(x.iter_mut().zip(y));
            let (mut stirs_x, mut stirs_y) = (false, false);
            for (((x_centre, y_centre), (x, y)), member) in rows.zip((chunk * CHUNK) as u32..) {
                // All is read before any is written, so that nothing has to be read twice.
                let aabb = problem.record(member).aabb;
                let entries = (entry(problem, member, X), entry(problem, member, Y));
                (*x_centre, *y_centre) = (aabb.min[X] + aabb.max[X], aabb.min[Y] + aabb.max[Y]);
                (*x, *y) = entries;
                (stirs_x, stirs_y) = (stirs_x | (x.velocity != 0.0), stirs_y | (y.velocity != 0.0));
            }
            stirs[X].fetch_or(stirs_x, Relaxed);
            stirs[Y].fetch_or(stirs_y, Relaxed);
        };
        problem.tasks.alone_if(members <= CHUNK).each((x_centres, y_centres, x, y).into_par_iter(), fill);
        self.may_rub = problem.any.friction
            && stirs.into_iter().all(AtomicBool::into_inner)
            && (0..members as u32).any(|member| problem.properties(member).friction > 0.0);
        copy(problem, self.may_rub || problem.any.events, &mut self.boxes, |record| record.aabb);
        copy(problem, problem.walls.any_moves || problem.any.rideable, &mut self.loans, |record| record.lent);
    }
}

/// Fills a list that only some batches need.
fn copy<T: Copy + Default + Send>(
    problem: &Problem,
    is_needed: bool,
    list: &mut Vec<T>,
    part: impl Fn(&Record) -> T + Sync,
) {
    list.resize(if is_needed { problem.movers.len() } else { 0 }, T::default());
    if is_needed {
        problem.tasks.alone_if(list.len() <= CHUNK).each(list.par_chunks_mut(CHUNK), |chunk, items| {
            let records = ((chunk * CHUNK) as u32..).map(|member| problem.record(member));
            items.iter_mut().zip(records).for_each(|(item, record)| *item = part(record));
        });
    }
}

type Chunk<'a> = (&'a mut [Length], &'a mut [Length], &'a mut [MemberAxis], &'a mut [MemberAxis]);

#[inline(always)]
fn entry(problem: &Problem, member: u32, axis: Axis) -> MemberAxis {
    let (record, [low, high]) = (problem.record(member), problem.limits(member, axis));
    let pace = record.wanted.on(axis) + record.lent.on(axis);
    MemberAxis {
        velocity: record.velocity[axis],
        mass: record.mass,
        moves: [pace.steps() as i32, low.steps() as i32, high.steps() as i32],
        property_key: record.property_key,
    }
}
