//! The world itself: what it holds, its step, and reading it.

use std::fmt;
use std::sync::Arc;

use jostle_math::{Aabb, DVec2, Side};

use super::body_ref::BodyRef;
use crate::error::Error;
use crate::event::{self, Event, Events};
use crate::geometry::Displacement;
use crate::id::{BodyId, Tick};
use crate::persist::{Difference, Entry, Journal, differences};
use crate::query::History;
use crate::state::State;
use crate::step::{Profile, Scratch, step, stopwatch};
use crate::store::{MoverIndex, Place, Record, Space, SpaceMut};
use crate::util::compact::CompactSort;
use crate::util::tasks::Threads;

/// Boxes, and the rules that move them one fixed tick at a time.
///
/// Edit it, call [`step`](Self::step), then read bodies and [`events`](Self::events). Whatever takes
/// `&self` can be called from many threads at once. A clone has the same future as the original.
///
/// ```
/// use jostle::{Body, World};
///
/// let mut world = World::builder().tick_rate(10).build()?;
/// world.spawn(Body::fixed([3, 0], [1, 1]))?;
/// let puck = world.spawn(Body::dynamic([0, 0], [1, 1]))?;
///
/// world.set_velocity(puck, [50, 0])?;
/// world.step();
/// assert_eq!(world.body(puck)?.min().x, 2.0);
/// # Ok::<(), jostle::Error>(())
/// ```
pub struct World {
    pub(crate) state: State,
    /// Shared with any [`Events`] that is still held, in which case the next step takes a new buffer.
    pub(super) events: Arc<Vec<Event>>,
    pub(super) profile: Profile,
    pub(super) index: MoverIndex,
    pub(crate) scratch: Box<Scratch>,
    pub(super) threads: Threads,
    pub(super) sleep: bool,
    pub(super) history: History,
    pub(super) journal: Option<Journal>,
}

impl World {
    pub(super) fn from_state(state: State, threads: Threads, sleep: bool) -> Self {
        Self {
            index: MoverIndex::new(&state.bodies),
            state,
            events: Arc::default(),
            profile: Profile::default(),
            scratch: Box::default(),
            threads,
            sleep,
            history: History::default(),
            journal: None,
        }
    }

    /// Advances the world by one tick.
    pub fn step(&mut self) {
        let elapsed = stopwatch();
        let Self { state, index, scratch, events, profile, threads, sleep, history, journal } = self;
        step(state, index, scratch, event::unshared(events), profile, threads, *sleep);
        history.capture(state.tick, &mut state.bodies);
        if let Some(journal) = journal {
            journal.note(&Entry::Step(state.hash()));
        }
        profile.total = elapsed();
    }

    /// The last step that was taken.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// Steps a second.
    pub fn tick_rate(&self) -> f64 {
        self.state.settings.tick_rate
    }

    /// Units a second, squared.
    pub fn gravity(&self) -> DVec2 {
        self.state.settings.gravity
    }

    /// Where gravity mainly points, y on a tie: the side that bodies stand on by default.
    pub fn down(&self) -> Option<Side> {
        self.state.settings.down
    }

    /// The box outside which bodies are removed.
    pub fn bounds(&self) -> Option<Aabb> {
        self.state.settings.bounds
    }

    /// The number of bodies, of all kinds, less the cells of [grids](crate::TileGrid).
    pub fn len(&self) -> usize {
        self.state.bodies.len()
    }

    /// Whether [`len`](Self::len) is 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of bodies that the next step will work on: those neither static nor asleep.
    pub fn awake(&self) -> usize {
        self.state.bodies.movers.len()
    }

    /// Whether the body exists.
    pub fn contains(&self, id: BodyId) -> bool {
        self.space().place(id).is_some()
    }

    /// Looks at a body.
    ///
    /// # Errors
    /// If it does not exist.
    #[inline(always)]
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>, Error> {
        self.place(id).map(|place| BodyRef::at(&self.state, &self.index, place))
    }

