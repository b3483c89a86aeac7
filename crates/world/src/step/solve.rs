//! Solves the batches, in parallel.

use rayon::prelude::*;

use super::candidates::Candidates;
use super::group::{Group, Groups, Parcel};
use super::narrow::Near;
use crate::solver::{Context, Solvers, Wall, Walls};
use crate::store::Place;

pub(super) fn solve(
    context: Context,
    candidates: &Candidates,
    near: &Near,
    solvers: &Solvers,
    groups: &mut Groups,
) {
    context.crew.each(groups.all_mut().par_iter_mut(), |_, group| {
        solvers.with(|solver| {
            collect_links(near, group);
            list_walls(context, candidates, near, group, &mut solver.walls);
            solver.step(context, &mut group.batch);
        });
    });
    context.crew.count("batches", groups.all().len());
    context
        .crew
        .count("rounds", groups.all().iter().map(|group| group.batch.outcome.rounds).max().unwrap_or(0));
}

fn collect_links(near: &Near, Group { batch, parcels, .. }: &mut Group) {
    batch.links.clear();
    for Parcel { chunk, list, links } in parcels.drain(..) {
        batch.links.lists_mut()[list].extend_from_slice(&near.chunks[chunk].links.lists()[list][links]);
    }
}

fn list_walls(context: Context, candidates: &Candidates, near: &Near, group: &Group, walls: &mut Walls) {
    walls.clear();
    let members = (0..).zip(group.batch.movers.iter().copied());
    for (member, mover) in members.filter(|&(_, mover)| near.footings[mover as usize].has_walls) {
        let (quad, reach) = (context.reaches[mover as usize], context.reach(mover));
        let near =
            candidates.walls_of(mover).iter().filter(|wall| wall.manner.is_vast || wall.part.meets(quad));
        let near = near.map(|wall| Wall::new(context, member, Place::Static(wall.key)));
        walls.extend(context, mover, near.filter(|wall| wall.aabb.meets(reach)));
    }
    for &[member, driver] in &group.drivers {
        walls.extend(
            context,
            group.batch.movers[member as usize],
            [Wall::new(context, member, Place::Awake(driver))],
        );
    }
}
