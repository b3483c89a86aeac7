//! What can go wrong, and where.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use super::selector::Selector;

/// Why a level could not be read. Every message starts with the level's path.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The level file cannot be read.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The level file.
        path: PathBuf,
        /// What stopped the reading.
        cause: io::Error,
    },
    /// The file, or one that it refers to, is malformed, unsupported or past a limit.
    #[error("{}: {message}", path.display())]
    #[non_exhaustive]
    Invalid {
        /// The level file.
        path: PathBuf,
        /// The place, from the outside in, and then the cause.
        message: String,
    },
    /// A selector selects nothing.
    #[error("{}: `{selector}` selects nothing; {}", path.display(), offer(choices))]
    #[non_exhaustive]
    NoMatch {
        /// The level file.
        path: PathBuf,
        /// The selector at fault.
        selector: Selector,
        /// The selectors that would select something.
        choices: Vec<Selector>,
    },
    /// A slope's selector selects no tile, tile object or IntGrid cell.
    #[error("{}: `{selector}` selects no tile to make a slope of; {}", path.display(), offer(choices))]
    #[non_exhaustive]
    NoTiles {
        /// The level file.
        path: PathBuf,
        /// The selector at fault.
        selector: Selector,
        /// The selectors that would select a tile.
        choices: Vec<Selector>,
    },
    /// No solid selector was given, and nothing in the file is plainly solid.
    #[error("{}: nothing is plainly solid, so give a solid selector; {}", path.display(), offer(choices))]
    #[non_exhaustive]
    NoSolids {
        /// The level file.
        path: PathBuf,
        /// The selectors that would select something.
        choices: Vec<Selector>,
    },
    /// No level, or more than one, has the name that was asked for.
    #[error("{}: `{name}` does not name one level; {}", path.display(), offer(choices))]
    #[non_exhaustive]
    NoLevel {
        /// The level file.
        path: PathBuf,
        /// The name at fault.
        name: String,
        /// The names that the file has.
        choices: Vec<String>,
    },
}

fn offer(choices: &[impl Display]) -> String {
    const SHOWN: usize = 60;
    let shown: Vec<_> = choices.iter().take(SHOWN).map(|choice| format!("`{choice}`")).collect();
    match choices.len() {
        0 => "the file has nothing to choose from".to_owned(),
        1..=SHOWN => format!("the choices are {}", shown.join(", ")),
        all => format!("the choices are {} and {} more", shown.join(", "), all - SHOWN),
    }
}

/// An error in a file's content. It gathers its place on the way up to becoming an [`Error`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct ContentError(String);

impl ContentError {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    pub(crate) fn in_file(self, path: &Path) -> Error {
        Error::Invalid { path: path.to_owned(), message: self.0 }
    }
}

impl From<serde_json::Error> for ContentError {
    fn from(error: serde_json::Error) -> Self {
        if error.is_data() { Self::new(error) } else { Self(format!("malformed JSON: {error}")) }
    }
}

pub(crate) type Result<T, E = ContentError> = std::result::Result<T, E>;

pub(crate) trait Within<T> {
    /// Puts a place in front of the error's message.
    fn within<P: Display>(self, place: impl FnOnce() -> P) -> Result<T>;
}

impl<T, E: Display> Within<T> for Result<T, E> {
    fn within<P: Display>(self, place: impl FnOnce() -> P) -> Result<T> {
        self.map_err(|cause| ContentError(format!("{}: {cause}", place())))
    }
}

/// Returns early with a formatted [`ContentError`].
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::base::error::ContentError::new(format_args!($($message)*)))
    };
}
pub(crate) use bail;
