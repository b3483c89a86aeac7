//! Finds the way for each body that chases [`around`](field@crate::Chase::around) walls.
//!
//! A chaser's heading follows from its own box, its target and the static bodies. Fields only keep that from being
//! worked out again, so they are scratch, and a world that is restored or loaded goes on alike.

mod agent;
mod cache;
mod field;
mod follow;
mod goal;
mod navmap;
mod window;

use jostle_math::{Length, Vector};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::agent::{Agent, SizeClass, Surroundings};
use self::cache::{RouteCache, RouteKey};
pub(super) use self::follow::Heading;
use super::chunk::CHUNK;
use crate::body::{Properties, Target};
use crate::kind::Kind;
use crate::limits::EVERYWHERE;
use crate::settings::Settings;
use crate::store::{Bodies, PropertyKey, Record, Space, SpaceMut};
use crate::util::tasks::Tasks;

/// The chasers with one set of properties and one class of size.
type Party = (PropertyKey, Vector);

#[derive(Debug, Default)]
pub(super) struct Routes {
    /// By mover, for those that go around walls.
    pub(super) headings: Vec<Heading>,
    cache: RouteCache,
    chunks: Vec<(FxHashSet<Party>, Surroundings)>,
}

pub(super) fn route(tasks: &Tasks, settings: &Settings, space: &mut SpaceMut, routes: &mut Routes) {
    if !space.properties.features().routed {
        if !routes.chunks.is_empty() {
            *routes = Routes::default();
        }
        return;
    }
    let Routes { headings, cache, chunks } = routes;
    cache.start(space.bodies, space.index.static_edits.areas());
    space.index.static_edits.restart();

    let (space, movers) = (space.read(), space.movers.par_chunks(CHUNK));
    chunks.resize_with(movers.len(), Default::default);
    tasks.each(chunks.par_iter_mut().zip(movers.clone()), |_, ((parties, _), records)| {
        parties.clear();
        each_chaser(&space, records, |party| _ = parties.insert(party), |_, _, ()| {});
    });
    let mut keys = FxHashMap::default();
    for &party in chunks.iter().flat_map(|(parties, _)| parties) {
        keys.entry(party).or_insert_with(|| prepare(settings, space, party, cache));
    }

    let routes = FxHashMap::from_iter(
        keys.iter().filter_map(|(&party, key)| Some((party, cache.route(key.as_ref()?, settings)))),
    );
    headings.resize(space.movers.len(), Heading::Straight);
    tasks.each(
        (chunks.par_iter_mut(), headings.par_chunks_mut(CHUNK), movers).into_par_iter(),
        |_, ((_, around), headings, records)| {
            let find = |party: Party| {
                let speed = space.properties[party.0].chase.map_or(0.0, |chase| chase.speed);
                (routes.get(&party), speed / settings.tick_rate)
            };
            each_chaser(&space, records, find, |offset, record, (route, pace)| {
                headings[offset] =
                    route.map_or(Heading::Straight, |route| route.heading(&space, record, pace, around));
            });
        },
    );
    tasks.count("routes", routes.len());
    tasks.count("fields", cache.made);
}

/// Visits each of `records` that goes around walls, with its offset and what `find` says of its party.
#[inline]
fn each_chaser<T: Copy>(
    bodies: &Bodies,
    records: &[Record],
    mut find: impl FnMut(Party) -> T,
    mut visit: impl FnMut(usize, &Record, T),
) {
    // Few parties are common, so a look at these saves working out a class of size.
    let mut known = [None::<(PropertyKey, SizeClass, T)>; 4];
    let mut turns = (0..known.len()).cycle();
    for (offset, record) in records.iter().enumerate() {
        let (key, size) = (record.property_key, record.aabb.size());
        if !bodies.properties.derived(key).is_routed {
            continue;
        }
        let like = known.iter().flatten().find(|(like, class, _)| (*like == key) & class.holds(size));
        let found = like.map(|&(.., found)| found).unwrap_or_else(|| {
            let class = SizeClass::of(size, cell_of(&bodies.properties[key]));
            known[turns.next().unwrap_or_default()].insert((key, class, find((key, class.most)))).2
        });
        visit(offset, record, found);
    }
}

fn cell_of(properties: &Properties) -> Length {
    let cell = properties.chase.and_then(|chase| chase.around).and_then(|cell| Length::new(cell).ok());
    cell.expect("it goes around walls, by cells that were checked")
}

fn prepare(
    settings: &Settings,
    space: Space,
    (key, size): Party,
    cache: &mut RouteCache,
) -> Option<RouteKey> {
    // Walls block no other.
    let properties =
        Some(&space.bodies.properties[key]).filter(|it| it.kind == Kind::Dynamic && !it.sensor)?;
    let target = match properties.chase?.target {
        Target::Point(point) => Vector::new(point).ok()?,
        Target::Body(id) => space.get(id).map(|body| body.aabb.min + body.aabb.size() / 2)?,
    };
    let ignore = properties.ignore.filter(|&id| space.statics.key(id).is_some());
    let agent =
        Agent { cell: cell_of(properties), size, layer: properties.layer, mask: properties.mask, ignore };
    cache.prepare(space.bodies, agent, target, settings.bounds.unwrap_or(EVERYWHERE))
}
