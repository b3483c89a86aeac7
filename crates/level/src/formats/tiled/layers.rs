//! Flattening a map's groups and chunks into layers.

use std::collections::HashSet;
use std::mem;
use std::path::Path;
use std::sync::Arc;

use jostle::DVec2;

use super::document::{self, Chunk};
use super::gids::{self, Gid};
use super::object;
use super::tileset::{Assets, GidMap};
use crate::base::error::{Result, Within, bail};
use crate::base::limits::{Quota, deeper};
use crate::formats::files::Open;
use crate::formats::number::{Whole, pair};
use crate::map::metadata::Metadata;
use crate::map::{Cell, Elsewhere, Layer, Map, Shown};

/// Reads any number of maps, which share their tilesets and their limits.
pub(super) struct TiledReader<'a> {
    pub(super) assets: Assets<'a>,
    cell_quota: Quota,
    tile_quota: Quota,
}

/// The map that is being read.
struct Sheet<'a> {
    path: &'a Path,
    gid_map: GidMap,
    layers: Vec<Layer>,
    /// Which of `layers` are made of chunks.
    infinite: Vec<usize>,
}

impl<'a> TiledReader<'a> {
    pub(super) fn new(open: Open<'a>) -> Self {
        Self { assets: Assets::new(open), cell_quota: Quota::CELLS, tile_quota: Quota::TILES }
    }

    pub(super) fn into_map(self, layers: Vec<Layer>, elsewhere: Elsewhere) -> Map {
        let Assets { grid: tile_size, tiles, .. } = self.assets;
        Map { tile_size, tiles, layers, elsewhere, lacks_definitions: false }
    }

    pub(super) fn layers(&mut self, path: &Path, written: document::Map) -> Result<Vec<Layer>> {
        if let Some(other) = written.orientation.filter(|name| !name.eq_ignore_ascii_case("orthogonal")) {
            bail!(
                "the map's orientation is {other}, and only orthogonal maps are made of axis-aligned boxes"
            );
        }
        self.assets.grid = DVec2::new(written.tilewidth.0.into(), written.tileheight.0.into());
        if self.assets.grid.min_element() == 0.0 {
            bail!("the map's `tilewidth` and `tileheight` must be at least 1");
        }
        let gid_map = self.assets.gid_map(path, written.tilesets)?;
        let mut sheet = Sheet { path, gid_map, layers: Vec::new(), infinite: Vec::new() };
        self.group(&mut sheet, written.layers, DVec2::ZERO, &[])?;

        let Sheet { mut layers, infinite, .. } = sheet;
        if !infinite.is_empty() {
            // Empty chunks are not saved, so the room is that of the smallest finite map that would do.
            let size = extent(&layers).max(pair([written.width, written.height]));
            infinite.into_iter().for_each(|index| layers[index].capacity = size.element_product() as u64);
        }
        // A layer that shares its name with a group keeps that name to itself.
        let taken: HashSet<_> = layers.iter().map(|layer| layer.meta.name.clone()).collect();
        for layer in &mut layers {
            layer.aliases.retain(|alias| !taken.contains(&**alias));
        }
        Ok(layers)
    }

    /// `groups` are those around the members, outermost first.
    fn group(
        &mut self,
        sheet: &mut Sheet,
        members: Vec<document::Layer>,
        offset: DVec2,
        groups: &[Arc<Metadata>],
    ) -> Result<()> {
        for mut member in members {
            let offset = offset + pair([member.offsetx, member.offsety]);
            let meta = Arc::new(Metadata {
                name: mem::take(&mut member.name),
                class: mem::take(&mut member.class),
                properties: mem::take(&mut member.properties),
                inherits: groups.iter().rev().cloned().collect(),
                tileset: None,
            });
            if !member.layers.is_empty() {
                deeper(groups.len()).within(|| format!("group `{}`", meta.name))?;
                self.group(sheet, member.layers, offset, &[groups, &[meta]].concat())?;
            } else if !matches!(member.r#type.as_str(), "group" | "imagelayer") {
                sheet.infinite.extend((!member.chunks.is_empty()).then_some(sheet.layers.len()));
                let layer = self.layer(sheet, member).within(|| format!("layer `{}`", meta.name))?;
                let aliases = aliases(groups, &meta.name);
                sheet.layers.push(Layer { meta, aliases, offset: offset + layer.offset, ..layer });
            }
        }
        Ok(())
    }

    fn layer(&mut self, sheet: &Sheet, mut written: document::Layer) -> Result<Layer> {
        let mut layer = Layer { cell_size: self.assets.grid, ..Layer::default() };
        if let Some(data) = written.data.take() {
            let document::Layer { startx: x, starty: y, width, height, .. } = written;
            self.chunk(Chunk { x, y, width, height, data }, &written, &sheet.gid_map, &mut layer)?;
        }
        for chunk in mem::take(&mut written.chunks) {
            let (x, y) = (chunk.x.0, chunk.y.0);
            self.chunk(chunk, &written, &sheet.gid_map, &mut layer)
                .within(|| format!("chunk at ({x}, {y})"))?;
        }
        if !layer.cells.is_empty() {
            layer.offset = pair([written.x, written.y]) * layer.cell_size;
        }
        for object in written.objects {
            layer.objects.push(object::read(object, sheet.path, &sheet.gid_map, &mut self.assets)?);
        }
        Ok(layer)
    }

    fn chunk(
        &mut self,
        chunk: Chunk,
        written: &document::Layer,
        gid_map: &GidMap,
        layer: &mut Layer,
    ) -> Result<()> {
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
            let Shown { tile, id, flip } = gid_map.find(gid);
            let at = [x + (index % width) as i32, y + (index / width) as i32];
            Cell { at, tile, id, number: gid.number(), flip }
        }));
        Ok(())
    }
}

/// The groups around a layer, and its path through them.
fn aliases(groups: &[Arc<Metadata>], name: &str) -> Vec<Arc<str>> {
    let names: Vec<_> = groups.iter().map(|group| group.name.as_str()).collect();
    let path = (!groups.is_empty()).then(|| format!("{}/{name}", names.join("/")).into());
    names.into_iter().map(Arc::from).chain(path).collect()
}

/// How many columns and rows the tiles of all layers span.
fn extent(layers: &[Layer]) -> DVec2 {
    let places = layers.iter().flat_map(|layer| &layer.cells).map(|cell| DVec2::from(cell.at.map(f64::from)));
    let corners = places.map(|at| (at, at)).reduce(|(min, max), (at, _)| (min.min(at), max.max(at)));
    corners.map_or(DVec2::ZERO, |(min, max)| max - min + 1.0)
}
