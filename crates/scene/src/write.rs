//! From a world to the text of a scene file.

use std::io::{self, Write};

use jostle::{BodyId, BodyRef, GridId, TileGrid, World};
use serde::Serialize;

use crate::json::{Body, Bounds, Cell, Fill, Form, GridReference, Reference};
use crate::{FORMAT, Names};

pub(crate) fn scene(world: &World, names: &Names, out: &mut impl Write) -> io::Result<()> {
    write!(out, "{{\n  \"format\": {FORMAT},\n")?;
    setting(out, "  ", "tick_rate", Form(world.tick_rate()))?;
    setting(out, "  ", "gravity", Form(world.gravity().to_array()))?;
    if let Some(bounds) = world.bounds() {
        setting(out, "  ", "bounds", Bounds::from(bounds))?;
    }
    if world.history() > 0 {
        setting(out, "  ", "history", world.history())?;
    }

    if !world.suspended_region().is_empty() {
        setting(
            out,
            "  ",
            "suspended",
            Vec::from_iter(world.suspended_region().iter().map(|&it| Bounds::from(it))),
        )?;
    }

    // Loading numbers the bodies and the grids afresh, closing the gaps that removals left.
    let bodies: Vec<_> = world.bodies().collect();
    let renumbered = |id| {
        let Some(mut cell) = Cell::of(id, names) else {
            let index = bodies.partition_point(|body| body.id() < id);
            return Reference::Id(BodyId::new(index as u64 + 1).unwrap_or(id));
        };
        if let GridReference::Id(id) = &mut cell.grid {
            *id = GridId::new(world.grids().partition_point(|grid| grid.id() < *id) as u64).unwrap_or(*id);
        }
        cell.to_reference()
    };
    let refer =
        |id| names.name(id).filter(|_| id.cell().is_none()).map_or_else(|| renumbered(id), Reference::from);

    for (index, grid) in world.grids().iter().enumerate() {
        out.write_all(if index == 0 { b"  \"grids\": [{" } else { b", {" })?;
        write_grid(out, world, grid, names.grid_name(grid.id()), refer)?;
        out.write_all(if index + 1 == world.grids().len() { b"\n  }],\n" } else { b"\n  }" })?;
    }
    let describe = |body: &BodyRef| {
        let name = names.name(body.id()).map(|name| Some(name.to_owned()));
        Body { name, ..Body::describing(&body.to_body(), refer) }
    };
    list(out, "  ", "bodies", bodies.iter().map(describe))?;
    out.write_all(b"\n}\n")
}

/// Its keys, less the braces around them.
fn write_grid(
    out: &mut impl Write,
    world: &World,
    grid: &TileGrid,
    name: Option<&str>,
    refer: impl Fn(BodyId) -> Reference,
) -> io::Result<()> {
    writeln!(out)?;
    if let Some(name) = name {
        setting(out, "    ", "name", name)?;
    }
    setting(out, "    ", "min", Form(grid.min().to_array()))?;
    setting(out, "    ", "cell", Form(grid.cell_size().to_array()))?;
    let describe = |&(mut kind): &jostle::Body| {
        // It may have outlived a body that it names. To chase one means nothing to it.
        (kind.ignore, kind.chase) = (kind.ignore.filter(|&id| world.contains(id)), None);
        Body::describing_cell_kind(&kind, grid.cell_size(), &refer)
    };
    list(out, "    ", "kinds", grid.kinds().iter().map(describe))?;
    out.write_all(b",\n")?;
    list(out, "    ", "fills", grid.fills().into_iter().map(Fill::from))
}

/// One item a line.
fn list(
    out: &mut impl Write,
    indent: &str,
    key: &str,
    items: impl Iterator<Item: Serialize>,
) -> io::Result<()> {
    write!(out, "{indent}\"{key}\": [")?;
    for (index, item) in items.enumerate() {
        write!(out, "{}\n{indent}  ", if index == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    write!(out, "\n{indent}]")
}

fn setting(out: &mut impl Write, indent: &str, key: &str, value: impl Serialize) -> io::Result<()> {
    writeln!(out, "{indent}\"{key}\": {},", serde_json::to_string(&value)?)
}
