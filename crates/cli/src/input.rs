//! What there is to run: a scene file, a snapshot, a map or a stress scene.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, value_parser};
use jostle::World;
use jostle_scene::{Scene, stress};

use crate::map::{Dropped, MapOptions};
use crate::remarks::Remarks;

pub(crate) const DEFAULT_BODIES: u32 = 10_000;
pub(crate) const DEFAULT_SEED: u64 = 1;
pub(crate) const MAX_BODIES: i64 = 4_000_000;

#[derive(Args)]
pub(crate) struct Input {
    /// A scene file, a snapshot, a Tiled or LDtk map, or `stress:NAME`, for a scene of `jostle bench`
    #[arg(value_name = "FILE", required = true)]
    file: Option<PathBuf>,
    /// Moving boxes in a stress scene [default: 10000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_BODIES))]
    bodies: Option<u32>,
    /// Boxes to drop into a map's free space
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=MAX_BODIES))]
    drop: Option<u32>,
    /// Chooses the random numbers of a stress scene or of --drop [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    map: MapOptions,
}

impl Input {
    /// For a command that has made FILE optional.
    pub(crate) fn load_if_given(&self) -> Result<Option<(Scene, Remarks)>> {
        let has_flags = self.bodies.is_some() || self.seed.is_some() || self.has_map_flags();
        (self.file.is_some() || has_flags).then(|| self.load_with_remarks()).transpose()
    }

    pub(crate) fn load(&self) -> Result<Scene> {
        self.load_with_remarks().map(|(scene, _)| scene)
    }

    fn load_with_remarks(&self) -> Result<(Scene, Remarks)> {
        let path = self.file.as_ref().context("--bodies, --seed and the flags of maps need a FILE")?;
        let (file, seed) = (path.display(), self.seed.unwrap_or(DEFAULT_SEED));
        let no_map_flags = || {
            ensure!(!self.has_map_flags(), "{file} is not a map: it takes no --drop, --level or selector");
            Ok(())
        };
        if let Some(name) = path.to_str().and_then(|file| file.strip_prefix("stress:")) {
            no_map_flags()?;
            return Ok((
                stress_scene(name, self.bodies.unwrap_or(DEFAULT_BODIES), seed)?,
                Remarks::default(),
            ));
        }
        ensure!(
            self.bodies.is_none(),
            "--bodies is for stress scenes, and {file} is a file; maps take --drop"
        );
        ensure!(self.seed.is_none() || self.drop.is_some(), "--seed is for stress scenes and --drop");
        if jostle_level::is_map(path) {
            return self.map.load(path, self.drop.map(|count| Dropped { count, seed }));
        }
        let scene = Scene::read(path)?;
        no_map_flags()?;
        Ok((scene, Remarks::default()))
    }

    fn has_map_flags(&self) -> bool {
        self.drop.is_some() || self.map != MapOptions::default()
    }
}

pub(crate) fn stress_scene(name: &str, bodies: u32, seed: u64) -> Result<Scene> {
    let names = || stress::all().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
    let recipe =
        stress::named(name).ok_or_else(|| anyhow!("{name:?} is not a stress scene: use {}", names()))?;
    Ok(recipe(bodies, seed).build(World::builder())?.into())
}
