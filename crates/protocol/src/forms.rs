//! The JSON forms of the fields that cannot derive their own.

use serde::{Deserialize, Deserializer};

use crate::{Area, Movement};

pub(crate) mod body {
    use jostle::BodyId;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(crate) fn serialize<S: Serializer>(id: &BodyId, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(id.get())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BodyId, D::Error> {
        BodyId::new(u64::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("ids count from 1"))
    }
}

pub(crate) mod tick {
    use jostle::Tick;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(tick: &Tick, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(tick.0)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Tick, D::Error> {
        u64::deserialize(deserializer).map(Tick)
    }
}

pub(crate) fn is_zero(count: &usize) -> bool {
    *count == 0
}

// A server refuses unknown keys in these two, but a client must pass over those of a newer server.

#[derive(Deserialize)]
#[serde(remote = "Area")]
pub(crate) struct LenientArea {
    min: [f64; 2],
    size: [f64; 2],
}

#[derive(Deserialize)]
#[serde(remote = "Movement")]
struct LenientMovement {
    speed: f64,
    acceleration: f64,
    air_acceleration: f64,
    jump_speed: f64,
}

pub(crate) fn lenient_movement<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Movement>, D::Error> {
    #[derive(Deserialize)]
    struct Present(#[serde(with = "LenientMovement")] Movement);
    Ok(Option::deserialize(from)?.map(|Present(movement)| movement))
}
