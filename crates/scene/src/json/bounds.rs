//! The `bounds` of a scene.

use serde::{Deserialize, Deserializer, Serialize};

use super::form::Spell;
use super::keys::{keys, required};

#[derive(Serialize)]
pub(crate) struct Bounds {
    #[serde(with = "Spell")]
    pub(crate) min: [f64; 2],
    #[serde(with = "Spell")]
    pub(crate) size: [f64; 2],
}

keys! {
    "`bounds`";
    struct Given {
        min: [f64; 2],
        size: [f64; 2],
    }
}

impl<'de> Deserialize<'de> for Bounds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Given { min, size } = &mut Given::deserialize(deserializer)?;
        Ok(Self { min: required(min, "min")?, size: required(size, "size")? })
    }
}
