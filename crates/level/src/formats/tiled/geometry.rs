//! The place and shape of an object, in a layer or on a tile.

use std::sync::Arc;

use jostle::DVec2;

use super::document;
use super::gids::Gid;
use super::template::Template;
use crate::formats::number::pair;
use crate::map::geometry::{Geometry, ShapeKind};

pub(super) fn geometry_of(object: &document::Object, template: Option<&Template>) -> Geometry {
    let base = template.map(|template| &template.object);
    let size = |it: &document::Object| pair([it.width, it.height]);
    // Only a size with some area overrides the template's.
    let sized = base.filter(|_| size(object).min_element() <= 0.0).unwrap_or(object);
    Geometry {
        kind: kind(object).or(base.and_then(kind)),
        position: pair([object.x, object.y]),
        pivot: DVec2::ZERO,
        size: size(sized),
        rotation: object.rotation.or(base.and_then(|base| base.rotation)).unwrap_or_default().0,
        points: points(object).or_else(|| base.and_then(points)).unwrap_or_default(),
    }
}

fn points(object: &document::Object) -> Option<Arc<[DVec2]>> {
    object.polygon.as_ref().or(object.polyline.as_ref()).map(|points| Arc::clone(&points.0))
}

pub(super) fn gid(object: &document::Object) -> Option<Gid> {
    object.gid.map(|gid| Gid(gid.0)).filter(|gid| gid.number() != 0)
}

fn kind(object: &document::Object) -> Option<ShapeKind> {
    [
        (gid(object).is_some(), ShapeKind::TileObject),
        (object.ellipse, ShapeKind::Ellipse),
        (object.capsule, ShapeKind::Capsule),
        (object.point, ShapeKind::Point),
        (object.polygon.is_some(), ShapeKind::Polygon),
        (object.polyline.is_some(), ShapeKind::Polyline),
        (object.text.is_some(), ShapeKind::Text),
    ]
    .into_iter()
    .find_map(|(is, kind)| is.then_some(kind))
}
