//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Context, Error, Result, anyhow, bail};
use tempfile::TempPath;

use crate::{signal, terminal};

/// Each temporary file that is being written, and the file that it is to become. It is global so that a
/// signal can remove them.
static DRAFTS: Mutex<Vec<(TempPath, PathBuf)>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<(TempPath, PathBuf)>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The files of one command. They take their places on [`commit`](Self::commit), and vanish otherwise.
#[derive(Default)]
pub(crate) struct Outputs {
    has_stdout: bool,
}

impl Outputs {
    /// Opens a file, or standard output for `-`.
    pub(crate) fn create(&mut self, path: &Path) -> Result<Output> {
        let sink = self.open(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Output { path: path.to_owned(), writer: BufWriter::with_capacity(1 << 16, sink) })
    }

    /// Where a summary goes: standard output, unless one of the files has taken that.
    pub(crate) fn console(&self) -> Box<dyn Write> {
        if self.has_stdout { Box::new(io::stderr()) } else { Box::new(io::stdout()) }
    }

    /// A closed pipe is no failure, unless it has cost other files.
    pub(crate) fn explain(&self, error: Error) -> Error {
        let lost: Vec<_> = drafts().iter().map(|(_, target)| target.display().to_string()).collect();
        if lost.is_empty() || !terminal::is_closed_pipe(&error) {
            return error;
        }
        anyhow!("a pipe was closed before the end, which left unwritten: {}", lost.join(", "))
    }

    /// Puts every file in its place. Each must have been flushed.
    pub(crate) fn commit(self) -> Result<()> {
        let mut drafts = drafts();
        for (draft, target) in &*drafts {
            let synced = File::options().write(true).open(draft).and_then(|file| file.sync_data());
            synced.with_context(|| format!("cannot write {}", target.display()))?;
        }
        for (draft, target) in drafts.drain(..) {
            let moved = draft.persist(&target).map_err(|failure| failure.error);
            moved.with_context(|| format!("cannot write {}", target.display()))?;
        }
        Ok(())
    }

    fn open(&mut self, path: &Path) -> Result<Box<dyn Write + Send>> {
        if path == "-" || path == "/dev/stdout" {
            if std::mem::replace(&mut self.has_stdout, true) {
                bail!("another flag writes there too");
            }
            return Ok(Box::new(io::stdout()));
        }
        match fs::metadata(path) {
            // A device or a pipe cannot be replaced; a directory fails here.
            Ok(old) if !old.is_file() => Ok(Box::new(File::options().write(true).open(path)?)),
            Ok(old) if old.permissions().readonly() => bail!("the file is read-only"),
            Ok(old) => {
                let file = draft(path.canonicalize()?)?;
                file.set_permissions(old.permissions())?;
                Ok(Box::new(file))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Box::new(draft(place_for(path)?)?)),
            Err(error) => Err(error.into()),
        }
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        drafts().clear();
    }
}

/// The canonical path of a file that does not exist yet.
fn place_for(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.to_string_lossy().ends_with(std::path::is_separator) => {
            Ok(folder.canonicalize()?.join(name))
        }
        _ => bail!("it names a folder"),
    }
}

/// A temporary file beside `target`, as only a rename within one file system is atomic.
fn draft(target: PathBuf) -> Result<File> {
    static CLEAN_UP_ON_SIGNAL: OnceLock<io::Result<()>> = OnceLock::new();
    let listening = CLEAN_UP_ON_SIGNAL.get_or_init(|| {
        signal::before_dying(|| {
            let mut drafts = drafts();
            drafts.clear();
            // The lock is kept, so that no draft is begun or committed in the time that is left.
            drafts
        })
    });
    if let Err(error) = listening {
        bail!("cannot listen for signals: {error}");
    }

    let mut drafts = drafts();
    if drafts.iter().any(|(_, other)| *other == target) {
        bail!("another flag writes there too");
    }
    // Made like any other file, and so not private to its owner as temporary files are.
    let folder = target.parent().unwrap_or(&target);
    let made = tempfile::Builder::new().prefix(".jostle-").make_in(folder, |path| File::create_new(path));
    let (file, path) = made?.into_parts();
    drafts.push((path, target));
    Ok(file)
}

/// One buffered file, whose errors name it.
pub(crate) struct Output {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write + Send>>,
}

impl Output {
    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.path.display()))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
    }
}
