//! Solves the batches, in parallel.

use rayon::prelude::*;

use super::group::{Group, Groups};
use super::pair::{Candidates, NearWall};
use crate::solver::{Context, Solvers, Wall, Walls};
use crate::store::{Place, Stride};

pub(super) fn solve(context: Context, candidates: &Candidates, solvers: &Solvers, groups: &mut Groups) {
    context.crew.each(groups.all_mut().par_iter_mut(), |_, group| {
        solvers.with(|solver| {
            list_walls(context, candidates, group, &mut solver.walls);
            solver.step(context, &mut group.batch);
        });
    });
    context.crew.count("batches", groups.all().len());
    context
        .crew
        .count("rounds", groups.all().iter().map(|group| group.batch.outcome.rounds).max().unwrap_or(0));
}

fn list_walls(context: Context, candidates: &Candidates, group: &Group, walls: &mut Walls) {
    walls.clear();
    for &member in &group.walled {
        let mover = group.batch.movers[member as usize];
        let reach = context.reaches[mover as usize];
        let within_reach =
            candidates.walls_of(context.bodies, mover).iter().filter(|wall| wall.aabb.meets(reach));
        let wall = |&NearWall { key, traits, aabb }| Wall {
            aabb,
            moved: Stride::ZERO,
            traits,
            place: Place::Static(key),
            member,
        };
        walls.extend(context, mover, within_reach.map(wall));
    }
    for &[member, driver] in &group.drivers {
        walls.extend(
            context,
            group.batch.movers[member as usize],
            [Wall::new(context, member, Place::Awake(driver))],
        );
    }
}
