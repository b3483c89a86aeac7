//! Finds the large, deep tangles among stuck bodies, in time that does not grow with the number of overlaps.

use jostle_broadphase::Grid;
use jostle_math::Aabb;

use crate::geometry::Shape;
use crate::solver::CROWD;
use crate::store::{Record, Space};

/// A tangle is deep if more than one body in so many has its middle in another.
const DEEP: usize = 4;
/// A body of so many times the area of another is a wall to it, which parting soon gets it out of.
const GIANT: f64 = 256.0;

/// The bodies of each *knot*: a deep tangle of more than [`CROWD`] of the `stuck` movers. To part one would cost a great deal, and
/// take many steps.
pub(super) fn find(space: Space, stuck: &[u32]) -> Vec<u32> {
    // Soft bodies may overlap, so each search would find the same ones again.
    let is_solid = |&mover: &u32| !space.properties[space.movers[mover as usize].property_key].soft;
    let stuck = Vec::from_iter(stuck.iter().copied().filter(is_solid));
    if stuck.len() <= CROWD {
        return Vec::new();
    }
    let record = |key: u32| &space.movers[stuck[key as usize] as usize];
    let keys = 0..stuck.len() as u32;
    // It holds those that are in no tangle yet, so each is found once.
    let mut rest = Grid::new();
    rest.set_tags(keys.clone().map(|key| record(key).tag(&space.properties)));
    rest.rebuild(&Vec::from_iter(keys.clone().map(|key| record(key).aabb)));

    let (mut knotted, mut tangle) = (Vec::new(), Vec::new());
    for first in keys {
        tangle.clear();
        tangle.extend(rest.remove(first).map(|_| first));
        let mut next = 0;
        while let Some(own) = tangle.get(next).copied().map(record) {
            let known = tangle.len();
            rest.search_among(space.noticed_by(own), own.aabb, |key, _| {
                tangle.extend(are_knotted(space, own, record(key)).then_some(key));
            });
            tangle[known..].iter().for_each(|&key| _ = rest.remove(key));
            next += 1;
        }
        let covered = tangle.iter().filter(|&&key| is_covered(space, record(key)));
        if tangle.len() > CROWD && covered.take(tangle.len() / DEEP + 1).count() > tangle.len() / DEEP {
            knotted.extend(tangle.iter().map(|&key| stuck[key as usize]));
        }
    }
    knotted
}

fn are_knotted(space: Space, a: &Record, b: &Record) -> bool {
    let [first, second] = [a, b].map(|it| it.aabb.size().to_dvec2().element_product());
    a.is_inside(b, &space.properties) && first < GIANT * second && second < GIANT * first
}

fn is_covered(space: Space, record: &Record) -> bool {
    let middle = Aabb::at(record.aabb.min + record.aabb.size() / 2);
    space.any(space.noticed_by(record), middle, |_, other| {
        are_knotted(space, record, other) && Shape::solid(other.aabb).holds(middle.min)
    })
}
