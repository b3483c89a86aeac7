//! The objects of an object layer.

use std::path::Path;
use std::sync::Arc;

use jostle::DVec2;

use super::document;
use super::document::class_of;
use super::geometry::{gid, outline};
use super::template::Template;
use super::tileset::{Assets, Palette};
use crate::base::error::{Result, Within};
use crate::map::Object;
use crate::map::metadata::Label;

/// Reads an object of an object layer in the map `file`.
pub(super) fn read(
    written: document::Object,
    file: &Path,
    palette: &Palette,
    assets: &mut Assets,
) -> Result<Object> {
    let template = assets.templates.of(&written, file, &mut assets.references)?;
    let template = template.as_deref();
    let base = template.map(|template| &template.object);
    let mut outline = outline(&written, template);
    let own_class =
        [Some(&written), base].into_iter().flatten().find_map(|it| class_of(&it.class, &it.r#type));
    let name = [Some(&written), base].into_iter().flatten().map(|it| &it.name).find(|it| !it.is_empty());
    let mut label = Label {
        name: name.cloned().unwrap_or_default(),
        class: own_class.unwrap_or_default().to_owned(),
        tileset: None,
        inherits: template.iter().map(|template| Arc::clone(&template.label)).collect(),
        properties: Default::default(),
    };

    // A template counts its tile in its own tileset, not in the map's.
    let template_palette;
    let shown = match (gid(&written), template.zip(base.and_then(gid))) {
        (Some(gid), _) => Some(palette.find(gid)),
        (None, Some((template, gid))) => {
            template_palette = palette_of(template, assets)?;
            Some(template_palette.find(gid))
        }
        (None, None) => None,
    };
    if let Some((tileset, id)) = shown {
        let tile = &assets.tiles[tileset.tile(id) as usize];
        outline.pivot = tile.pivot;
        // Tile objects had no size of their own until they could be resized.
        outline.size = DVec2::select(outline.size.cmpeq(DVec2::ZERO), tile.image_size, outline.size);
        if label.class.is_empty() {
            label.class.clone_from(&tile.label.class);
        }
        label.tileset.clone_from(&tile.label.tileset);
        label.inherits.push(Arc::clone(&tile.label));
    }
    label.properties = written.properties;
    let (id, tile_id) = (written.id.map(|id| id.0), shown.map(|(_, id)| id));
    Ok(Object { label: Arc::new(label), id, tile_id, outline })
}

fn palette_of(template: &Template, assets: &mut Assets) -> Result<Palette> {
    // Tiled never embeds a tileset in a template.
    let references = template.tileset.iter().filter(|it| it.source.is_some()).map(|it| document::Tileset {
        firstgid: it.firstgid,
        source: it.source.clone(),
        ..document::Tileset::default()
    });
    assets.palette(&template.path, references.collect()).within(|| template.path.display())
}
