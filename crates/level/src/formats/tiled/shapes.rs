//! The collision shapes that are drawn on a tile.

use std::path::Path;
use std::sync::Arc;

use jostle::DVec2;

use super::document;
use super::document::class_of;
use super::geometry::geometry_of;
use super::template::{Template, Templates};
use crate::base::error::Result;
use crate::formats::files::References;
use crate::map::geometry::{Geometry, ShapeKind};
use crate::map::metadata::Metadata;
use crate::map::rect::Rect;
use crate::map::tile::Shape;

/// A tile, and how its image is drawn on a tile layer.
pub(super) struct Drawing<'a> {
    pub(super) tile: &'a Arc<Metadata>,
    pub(super) zoom: DVec2,
    pub(super) margin: DVec2,
    pub(super) is_isometric: bool,
}

impl Drawing<'_> {
    /// The shapes of the tile's collision group, which is written in `file`.
    pub(super) fn shapes(
        &self,
        group: document::Layer,
        file: &Path,
        templates: &mut Templates,
        references: &mut References,
    ) -> Result<Vec<Shape>> {
        let document::Layer { class, properties, objects, .. } = group;
        let group = Arc::new(Metadata { class, properties, ..Metadata::default() });
        let shape = |object| {
            let template = templates.of(&object, file, references)?;
            Ok(self.shape(object, template.as_deref(), &group))
        };
        objects.into_iter().map(shape).collect()
    }

    fn shape(&self, object: document::Object, template: Option<&Template>, group: &Arc<Metadata>) -> Shape {
        let geometry = geometry_of(&object, template);
        let drawn = Geometry { size: geometry.size * self.zoom, ..geometry.clone() };
        // On an isometric grid, a rectangle is drawn as a diamond.
        let skip_reason = drawn.skip_reason().or(self.is_isometric.then_some(ShapeKind::Polygon));
        let bounds = Rect::new(geometry.position * self.zoom + self.margin, drawn.size);

        let written = [Some(&object), template.map(|template| &template.object)];
        let own_class = written.into_iter().flatten().find_map(|it| class_of(&it.class, &it.r#type));
        let inherited = if group.class.is_empty() { &self.tile.class } else { &group.class };
        let parents = template.map(|template| &template.meta).into_iter().chain([group, self.tile]);
        let meta = Metadata {
            class: own_class.unwrap_or(inherited).to_owned(),
            tileset: self.tile.tileset.clone(),
            inherits: parents.cloned().collect(),
            properties: object.properties,
            ..Metadata::default()
        };
        Shape {
            meta: Arc::new(meta),
            bounds: skip_reason.map_or(Ok(bounds), Err),
            outline: Some(geometry).filter(|it| it.has_outline() && !self.is_isometric),
        }
    }
}
