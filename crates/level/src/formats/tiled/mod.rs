//! Tiled maps. Either syntax parses into one [`document`], which is then flattened into a [`Map`].
//!
//! It may use whatever `formats` may, and `files` and `number` there.

mod data;
mod document;
mod element;
mod geometry;
mod gids;
mod json;
mod object;
mod syntax;
mod template;
mod tileset;
mod xml;

use std::collections::HashSet;
use std::mem;
use std::path::Path;
use std::sync::Arc;

use jostle::DVec2;

use self::document::Chunk;
use self::gids::Gid;
use self::syntax::parse;
use self::tileset::{Assets, GidMap};
use crate::base::error::{Result, Within, bail};
use crate::base::limits::{Quota, deeper};
use crate::formats::files::Open;
use crate::formats::number::{Whole, pair};
use crate::map::metadata::Metadata;
use crate::map::{Cell, Layer, Map};

pub(crate) fn read(path: &Path, text: &str, open: Open) -> Result<Map> {
    let written = parse(text, xml::map)?;
    if let Some(other) = written.orientation.filter(|name| !name.eq_ignore_ascii_case("orthogonal")) {
        bail!("the map's orientation is {other}, and only orthogonal maps are made of axis-aligned boxes");
    }
    let tile_size = DVec2::new(written.tilewidth.0.into(), written.tileheight.0.into());
    if tile_size.min_element() == 0.0 {
        bail!("the map's `tilewidth` and `tileheight` must be at least 1");
    }
    let mut assets = Assets::new(tile_size, open);
    let mut reader = TiledReader {
        path,
        tile_size,
        gid_map: assets.gid_map(path, written.tilesets)?,
        assets,
        cell_quota: Quota::CELLS,
        tile_quota: Quota::TILES,
        layers: Vec::new(),
    };
    reader.group(written.layers, DVec2::ZERO, &[])?;

    // A layer that shares its name with a group keeps that name to itself.
    let mut layers = reader.layers;
    let taken: HashSet<_> = layers.iter().map(|layer| layer.meta.name.clone()).collect();
    for layer in &mut layers {
        layer.aliases.retain(|alias| !taken.contains(&**alias));
    }
    Ok(Map { tile_size, tiles: reader.assets.tiles, layers, defined_elsewhere: Vec::new() })
}

struct TiledReader<'a> {
    path: &'a Path,
    tile_size: DVec2,
    gid_map: GidMap,
    assets: Assets<'a>,
    cell_quota: Quota,
    tile_quota: Quota,
    layers: Vec<Layer>,
}

impl TiledReader<'_> {
    fn group(&mut self, members: Vec<document::Layer>, offset: DVec2, groups: &[Arc<str>]) -> Result<()> {
        for member in members {
            let offset = offset + pair([member.offsetx, member.offsety]);
            let name: Arc<str> = member.name.as_str().into();
            let names = [groups, &[Arc::clone(&name)]].concat();
            if member.layers.is_empty() {
                let path = (!groups.is_empty()).then(|| names.join("/").into());
                let aliases = groups.iter().cloned().chain(path).collect();
                let layer = self.layer(member).within(|| format!("layer `{name}`"))?;
                self.layers.push(Layer { offset: offset + layer.offset, aliases, ..layer });
            } else {
                deeper(groups.len()).within(|| format!("group `{name}`"))?;
                self.group(member.layers, offset, &names)?;
            }
        }
        Ok(())
    }

    fn layer(&mut self, mut written: document::Layer) -> Result<Layer> {
        let mut layer = Layer { cell_size: self.tile_size, ..Layer::default() };
        if let Some(data) = written.data.take() {
            let whole = Chunk {
                x: written.startx,
                y: written.starty,
                width: written.width,
                height: written.height,
                data,
            };
            self.chunk(whole, &written, &mut layer)?;
        }
        for chunk in mem::take(&mut written.chunks) {
            let (x, y) = (chunk.x.0, chunk.y.0);
            self.chunk(chunk, &written, &mut layer).within(|| format!("chunk at ({x}, {y})"))?;
        }
        if !layer.cells.is_empty() {
            layer.offset = pair([written.x, written.y]) * self.tile_size;
        }
        let document::Layer { name, class, properties, objects, .. } = written;
        for object in objects {
            layer.objects.push(object::read(object, self.path, &self.gid_map, &mut self.assets)?);
        }
        Ok(Layer { meta: Arc::new(Metadata { name, class, properties, ..Metadata::default() }), ..layer })
    }

    fn chunk(&mut self, chunk: Chunk, written: &document::Layer, layer: &mut Layer) -> Result<()> {
        let Chunk { x: Whole(x), y: Whole(y), width: Whole(width), height: Whole(height), data } = chunk;
        let count = u64::from(width) * u64::from(height);
        self.cell_quota.spend(count).within(|| format!("{width} by {height} cells"))?;
        if x.checked_add_unsigned(width).is_none() || y.checked_add_unsigned(height).is_none() {
            bail!("it reaches past cell {}", i32::MAX);
        }
        let gids = gids::decode(data, written, count)?;
        let filled = (0_u32..).zip(gids.iter().copied().map(Gid)).filter(|(_, gid)| gid.number() != 0);
        self.tile_quota.spend(filled.clone().count() as u64)?;
        layer.capacity += count;
        layer.cells.extend(filled.map(|(index, gid)| {
            let (tileset, id) = self.gid_map.find(gid);
            let at = [x + (index % width) as i32, y + (index / width) as i32];
            Cell { at, tile: tileset.tile(id), id, flip: gid.flip() }
        }));
        Ok(())
    }
}
