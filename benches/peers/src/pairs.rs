//! Pair finding alone: index the boxes from nothing, and count the pairs that meet.

use std::time::Duration;

use broccoli::axgeom::Rect;
use broccoli::{Tree, rect};
use broccoli_rayon::prelude::{RayonBuildPar, RayonQueryPar};
use jostle::Aabb;
use jostle_benches::{padded_boxes, time};
use jostle_broadphase::Grid;
use jostle_scene::stress::Stress;
use rayon::prelude::*;

use crate::options::Options;
use crate::race::{Entrant, Lap, Race};

pub fn race(options: &Options) -> Race {
    Race {
        title: "Milliseconds to find all pairs".into(),
        conditions: options.summary(),
        evidence: "pairs",
        entrants: vec![
            Entrant { name: "jostle", run: with_grid },
            Entrant { name: "broccoli", run: with_tree },
        ],
    }
}

fn with_grid(scene: &Stress, options: &Options) -> Lap {
    let (boxes, mut grid, mut pairs) = (padded_boxes(scene), Grid::new(), 0);
    let total =
        time(|| (0..options.ticks).for_each(|_| pairs = count_in_grid(&mut grid, &boxes, options.threads)));
    Lap { mean: total / options.ticks, evidence: pairs.to_string() }
}

fn count_in_grid(grid: &mut Grid, boxes: &[Aabb], threads: u8) -> u64 {
    if threads == 1 {
        grid.rebuild(boxes)
    } else {
        grid.par_rebuild(boxes)
    }
    let pairs = grid.pairs();
    let count_part = |part| {
        let mut count = 0;
        pairs.visit_part(part, |_| count += 1);
        count
    };
    (0..pairs.parts()).into_par_iter().map(count_part).sum()
}

/// A box and its index in the scene.
type Item = (Rect<f32>, u32);

fn with_tree(scene: &Stress, options: &Options) -> Lap {
    let to_rect = |aabb: Aabb| {
        let (min, max) = (aabb.min.to_dvec2().as_vec2(), aabb.max.to_dvec2().as_vec2());
        rect(min.x, max.x, min.y, max.y)
    };
    let in_scene_order: Vec<Item> = padded_boxes(scene).into_iter().map(to_rect).zip(0..).collect();
    let (mut items, mut pairs, mut total) = (in_scene_order.clone(), 0, Duration::ZERO);
    for _ in 0..options.ticks {
        // A build sorts in place: without this, later ticks would get their input presorted.
        items.copy_from_slice(&in_scene_order);
        total += time(|| pairs = count_in_tree(&mut items, options.threads));
    }
    Lap { mean: total / options.ticks, evidence: pairs.to_string() }
}

fn count_in_tree(items: &mut [Item], threads: u8) -> u64 {
    if threads == 1 {
        let mut count = 0;
        Tree::new(items).find_colliding_pairs(|_, _| count += 1);
        return count;
    }
    Tree::par_new(items).par_find_colliding_pairs_acc_closure(
        0,
        |_| 0,
        |count, other| *count += other,
        |count, _, _| *count += 1,
    )
}
