//! A scene as a snapshot: the world's own, with the rest attached as JSON.

use std::borrow::Cow;

use jostle::{FileKind, World};
use serde::{Deserialize, Serialize};

use crate::{Director, LoadError, Scene};

/// Tells this crate's attachment from those of other programs.
const TAG: &[u8] = b"jostle-scene\n";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Attachment<'a> {
    history: usize,
    director: Cow<'a, Director>,
}

impl Scene {
    /// A [snapshot](World::snapshot) that also holds the names and what is left of the script.
    ///
    /// ```
    /// use jostle_scene::Scene;
    ///
    /// let scene = Scene::parse(r#"{"format": 1, "bodies": [{"name": "a", "min": [0, 0], "size": [1, 1]}]}"#)?;
    /// let resumed = Scene::from_snapshot(&scene.snapshot())?;
    /// assert!(resumed.director.names().id("a").is_some());
    /// # Ok::<(), jostle_scene::LoadError>(())
    /// ```
    pub fn snapshot(&self) -> Vec<u8> {
        let attachment =
            Attachment { history: self.world.history(), director: Cow::Borrowed(&self.director) };
        let mut bytes = TAG.to_vec();
        serde_json::to_writer(&mut bytes, &attachment).expect("a director always has a JSON form");
        self.world.snapshot_with(&bytes)
    }

    /// Goes on from a snapshot. One that no scene wrote has no names and no script.
    ///
    /// # Errors
    /// If it is truncated, damaged, invalid or newer than this build.
    pub fn from_snapshot(snapshot: &[u8]) -> Result<Self, LoadError> {
        if FileKind::of(snapshot) == Some(FileKind::Recording) {
            return Err(LoadError::new("this is a recording, which can only be replayed"));
        }
        let (mut world, attachment) = World::builder().load_with(snapshot).map_err(LoadError::new)?;
        let Some(json) = attachment.strip_prefix(TAG) else { return Ok(world.into()) };
        let Attachment { history, director } = serde_json::from_slice(json)
            .map_err(|error| LoadError::new(format_args!("cannot read the names and script: {error}")))?;
        world.set_history(history);
        Ok(Self { world, director: director.into_owned() })
    }
}
