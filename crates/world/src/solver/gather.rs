//! Copies what each lane needs of the members out of the world.
//!
//! A large batch does this in chunks, so that each record is read by the thread that has it in its cache.
//! Only these small copies then cross between cores.

use jostle_math::Axis::{X, Y};
use jostle_math::{Axis, Length};
use rayon::prelude::*;

use super::problem::Problem;

const CHUNK: usize = 512;

/// A member, along one axis.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    /// Twice its centre.
    pub(super) centre: Length,
    pub(super) velocity: f64,
    pub(super) mass: f64,
    /// In steps: its pace, and the least and most that it may move.
    pub(super) moves: [i32; 3],
    pub(super) is_rough: bool,
}

pub(super) fn gather(problem: &Problem, [x, y]: &mut [Vec<Entry>; 2]) {
    let members = problem.movers.len();
    x.resize(members, Entry::default());
    y.resize(members, Entry::default());
    let fill = |chunk: usize, (x, y): (&mut [Entry], &mut [Entry])| {
        for ((x, y), member) in x.iter_mut().zip(y).zip((chunk * CHUNK) as u32..) {
            let is_rough = problem.any.friction && problem.traits(member).friction > 0.0;
            (*x, *y) = (entry(problem, member, X, is_rough), entry(problem, member, Y, is_rough));
        }
    };
    if members <= CHUNK {
        fill(0, (x, y));
    } else {
        problem.context.crew.each(x.par_chunks_mut(CHUNK).zip(y.par_chunks_mut(CHUNK)), fill);
    }
}

#[inline(always)]
fn entry(problem: &Problem, member: u32, axis: Axis, is_rough: bool) -> Entry {
    let (record, [low, high]) = (problem.record(member), problem.limits(member, axis));
    let pace = record.wanted.on(axis) + record.lent.on(axis);
    Entry {
        centre: record.aabb.min[axis] + record.aabb.max[axis],
        velocity: record.velocity[axis],
        mass: record.mass,
        moves: [pace.steps() as i32, low.steps() as i32, high.steps() as i32],
        is_rough,
    }
}
