//! What can go wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use jostle::Tick;

use crate::json::{GridReference, Reference};

/// Why a scene could not be loaded. It displays as its file, position, key and cause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadError {
    /// The file, if the scene came from one.
    pub file: Option<PathBuf>,
    /// The line and the column, both counted from 1.
    pub position: Option<(usize, usize)>,
    /// The keys and indices that lead to the fault; empty if it concerns the whole file.
    pub key: String,
    /// What is wrong.
    pub cause: String,
}

impl LoadError {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, position: None, key: String::new(), cause: cause.to_string() }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { file: Some(path.to_owned()), ..self }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some((line, column)) = self.position {
            write!(f, "line {line}, column {column}: ")?;
        }
        if !self.key.is_empty() {
            write!(f, "{}: ", self.key)?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for LoadError {}

/// Why a command was not carried out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// The world refused it.
    #[error(transparent)]
    World(#[from] jostle::Error),
    /// The body was removed, or has not been spawned.
    #[error("there is no body {0}")]
    NoSuchBody(Reference),
    /// Another body has that name, or another grid.
    #[error("the name {0:?} is taken")]
    NameTaken(String),
    /// A body's keys do not make one box.
    #[error("{0}")]
    NoBox(&'static str),
    /// The body arrived, but the world refused the `chase`, `ignore` or `attach` of one that was waiting for it.
    #[error("body {waiter} refers to this one, but {cause}")]
    #[non_exhaustive]
    Link {
        /// The body that was waiting.
        waiter: Reference,
        /// What the world said.
        cause: jostle::Error,
    },
    /// The grid was removed, or has not been added.
    #[error("there is no grid {0}")]
    NoSuchGrid(GridReference),
    /// One of a new grid's `kinds` or `fills` was refused.
    #[error("{list}[{index}]: {cause}")]
    #[non_exhaustive]
    InGrid {
        /// Which of the two lists.
        list: &'static str,
        /// Where in it.
        index: usize,
        /// Why.
        cause: Box<CommandError>,
    },
}

/// A command of the script that failed while the scene ran.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScriptError {
    /// The tick before whose step it was due.
    pub tick: Tick,
    /// Its `do`.
    pub command: &'static str,
    /// The body that it acts on, if any.
    pub body: Option<Reference>,
    /// Why it failed.
    pub cause: CommandError,
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}: `{}`", self.tick, self.command)?;
        if let Some(body) = &self.body {
            write!(f, " of body {body}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for ScriptError {}
