//! Reading a level file and the files that it refers to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::error::{Result, Within};
use crate::base::limits::{FILE_BYTES, Quota};

/// The whole text of a file.
pub(crate) fn read(path: &Path) -> io::Result<String> {
    check_length(fs::metadata(path)?.len())?;
    text_of(&read_start(path, FILE_BYTES)?)
}

/// The whole text of a file that was read some other way.
pub(crate) fn text_of(bytes: &[u8]) -> io::Result<String> {
    check_length(bytes.len() as u64)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        let message = format!("line {line}: this is not UTF-8; save the file as UTF-8");
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    Ok(text.into_owned())
}

fn check_length(length: u64) -> io::Result<()> {
    match length {
        ..=FILE_BYTES => Ok(()),
        _ => Err(io::Error::other(format!("the file passes the limit of {} MiB", FILE_BYTES >> 20))),
    }
}

/// The first `length` bytes of a file.
pub(crate) fn read_start(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    // Checked before opening, which would wait for ever on a pipe.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Where a path that is written in the file `from` leads.
pub(crate) fn resolve(from: &Path, reference: &str) -> PathBuf {
    from.with_file_name("").join(reference.replace('\\', "/"))
}

/// The names in the folder of the file `from`, in order.
pub(crate) fn beside(from: &Path) -> io::Result<Vec<String>> {
    let entries = fs::read_dir(from.with_file_name("."))?.collect::<io::Result<Vec<_>>>()?;
    let mut names: Vec<_> = entries.iter().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    Ok(names)
}

/// Gives the names of the files beside one, if the place where they are kept can tell.
pub(crate) type List = fn(&Path) -> io::Result<Vec<String>>;

/// Gives the text of a file, from the disk or from wherever the caller keeps it.
pub(crate) type Open<'a> = &'a mut dyn FnMut(&Path) -> io::Result<String>;

/// Reads referenced files, up to a total size.
pub(crate) struct References<'a> {
    open: Open<'a>,
    quota: Quota,
}

impl<'a> References<'a> {
    pub(crate) fn new(open: Open<'a>) -> Self {
        Self { open, quota: Quota::REFERENCED_BYTES }
    }

    /// Reads and parses a file, and names it in any error.
    pub(crate) fn load<T>(&mut self, path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let text = (self.open)(path).within(|| path.display())?;
        self.quota.spend(text.len() as u64)?;
        parse(&text).within(|| path.display())
    }
}
