//! Solves the batches, in parallel.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::chunk::CHUNK;
use super::group::{Batches, ChunkWork, Job};
use super::narrow::Near;
use super::pair::{Candidates, NearWall};
use crate::geometry::Displacement;
use crate::solver::{Batch, Constraint, Solvers, View, Wall, Walls};
use crate::store::Place;
use crate::util::tasks::Tasks;

pub(super) fn solve(
    tasks: &Tasks,
    view: View,
    candidates: &Candidates,
    near: &Near,
    solvers: &Solvers,
    batches: &mut Batches,
) {
    let Batches { jobs, chunks, .. } = batches;
    tasks.each(jobs.all_mut().par_iter_mut(), |_, job| {
        solvers.with(job.batch.movers.len(), |solver| {
            collect_pairs(tasks, chunks, job);
            list_walls(view, candidates, near, job, &mut solver.walls);
            solver.step(tasks, view, &mut job.batch);
        });
    });
    tasks.count("batches", jobs.all().len());
    tasks.count("rounds", jobs.all().iter().map(|job| job.batch.outcome.rounds).max().unwrap_or(0));
}

fn collect_pairs(tasks: &Tasks, chunks: &[ChunkWork], Job { batch, runs, .. }: &mut Job) {
    let collect = |lists: &mut [Vec<Constraint>], first: usize| {
        for (list, pairs) in (first..).zip(lists) {
            for run in &*runs {
                pairs.extend_from_slice(&chunks[run.chunk].lists.lists()[list][run.ranges[list].clone()]);
            }
        }
    };
    let (x, y) = batch.pairs.lists_mut().split_at_mut(2);
    tasks.both(batch.movers.len() > 4 * CHUNK, || collect(x, 0), || collect(y, 2));
}

fn list_walls(view: View, candidates: &Candidates, near: &Near, job: &mut Job, walls: &mut Walls) {
    walls.clear();
    let Job { batch: Batch { movers, .. }, kinematics, .. } = job;
    let moving = |&[member, kinematic]: &[u32; 2]| Wall::new(view, member, Place::Awake(kinematic));
    let members = (0..).zip(movers.iter().copied());
    if view.bodies.properties.has_terrain() {
        kinematics.sort_unstable();
        let (mut all, mut kinematics) =
            (SmallVec::<[Wall; 16]>::new(), kinematics.iter().map(moving).peekable());
        for (member, mover) in members {
            all.clear();
            all.extend(static_walls(view, candidates, member, mover));
            all.extend(std::iter::from_fn(|| kinematics.next_if(|wall| wall.member == member)));
            walls.extend_over_terrain(view, mover, &mut all);
        }
        return;
    }
    for (member, mover) in members.filter(|&(_, mover)| near.supports[mover as usize].has_walls()) {
        walls.extend(view, mover, static_walls(view, candidates, member, mover));
    }
    for wall in kinematics.iter().map(moving) {
        walls.extend(view, movers[wall.member as usize], [wall]);
    }
}

#[inline(always)]
fn static_walls<'a>(
    view: View<'a>,
    candidates: &'a Candidates,
    member: u32,
    mover: u32,
) -> impl Iterator<Item = Wall> + 'a {
    NearWall::within_reach(candidates.walls_of(mover), view, mover).map(move |(wall, shape)| {
        let (place, property_key) = (Place::Static(wall.key), wall.property_key);
        Wall { shape, moved: Displacement::ZERO, property_key, place, member }
    })
}
