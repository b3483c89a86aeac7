//! From a Tiled or LDtk map to a scene.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use jostle::{Body, BodyId, DVec2, World};
use jostle_level::{Grid, Import, Level, Piece, Selector, SpawnPoint, TileSlope};
use jostle_scene::Scene;

use crate::remarks::Remarks;
use crate::terminal::note;

/// In tiles a second squared.
const GRAVITY: f64 = 20.0;
/// How many tiles a dropped box may stray from the level before it is removed.
const MARGIN: f64 = 8.0;
/// A map with a name for every wall would fill the screen.
const MOST_HINTS: usize = 20;

/// Which parts of a map to take.
#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Maps (a SELECTOR is layer:NAME, layer:NAME=VALUE, property:NAME, has:NAME, \
                         class:NAME, name:NAME, tile:[TILESET:]1,4-7 or shapes[:LAYER])")]
pub(crate) struct MapOptions {
    /// What blocks from every side [default: whatever is plainly meant as solid]
    #[arg(long, value_name = "SELECTOR")]
    solid: Vec<Selector>,
    /// What blocks only from above
    #[arg(long, value_name = "SELECTOR")]
    one_way: Vec<Selector>,
    /// What blocks nothing, and reports what enters it
    #[arg(long, value_name = "SELECTOR")]
    sensor: Vec<Selector>,
    /// Spawn points, which become named sensors, and where `serve` starts players
    #[arg(long, value_name = "SELECTOR")]
    spawn: Vec<Selector>,
    /// Tiles that each stay a body of their own
    #[arg(long, value_name = "SELECTOR")]
    unmerged: Vec<Selector>,
    /// Tiles that are solid up to these heights, from 0 to 1, at their left and right edges
    #[arg(long, value_name = "SELECTOR=L,R")]
    slope: Vec<TileSlope>,
    /// Turn polygons, polylines, ellipses and turned rectangles into boxes and slopes
    #[arg(long)]
    polygons: bool,
    /// Let --solid take tile objects
    #[arg(long)]
    tile_objects: bool,
    /// Both of those, and pick ledges and solid objects too [default: on if no selector is given, except to --slope]
    #[arg(long)]
    auto: bool,
    /// Make a tile grid of each layer's tiles, so that `set_cells` can change any one
    #[arg(long)]
    grid: bool,
    /// A file of these flags, for all of a game's maps
    #[arg(long, value_name = "F")]
    selectors: Option<PathBuf>,
    /// One level of an LDtk project, or one map of a Tiled world [default: all of them]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
}

/// Boxes to drop into a map's free space.
#[derive(Clone, Copy)]
pub(crate) struct Dropped {
    pub(crate) count: u32,
    pub(crate) seed: u64,
}

impl MapOptions {
    /// Reads the map, and says what was picked and what was left out.
    pub(crate) fn load(&self, path: &Path, dropped: Option<Dropped>) -> Result<(Scene, Remarks)> {
        let level = self.import()?.read(path)?;
        report(&level);
        scene(&level, dropped).with_context(|| path.display().to_string())
    }

    fn import(&self) -> Result<Import> {
        let mut import = self.selectors.iter().try_fold(Import::new(), Import::selectors_file)?;
        import = self.level.iter().fold(import, Import::level);
        import = self.solid.iter().cloned().fold(import, Import::solid);
        import = self.one_way.iter().cloned().fold(import, Import::one_way);
        import = self.sensor.iter().cloned().fold(import, Import::sensor);
        import = self.spawn.iter().cloned().fold(import, Import::spawn);
        import = self.unmerged.iter().cloned().fold(import, Import::unmerged);
        import = self.slope.iter().cloned().fold(import, Import::slope);
        if self.polygons {
            import = import.polygons();
        }
        if self.tile_objects {
            import = import.tile_objects();
        }
        if self.grid {
            import = import.grid();
        }
        Ok(if self.auto || !import.has_roles() { import.auto() } else { import })
    }
}

