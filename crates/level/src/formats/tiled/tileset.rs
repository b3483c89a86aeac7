//! Tilesets: what each tile is called, and the shapes that it carries.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use jostle::DVec2;

use super::document::class_of;
use super::geometry::geometry_of;
use super::gids::Gid;
use super::syntax::parse;
use super::template::Templates;
use super::{document, xml};
use crate::base::error::{Result, Within, bail};
use crate::formats::files;
use crate::formats::files::{Open, References};
use crate::formats::number::{Real, pair};
use crate::map::Tile;
use crate::map::geometry::ShapeKind;
use crate::map::metadata::Metadata;
use crate::map::rect::Rect;

/// A tileset whose tiles are in [`Assets::tiles`].
pub(super) struct Tileset {
    described: BTreeMap<u32, u32>,
    /// Stands for each tile that the file says nothing about.
    plain: u32,
}

impl Tileset {
    pub(super) fn tile(&self, id: u32) -> u32 {
        self.described.get(&id).copied().unwrap_or(self.plain)
    }
}

/// The tilesets of one file, each with its first global id, in order.
pub(super) struct GidMap(Vec<(u32, Rc<Tileset>)>);

impl GidMap {
    /// The tileset that a global id falls in, and the id within it.
    pub(super) fn find(&self, gid: Gid) -> (&Tileset, u32) {
        // The first entry starts at zero, so there is always one.
        let (first, tileset) = &self.0[self.0.partition_point(|(first, _)| *first <= gid.number()) - 1];
        (tileset, gid.number() - first)
    }
}

/// The tilesets and templates of a map. Each file is read once.
pub(super) struct Assets<'a> {
    pub(super) tiles: Vec<Tile>,
    pub(super) templates: Templates,
    pub(super) references: References<'a>,
    by_path: HashMap<PathBuf, Rc<Tileset>>,
    grid: DVec2,
}

impl<'a> Assets<'a> {
    pub(super) fn new(grid: DVec2, open: Open<'a>) -> Self {
        Self {
            tiles: vec![Tile { pivot: pivot(""), ..Tile::default() }],
            templates: Templates::default(),
            references: References::new(open),
            by_path: HashMap::new(),
            grid,
        }
    }

    /// Loads the tilesets that the file `from` lists.
    pub(super) fn gid_map(&mut self, from: &Path, listed: Vec<document::Tileset>) -> Result<GidMap> {
        // A tile of no tileset still fills its cell.
        let nowhere = Tileset { described: BTreeMap::new(), plain: 0 };
        let mut entries = vec![(0, Rc::new(nowhere))];
        for written in listed {
            let first = written.firstgid.map_or(1, |gid| gid.0);
            let tileset = match &written.source {
                // Built into the editor, and only there to be looked at.
                Some(source) if source.starts_with(":/") || source.starts_with("qrc:") => continue,
                Some(source) => self.external(files::resolve(from, source))?,
                None => self.add(from, written)?,
            };
            entries.push((first, tileset));
        }
        entries.sort_by_key(|(first, _)| *first);
        Ok(GidMap(entries))
    }

    fn external(&mut self, path: PathBuf) -> Result<Rc<Tileset>> {
        if let Some(known) = self.by_path.get(&path) {
            return Ok(Rc::clone(known));
        }
        let written = self.references.load(&path, |text| {
            let written = parse(text, xml::tileset_file)?;
            if written.source.is_some() {
                bail!("a tileset file cannot refer to another tileset");
            } else if written.tilewidth.is_none() && written.tiles.is_empty() {
                bail!("not a tileset: it has neither `tilewidth` nor tiles");
            }
            Ok(written)
        });
        let tileset = self.add(&path, written.within(|| "tileset")?)?;
        self.by_path.insert(path, Rc::clone(&tileset));
        Ok(tileset)
    }

    fn add(&mut self, file: &Path, mut written: document::Tileset) -> Result<Rc<Tileset>> {
        let mut by_id: BTreeMap<_, _> = written.tiles.drain(..).map(|tile| (tile.id.0, tile)).collect();
        for (id, properties) in written.tileproperties.drain(..) {
            by_id.entry(id).or_default().properties.extend(properties);
        }
        let name = Arc::from(written.name.as_str());
        let mut add = |tile| self.add_tile(file, &written, &name, tile);
        let plain = add(document::Tile::default())?;
        let described = by_id
            .into_iter()
            .map(|(id, tile)| Ok((id, add(tile).within(|| format!("tile {id} of tileset `{name}`"))?)))
            .collect::<Result<_>>()?;
        Ok(Rc::new(Tileset { described, plain }))
    }

    fn add_tile(
        &mut self,
        file: &Path,
        tileset: &document::Tileset,
        tileset_name: &Arc<str>,
        tile: document::Tile,
    ) -> Result<u32> {
        let first_given =
            |sides: [Option<Real>; 3]| sides.into_iter().flatten().map(|it| it.0).find(|&it| it >= 1.0);
        let native = DVec2::new(
            first_given([tile.width, tile.imagewidth, tileset.tilewidth]).unwrap_or(self.grid.x),
            first_given([tile.height, tile.imageheight, tileset.tileheight]).unwrap_or(self.grid.y),
        );
        let (size, zoom) = drawn_size_and_zoom(tileset, native, self.grid);
        let margin = (size - native * zoom) / 2.0;

        let mut shapes = Vec::new();
        for object in tile.objectgroup.iter().flat_map(|group| &group.objects) {
            let template = self.templates.of(object, file, &mut self.references)?;
            let mut shape = geometry_of(object, template.as_deref());
            shape.size *= zoom;
            let min = shape.position * zoom + margin;
            // On an isometric grid, a rectangle is drawn as a diamond.
            let diamond = (tileset.grid.orientation == "isometric").then_some(ShapeKind::Polygon);
            shapes.push(shape.skip_reason().or(diamond).map_or(Ok(Rect::new(min, shape.size)), Err));
        }
        let meta = Arc::new(Metadata {
            class: class_of(&tile.class, &tile.r#type).unwrap_or_default().to_owned(),
            tileset: Some(Arc::clone(tileset_name)),
            properties: tile.properties,
            ..Metadata::default()
        });
        let offset = pair([tileset.tileoffset.x, tileset.tileoffset.y]);
        // The offset stretches with a resized object, just as a shift of its pivot does.
        let pivot = pivot(&tileset.objectalignment) - offset / native;
        self.tiles.push(Tile {
            meta,
            value: None,
            size,
            offset: offset * zoom,
            image_size: native,
            pivot,
            shapes,
        });
        Ok(self.tiles.len() as u32 - 1)
    }
}

/// A tileset may ask for its tiles to be stretched or fitted to the map's grid.
fn drawn_size_and_zoom(tileset: &document::Tileset, native: DVec2, grid: DVec2) -> (DVec2, DVec2) {
    let stretch = grid / native;
    match (tileset.tilerendersize.as_str(), tileset.fillmode.as_str()) {
        ("grid", "preserve-aspect-fit") => (grid, DVec2::splat(stretch.min_element())),
        ("grid", _) => (grid, stretch),
        _ => (native, DVec2::ONE),
    }
}

fn pivot(alignment: &str) -> DVec2 {
    DVec2::from(match alignment {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => [0.0, 1.0],
    })
}
