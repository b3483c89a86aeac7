//! Solves the batches, in parallel.

use rayon::prelude::*;

use super::chunk::CHUNK;
use super::group::{Group, Groups, Roll};
use super::narrow::Near;
use super::pair::{Candidates, NearWall};

use crate::crew::Crew;
use crate::solver::{Edge, Solvers, View, Wall, Walls};
use crate::store::{Place, Stride};

pub(super) fn solve(
    crew: &Crew,
    view: View,
    candidates: &Candidates,
    near: &Near,
    solvers: &Solvers,
    groups: &mut Groups,
) {
    let Groups { batches, rolls, .. } = groups;
    crew.each(batches.all_mut().par_iter_mut(), |_, group| {
        solvers.with(group.batch.movers.len(), |solver| {
            collect_links(crew, rolls, group);
            list_walls(view, candidates, near, group, &mut solver.walls);
            solver.step(crew, view, &mut group.batch);
        });
    });
    crew.count("batches", batches.all().len());
    crew.count("rounds", batches.all().iter().map(|group| group.batch.outcome.rounds).max().unwrap_or(0));
}

fn collect_links(crew: &Crew, rolls: &[Roll], Group { batch, parcels, .. }: &mut Group) {
    let collect = |lists: &mut [Vec<Edge>], first: usize| {
        for (list, edges) in (first..).zip(lists) {
            for parcel in &*parcels {
                edges.extend_from_slice(&rolls[parcel.roll].links.lists()[list][parcel.runs[list].clone()]);
            }
        }
    };
    let (x, y) = batch.links.lists_mut().split_at_mut(2);
    crew.both(batch.movers.len() > 4 * CHUNK, || collect(x, 0), || collect(y, 2));
}

fn list_walls(view: View, candidates: &Candidates, near: &Near, group: &Group, walls: &mut Walls) {
    walls.clear();
    let members = (0..).zip(group.batch.movers.iter().copied());
    for (member, mover) in members.filter(|&(_, mover)| near.footings[mover as usize].has_walls) {
        let (reach, own) = (view.reaches[mover as usize], view.sketches[mover as usize].aabb);
        let aabb = view.bodies.movers[mover as usize].aabb;
        let is_near = |wall: &&NearWall| match wall.manner.is_vast {
            true => view.bodies[Place::Static(wall.key)].aabb.meets(view.reach(mover)),
            false => wall.part.meets(reach),
        };
        let placed = |wall: &NearWall| {
            let place = Place::Static(wall.key);
            let aabb = if wall.is_whole { (wall.part - own).around(aabb) } else { view.bodies[place].aabb };
            Wall { aabb, moved: Stride::ZERO, traits: wall.traits, place, member }
        };
        walls.extend(view, mover, candidates.walls_of(mover).iter().filter(is_near).map(placed));
    }
    for &[member, driver] in &group.drivers {
        walls.extend(
            view,
            group.batch.movers[member as usize],
            [Wall::new(view, member, Place::Awake(driver))],
        );
    }
}
