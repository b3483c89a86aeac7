//! How one says which body.

use std::fmt;

use jostle::BodyId;
use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_untagged::UntaggedEnumVisitor;

use super::form::spelled;

/// A body, by its name (a string) or by its id (a number). Names sort before ids.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reference {
    /// The body in the world that has this name. A cell has that of its grid and its place, as in `ground[40,-3]`.
    Name(String),
    /// The body with this id. Those of a scene file have the ids 1, 2, 3 and so on.
    Id(BodyId),
}

impl From<&str> for Reference {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<BodyId> for Reference {
    fn from(id: BodyId) -> Self {
        Self::Id(id)
    }
}

/// A name is quoted and escaped, so that it cannot pass for anything else in a message.
impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "{name:?}"),
            Self::Id(id) => id.fmt(f),
        }
    }
}

impl Serialize for Reference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Name(name) => name.serialize(serializer),
            Self::Id(id) => id.get().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Reference {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match ReferenceOr::<Nothing>::deserialize(deserializer)? {
            ReferenceOr::Reference(body) => Ok(body),
            ReferenceOr::Other(nothing) => match nothing {},
        }
    }
}

/// A reference, or else a list or an object that is a `T`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ReferenceOr<T> {
    Reference(Reference),
    Other(T),
}

/// What may stand in place of a reference.
pub(crate) trait Alternative {
    /// The two together, for messages.
    const EXPECTING: &str;
}

enum Nothing {}

impl Alternative for Nothing {
    const EXPECTING: &str = "a body's name or id";
}

impl<'de> Deserialize<'de> for Nothing {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom(format_args!("expected {}", Self::EXPECTING)))
    }
}

impl<'de, T: Alternative + Deserialize<'de>> Deserialize<'de> for ReferenceOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        fn id<'de, T, E: de::Error>(number: impl IntoDeserializer<'de, E>) -> Result<ReferenceOr<T>, E> {
            spelled(number).map(Reference::Id).map(ReferenceOr::Reference)
        }

        UntaggedEnumVisitor::new()
            .expecting(T::EXPECTING)
            .string(|name| Ok(Self::Reference(name.into())))
            .u64(id)
            .i64(id)
            .f64(id)
            .seq(|list| list.deserialize().map(Self::Other))
            .map(|object| object.deserialize().map(Self::Other))
            .deserialize(deserializer)
    }
}

impl<T: Serialize> Serialize for ReferenceOr<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Reference(body) => body.serialize(serializer),
            Self::Other(other) => other.serialize(serializer),
        }
    }
}