    /// Every body but the cells of grids, in spawn order. Only the first call sorts them, or the first after a
    /// [`restore`](Self::restore) or after most bodies have been replaced.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyRef<'_>> {
        let mut ids = self.index.spawn_order.ids(&self.state.bodies).iter();
        (0..self.len()).map(move |_| {
            let place = ids.find_map(|&id| self.space().place(id)).expect("the order has every body");
            BodyRef::at(&self.state, &self.index, place)
        })
    }

    /// The bodies that the last step moved, or a [`move_by`](Self::move_by) just before it, in spawn order.
    /// [`BodyRef::previous_min`] tells from where.
    pub fn moved(&self) -> impl ExactSizeIterator<Item = BodyRef<'_>> {
        let State { bodies, ejections, walks, .. } = &self.state;
        let moved =
            |record: &&Record| record.moved != Displacement::ZERO || ejections.contains_key(&record.id);
        let only_walked = walks
            .last
            .keys()
            .filter_map(|&id| bodies.stored(self.space().place(id)?).ok())
            .filter(move |record| !moved(record));
        let records = bodies.movers.iter().filter(moved).chain(only_walked);
        let mut records: Vec<_> = records.map(|record| (record.id, record)).collect();
        records.order_by_key(|&(id, _)| id);
        records.into_iter().map(|(_, record)| BodyRef::new(&self.state, &self.index, record))
    }

    /// What happened in the last step: contacts, detections, crushes and departures, in that order, and
    /// each of those by the ids of the pair.
    ///
    /// They do not borrow the world, so it can be edited on the way:
    ///
    /// ```
    /// use jostle::{Body, EventKind, World};
    ///
    /// let mut world = World::builder().build()?;
    /// let glass = world.spawn(Body::fixed([2, 0], [1, 1]))?;
    /// world.spawn(Body::dynamic([0, 0], [1, 1]).velocity([120, 0]).events())?;
    ///
    /// world.step();
    /// for hit in world.events().filter(|event| event.kind == EventKind::Begin) {
    ///     world.remove(hit.other)?;
    /// }
    /// assert!(!world.contains(glass));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn events(&self) -> Events {
        Events::new(&self.events)
    }

    /// Where the last step's time went.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// A hash of all that decides the world's future, the same on every machine. It costs a pass over the
    /// bodies that are awake.
    #[must_use]
    pub fn hash(&self) -> u64 {
        self.state.hash()
    }

    /// How another world differs in all that the [`hash`](Self::hash) covers: first the settings, and then
    /// the bodies in spawn order.
    ///
    /// ```
    /// # let mut world = jostle::World::builder().build()?;
    /// let ball = world.spawn(jostle::Body::dynamic([0, 0], [1, 1]))?;
    /// let mut other = world.clone();
    /// other.set_velocity(ball, [2, 0])?;
    /// assert_eq!(world.diff(&other)[0].to_string(), "body 1: velocity: [0.0, 0.0] != [2.0, 0.0]");
    /// # Ok::<(), jostle::Error>(())
    /// ```
    #[must_use]
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        differences([&self.state, &other.state])
    }

    /// Turns [sleep](crate::WorldBuilder::sleep) on or off.
    pub fn set_sleep(&mut self, sleep: bool) {
        self.sleep = sleep;
        if !sleep && !self.state.bodies.sleepers.records.is_empty() {
            self.space_mut().wake_all();
        }
    }

    #[inline]
    pub(super) fn space(&self) -> Space<'_> {
        Space { bodies: &self.state.bodies, index: &self.index }
    }

    #[inline]
    pub(super) fn space_mut(&mut self) -> SpaceMut<'_> {
        SpaceMut::new(&mut self.state.bodies, &mut self.index)
    }

    #[inline(always)]
    pub(super) fn place(&self, id: BodyId) -> Result<Place, Error> {
        // `ok_or` would make an error and drop it on every call.
        let Some(place) = self.space().place(id) else { return Err(Error::NoSuchBody(id)) };
        Ok(place)
    }

    pub(super) fn record(&self, id: BodyId) -> Result<Record, Error> {
        self.place(id).map(|place| self.state.bodies.at(place))
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        Self {
            events: Arc::new(self.events.to_vec()),
            history: self.history.clone(),
            ..Self::from_state(self.state.clone(), self.threads.clone(), self.sleep)
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("tick", &self.tick())
            .field("bodies", &self.len())
            .finish_non_exhaustive()
    }
}
