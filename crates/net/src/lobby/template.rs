//! What new rooms are made from.

use jostle::World;
use jostle_scene::{Director, Scene};

use crate::base::refusal::Refusal;
use crate::base::settings::Settings;
use crate::base::source::Source;
use crate::room::door::Terms;
use crate::room::saved::Saved;
use crate::room::settings::ResolvedSettings;

#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub(super) world: World,
    director: Director,
    pub(crate) settings: Settings,
    sources: Vec<Source>,
}

impl Template {
    pub(crate) fn new(scene: Scene, settings: Settings, sources: Vec<Source>) -> Self {
        Self { world: scene.world, director: scene.director, settings, sources }
    }

    /// The same, with `settings` over its own.
    pub(crate) fn with(&self, settings: Settings) -> Self {
        Self { settings: settings.or(&self.settings), ..self.clone() }
    }

    pub(crate) fn into_room(self) -> (World, Saved) {
        let Self { world, director, settings, sources } = self;
        let mut saved = Saved::new(director, settings);
        saved.sources = sources;
        (world, saved)
    }

    /// Whether a room would take its settings.
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let checked = ResolvedSettings::new(&self.settings, &self.world)
            .and_then(|_| Terms::of(&self.settings).check());
        checked.map_err(Refusal::impossible)
    }
}
