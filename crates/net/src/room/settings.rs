//! The defaults that fit a room's world, and the range of each setting.

use jostle::{Aabb, Body, BodyRef, DVec2, Kind, TileGrid, World};
use jostle_protocol::{Area, Movement};
use jostle_scene::json;

use crate::base::settings::Settings;

/// What a client sees until the rules say otherwise.
pub(crate) const FIRST_SIGHT: u32 = 1;
/// The least size of a body.
const THINNEST: f64 = 0.001;
/// A piece of an outline is a sliver under this share of the thickest body.
const SLIVER: f64 = 1.0 / 32.0;

/// A room's [`Settings`], checked and complete, less those that can change, which its door has.
#[derive(Debug)]
pub(crate) struct ResolvedSettings {
    pub(crate) open: Option<bool>,
    pub(crate) player: Body,
    pub(crate) spawns: Vec<[f64; 2]>,
    pub(crate) extent: Area,
    pub(crate) view: [f64; 2],
    pub(crate) update_rate: f64,
    pub(crate) quantum: f64,
    pub(crate) movement: Option<Movement>,
    pub(crate) linger: f64,
    pub(crate) history: usize,
    pub(crate) end_when_empty: Option<f64>,
    pub(crate) needs_backend: bool,
    pub(crate) spectator_sight: u32,
}

impl ResolvedSettings {
    pub(crate) fn new(settings: &Settings, world: &World) -> Result<Self, String> {
        let player = player(settings.player.clone().unwrap_or_default(), world)
            .map_err(|cause| format!("the setting `player`: {cause}"))?;
        let fitting_quantum = (player.size.min_element() / 100.0).log2().round().exp2();
        let resolved = Self {
            open: settings.open,
            player,
            spawns: settings.spawns.clone().unwrap_or_default(),
            extent: settings.extent.unwrap_or_else(|| extent(world, player.size)),
            view: settings.view.unwrap_or([48.0, 32.0].map(|heights| (heights * player.size.y).min(4e9))),
            update_rate: settings.update_rate.unwrap_or(20.0),
            quantum: settings.quantum.unwrap_or(fitting_quantum),
            movement: settings.movement.unwrap_or(Some(Movement::fitting(player.size.y, world.gravity()))),
            linger: settings.linger.unwrap_or(30.0),
            history: settings.history.unwrap_or(0),
            end_when_empty: settings.end_when_empty,
            needs_backend: settings.needs_backend == Some(true),
            spectator_sight: settings.spectator_sight.unwrap_or(FIRST_SIGHT),
        };
        resolved.check().map(|()| resolved)
    }

    /// The settings that give these whatever has become of the world.
    pub(crate) fn to_settings(&self) -> Settings {
        let mut player = json::Body::describing(&self.player, json::Reference::Id);
        player.min = None;
        Settings {
            open: self.open,
            player: Some(player),
            spawns: Some(self.spawns.clone()),
            extent: Some(self.extent),
            view: Some(self.view),
            update_rate: Some(self.update_rate),
            quantum: Some(self.quantum),
            movement: Some(self.movement),
            linger: Some(self.linger),
            history: Some(self.history),
            end_when_empty: self.end_when_empty,
            needs_backend: Some(self.needs_backend),
            spectator_sight: Some(self.spectator_sight),
            ..Settings::default()
        }
    }

    pub(crate) fn ticks_between_updates(&self, world: &World) -> u64 {
        ((world.tick_rate() / self.update_rate).round() as u64).max(1)
    }

    fn check(&self) -> Result<(), String> {
        within("spawns", self.spawns.as_flattened(), -1e9, 1e9)?;
        within("extent", &self.extent.min, -1e9, 1e9)?;
        within("extent", &self.extent.size, 0.0, 2e9)?;
        within("view", &self.view, 0.0, 4e9)?;
        within("update_rate", &[self.update_rate], 0.1, 1000.0)?;
        within("quantum", &[self.quantum], 1e-6, 1e9)?;
        within("linger", &[self.linger], 0.0, 86_400.0)?;
        within("history", &[self.history as f64], 0.0, 600.0)?;
        within("end_when_empty", self.end_when_empty.as_slice(), 0.0, 1e9)?;
        self.movement.map_or(Ok(()), check_movement)
    }
}

pub(crate) fn check_movement(rules: Movement) -> Result<(), String> {
    within(
        "movement",
        &[rules.speed, rules.acceleration, rules.air_acceleration, rules.jump_speed],
        0.0,
        1e18,
    )
}

pub(crate) fn within(name: &str, values: &[f64], least: f64, most: f64) -> Result<(), String> {
    let stray = values.iter().find(|value| !(least..=most).contains(*value));
    stray.map_or(Ok(()), |value| {
        Err(format!("the setting `{name}` must be from {least} to {most}, not {value}"))
    })
}

/// A player's body at the origin.
fn player(mut keys: json::Body, world: &World) -> Result<Body, Box<dyn std::error::Error>> {
    if keys.min.is_some() || keys.center.is_some() || keys.name.is_some() {
        return Err("it takes no `min`, `center` or `name`".into());
    }
    keys.min = Some([0.0; 2]);
    keys.size.get_or_insert_with(|| [typical_size(world); 2]);
    let body = keys.to_body(|_| None)?;
    World::builder().tick_rate(world.tick_rate()).build()?.spawn(body)?;
    Ok(body)
}

/// The median height of the dynamic bodies or, in a bare level, a little under its smallest piece or cell.
fn typical_size(world: &World) -> f64 {
    let dynamic = world.bodies().filter(|body| body.kind() == Kind::Dynamic);
    let mut heights: Vec<_> = dynamic.map(|body| body.size().y).collect();
    heights.sort_unstable_by(f64::total_cmp);
    let cells = world.grids().iter().map(|grid| grid.cell_size().min_element());
    let tile = || cells.chain(smallest_piece(world)).reduce(f64::min).map(|size| size * 0.75);
    heights.get(heights.len() / 2).copied().or_else(tile).unwrap_or(1.0).max(THINNEST)
}

/// The least thickness of a body. Outlines come as slopes, slivers and lines, whose thickness tells nothing of a
/// level's scale: there a line counts by its length, and a sliver not at all.
fn smallest_piece(world: &World) -> Option<f64> {
    let sizes = || world.bodies().map(BodyRef::size);
    let is_line = |size: DVec2| size.min_element() <= THINNEST;
    let has_outlines = world.bodies().any(|body| is_line(body.size()) || body.slope().is_some());
    let thickest = sizes().map(DVec2::min_element).reduce(f64::max)?;
    let least = if has_outlines { thickest * SLIVER } else { 0.0 };
    let measure = |size: DVec2| if is_line(size) { size.max_element() } else { size.min_element() };
    sizes().map(measure).filter(|&size| size >= least).reduce(f64::min)
}

fn extent(world: &World, player: DVec2) -> Area {
    let grids = world.grids().iter().filter_map(TileGrid::bounds);
    match world.bounds().or_else(|| world.bodies().map(BodyRef::aabb).chain(grids).reduce(Aabb::hull)) {
        Some(all) => Area { min: all.min.to_dvec2().into(), size: all.size().to_dvec2().into() },
        None => Area { min: (player * -10.0).into(), size: (player * 20.0).into() },
    }
}
