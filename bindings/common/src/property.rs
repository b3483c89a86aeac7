//! A body's properties by name, and bodies made of them.

use jostle::{Body, DVec2, Kind};

use crate::failure::{Cause, Result};
use crate::value::{Field, Keys, Value, unknown};

/// Expands `$each!` for every field of [`jostle::Body`]. A test holds this list to the API's.
#[macro_export]
macro_rules! with_properties {
    ($each:ident) => {
        $each!(
            kind min size velocity user mass restitution friction gravity_scale damping max_speed chase pushable
            layer mask ignore sensor detect one_way carry surface_velocity down nudge events soft inherit rideable
            attach time_scale max_eject slope max_slope slides snap
        )
    };
}

/// One field of [`Body`].
#[derive(Clone, Copy, Debug)]
pub struct Property {
    /// Its key.
    pub name: &'static str,
    /// How many numbers of an array it takes for each body; 0 if it cannot come from one.
    pub width: usize,
    /// Reads it.
    pub get: fn(&Body) -> Value,
    pub(crate) set: fn(&mut Body, &Value, &str) -> Result,
}

macro_rules! table {
    ($($name:ident)*) => {
        &[$(Property {
            name: stringify!($name),
            width: width_of(|body| body.$name),
            get: |body| body.$name.to_value(),
            set: |body, value, name| value.parse(name).map(|value| body.$name = value),
        }),*]
    };
}

const fn width_of<T: Field>(_: fn(&Body) -> T) -> usize {
    T::WIDTH
}

impl Property {
    /// Every one.
    pub const ALL: &[Self] = with_properties!(table);

    /// The one with this key.
    pub fn named(name: &str) -> Result<&'static Self> {
        Self::ALL.iter().find(|property| property.name == name).ok_or_else(|| unknown("a body", name))
    }

    /// As [`named`](Self::named), but `center` stands for `min`, which is put right once the size is known.
    pub fn given_as(key: &str) -> Result<&'static Self> {
        Self::named(if key == "center" { "min" } else { key })
    }
}

/// A body with these keys, and for the rest the defaults that it would have in a scene file.
pub fn new_body(keys: &Keys) -> Result<Body> {
    require_box(|key| find(keys, key).is_some())?;
    changed(defaults(keys, Kind::Dynamic)?, keys)
}

/// As [`new_body`], for a grid with cells of this size. With no `size` it fills its cell from `min` on.
pub fn new_cell_kind(cell: DVec2, keys: &Keys) -> Result<Body> {
    if find(keys, "center").is_some() && find(keys, "size").is_none() {
        return Err(Cause::WrongType.with("a kind with a center needs a size"));
    }
    let min = find(keys, "min").map_or(Ok(DVec2::ZERO), |min| min.parse("min"))?;
    changed(defaults(keys, Kind::Static)?.size(cell - min), keys)
}

/// `body` with these keys changed.
pub fn changed(body: Body, keys: &Keys) -> Result<Body> {
    let is_centred = is_centred(|key| find(keys, key).is_some())?;
    Ok(placed(overwritten(body, keys)?, is_centred))
}

pub(crate) fn defaults(keys: &Keys, kind: Kind) -> Result<Body> {
    let kind = find(keys, "kind").map_or(Ok(kind), |kind| kind.parse("kind"))?;
    let mut body = Body::new(kind, DVec2::ZERO, DVec2::ZERO);
    body.events = find(keys, "sensor") == Some(&Value::Flag(true));
    Ok(body)
}

pub(crate) fn overwritten(mut body: Body, keys: &Keys) -> Result<Body> {
    for (key, value) in keys {
        (Property::given_as(key)?.set)(&mut body, value, key)?;
    }
    Ok(body)
}

pub(crate) fn placed(body: Body, is_centred: bool) -> Body {
    if is_centred { body.center(body.min) } else { body }
}

pub(crate) fn is_centred(has: impl Fn(&str) -> bool) -> Result<bool> {
    match (has("min"), has("center")) {
        (true, true) => Err(Cause::WrongType.with("give a min or a center, not both")),
        (_, is_centred) => Ok(is_centred),
    }
}

pub(crate) fn require_box(has: impl Fn(&str) -> bool) -> Result {
    let has_box = has("size") && (has("min") || has("center"));
    has_box.then_some(()).ok_or_else(|| Cause::WrongType.with("a body needs a size, and a min or a center"))
}

pub(crate) fn find<'a>(keys: &'a Keys, name: &str) -> Option<&'a Value> {
    keys.iter().find(|(key, _)| key == name).map(|(_, value)| value)
}
