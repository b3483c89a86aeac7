//! One body, as the world keeps it.

use std::cmp::Ordering;

use jostle_broadphase::Tag;
use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, DVec2, Side};

use super::table::{PropertyKey, PropertyTable};
use crate::body::{Body, Properties, Relation, Words};
use crate::geometry::{Disc, Displacement, Obstacle, Path, Shape, Touch, side_towards};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::settings::Settings;
use crate::util::digest::{box_words, digest};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Record {
    pub(crate) aabb: Aabb,
    pub(crate) velocity: DVec2,
    pub(crate) mass: f64,
    /// What its velocity asked for in the last step.
    pub(crate) wanted: Displacement,
    /// What its carrier added, or the body that it is attached to.
    pub(crate) lent: Displacement,
    /// How far it went. The next step's reach covers as much again.
    pub(crate) moved: Displacement,
    pub(crate) id: BodyId,
    pub(crate) user: u64,
    pub(crate) property_key: PropertyKey,
    pub(crate) kind: Kind,
    /// It was put somewhere, or crushed, and so may be inside another body.
    pub(crate) unsettled: bool,
    /// It was sent to a place, and stops after the next step.
    pub(crate) arriving: bool,
}

impl Record {
    #[inline]
    pub(crate) fn shape(&self, table: &PropertyTable) -> Shape {
        table.shape(self.property_key, self.aabb)
    }

    #[inline]
    pub(crate) fn tag(&self, table: &PropertyTable) -> Tag {
        table[self.property_key].tag()
    }

    /// With any body that it names, whether or not that still exists.
    pub(crate) fn to_body(self, table: &PropertyTable) -> Body {
        let Self { aabb, velocity, mass, user, .. } = self;
        let (min, size) = (aabb.min.to_dvec2(), aabb.size().to_dvec2());
        Body { min, size, velocity, mass, user, ..table[self.property_key].to_body() }
    }

    pub(crate) fn obstacle(&self, table: &PropertyTable) -> Obstacle {
        Obstacle { shape: self.shape(table), is_dynamic: self.kind == Kind::Dynamic }
    }

    /// Its move in this step if nothing is in the way.
    #[inline]
    pub(crate) fn free_move(&self) -> Displacement {
        if self.lent == Displacement::ZERO {
            self.wanted
        } else {
            Displacement::new(self.wanted.get() + self.lent.get())
        }
    }

    /// The way that it has come in this step, unless it bounced.
    pub(crate) fn path(&self, table: &PropertyTable) -> Path {
        let moved = self.moved.get();
        Path { start: self.shape(table).shifted(-moved), pace: self.free_move().get(), moved }
    }

    /// How fast a static or kinematic body goes through the world in this step.
    #[inline]
    pub(crate) fn wall_speed(&self, axis: Axis, table: &PropertyTable, settings: &Settings) -> f64 {
        let (own, properties) = (self.velocity[axis], &table[self.property_key]);
        settings.speed(self.lent.on(axis))
            + if self.arriving { own } else { properties.scaled(own, settings) }
    }

    /// Whether their layers and masks let them meet, and neither ignores the other.
    pub(crate) fn meets(&self, other: &Self, table: &PropertyTable) -> bool {
        let (a, b) = (&table[self.property_key], &table[other.property_key]);
        !self.ignores(a, other, b) && a.masks_admit(b)
    }

    #[inline]
    fn ignores(&self, properties: &Properties, other: &Self, other_properties: &Properties) -> bool {
        properties.ignore == Some(other.id) || other_properties.ignore == Some(self.id) || self.id == other.id
    }

    #[inline]
    pub(crate) fn relation(&self, other: &Self, table: &PropertyTable) -> Relation {
        let (a, b) = (&table[self.property_key], &table[other.property_key]);
        match a.relation(b) {
            _ if self.ignores(a, other, b) => Relation::Strangers,
            Relation::Blocking if self.is_attached_with(other, table) => a.relation_in_passing(b),
            relation => relation,
        }
    }

    /// The body that it is attached to, and itself.
    #[inline]
    pub(super) fn attachment(&self, table: &PropertyTable) -> Option<[BodyId; 2]> {
        Some([table[self.property_key].attach?, self.id])
    }

    /// Whether either is attached to the other.
    #[inline]
    pub(crate) fn is_attached_with(&self, other: &Self, table: &PropertyTable) -> bool {
        table[self.property_key].attach == Some(other.id) || table[other.property_key].attach == Some(self.id)
    }

    #[inline]
    pub(crate) fn blocks(&self, other: &Self, table: &PropertyTable) -> bool {
        self.relation(other, table) == Relation::Blocking
    }

    /// Whether the two overlap and may not.
    pub(crate) fn is_inside(&self, other: &Self, table: &PropertyTable) -> bool {
        self.shape(table).penetrates(other.shape(table)) && self.blocks(other, table)
    }

    /// Its side that lies against `other`, if that blocks it there, or that is towards a soft one which it overlaps.
    pub(crate) fn contact(&self, other: &Self, table: &PropertyTable, settings: &Settings) -> Option<Touch> {
        match self.relation(other, table) {
            Relation::Blocking if self.shape(table).is_slope() => {
                other.contact(self, table, settings).map(|touch| touch.reversed())
            }
            Relation::Blocking => {
                let touch = self
                    .shape(table)
                    .touch(other.shape(table), table[self.property_key].footing(settings))?;
                let emerges = self.emerges(touch.side, other, table)
                    || other.emerges(touch.side.opposite(), self, table);
                (touch.loose().is_some() || !emerges).then_some(touch)
            }
            Relation::Soft => {
                Disc::within(self.aabb).overlap(Disc::within(other.aabb)).map(side_towards).map(Touch::flat)
            }
            Relation::Detecting | Relation::Strangers => None,
        }
    }

    /// Whether it has just come out through the one-way body at its `side`, and is going on.
    fn emerges(&self, side: Side, other: &Self, table: &PropertyTable) -> bool {
        !other.shape(table).is_solid()
            && self.velocity.dot(side.normal()) < 0.0
            && self.moved.get().along(side) < other.moved.get().along(side)
    }

    /// Orders bodies by place, then by their other properties, and by id only if they are alike in all.
    #[inline]
    pub(crate) fn canonical_order(&self, other: &Self, table: &PropertyTable) -> Ordering {
        let rest = |body: &Self| {
            let numbers = [body.mass, body.velocity.x, body.velocity.y].map(f64::to_bits);
            (numbers, body.moved.steps(), body.user)
        };
        let words = |body: &Self| Words::of(&table[body.property_key]);
        let by_properties = || {
            if self.property_key == other.property_key {
                Ordering::Equal
            } else {
                words(self).cmp(&words(other))
            }
        };
        (self.aabb.cmp(&other.aabb).then_with(|| rest(self).cmp(&rest(other))))
            .then_with(by_properties)
            .then(self.id.cmp(&other.id))
    }

    /// A hash of all in it that decides the future.
    pub(crate) fn digest(&self, table: &PropertyTable) -> u64 {
        let ([a, b, c, d], moved) = (box_words(self.aabb), self.moved.get());
        let [e, f] = [moved[X], moved[Y]].map(|length| length.steps() as u64);
        let [g, h, i] = [self.velocity.x, self.velocity.y, self.mass].map(f64::to_bits);
        let flags = u64::from(self.unsettled) | (u64::from(self.arriving) << 1);
        digest([a, b, c, d, e, f, g, h, i, flags, self.id.get(), self.user, table.digest(self.property_key)])
    }
}
