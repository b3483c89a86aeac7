//! The keys of a command whose type depends on its `do`, which may come after them.

use jostle::Kind;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::form::{Form, Spell, spell_as_usual, spelled};
use super::grid::grid_visitor;
use super::{Body, Grid, GridReference};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum AnyCount {
    Bodies(u32),
    Cells([u32; 2]),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum AnyKind {
    OfBody(#[serde(with = "Spell")] Kind),
    Index(Option<u16>),
    New(Box<Body>),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum AnyGrid {
    Known(GridReference),
    New(Box<Grid>),
}

spell_as_usual!(AnyCount, AnyKind, AnyGrid);

impl<'de> Deserialize<'de> for AnyCount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a whole number, or for cells [columns, rows]")
            .u64(|count| spelled(count).map(Self::Bodies))
            .i64(|count| spelled(count).map(Self::Bodies))
            .f64(|count| spelled(count).map(Self::Bodies))
            .seq(|pair| pair.deserialize().map(|Form(count)| Self::Cells(count)))
            .deserialize(deserializer)
    }
}

impl<'de> Deserialize<'de> for AnyKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("one of `dynamic`, `static`, `kinematic`, or for cells an index, `null` or an object")
            .string(|word| spelled(word).map(Self::OfBody))
            .unit(|| Ok(Self::Index(None)))
            .u64(|index| spelled(index).map(Some).map(Self::Index))
            .i64(|index| spelled(index).map(Some).map(Self::Index))
            .f64(|index| spelled(index).map(Some).map(Self::Index))
            .map(|keys| keys.deserialize().map(Self::New))
            .deserialize(deserializer)
    }
}

impl<'de> Deserialize<'de> for AnyGrid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        grid_visitor("a grid's name or id, or for `add_grid` an object", Self::Known)
            .map(|keys| keys.deserialize().map(Self::New))
            .deserialize(deserializer)
    }
}
