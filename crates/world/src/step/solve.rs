//! Solves the batches, in parallel.

use rayon::prelude::*;

use super::chunk::CHUNK;
use super::group::{Batches, ChunkWork, Job};
use super::narrow::Near;
use super::pair::{Candidates, NearWall};
use crate::geometry::Displacement;
use crate::solver::{Constraint, Solvers, View, Wall, Walls};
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

fn list_walls(view: View, candidates: &Candidates, near: &Near, job: &Job, walls: &mut Walls) {
    walls.clear();
    let members = (0..).zip(job.batch.movers.iter().copied());
    for (member, mover) in members.filter(|&(_, mover)| near.supports[mover as usize].has_walls) {
        let (reach, own) = (view.reaches[mover as usize], view.motions[mover as usize].aabb);
        let aabb = view.bodies.movers[mover as usize].aabb;
        let is_near = |wall: &&NearWall| match wall.flags.is_vast {
            true => view.bodies[Place::Static(wall.key)].aabb.meets(view.reach(mover)),
            false => wall.part.meets(reach),
        };
        let placed = |wall: &NearWall| {
            let place = Place::Static(wall.key);
            let aabb = if wall.is_whole { (wall.part - own).around(aabb) } else { view.bodies[place].aabb };
            let shape = view.bodies.properties.shape(wall.property_key, aabb);
            Wall { shape, moved: Displacement::ZERO, property_key: wall.property_key, place, member }
        };
        walls.extend(view, mover, candidates.walls_of(mover).iter().filter(is_near).map(placed));
    }
    for &[member, kinematic] in &job.kinematics {
        walls.extend(
            view,
            job.batch.movers[member as usize],
            [Wall::new(view, member, Place::Awake(kinematic))],
        );
    }
}
