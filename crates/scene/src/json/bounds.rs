//! A box of a scene: its `bounds`, or one that is `suspended`.

use jostle::Aabb;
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

impl From<Aabb> for Bounds {
    fn from(aabb: Aabb) -> Self {
        Self { min: aabb.min.to_dvec2().into(), size: aabb.size().to_dvec2().into() }
    }
}

keys! {
    "a box";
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
