//! LDtk projects. The layers of the chosen levels are flattened into one [`Map`].
//!
//! It may use whatever `formats` may, and `files` and `number` there.

mod catalog;
pub(crate) mod document;
mod layout;
pub(crate) mod lone_level;
mod version;

use std::path::Path;
use std::sync::Arc;

use jostle::DVec2;
use serde_json::Value;

use self::catalog::Catalog;
use self::document::Project;
use self::layout::PlacedLevel;
use crate::base::error::{Error, Result, Within, bail};
use crate::base::limits::Quota;
use crate::formats::files;
use crate::formats::files::{Open, References};
use crate::formats::number::pair;
use crate::map::geometry::Geometry;
use crate::map::metadata::Metadata;
use crate::map::tile::Flip;
use crate::map::{Cell, Elsewhere, Layer, Map, Object};

/// The editor's own default.
const GRID_SIZE: f64 = 16.0;

pub(crate) fn read(path: &Path, project: &Project, level: Option<&str>, open: Open) -> Result<Map, Error> {
    let mut levels = layout::place(project);
    if let Some(name) = level {
        levels = layout::named(&levels, name).ok_or_else(|| Error::NoLevel {
            path: path.to_owned(),
            name: name.to_owned(),
            choices: layout::names(&levels),
        })?;
    }
    let mut reader = LdtkReader {
        path,
        catalog: Catalog::new(&project.defs),
        references: References::new(open),
        cell_quota: Quota::CELLS,
        tile_quota: Quota::TILES,
        layers: Vec::new(),
    };
    for placed in levels {
        let read = reader.level(placed).within(|| format!("level `{}`", placed.level.identifier));
        read.map_err(|error| error.in_file(path))?;
    }
    let LdtkReader { catalog, layers, .. } = reader;
    let grid_size = project.default_grid_size.filter(|size| size.0 > 0);
    Ok(Map {
        tile_size: DVec2::splat(grid_size.map_or(GRID_SIZE, |size| size.0.into())),
        tiles: catalog.tiles,
        layers,
        // A game reads all of its levels with the same selectors, and not every level has a ladder.
        elsewhere: if level.is_some() { Elsewhere::Defined(catalog.selectors) } else { Elsewhere::Nothing },
        lacks_definitions: project.lacks_definitions,
    })
}

struct LdtkReader<'a> {
    path: &'a Path,
    catalog: Catalog<'a>,
    references: References<'a>,
    cell_quota: Quota,
    tile_quota: Quota,
    layers: Vec<Layer>,
}

