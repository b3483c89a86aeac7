//! Objects, and the templates that they fill their gaps from.

use std::collections::HashMap;
use std::mem;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use jostle::DVec2;

use super::gids::Gid;
use super::tileset::{Assets, Palette};
use super::{document, parse, xml};
use crate::ShapeKind;
use crate::error::{Result, Within, bail};
use crate::files::{self, References};
use crate::map::{Object, Outline};
use crate::number::pair;
use crate::source::Label;

pub(super) struct Template {
    path: PathBuf,
    object: document::Object,
    /// Its properties, shared among its instances.
    label: Arc<Label>,
    /// Loaded only for an object layer, because a tileset's own shapes may use this template.
    tileset: Option<document::Tileset>,
}

#[derive(Default)]
pub(super) struct Templates(HashMap<PathBuf, Rc<Template>>);

impl Templates {
    /// The template of an object that is written in the file `from`.
    pub(super) fn of(
        &mut self,
        object: &document::Object,
        from: &Path,
        references: &mut References,
    ) -> Result<Option<Rc<Template>>> {
        let Some(reference) = &object.template else { return Ok(None) };
        let path = files::resolve(from, reference);
        if !self.0.contains_key(&path) {
            let template =
                references.load(&path, |text| Template::parse(&path, text)).within(|| "template")?;
            self.0.insert(path.clone(), Rc::new(template));
        }
        Ok(self.0.get(&path).cloned())
    }
}

impl Template {
    fn parse(path: &Path, text: &str) -> Result<Self> {
        let document::Template { tileset, mut object } = parse(text, xml::template)?;
        if object.template.is_some() {
            bail!("a template cannot use another template");
        }
        let label = Arc::new(Label { properties: mem::take(&mut object.properties), ..Label::default() });
        Ok(Self { path: path.to_owned(), object, label, tileset })
    }

    fn palette(&self, assets: &mut Assets) -> Result<Palette> {
        // Tiled never embeds a tileset in a template.
        let references = self.tileset.iter().filter(|it| it.source.is_some()).map(|it| document::Tileset {
            firstgid: it.firstgid,
            source: it.source.clone(),
            ..document::Tileset::default()
        });
        assets.palette(&self.path, references.collect()).within(|| self.path.display())
    }
}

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
            template_palette = template.palette(assets)?;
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

pub(super) fn outline(object: &document::Object, template: Option<&Template>) -> Outline {
    let base = template.map(|template| &template.object);
    let size = |it: &document::Object| pair([it.width, it.height]);
    // Only a size with some area overrides the template's.
    let sized = base.filter(|_| size(object).min_element() <= 0.0).unwrap_or(object);
    Outline {
        kind: kind(object).or(base.and_then(kind)),
        position: pair([object.x, object.y]),
        pivot: DVec2::ZERO,
        size: size(sized),
        rotation: object.rotation.or(base.and_then(|base| base.rotation)).unwrap_or_default().0,
    }
}

pub(super) fn class_of<'a>(class: &'a Option<String>, r#type: &'a Option<String>) -> Option<&'a str> {
    [class, r#type].into_iter().flatten().map(String::as_str).find(|name| !name.is_empty())
}

fn gid(object: &document::Object) -> Option<Gid> {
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
