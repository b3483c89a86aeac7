//! Keeps navmaps and fields from step to step. Each follows from the static bodies and its key alone.

use std::hash::Hash;

use jostle_math::{Aabb, Length, Vector};
use rustc_hash::FxHashMap;

use super::agent::Agent;
use super::follow::Route;
use super::goal::{FarField, Goal, NearField};
use super::navmap::NavMap;
use super::window::{Cell, Window};
use crate::settings::Settings;
use crate::store::Bodies;

/// So many of a kind that the last step did not use are kept, for a target that turns back or a world that rolls
/// back.
const SPARE: usize = 4;

/// Values by key, each with the step that last used it.
#[derive(Debug)]
pub(super) struct Recent<K, V>(FxHashMap<K, (u64, V)>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V> Recent<K, V> {
    fn get_or_make(&mut self, key: K, now: u64, make: impl FnOnce(&K) -> V) -> &mut V {
        let (used, value) = self.0.entry(key).or_insert_with_key(|key| (now, make(key)));
        *used = now;
        value
    }

    fn get(&self, key: &K) -> &V {
        &self.0[key].1
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.values_mut().map(|(_, value)| value)
    }

    fn trim(&mut self, now: u64) {
        let idle = || self.0.values().map(|&(used, _)| used).filter(|&used| used < now);
        if idle().count() > SPARE {
            let mut idle = Vec::from_iter(idle());
            let newest_to_go = *idle.select_nth_unstable_by(SPARE, |a, b| b.cmp(a)).1;
            self.0.retain(|_, &mut (used, _)| used > newest_to_go);
        }
    }
}

#[derive(Debug)]
struct Map {
    navmap: NavMap,
    near: Recent<Goal, NearField>,
    far: Recent<Cell, FarField>,
}

/// Names a [`Route`] that has been prepared.
#[derive(Debug)]
pub(super) struct RouteKey {
    map: (Agent, Window),
    goal: Goal,
    target: Vector,
}

#[derive(Debug, Default)]
pub(super) struct RouteCache {
    /// The digest of the static bodies that all this is for.
    statics: u64,
    /// Counts the steps.
    now: u64,
    /// The hull of the walls of each agent.
    hulls: Recent<Agent, Option<Aabb>>,
    maps: Recent<(Agent, Window), Map>,
    /// How many near fields this step made.
    pub(super) made: usize,
}

impl RouteCache {
    /// Starts a step, after static bodies came or went in those `areas`, if that is known.
    pub(super) fn start(&mut self, bodies: &Bodies, areas: Option<&[Aabb]>) {
        self.hulls.trim(self.now);
        self.maps.trim(self.now);
        for map in self.maps.values_mut() {
            map.near.trim(self.now);
            map.far.trim(self.now);
        }
        (self.now, self.made) = (self.now + 1, 0);
        let digest = bodies.statics.digest();
        if std::mem::replace(&mut self.statics, digest) == digest {
            return;
        }
        let Some(areas) = areas else {
            (self.hulls, self.maps) = Default::default();
            return;
        };
        let is_inside =
            |hull: Aabb| areas.iter().all(|area| hull.contains(area.grown(Vector::splat(Length::STEP))));
        self.hulls.0.retain(|_, (_, hull)| hull.is_some_and(is_inside));
        for map in self.maps.values_mut() {
            if areas.iter().filter(|&&area| map.navmap.mend(bodies, area)).count() > 0 {
                (map.near, map.far) = Default::default();
            }
        }
    }

    /// `None` if there is nothing to go round, or no way to the target.
    pub(super) fn prepare(
        &mut self,
        bodies: &Bodies,
        agent: Agent,
        target: Vector,
        bounds: Aabb,
    ) -> Option<RouteKey> {
        let walls = self.hulls.get_or_make(agent, self.now, |_| {
            bodies.statics.hull(|wall| agent.is_blocked_by(wall, &bodies.properties))
        });
        let window = Window::around(target, &agent, (*walls)?, bounds)?;
        let Map { navmap, near, far } = self.maps.get_or_make((agent, window), self.now, |_| Map {
            navmap: NavMap::new(bodies, agent, window),
            near: Recent::default(),
            far: Recent::default(),
        });
        let goal = Goal::at(bodies, navmap, target)?;
        let near = near.get_or_make(goal.clone(), self.now, |goal| {
            self.made += 1;
            goal.near_field(navmap)
        });
        far.get_or_make(near.hub, self.now, |_| FarField::default());
        Some(RouteKey { map: (agent, window), goal, target })
    }

    pub(super) fn route<'a>(&'a self, key: &RouteKey, settings: &'a Settings) -> Route<'a> {
        let Map { navmap, near, far } = self.maps.get(&key.map);
        let near = near.get(&key.goal);
        Route { settings, navmap, target: key.target, near, far: far.get(&near.hub) }
    }
}
