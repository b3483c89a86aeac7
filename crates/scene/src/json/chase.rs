//! The `chase` of a body.

use jostle::BodyId;
use serde::{Deserialize, Deserializer, Serialize};

use super::form::{Spell, spell_as_usual};
use super::keys::{keys, required};
use super::reference::{Alternative, ReferenceOr};
use super::{Form, Reference};

/// The JSON form of [`jostle::Chase`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chase {
    /// Where to go.
    pub target: Target,
    /// Units a second.
    #[serde(with = "Spell")]
    pub speed: f64,
    /// The most that the velocity changes in a second. Without it, the body turns at once.
    #[serde(with = "Spell", skip_serializing_if = "Option::is_none")]
    pub acceleration: Option<f64>,
    /// The size of the cells by which it goes round walls. Without it, the body heads straight for the target.
    #[serde(with = "Spell", skip_serializing_if = "Option::is_none")]
    pub around: Option<f64>,
}

/// What a [`Chase`] heads for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Target {
    /// A fixed point, `[x, y]`.
    Point(#[serde(with = "Spell")] [f64; 2]),
    /// The centre of a body.
    Body(Reference),
}

impl Chase {
    /// Turns at once towards `target`.
    pub fn new(target: Target, speed: f64) -> Self {
        Self { target, speed, acceleration: None, around: None }
    }

    pub(crate) fn describing(chase: jostle::Chase, refer: impl Fn(BodyId) -> Reference) -> Option<Self> {
        let target = match chase.target {
            jostle::Target::Point(point) => Target::Point(point.to_array()),
            jostle::Target::Body(id) => Target::Body(refer(id)),
            _ => return None,
        };
        Some(Self { target, speed: chase.speed, acceleration: chase.acceleration, around: chase.around })
    }

    /// `None` if the body to chase is not found.
    pub(crate) fn to_chase(&self, find: impl Fn(&Reference) -> Option<BodyId>) -> Option<jostle::Chase> {
        let mut chase = match &self.target {
            Target::Point(point) => jostle::Chase::point(*point, self.speed),
            Target::Body(body) => jostle::Chase::body(find(body)?, self.speed),
        };
        (chase.acceleration, chase.around) = (self.acceleration, self.around);
        Some(chase)
    }

    pub(crate) fn body(&self) -> Option<&Reference> {
        match &self.target {
            Target::Body(body) => Some(body),
            Target::Point(_) => None,
        }
    }
}

keys! {
    "`chase`";
    struct Given {
        target: Target,
        speed: f64,
        acceleration: Option<f64>,
        around: Option<f64>,
    }
}

spell_as_usual!(Target);

impl<'de> Deserialize<'de> for Chase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Given { target, speed, acceleration, around } = &mut Given::deserialize(deserializer)?;
        let (target, speed) = (required(target, "target")?, required(speed, "speed")?);
        Ok(Self { target, speed, acceleration: acceleration.flatten(), around: around.flatten() })
    }
}

impl Alternative for Form<[f64; 2]> {
    const EXPECTING: &str = "a point, [x, y], or a body's name or id";
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Deserialize::deserialize(deserializer)? {
            ReferenceOr::Reference(body) => Self::Body(body),
            ReferenceOr::Other(Form(point)) => Self::Point(point),
        })
    }
}
