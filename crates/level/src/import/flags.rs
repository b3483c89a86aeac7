//! A game's selectors, kept as the flags of `jostle import` in one file.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use super::Import;
use crate::base::error::Error;
use crate::formats::files;

/// A line of a selectors file that cannot be understood.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct FlagsError {
    /// The line at fault, counted from 1.
    pub line: usize,
    /// What is wrong with it.
    pub message: String,
}

impl Import {
    /// Adds the selectors that a game keeps in a file, as [`selectors`](Self::selectors) does.
    ///
    /// # Errors
    /// If the file is unreadable, or a line of it malformed.
    pub fn selectors_file(self, path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = files::read(path).map_err(|cause| Error::Io { path: path.to_owned(), cause })?;
        self.selectors(&text)
            .map_err(|error| Error::Invalid { path: path.to_owned(), message: error.to_string() })
    }

    /// Adds selectors that are written as flags of `jostle import`, with a shell's quotes and `#` comments.
    ///
    /// They serve all of a game's maps, so one that selects nothing gives a [`Hint`](crate::Hint) and no error.
    ///
    /// ```
    /// let import = jostle_level::Import::new().selectors(
    ///     "--solid layer:Ground --one-way class:plank
    ///      --slope tile:cave:2=0,1
    ///      --sensor 'layer:Deep water'  # Not in every map.",
    /// )?;
    /// assert_eq!(import.read("tests/fixtures/cave.tmx")?.hints().len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a line is malformed.
    pub fn selectors(self, flags: &str) -> Result<Self, FlagsError> {
        let flags = flags.trim_start_matches('\u{feff}');
        let mut lines = (1..).zip(flags.lines().flat_map(|line| line.split('\r')));
        lines.try_fold(self, |import, (line, text)| {
            import.line(text).map_err(|message| FlagsError { line, message })
        })
    }

    fn line(mut self, text: &str) -> Result<Self, String> {
        // A command that is pasted from a script may still have its continuation marks.
        let text = text.trim().trim_end_matches('\\');
        let mut words = shlex::split(text).ok_or("a quote is not closed")?.into_iter();
        while let Some(word) = words.next() {
            let (flag, joined) =
                word.split_once('=').map_or((&*word, None), |(flag, value)| (flag, Some(value)));
            let mut value = || {
                joined.map(str::to_owned).or_else(|| words.next()).ok_or(format!("`{flag}` needs a value"))
            };
            match (flag.to_ascii_lowercase().as_str(), joined) {
                ("--solid", _) => self.shared.solid.push(parse(&value()?)?),
                ("--one-way", _) => self.shared.one_way.push(parse(&value()?)?),
                ("--sensor", _) => self.shared.sensor.push(parse(&value()?)?),
                ("--spawn", _) => self.shared.spawn.push(parse(&value()?)?),
                ("--unmerged", _) => self.shared.unmerged.push(parse(&value()?)?),
                ("--slope", _) => self.shared.slopes.push(parse(&value()?)?),
                ("--polygons", None) => self = self.polygons(),
                ("--tile-objects", None) => self = self.tile_objects(),
                ("--grid", None) => self = self.grid(),
                ("--auto", None) => self = self.auto(),
                _ => {
                    return Err(format!(
                        "`{word:.40}` is not one of {FLAGS}; a name with spaces needs quotes"
                    ));
                }
            }
        }
        Ok(self)
    }
}

const FLAGS: &str = "--solid, --one-way, --sensor, --spawn, --unmerged, --slope, --polygons, --tile-objects, --grid and --auto";

fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: T::Err| error.to_string())
}
