//! Properties as plain numbers, to hash, compare and order.

use jostle_math::Axis::{X, Y};
use jostle_math::{DVec2, Length, Side};

use super::properties::{OPTIONAL, Properties};
use crate::id::BodyId;
use crate::util::digest::digest;

/// Equal exactly when the properties are. Ids come last, so that their order depends on spawn order as little as
/// it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Words {
    values: [u64; 17],
    optional: [Option<u64>; OPTIONAL.len()],
    ids: [u64; 2],
}

impl Words {
    pub(crate) fn of(properties: &Properties) -> Self {
        // A new property does not compile until it is named here. It gets its words from `OPTIONAL`.
        let Properties {
            kind,
            restitution,
            friction,
            gravity_scale,
            damping,
            max_speed,
            chase,
            pushable,
            layer,
            mask,
            ignore,
            sensor,
            detect,
            one_way,
            carry,
            surface_velocity,
            down,
            nudge,
            events,
            soft: _,
            inherit: _,
            rideable: _,
            attach: _,
            time_scale: _,
            max_eject: _,
            slope: _,
            max_slope: _,
            slides: _,
            snap: _,
            own_time_scale: _,
            jammed: _,
        } = *properties;
        let side = |side: Option<Side>| side.map_or(0, |side| side as u64 + 1);
        let length = |length: Length| length.steps() as u64;
        let absent = -1.0;
        let flags = [pushable, sensor, carry, events].map(u64::from);
        let small = [kind as u64, side(one_way), side(down)].into_iter().chain(flags);
        let max_speed = max_speed.unwrap_or(DVec2::splat(absent));
        let aim = properties.aim();
        let values = [
            small.fold(0, |word, byte| (word << 8) | byte),
            (u64::from(layer) << 32) | u64::from(mask),
            u64::from(detect),
            restitution.to_bits(),
            friction.to_bits(),
            gravity_scale.to_bits(),
            damping.to_bits(),
            max_speed.x.to_bits(),
            max_speed.y.to_bits(),
            surface_velocity.x.to_bits(),
            surface_velocity.y.to_bits(),
            length(nudge[X]),
            length(nudge[Y]),
            chase.map_or(absent, |chase| chase.speed).to_bits(),
            chase.and_then(|chase| chase.acceleration).unwrap_or(absent).to_bits(),
            aim.x.to_bits(),
            aim.y.to_bits(),
        ];
        let (body, ids) = (properties.to_body(), [properties.chased(), ignore]);
        Self {
            values,
            optional: OPTIONAL.map(|property| (property.get)(&body)),
            ids: ids.map(|id| id.map_or(0, BodyId::get)),
        }
    }

    pub(crate) fn digest(&self) -> u64 {
        let mut words = [0; 19];
        words[..17].copy_from_slice(&self.values);
        words[17..].copy_from_slice(&self.ids);
        let given = (0..).zip(self.optional).filter_map(|(tag, value)| Some((tag, value?)));
        given.fold(digest(words), |so_far, (tag, value)| digest([so_far, tag, value]))
    }
}
