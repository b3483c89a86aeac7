//! Tilesets: what each tile is called, and the shapes that it carries.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use jostle::DVec2;

use super::document::class_of;
use super::gids::Gid;
use super::shapes::Drawing;
use super::syntax::parse;
use super::template::Templates;
use super::{document, xml};
use crate::base::error::{Result, Within, bail};
use crate::formats::files;
use crate::formats::files::{Open, References};
use crate::formats::number::{Real, pair};
use crate::map::Shown;
use crate::map::metadata::Metadata;
use crate::map::rect::Rect;
use crate::map::tile::Tile;

/// A tileset whose tiles are in [`Assets::tiles`].
struct Tileset {
    described: BTreeMap<u32, u32>,
    /// Stands for each tile that the file says nothing about.
    plain: u32,
}

impl Tileset {
    fn tile(&self, id: u32) -> u32 {
        self.described.get(&id).copied().unwrap_or(self.plain)
    }
}

/// The tilesets of one file, each with its first global id, in order.
pub(super) struct GidMap(Vec<(u32, Rc<Tileset>)>);

impl GidMap {
    /// The tile that a global id stands for.
    pub(super) fn find(&self, gid: Gid) -> Shown {
        // The first entry starts at zero, so there is always one.
        let (first, tileset) = &self.0[self.0.partition_point(|(first, _)| *first <= gid.number()) - 1];
        let id = gid.number() - first;
        Shown { tile: tileset.tile(id), id, flip: gid.flip() }
    }
}

/// The tilesets and templates of a map or a world. Each file is read once for each grid.
pub(super) struct Assets<'a> {
    pub(super) tiles: Vec<Tile>,
    pub(super) templates: Templates,
    pub(super) references: References<'a>,
    by_path: HashMap<(PathBuf, [u64; 2]), Rc<Tileset>>,
    /// The cell size of the map that is being read.
    pub(super) grid: DVec2,
}

impl<'a> Assets<'a> {
    pub(super) fn new(open: Open<'a>) -> Self {
        Self {
            tiles: vec![Tile { pivot: pivot(""), ..Tile::default() }],
            templates: Templates::default(),
            references: References::new(open),
            by_path: HashMap::new(),
            grid: DVec2::ONE,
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
        let key = (path.clone(), self.grid.to_array().map(f64::to_bits));
        if let Some(known) = self.by_path.get(&key) {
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
        self.by_path.insert(key, Rc::clone(&tileset));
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

        let meta = Arc::new(Metadata {
            class: class_of(&tile.class, &tile.r#type).unwrap_or_default().to_owned(),
            tileset: Some(Arc::clone(tileset_name)),
            properties: tile.properties,
            ..Metadata::default()
        });
        let is_isometric = tileset.grid.orientation == "isometric";
        let drawing = Drawing { tile: &meta, zoom, margin, is_isometric };
        let shapes = match tile.objectgroup {
            Some(group) => drawing.shapes(*group, file, &mut self.templates, &mut self.references)?,
            None => Vec::new(),
        };
        let offset = pair([tileset.tileoffset.x, tileset.tileoffset.y]);
        // The offset stretches with a resized object, just as a shift of its pivot does.
        let pivot = pivot(&tileset.objectalignment) - offset / native;
        self.tiles.push(Tile {
            meta,
            value: None,
            size,
            offset: offset * zoom,
            image_size: native,
            picture: Rect::new(margin / size, native * zoom / size),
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
