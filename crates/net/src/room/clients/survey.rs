//! The tile grids of a frame. The tick only clones them, and the first client to look finds what has changed.

use std::sync::{Arc, Mutex, OnceLock};

use jostle::{TileGrid, World};
use jostle_protocol::Terrain;

use crate::base::sync::lock;

/// Makes a room's surveys, each of which starts from the last that was looked at.
#[derive(Debug, Default)]
pub(crate) struct Surveyor {
    latest: Option<Arc<Mutex<Terrain>>>,
}

impl Surveyor {
    pub(crate) fn survey(&mut self, world: &World) -> Survey {
        self.latest = (!world.grids().is_empty()).then(|| self.latest.take().unwrap_or_default());
        Survey { grids: world.grids().to_vec(), latest: self.latest.clone(), terrain: OnceLock::new() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Survey {
    grids: Vec<TileGrid>,
    /// `None` if there are no grids.
    latest: Option<Arc<Mutex<Terrain>>>,
    terrain: OnceLock<Terrain>,
}

impl Survey {
    pub(crate) fn has_grids(&self) -> bool {
        !self.grids.is_empty()
    }

    pub(crate) fn terrain(&self) -> &Terrain {
        let catch_up = |latest: &Mutex<Terrain>| {
            let mut latest = lock(latest);
            latest.follow(&self.grids);
            latest.clone()
        };
        self.terrain.get_or_init(|| self.latest.as_deref().map(catch_up).unwrap_or_default())
    }
}
