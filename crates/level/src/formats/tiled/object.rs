//! The objects of an object layer.

use std::path::Path;
use std::sync::Arc;

use jostle::DVec2;

use super::document;
use super::document::class_of;
use super::geometry::{geometry_of, gid};
use super::template::Template;
use super::tileset::{Assets, GidMap};
use crate::base::error::{Result, Within};
use crate::map::metadata::Metadata;
use crate::map::{Object, Shown};

/// Reads an object of an object layer in the map `file`.
pub(super) fn read(
    written: document::Object,
    file: &Path,
    gid_map: &GidMap,
    assets: &mut Assets,
) -> Result<Object> {
    let template = assets.templates.of(&written, file, &mut assets.references)?;
    let template = template.as_deref();
    let base = template.map(|template| &template.object);
    let mut geometry = geometry_of(&written, template);
    let own_class =
        [Some(&written), base].into_iter().flatten().find_map(|it| class_of(&it.class, &it.r#type));
    let name = [Some(&written), base].into_iter().flatten().map(|it| &it.name).find(|it| !it.is_empty());
    let mut meta = Metadata {
        name: name.cloned().unwrap_or_default(),
        class: own_class.unwrap_or_default().to_owned(),
        tileset: None,
        inherits: template.iter().map(|template| Arc::clone(&template.meta)).collect(),
        properties: Default::default(),
    };

    // A template counts its tile in its own tileset, not in the map's.
    let shown = match (gid(&written), template.zip(base.and_then(gid))) {
        (Some(gid), _) => Some(gid_map.find(gid)),
        (None, Some((template, gid))) => Some(gid_map_of(template, assets)?.find(gid)),
        (None, None) => None,
    };
    if let Some(Shown { tile, .. }) = shown {
        let tile = &assets.tiles[tile as usize];
        geometry.pivot = tile.pivot;
        // Tile objects had no size of their own until they could be resized.
        geometry.size = DVec2::select(geometry.size.cmpeq(DVec2::ZERO), tile.image_size, geometry.size);
        if meta.class.is_empty() {
            meta.class.clone_from(&tile.meta.class);
        }
        meta.tileset.clone_from(&tile.meta.tileset);
        meta.inherits.push(Arc::clone(&tile.meta));
    }
    meta.properties = written.properties;
    Ok(Object { meta: Arc::new(meta), id: written.id.map(|id| id.0), shown, geometry })
}

fn gid_map_of(template: &Template, assets: &mut Assets) -> Result<GidMap> {
    // Tiled never embeds a tileset in a template.
    let references = template.tileset.iter().filter(|it| it.source.is_some()).map(|it| document::Tileset {
        firstgid: it.firstgid,
        source: it.source.clone(),
        ..document::Tileset::default()
    });
    assets.gid_map(&template.path, references.collect()).within(|| template.path.display())
}
