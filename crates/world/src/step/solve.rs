//! Solves the batches, in parallel.

use rayon::prelude::*;

use super::CHUNK;
use super::candidates::Candidates;
use super::group::{Group, Groups};
use super::narrow::Near;
use super::near_walls::NearWall;
use super::roll::Roll;
use crate::solver::{Context, Edge, Solvers, Wall, Walls};
use crate::store::{Place, Stride};

pub(super) fn solve(
    context: Context,
    candidates: &Candidates,
    near: &Near,
    solvers: &Solvers,
    groups: &mut Groups,
) {
    let Groups { batches, rolls, .. } = groups;
    context.crew.each(batches.all_mut().par_iter_mut(), |_, group| {
        solvers.with(|solver| {
            collect_links(context, rolls, group);
            list_walls(context, candidates, near, group, &mut solver.walls);
            solver.step(context, &mut group.batch);
        });
    });
    context.crew.count("batches", batches.all().len());
    context
        .crew
        .count("rounds", batches.all().iter().map(|group| group.batch.outcome.rounds).max().unwrap_or(0));
}

fn collect_links(context: Context, rolls: &[Roll], Group { batch, parcels, .. }: &mut Group) {
    let collect = |lists: &mut [Vec<Edge>], first: usize| {
        for (list, edges) in (first..).zip(lists) {
            for parcel in &*parcels {
                edges.extend_from_slice(&rolls[parcel.roll].links.lists()[list][parcel.runs[list].clone()]);
            }
        }
    };
    let (x, y) = batch.links.lists_mut().split_at_mut(2);
    context.crew.both(batch.movers.len() > 4 * CHUNK, || collect(x, 0), || collect(y, 2));
}

fn list_walls(context: Context, candidates: &Candidates, near: &Near, group: &Group, walls: &mut Walls) {
    walls.clear();
    let members = (0..).zip(group.batch.movers.iter().copied());
    for (member, mover) in members.filter(|&(_, mover)| near.footings[mover as usize].has_walls) {
        let (reach, own) = (context.reaches[mover as usize], context.sketches[mover as usize].aabb);
        let aabb = context.bodies.movers[mover as usize].aabb;
        let is_near = |wall: &&NearWall| match wall.manner.is_vast {
            true => context.bodies[Place::Static(wall.key)].aabb.meets(context.reach(mover)),
            false => wall.part.meets(reach),
        };
        let placed = |wall: &NearWall| {
            let place = Place::Static(wall.key);
            let aabb =
                if wall.is_whole { (wall.part - own).around(aabb) } else { context.bodies[place].aabb };
            Wall { aabb, moved: Stride::ZERO, traits: wall.traits, place, member }
        };
        walls.extend(context, mover, candidates.walls_of(mover).iter().filter(is_near).map(placed));
    }
    for &[member, driver] in &group.drivers {
        walls.extend(
            context,
            group.batch.movers[member as usize],
            [Wall::new(context, member, Place::Awake(driver))],
        );
    }
}
