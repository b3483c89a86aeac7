//! Reading one body.

use std::fmt;

use jostle_math::{Aabb, DVec2, Side, Sides, Slope, Vector};

use crate::body::{Body, Properties};
use crate::geometry::Tilt;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::state::State;
use crate::store::{MoverIndex, Place, Record, Space, StaticKey};
use crate::util::compact::CompactSort;

/// A body in a world, as it is now, from [`World::body`](crate::World::body).
///
/// ```
/// use jostle::{Body, Side, World};
///
/// let mut world = World::default();
/// world.spawn(Body::fixed([2, 0], [1, 9]))?;
/// let id = world.spawn(Body::dynamic([0, 0], [2, 2]))?;
///
/// let body = world.body(id)?;
/// assert_eq!(body.center(), [1.0, 1.0].into());
/// assert!(body.touching().contains(Side::PosX));
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    state: &'a State,
    index: &'a MoverIndex,
    source: Source<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Stored(&'a Record),
    /// A cell, which has no record to lend.
    Cell(StaticKey),
}

/// A blocking body whose face lies against another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Contact {
    /// The face of the body that was asked.
    pub side: Side,
    /// What that face touches.
    pub other: BodyId,
    /// The `user` of `other`.
    pub other_user: u64,
    tilt: Tilt,
}

impl Contact {
    /// The unit vector that points from the face of `other` towards the body: up, if it stands on level ground. It is
    /// opposite to [`side`](Self::side), unless one of the two faces is slanted.
    pub fn normal(&self) -> DVec2 {
        self.tilt.normal(self.side.opposite())
    }
}

// What is read of thousands of bodies on each tick is inlined: through memory, a `BodyRef` costs more than the lookup.
impl<'a> BodyRef<'a> {
    pub(super) fn new(state: &'a State, index: &'a MoverIndex, record: &'a Record) -> Self {
        Self { state, index, source: Source::Stored(record) }
    }

    #[inline(always)]
    pub(super) fn at(state: &'a State, index: &'a MoverIndex, place: Place) -> Self {
        Self { state, index, source: state.bodies.stored(place).map_or_else(Source::Cell, Source::Stored) }
    }

    /// Its id.
    pub fn id(self) -> BodyId {
        self.read(|record| record.id)
    }

    /// What moves it.
    pub fn kind(self) -> Kind {
        self.read(|record| record.kind)
    }

    /// Its 64 bits of your own.
    pub fn user(self) -> u64 {
        self.read(|record| record.user)
    }

    /// Its box, exactly.
    pub fn aabb(self) -> Aabb {
        self.read(|record| record.aabb)
    }

    /// The corner with the smallest coordinates.
    #[inline(always)]
    pub fn min(self) -> DVec2 {
        self.read(|record| record.aabb).min.to_dvec2()
    }

    /// The corner with the largest coordinates.
    #[inline(always)]
    pub fn max(self) -> DVec2 {
        self.read(|record| record.aabb).max.to_dvec2()
    }

    /// Its middle.
    #[inline(always)]
    pub fn center(self) -> DVec2 {
        self.read(|record| record.aabb).center()
    }

    /// Width and height.
    #[inline(always)]
    pub fn size(self) -> DVec2 {
        self.read(|record| record.aabb).size().to_dvec2()
    }

    /// Which half of its box it fills, if it is a slope.
    pub fn slope(self) -> Option<Slope> {
        self.properties().slope
    }

    /// Units a second, relative to its carrier if it has one.
    #[inline(always)]
    pub fn velocity(self) -> DVec2 {
        self.read(|record| record.velocity)
    }

    /// The velocity that its carrier lent it in the last step. Add it to a jump to keep the momentum.
    pub fn carrier_velocity(self) -> DVec2 {
        self.state.settings.velocity(self.record().lent.get())
    }

    /// How far it really moved in the last step, less what its velocity asked for.
    pub fn push(self) -> DVec2 {
        (self.last_move() - self.record().wanted.get()).to_dvec2()
    }

    /// [`min`](Self::min) less its move in the last step and any [`move_by`](crate::World::move_by) just
    /// before that, for drawing between ticks.
    #[inline(always)]
    pub fn previous_min(self) -> DVec2 {
        let walked = self.state.walks.last.get(&self.read(|record| record.id)).copied().unwrap_or_default();
        (self.read(|record| record.aabb).min - self.last_move() - walked).to_dvec2()
    }

    /// Its sides that touch a blocking body.
    pub fn touching(self) -> Sides {
        let mut sides = [None; 4];
        self.each_contact(|contact| sides[contact.side as usize] = Some(contact.side));
        sides.into_iter().flatten().collect()
    }

    /// Whether its [`down`](field@Body::down) side touches a blocking body.
    pub fn is_grounded(self) -> bool {
        self.properties().down(&self.state.settings).is_some_and(|down| self.touching().contains(down))
    }

    /// Whether it is not static and meets the [suspended region](crate::World::suspend_region).
    pub fn is_suspended(self) -> bool {
        self.kind() != Kind::Static && self.state.suspended.meets(self.aabb())
    }

    /// The blocking bodies that it touches, by side and then in spawn order.
    pub fn contacts(self) -> Vec<Contact> {
        let mut contacts = Vec::new();
        self.each_contact(|contact| contacts.push(contact));
        contacts.order_by_key(|contact| (contact.side, contact.other));
        contacts
    }

    /// Everything about it, as data that can be spawned again.
    pub fn to_body(self) -> Body {
        let body = self.record().to_body(&self.state.bodies.properties).resumed();
        body.naming_only(|id| self.space().place(id).is_some())
    }

    fn record(self) -> Record {
        self.read(|record| *record)
    }

    /// Copies only what is wanted of the record.
    #[inline(always)]
    fn read<T>(self, read: impl Fn(&Record) -> T) -> T {
        match self.source {
            Source::Stored(record) => read(record),
            Source::Cell(key) => read(&self.state.bodies.statics.record(key)),
        }
    }

    fn properties(self) -> &'a Properties {
        &self.state.bodies.properties[self.record().property_key]
    }

    fn space(self) -> Space<'a> {
        Space { bodies: &self.state.bodies, index: self.index }
    }

    fn last_move(self) -> Vector {
        self.read(|record| record.moved).get()
            + self.state.ejections.get(&self.read(|record| record.id)).copied().unwrap_or_default()
    }

    fn each_contact(self, mut visit: impl FnMut(Contact)) {
        let record = self.record();
        self.space().search(self.space().noticed_by(&record), record.aabb, |_, other| {
            if let Some(touch) = record.contact(other, &self.state.bodies.properties, &self.state.settings) {
                visit(Contact {
                    side: touch.side,
                    other: other.id,
                    other_user: other.user,
                    tilt: touch.tilt(),
                });
            }
        });
    }
}

impl fmt::Debug for BodyRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BodyRef")
            .field("id", &self.id())
            .field("kind", &self.kind())
            .field("aabb", &self.aabb())
            .field("velocity", &self.velocity())
            .finish_non_exhaustive()
    }
}
