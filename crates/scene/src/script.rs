//! The commands that are still to come.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use jostle::Tick;
use serde::{Deserialize, Serialize, Serializer};

use crate::json::{Command, Cue, GridReference, Reference};

/// Cues, each with its place in the file, which orders those of one tick.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<Cue>")]
pub(crate) struct Script {
    /// The next to start is the last.
    upcoming: Vec<(usize, Cue)>,
    started: BTreeMap<usize, Cue>,
    /// The names that it gives to bodies.
    names: HashSet<String>,
    spawns: bool,
    pub(crate) fills_cells: bool,
    /// The name of each grid that it adds.
    grids: HashSet<Option<String>>,
}

impl Script {
    /// The commands of `tick`, in the order of the file. Those of earlier ticks are dropped.
    pub(crate) fn advance_to(&mut self, tick: Tick) -> Vec<Command> {
        while let Some((place, cue)) = self.upcoming.pop_if(|(_, cue)| cue.tick <= tick) {
            self.started.insert(place, cue);
        }
        let due = self.started.values().filter(|cue| cue.last_tick() >= tick);
        let due = due.map(|cue| cue.command.clone()).collect();
        self.started.retain(|_, cue| cue.last_tick() > tick);
        due
    }

    /// What is left, in the order of the file.
    pub(crate) fn cues(&self) -> impl Iterator<Item = &Cue> {
        let upcoming = self.upcoming.iter().map(|(place, cue)| (place, cue));
        upcoming.chain(&self.started).collect::<BTreeMap<_, _>>().into_values()
    }

    /// Whether one of its commands may bring this body about.
    pub(crate) fn may_define(&self, body: &Reference) -> bool {
        match body {
            Reference::Name(name) => self.names.contains(name),
            Reference::Id(_) => self.spawns,
        }
    }

    pub(crate) fn may_define_grid(&self, grid: &GridReference) -> bool {
        match grid {
            GridReference::Name(name) => self.grids.contains(&Some(name.clone())),
            GridReference::Id(_) => !self.grids.is_empty(),
        }
    }
}

impl From<Vec<Cue>> for Script {
    fn from(cues: Vec<Cue>) -> Self {
        let names = cues.iter().filter_map(|cue| cue.command.keys()?.new_name()).map(String::from).collect();
        let spawns = cues.iter().any(|cue| matches!(cue.command, Command::Spawn { .. }));
        let fills_cells =
            cues.iter().any(|cue| matches!(cue.command, Command::SetCells { .. } | Command::AddGrid { .. }));
        let grid_name = |cue: &Cue| match &cue.command {
            Command::AddGrid { grid } => Some(grid.name.clone()),
            _ => None,
        };
        let grids = cues.iter().filter_map(grid_name).collect();
        let mut upcoming: Vec<_> = cues.into_iter().enumerate().collect();
        upcoming.sort_by_key(|(_, cue)| Reverse(cue.tick));
        Self { upcoming, started: BTreeMap::new(), names, spawns, fills_cells, grids }
    }
}

impl Serialize for Script {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.cues())
    }
}
