//! The `bounds` of a scene.

use serde::{Deserialize, Serialize};

use super::form::Spell;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `min` and `size`")]
pub(crate) struct Bounds {
    #[serde(with = "Spell")]
    pub(crate) min: [f64; 2],
    #[serde(with = "Spell")]
    pub(crate) size: [f64; 2],
}
