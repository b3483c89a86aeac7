//! The pieces and spawn points of a layer's objects. Objects never merge.

use std::sync::Arc;

use glam::DAffine2;

use super::collector::{Collector, Parts};
use crate::base::error::{Result, Within};
use crate::map::geometry::ShapeKind;
use crate::map::tile::{Flip, Shape, Tile};
use crate::map::{Layer, Object};
use crate::outline;
use crate::output::level::{Piece, Role};
use crate::output::source::Source;
use crate::select::decision::{Form, Take};

pub(super) fn collect(collector: &mut Collector, layer: &Layer) -> Result<()> {
    for object in &layer.objects {
        let place = || match object.id {
            Some(id) => format!("object {id}"),
            None => format!("object at {}", object.geometry.position),
        };
        collect_one(collector, layer, object).within(place)?;
    }
    Ok(())
}

fn collect_one(collector: &mut Collector, layer: &Layer, object: &Object) -> Result<()> {
    let decision = collector.selection.decide_object(collector.map, layer, object);
    let (geometry, tile) = (&object.geometry, collector.map.tile_shown_by(object));
    if decision.spawns {
        collector.spawn(layer, geometry, source(layer, object))?;
    }
    if decision.is_scenery {
        collector.skipped.add(ShapeKind::TileObject);
        collector.wants_tile_objects = true;
        let is_no_box =
            object.is_turned() || tile.is_some_and(|it| it.shapes.iter().any(Shape::needs_polygons));
        collector.wants_polygons |= is_no_box && !collector.selection.extras.polygons;
    }
    // Where the object shows a tile, its rectangle is what counts.
    let skip_reason = if tile.is_some() { geometry.bounds_skip_reason() } else { geometry.skip_reason() };
    for Take { form, role, .. } in decision.takes {
        let mut source = source(layer, object);
        let parts = match (form, tile, skip_reason) {
            (Form::Shape { index, singled_out }, Some(tile), _) => {
                if singled_out {
                    source.meta = Arc::clone(&tile.shapes[index].meta);
                }
                shape_parts(collector, object, tile, &tile.shapes[index], role)?
            }
            (Form::Ramp(heights), _, None | Some(ShapeKind::RotatedRectangle)) => {
                Ok(outline::cut(&outline::ramp(heights), unit_frame(object), role, &mut collector.budget)?)
            }
            (_, _, Some(kind)) => collector.follow(Some(geometry), kind, DAffine2::IDENTITY, role)?,
            (_, _, None) => {
                collector.box_quota.spend(1)?;
                collector.wants_polygons |= tile.is_some_and(Tile::is_slanted);
                let (min, size) = (geometry.min() + layer.offset, geometry.size);
                collector.pieces.push(Piece { min, size, slope: None, role, user: 0, source });
                continue;
            }
        };
        match parts {
            Ok(parts) => {
                collector.box_quota.spend(parts.len() as u64)?;
                parts.into_iter().for_each(|part| collector.add(layer, part, source.clone()));
            }
            Err(kind) => collector.skipped.add(kind),
        }
    }
    Ok(())
}

/// A collision shape of a tile object, stretched, flipped and turned with it.
fn shape_parts(
    collector: &mut Collector,
    object: &Object,
    tile: &Tile,
    shape: &Shape,
    role: Role,
) -> Result<Parts> {
    collector.shape_quota.spend(1)?;
    let frame = unit_frame(object) * tile.unit_frame();
    match (shape.bounds.err().or(object.geometry.bounds_skip_reason()), &shape.outline) {
        (None, Some(upright)) => Ok(Ok(outline::cut(upright, frame, role, &mut collector.budget)?)),
        (kind, outline) => {
            collector.follow(outline.as_ref(), kind.unwrap_or(ShapeKind::EmptyRectangle), frame, role)
        }
    }
}

/// From the unit square to an object's rectangle.
fn unit_frame(object: &Object) -> DAffine2 {
    let flip = object.shown.map_or(Flip::default(), |shown| shown.flip);
    object.geometry.frame() * flip.frame(object.geometry.size)
}

fn source(layer: &Layer, object: &Object) -> Source {
    Source {
        level: layer.level.clone(),
        layer: Arc::clone(&layer.meta),
        meta: Arc::clone(&object.meta),
        cell: None,
        tile_id: object.shown.map(|shown| shown.id),
        object_id: object.id,
    }
}
