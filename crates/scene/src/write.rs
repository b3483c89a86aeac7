//! From a world to the text of a scene file.

use std::io::{self, Write};

use jostle::{BodyId, World};
use serde::Serialize;

use crate::json::{Body, Bounds, Form, Reference};
use crate::{FORMAT, Names};

pub(crate) fn scene(world: &World, names: &Names, out: &mut impl Write) -> io::Result<()> {
    write!(out, "{{\n  \"format\": {FORMAT},\n")?;
    setting(out, "tick_rate", Form(world.tick_rate()))?;
    setting(out, "gravity", Form(world.gravity().to_array()))?;
    if let Some(bounds) = world.bounds() {
        let [min, size] = [bounds.min, bounds.size()].map(|vector| vector.to_dvec2().to_array());
        setting(out, "bounds", Bounds { min, size })?;
    }
    if world.history() > 0 {
        setting(out, "history", world.history())?;
    }

    // Loading numbers the bodies afresh, closing the gaps that removals left.
    let bodies: Vec<_> = world.bodies().collect();
    let renumbered = |id| {
        let index = bodies.partition_point(|body| body.id() < id);
        BodyId::new(index as u64 + 1).unwrap_or(id)
    };
    let refer = |id| names.name(id).map_or_else(|| Reference::Id(renumbered(id)), Reference::from);

    out.write_all(b"  \"bodies\": [")?;
    for (index, body) in bodies.iter().enumerate() {
        out.write_all(if index == 0 { b"\n    " } else { b",\n    " })?;
        let name = names.name(body.id()).map(|name| Some(name.to_owned()));
        serde_json::to_writer(&mut *out, &Body { name, ..Body::describing(&body.to_body(), refer) })?;
    }
    out.write_all(b"\n  ]\n}\n")
}

fn setting(out: &mut impl Write, key: &str, value: impl Serialize) -> io::Result<()> {
    writeln!(out, "  \"{key}\": {},", serde_json::to_string(&value)?)
}
