//! From a Tiled or LDtk map to a scene.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use clap::Args;
use jostle::{Body, BodyId, DVec2, World};
use jostle_level::{Import, Level, Piece, Selector, SpawnPoint};
use jostle_scene::Scene;

use crate::terminal::note;

/// In tiles a second squared.
const GRAVITY: f64 = 20.0;
/// How many tiles a dropped box may stray from the level before it is removed.
const MARGIN: f64 = 8.0;

/// Which parts of a map to take.
#[derive(Args, Default, PartialEq)]
#[command(
    next_help_heading = "Maps (a SELECTOR is layer:NAME, layer:NAME=VALUE, property:NAME, class:NAME, \
                               name:NAME or shapes)"
)]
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
    /// Spawn points, which become named sensors
    #[arg(long, value_name = "SELECTOR")]
    spawn: Vec<Selector>,
    /// Tiles that each stay a body of their own
    #[arg(long, value_name = "SELECTOR")]
    unmerged: Vec<Selector>,
    /// One level of an LDtk project [default: all of them]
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
    /// Reads the map, and says what was picked and what was skipped.
    pub(crate) fn load(&self, path: &Path, dropped: Option<Dropped>) -> Result<Scene> {
        let level = self.import().read(path)?;
        if !level.picked().is_empty() {
            let flags: Vec<_> =
                level.picked().iter().map(|selector| format!("--solid '{selector}'")).collect();
            note(format_args!("picked {}", flags.join(" ")));
        }
        if !level.skipped().is_empty() {
            note(format_args!("skipped what is not a box: {}", level.skipped()));
        }
        if level.pieces().is_empty() {
            note("warning: the selectors gave no boxes");
        }
        scene(&level, dropped).with_context(|| path.display().to_string())
    }

    fn import(&self) -> Import {
        let mut import = self.level.iter().fold(Import::new(), Import::level);
        import = self.solid.iter().cloned().fold(import, Import::solid);
        import = self.one_way.iter().cloned().fold(import, Import::one_way);
        import = self.sensor.iter().cloned().fold(import, Import::sensor);
        import = self.spawn.iter().cloned().fold(import, Import::spawn);
        self.unmerged.iter().cloned().fold(import, Import::unmerged)
    }
}

fn scene(level: &Level, dropped: Option<Dropped>) -> Result<Scene> {
    let tile = level.tile_size().min_element();
    let boxes = dropped.map_or(Ok(Vec::new()), |it| level.scatter(it.count, it.seed)).context("--drop")?;
    let markers: Vec<_> = level.spawn_points().iter().map(marker).collect();

    let mut builder = World::builder().gravity([0.0, GRAVITY * tile]);
    if !boxes.is_empty() {
        let everything =
            level.pieces().iter().map(Piece::to_body).chain(markers.iter().chain(&boxes).copied());
        let (min, max) = everything.fold((DVec2::MAX, DVec2::MIN), |(min, max), body| {
            (min.min(body.min), max.max(body.min + body.size))
        });
        builder = builder.bounds((min - MARGIN * tile).floor(), (max - min + 2.0 * MARGIN * tile).ceil());
    }
    let mut scene = Scene::from(builder.build()?);

    let pieces = level.spawn(&mut scene.world)?;
    let mut namer = Namer::default();
    for (point, marker) in level.spawn_points().iter().zip(markers) {
        let id = scene.world.spawn(marker)?;
        namer.name(&mut scene, id, &point.name)?;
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
    Ok(scene)
}

/// A sensor on a spawn point's box, or of the smallest size if it has none.
fn marker(point: &SpawnPoint) -> Body {
    Body::fixed(point.min, point.size.max(DVec2::splat(0.001))).sensor()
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
