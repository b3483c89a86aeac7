//! The folder in which rooms are saved, one file each. Every call returns only once the disk has it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

const SAVED: &str = "room";
const DRAFT: &str = "draft";
const INITIALISED: &str = ".initialised";
/// Counts the servers that have started since one saved all its rooms and stopped.
const RUNNING: &str = ".running";

#[derive(Debug)]
pub(super) struct SaveFolder {
    folder: PathBuf,
    /// Keeps a second server out. The system lets go of it however the process ends.
    lock: File,
    /// Each change holds it, so that none is under way when the next server starts.
    is_released: RwLock<bool>,
}

impl SaveFolder {
    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let folder = folder.canonicalize()?;
        folder.parent().map_or(Ok(()), sync_folder).ok();
        let lock = File::create(folder.join(".lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another server is using it"),
            TryLockError::Error(error) => error,
        })?;
        Ok(Self { folder, lock, is_released: RwLock::default() })
    }

    /// How many servers have ended without saving all their rooms, since the last that did.
    pub(super) fn crashes(&self) -> u64 {
        fs::read_to_string(self.folder.join(RUNNING)).map_or(0, |count| count.parse().unwrap_or(1u32)).into()
    }

    /// Counts this server among the crashes, until it is released.
    pub(super) fn mark_running(&self) {
        let count = (self.crashes() + 1).to_string();
        let written = write_private(&self.folder.join(RUNNING), count.as_bytes());
        if let Err(error) = written.and_then(|()| sync_folder(&self.folder)) {
            tracing::warn!(%error, "cannot mark the data folder as in use");
        }
    }

    /// Lets the next server in.
    pub(super) fn release(&self, has_saved_all: bool) {
        *self.is_released.write().unwrap_or_else(PoisonError::into_inner) = true;
        if has_saved_all {
            fs::remove_file(self.folder.join(RUNNING)).ok();
        }
        self.lock.unlock().ok();
    }

    fn hold(&self) -> io::Result<RwLockReadGuard<'_, bool>> {
        let is_released = self.is_released.read().unwrap_or_else(PoisonError::into_inner);
        if *is_released { Err(io::Error::other("the server has stopped")) } else { Ok(is_released) }
    }

    /// Tells a folder whose rooms were all deleted from a new one.
    pub(super) fn is_initialised(&self) -> bool {
        self.folder.join(INITIALISED).exists()
    }

    pub(super) fn mark_initialised(&self) -> io::Result<()> {
        write_private(&self.folder.join(INITIALISED), &[])?;
        sync_folder(&self.folder)
    }

    /// The name and the file of each saved room. A draft that a crash left is passed over, and later reused.
    pub(super) fn rooms(&self) -> io::Result<Vec<(String, PathBuf)>> {
        let mut rooms = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            if let Some(name) = path.file_stem().filter(|_| path.extension().is_some_and(|end| end == SAVED))
            {
                rooms.push((name.to_string_lossy().into_owned(), path));
            }
        }
        rooms.sort();
        Ok(rooms)
    }

    /// Replaces a room's file, whole or not at all.
    pub(super) fn write(&self, room: &str, bytes: &[u8]) -> io::Result<()> {
        let _held = self.hold()?;
        let draft = self.path(room, DRAFT);
        let written = write_private(&draft, bytes).and_then(|()| fs::rename(&draft, self.path(room, SAVED)));
        written.inspect_err(|_| _ = fs::remove_file(&draft))?;
        sync_folder(&self.folder)
    }

    pub(super) fn delete(&self, room: &str) -> io::Result<()> {
        let _held = self.hold()?;
        match fs::remove_file(self.path(room, SAVED)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => sync_folder(&self.folder),
        }
    }

    /// A room's name holds no dot or separator.
    fn path(&self, room: &str, extension: &str) -> PathBuf {
        self.folder.join(room).with_extension(extension)
    }
}

/// Private, as a saved room holds the secrets with which its players resume.
fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create(true).truncate(true).open(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Makes a rename or a removal last. Only Unix can open a folder to do so.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
