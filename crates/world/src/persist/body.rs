//! How a body is written: the properties of the first format by position, and any later ones by tag.

use super::wire::{Reader, Wire, Writer};
use crate::body::{Body, Chase, OPTIONAL, Optional};
use crate::error::Flaw;

/// The last property by position is a flag. This is added to it if optional ones follow.
const HAS_OPTIONAL: u64 = 2;
/// A reader of an earlier version would call a restitution over 1 damage.
const BUMPERS_SINCE: u32 = 2;

impl Wire for Chase {
    fn put(&self, out: &mut Writer) {
        self.target.put(out);
        self.speed.put(out);
        self.acceleration.put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        Ok(Self { target: reader.get()?, speed: reader.get()?, acceleration: reader.get()?, around: None })
    }
}

macro_rules! wire_body {
    ($($field:ident),*) => {
        impl Wire for Body {
            fn put(&self, out: &mut Writer) {
                $(self.$field.put(out);)*
                put_ending(self, &OPTIONAL, out);
            }

            fn get(reader: &mut Reader) -> Result<Self, Flaw> {
                get_ending(Self { $($field: reader.get()?,)* ..Self::dynamic([0, 0], [0, 0]) }, &OPTIONAL, reader)
            }
        }
    };
}

wire_body! {
    kind, min, size, user, velocity, mass, restitution, friction, gravity_scale, damping, max_speed, chase,
    pushable, layer, mask, ignore, sensor, detect, one_way, carry, surface_velocity, down, nudge
}

fn put_ending(body: &Body, optional: &[Optional], out: &mut Writer) {
    if body.restitution > 1.0 {
        out.raise_version(BUMPERS_SINCE);
    }
    let mut given = Vec::new();
    for (tag, property) in (0_u64..).zip(optional) {
        if let Some(value) = (property.get)(body) {
            out.raise_version(property.since);
            given.push([tag, value]);
        }
    }
    if given.is_empty() {
        return body.events.put(out);
    }
    (u64::from(body.events) + HAS_OPTIONAL).put(out);
    given.put(out);
}

fn get_ending(mut body: Body, optional: &[Optional], reader: &mut Reader) -> Result<Body, Flaw> {
    let flags: u64 = reader.get()?;
    Flaw::unless(flags <= 1 + HAS_OPTIONAL, "a body has unknown flags")?;
    body.events = flags & 1 != 0;
    if flags & HAS_OPTIONAL == 0 {
        return Ok(body);
    }
    let given: Vec<[u64; 2]> = reader.get()?;
    Flaw::unless(given.is_sorted_by(|a, b| a[0] < b[0]), "a body's properties are out of order")?;
    for [tag, value] in given {
        let property = usize::try_from(tag).ok().and_then(|tag| optional.get(tag));
        let property = property.filter(|property| property.since <= reader.version()).ok_or_else(|| {
            Flaw::invalid(format_args!("version {} has no property {tag}", reader.version()))
        })?;
        (property.set)(&mut body, value)
            .ok_or_else(|| Flaw::invalid(format_args!("a body cannot have {value} for property {tag}")))?;
    }
    Ok(body)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two fields stand in for properties that came in later versions.
    const LATER: [Optional; 2] = [
        Optional {
            since: 2,
            get: |body| body.sensor.then_some(1),
            set: |body, bits| (bits == 1).then(|| body.sensor = true),
        },
        Optional {
            since: 3,
            get: |body| (body.user != 0).then_some(body.user),
            set: |body, bits| (bits != 0).then(|| body.user = bits),
        },
    ];

    fn plain() -> Body {
        Body::dynamic([0, 0], [1, 1])
    }

    #[test]
    fn a_body_is_written_in_the_oldest_version_that_holds_it() {
        for (body, version) in [(plain().events(), 1), (plain().sensor(), 2), (plain().sensor().user(7), 3)] {
            let mut out = Writer::default();
            put_ending(&body, &LATER, &mut out);
            assert_eq!(out.version, version);
            assert_eq!(get_ending(plain(), &LATER, &mut Reader::new(&out.bytes, version)), Ok(body));
        }
    }

    #[test]
    fn what_no_writer_gives_is_refused() {
        for (bytes, cause) in [
            (&[2, 1, 1, 7][..], "version 2 has no property 1"),
            (&[2, 1, 9, 1], "has no property 9"),
            (&[2, 1, 0, 5], "cannot have 5"),
            (&[2, 2, 0, 1, 0, 1], "out of order"),
            (&[4], "unknown flags"),
        ] {
            let flaw = get_ending(plain(), &LATER, &mut Reader::new(bytes, 2)).unwrap_err();
            assert!(flaw.to_string().contains(cause), "{flaw}");
        }
    }
}