impl LdtkReader<'_> {
    fn level(&mut self, PlacedLevel { level, origin, .. }: PlacedLevel) -> Result<()> {
        let external: document::Level;
        let instances = match (&level.layer_instances, &level.external_rel_path) {
            (None, Some(reference)) => {
                let path = files::resolve(self.path, reference);
                external = self.references.load(&path, |text| Ok(serde_json::from_str(text)?))?;
                &external.layer_instances
            }
            (embedded, _) => embedded,
        };
        let Some(instances) = instances else { bail!("it has no `layerInstances`") };
        let name: Arc<str> = level.identifier.as_str().into();
        for written in instances {
            let layer = self.layer(written, origin).within(|| format!("layer `{}`", written.identifier))?;
            self.layers.push(Layer { level: Some(Arc::clone(&name)), ..layer });
        }
        Ok(())
    }

    fn layer(&mut self, written: &document::Layer, origin: DVec2) -> Result<Layer> {
        let (columns, rows, grid_size) = (written.columns.0, written.rows.0, f64::from(written.grid_size.0));
        if grid_size == 0.0 {
            bail!("`__gridSize` must be at least 1");
        }
        let capacity = u64::from(columns) * u64::from(rows);
        let is_int_grid = written.kind == "IntGrid";
        let mut cells = Vec::new();
        if is_int_grid {
            self.cell_quota.spend(capacity).within(|| format!("{columns} by {rows} cells"))?;
            cells = self.int_grid(written, capacity)?;
        }
        for tile in written.grid_tiles.iter().chain(&written.auto_layer_tiles) {
            self.tile_quota.spend(1)?;
            // Rules may nudge a tile off the grid. It still stands for the nearest cell, and halves all go
            // one way, or a row would part at zero.
            let at = tile.px.map(|px| (px.0 / grid_size + 0.5).floor() as i32);
            let flip = Flip { diagonal: false, mirror: [1, 2].map(|bit| tile.flips.0 & bit != 0) };
            let index = self.catalog.picture(written.tileset_uid.map(|uid| uid.0), tile.id.0);
            cells.push(Cell { at, tile: index, id: tile.id.0, number: tile.id.0, flip });
        }
        let offset =
            [written.total_offset_x.or(written.px_offset_x), written.total_offset_y.or(written.px_offset_y)];
        Ok(Layer {
            meta: Arc::new(Metadata { name: written.identifier.clone(), ..Metadata::default() }),
            offset: origin + pair(offset.map(Option::unwrap_or_default)),
            cell_size: DVec2::splat(grid_size),
            capacity,
            is_int_grid,
            stacked: stacked(&cells),
            cells,
            objects: written.entity_instances.iter().map(|entity| self.entity(entity)).collect(),
            ..Layer::default()
        })
    }

    fn int_grid(&mut self, written: &document::Layer, capacity: u64) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        let mut put = |index: u32, value: u32| {
            if u64::from(index) >= capacity {
                bail!("cell {index} lies outside its {capacity} cells");
            } else if value != 0 {
                self.tile_quota.spend(1)?;
                let at = [index % written.columns.0, index / written.columns.0].map(|it| it as i32);
                let tile = self.catalog.value(&written.identifier, value);
                cells.push(Cell { at, tile, id: value, number: value, flip: Flip::default() });
            }
            Ok(())
        };
        match (&written.int_grid_csv, &written.int_grid) {
            (Some(dense), _) if dense.len() as u64 != capacity => {
                bail!("`intGridCsv` holds {} cells, but the width and height make {capacity}", dense.len());
            }
            (Some(dense), _) => (0..).zip(dense).try_for_each(|(index, value)| put(index, value.0))?,
            (None, Some(sparse)) => {
                sparse.iter().try_for_each(|it| put(it.coord_id.0, 1_u32.saturating_add_signed(it.v.0)))?;
            }
            (None, None) => bail!("it has no `intGridCsv`"),
        }
        Ok(cells)
    }

    fn entity(&self, entity: &document::Entity) -> Object {
        let definition = self.catalog.entity(&entity.identifier);
        let pivot = entity.pivot.or(definition.map(|it| [it.pivot_x, it.pivot_y]));
        let size = [
            entity.width.or(definition.map(|it| it.width)),
            entity.height.or(definition.map(|it| it.height)),
        ];
        let geometry = Geometry {
            position: pair(entity.px),
            pivot: pair(pivot.unwrap_or_default()),
            size: pair(size.map(Option::unwrap_or_default)),
            ..Geometry::default()
        };
        let iid = entity.iid.iter().map(|iid| ("iid".to_owned(), iid.as_str().into()));
        let tags = entity.tags.iter().map(|tag| (tag.clone(), Value::Bool(true)));
        let fields = entity.field_instances.iter().map(|it| (it.identifier.clone(), it.value.clone()));
        let meta = Metadata {
            name: entity.identifier.clone(),
            class: entity.identifier.clone(),
            properties: iid.chain(tags).chain(fields).collect(),
            ..Metadata::default()
        };
        Object { meta: Arc::new(meta), id: None, shown: None, geometry }
    }
}

/// How many cells lie on top of another.
fn stacked(cells: &[Cell]) -> usize {
    let mut places: Vec<_> = cells.iter().map(|&Cell { at: [x, y], .. }| [y, x]).collect();
    places.sort_unstable();
    places.dedup();
    cells.len() - places.len()
}
