//! Solves the batches, in parallel.

use rayon::prelude::*;

use super::group::{Group, Groups};
use super::pair::Candidates;
use crate::solver::{Context, Solvers, Wall};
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

fn list_walls(
    Context { bodies, reaches, .. }: Context,
    candidates: &Candidates,
    group: &Group,
    walls: &mut Vec<Wall>,
) {
    walls.clear();
    for &member in &group.walled {
        let mover = group.batch.movers[member as usize];
        let within_reach =
            candidates.walls_of(bodies, mover).iter().filter(|wall| wall.aabb.meets(reaches[mover as usize]));
        walls.extend(within_reach.map(|wall| Wall {
            aabb: wall.aabb,
            moved: Stride::ZERO,
            member,
            traits: wall.traits,
            place: Place::Static(wall.key),
            is_plain: bodies.traits[wall.traits].is_plain_wall(),
        }));
    }
    walls.extend(
        group.drivers.iter().map(|&[member, driver]| Wall::new(bodies, member, Place::Awake(driver))),
    );
}