fn report(level: &Level) {
    let solid = level.picked().iter().map(|selector| format!("--solid '{selector}'"));
    let one_way = level.picked_one_way().iter().map(|selector| format!("--one-way '{selector}'"));
    let flags: Vec<_> = solid.chain(one_way).collect();
    if !flags.is_empty() {
        note(format_args!("picked {}", flags.join(" ")));
    }
    if !level.skipped().is_empty() {
        note(format_args!("skipped what is not a box: {}", level.skipped()));
    }
    level.hints().iter().take(MOST_HINTS).for_each(note);
    if level.hints().len() > MOST_HINTS {
        note(format_args!("and {} more hints", level.hints().len() - MOST_HINTS));
    }
    if level.pieces().is_empty() && level.grids().is_empty() {
        note("warning: the selectors gave no boxes");
    }
}

fn scene(level: &Level, dropped: Option<Dropped>) -> Result<(Scene, Remarks)> {
    let tile = level.tile_size().min_element();
    let boxes = dropped.map_or(Ok(Vec::new()), |it| level.scatter(it.count, it.seed)).context("--drop")?;
    let markers: Vec<_> = level.spawn_points().iter().map(marker).collect();

    let mut builder = World::builder().gravity([0.0, GRAVITY * tile]);
    if !boxes.is_empty() {
        let cells = level.grids().iter().flat_map(Grid::pieces).map(|piece| piece.to_body());
        let everything = level
            .pieces()
            .iter()
            .map(Piece::to_body)
            .chain(cells)
            .chain(markers.iter().chain(&boxes).copied());
        let (min, max) = everything.fold((DVec2::MAX, DVec2::MIN), |(min, max), body| {
            (min.min(body.min), max.max(body.min + body.size))
        });
        builder = builder.bounds((min - MARGIN * tile).floor(), (max - min + 2.0 * MARGIN * tile).ceil());
    }
    let mut scene = Scene::from(builder.build()?);

    let pieces = level.spawn(&mut scene.world)?;
    for (id, name) in pieces.grids() {
        scene.director.set_grid_name(&scene.world, id, name)?;
    }
    let (mut namer, mut remarks) = (Namer::default(), Remarks::default());
    for ((id, _), grid) in pieces.grids().zip(level.grids()) {
        for (kind, piece) in (0..).zip(&grid.kinds) {
            remarks.entry(&piece.source).into_iter().for_each(|it| it.cell_kinds.push((id.get(), kind)));
        }
    }
    for (id, piece) in pieces.iter() {
        remarks.entry(&piece.source).into_iter().for_each(|it| it.bodies.push(id.get()));
    }
    for (point, marker) in level.spawn_points().iter().zip(markers) {
        let id = scene.world.spawn(marker)?;
        namer.name(&mut scene, id, &point.name)?;
        remarks.spawns.push((marker.min + marker.size / 2.0).into());
        remarks.entry(&point.source).into_iter().for_each(|it| it.bodies.push(id.get()));
    }
    for (id, name) in pieces.iter().filter_map(|(id, piece)| Some((id, piece.source.name()?))) {
        namer.name(&mut scene, id, name)?;
    }
    let mut rng = fastrand::Rng::with_seed(dropped.map_or(0, |it| it.seed));
    for body in boxes {
        // A little drift and bounce make heaps of what would be tidy columns.
        let drift = f64::from(rng.i8(-100..=100)) / 50.0 * tile;
        scene.world.spawn(body.velocity([drift, 0.0]).restitution(0.2).friction(0.5))?;
    }
    Ok((scene, remarks))
}

/// A sensor around a spawn point's turned box, or of the smallest size if it has none.
fn marker(point: &SpawnPoint) -> Body {
    let (min, size) = point.bounds();
    Body::fixed(min, size.max(DVec2::splat(0.001))).sensor()
}

/// Maps repeat their names and scenes may not, so the second `coin` becomes `coin#2`.
#[derive(Default)]
struct Namer<'a>(HashMap<&'a str, u64>);

impl<'a> Namer<'a> {
    fn name(&mut self, scene: &mut Scene, id: BodyId, wanted: &'a str) -> Result<()> {
        let count = self.0.entry(wanted).or_insert(1);
        let mut name = wanted.to_owned();
        while scene.director.names().id(&name).is_some() {
            *count += 1;
            name = format!("{wanted}#{count}");
        }
        Ok(scene.director.set_name(&mut scene.world, id, &name)?)
    }
}
