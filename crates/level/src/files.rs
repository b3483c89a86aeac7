//! Reading a level file and the files that it refers to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::{Result, Within};
use crate::limits::{FILE_BYTES, Quota};

/// The whole text of a file.
pub(crate) fn read(path: &Path) -> io::Result<String> {
    if fs::metadata(path)?.len() > FILE_BYTES {
        return Err(io::Error::other(format!("the file passes the limit of {} MiB", FILE_BYTES >> 20)));
    }
    read_start(path, FILE_BYTES)
}

/// The text in the first `length` bytes of a file.
pub(crate) fn read_start(path: &Path, length: u64) -> io::Result<String> {
    // Checked before opening, which would wait for ever on a pipe.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Where a path that is written in the file `from` leads.
pub(crate) fn resolve(from: &Path, reference: &str) -> PathBuf {
    from.with_file_name("").join(reference.replace('\\', "/"))
}

/// Reads referenced files, up to a total size.
pub(crate) struct References(Quota);

impl References {
    pub(crate) fn new() -> Self {
        Self(Quota::REFERENCED_BYTES)
    }

    /// Reads and parses a file, and names it in any error.
    pub(crate) fn load<T>(&mut self, path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let text = read(path).within(|| path.display())?;
        self.0.spend(text.len() as u64)?;
        parse(&text).within(|| path.display())
    }
}
