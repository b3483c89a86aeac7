//! The text of a scene file, and places in it.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::Deserialize;

use crate::LoadError;

const MAX_BYTES: u64 = 512 << 20;

pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, LoadError> {
    // A snapshot's header has four zeros in a row, and text in any encoding has not.
    if bytes.windows(4).take(32).any(|run| run == [0; 4]) {
        return Err(LoadError::new("this is not text; it is a damaged snapshot, or some other kind of file"));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(Source(&text).error(&text[at..], "", "this is not UTF-8; save the file as UTF-8"));
    }
    Ok(text)
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let within_limit = |length| match length {
        ..=MAX_BYTES => Ok(()),
        _ => Err(io::Error::other(format!("the file passes the limit of {} MiB", MAX_BYTES >> 20))),
    };
    let file = File::open(path)?;
    within_limit(file.metadata()?.len())?;
    // A pipe has no length until it has been read.
    let mut bytes = Vec::new();
    within_limit(file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// The whole text. Each `part` given to its methods is a slice of it, and so knows its own place.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a>(pub(crate) &'a str);

impl<'a> Source<'a> {
    /// Reads `part`, which is the value at `key`.
    pub(crate) fn parse<T: Deserialize<'a>>(self, part: &'a str, key: impl Display) -> Result<T, LoadError> {
        serde_json::from_str(part).map_err(|error| {
            // Following the path is slow, so only what has failed is read again with it.
            let again =
                serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(part));
            let path = again.err().map(|error| error.path().to_string()).unwrap_or_default();
            let key = format!("{key}.{path}");
            self.error(rest_at(part, &error), key.trim_matches(['.', '?']), describe(&error))
        })
    }

    /// An error at the start of `part`.
    pub(crate) fn error(self, part: &str, key: impl Display, cause: impl Display) -> LoadError {
        let before = &self.0[..part.as_ptr().addr() - self.0.as_ptr().addr()];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        LoadError { position: Some((line, column)), key: key.to_string(), ..LoadError::new(cause) }
    }
}

/// What is left of `part` from the last character that the parser took.
fn rest_at<'a>(part: &'a str, error: &serde_json::Error) -> &'a str {
    let lines_before = part.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    &part[part.floor_char_boundary(offset)..]
}

/// The parser's message without its position, which counts from the start of the part.
fn describe(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    let message = message.strip_suffix(&position).unwrap_or(&message);
    if error.is_data() { message.to_owned() } else { format!("malformed JSON: {message}") }
}
