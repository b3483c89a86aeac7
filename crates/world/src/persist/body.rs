//! How a body is written: the properties of the first format by position, and any later ones by tag.

use super::wire::{Reader, Wire, Writer, wire_struct};
use crate::body::{Body, Chase, OPTIONAL};
use crate::error::Flaw;

/// The version that added optional properties.
const WITH_OPTIONAL: u32 = 2;
/// The last property by position is a flag. This is added to it if optional ones follow.
const HAS_OPTIONAL: u64 = 2;

wire_struct! { Chase { target, speed, acceleration } }

macro_rules! wire_body {
    ($($field:ident),*) => {
        impl Wire for Body {
            fn put(&self, out: &mut Writer) {
                $(self.$field.put(out);)*
                put_ending(self, out);
            }

            fn get(reader: &mut Reader) -> Result<Self, Flaw> {
                get_ending(Self { $($field: reader.get()?,)* ..Self::dynamic([0, 0], [0, 0]) }, reader)
            }
        }
    };
}

wire_body! {
    kind, min, size, user, velocity, mass, restitution, friction, gravity_scale, damping, max_speed, chase,
    pushable, layer, mask, ignore, sensor, detect, one_way, carry, surface_velocity, down, nudge
}

fn put_ending(body: &Body, out: &mut Writer) {
    let given = (0..).zip(&OPTIONAL).filter_map(|(tag, property)| Some([tag, (property.get)(body)?]));
    let given: Vec<[u64; 2]> = given.collect();
    if given.is_empty() {
        return body.events.put(out);
    }
    out.require(WITH_OPTIONAL);
    (u64::from(body.events) + HAS_OPTIONAL).put(out);
    given.put(out);
}

fn get_ending(mut body: Body, reader: &mut Reader) -> Result<Body, Flaw> {
    let flags: u64 = reader.get()?;
    Flaw::unless(flags <= 1 + HAS_OPTIONAL, "a body has unknown flags")?;
    body.events = flags & 1 != 0;
    if flags & HAS_OPTIONAL == 0 {
        return Ok(body);
    }
    reader.require(WITH_OPTIONAL, "optional properties")?;
    let given: Vec<[u64; 2]> = reader.get()?;
    Flaw::unless(given.is_sorted_by(|a, b| a[0] < b[0]), "a body's properties are out of order")?;
    for [tag, value] in given {
        let property = usize::try_from(tag).ok().and_then(|tag| OPTIONAL.get(tag));
        let property = property.ok_or_else(|| Flaw::invalid(format_args!("there is no property {tag}")))?;
        (property.set)(&mut body, value)
            .ok_or_else(|| Flaw::invalid(format_args!("a body cannot have {value} for property {tag}")))?;
    }
    Ok(body)
}
