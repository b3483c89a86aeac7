//! A world together with its names and script.

use std::io::{self, Write};
use std::path::Path;

use jostle::{FileKind, World};

use crate::json::Answer;
use crate::{Director, LoadError, ScriptError, load, source, write};

/// A world and the [`Director`] that plays its script.
///
/// A loaded world runs in the rayon pool of whoever steps it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The bodies.
    pub world: World,
    /// Their names, and the commands that are still to come.
    pub director: Director,
}

impl Scene {
    /// Loads a scene file or a [snapshot](Self::snapshot).
    ///
    /// # Errors
    /// If it cannot be read or is past a limit, and those of [`parse`](Self::parse) and
    /// [`from_snapshot`](Self::from_snapshot).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let load = |bytes: Vec<u8>| match FileKind::of(&bytes) {
            Some(_) => Self::from_snapshot(&bytes),
            None => Self::parse(&source::decode(&bytes)?),
        };
        source::read(path).map_err(LoadError::new).and_then(load).map_err(|error| error.in_file(path))
    }

    /// Loads a scene from the text of its file.
    ///
    /// # Errors
    /// If it is malformed, if the world refuses a body, or if it refers to a body that it never defines.
    pub fn parse(text: &str) -> Result<Self, LoadError> {
        load::scene(text)
    }

    /// Applies the next tick's commands and steps the world. Gives their answers, in order.
    ///
    /// # Errors
    /// If a command fails; the world is then not stepped.
    pub fn step(&mut self) -> Result<Vec<Answer>, ScriptError> {
        let answers = self.director.apply_script(&mut self.world)?;
        self.world.step();
        Ok(answers)
    }

    /// Writes the present state as a scene file with no script, one body a line, in spawn order.
    ///
    /// ```
    /// use jostle::{Body, World};
    /// use jostle_scene::Scene;
    ///
    /// let mut world = World::builder().build()?;
    /// world.spawn(Body::fixed([0, 0], [8, 1]))?;
    ///
    /// let mut file = Vec::new();
    /// Scene::from(world).write(&mut file)?;
    /// assert!(String::from_utf8(file)?.contains(r#"{"kind":"static","min":[0,0],"size":[8,1]}"#));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of `out`, which should be buffered.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        write::scene(&self.world, self.director.names(), &mut out)
    }
}

/// A scene with no names and no script.
impl From<World> for Scene {
    fn from(world: World) -> Self {
        Self { world, director: Director::default() }
    }
}
