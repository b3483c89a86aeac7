//! Reading the folder of recordings. Every call here waits for the disk.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use axum::http::StatusCode;
use serde::Serialize;

use super::{Lobby, check_label};
use crate::base::recorder::{NOTES, RECORDING};
use crate::base::refusal::Refusal;
use crate::room::tick::tape::Note;

/// One is read whole.
const MOST_BYTES: u64 = 256 << 20;
const MOST_NAME_BYTES: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Archive(PathBuf);

#[derive(Debug, Serialize)]
pub(crate) struct Listed {
    name: String,
    bytes: u64,
    /// In seconds since 1970.
    modified: u64,
}

impl Lobby {
    pub(crate) fn archive(&self) -> Result<Archive, Refusal> {
        let folder = self.recorder.as_ref().map(|recorder| Archive(recorder.folder.clone()));
        folder.ok_or_else(|| Refusal::new(StatusCode::CONFLICT, "the server has no folder to record to"))
    }
}

impl Archive {
    /// The newest first.
    pub(crate) fn list(&self) -> Result<Vec<Listed>, Refusal> {
        let listed = |entry: io::Result<fs::DirEntry>| {
            let path = entry.ok()?.path();
            let name = path.file_stem()?.to_str()?.to_owned();
            let about = fs::metadata(self.path(&name, RECORDING).ok().filter(|own| *own == path)?).ok()?;
            let modified = about.modified().ok()?.duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs());
            Some(Listed { name, bytes: about.len(), modified })
        };
        let mut all = Vec::from_iter(fs::read_dir(&self.0).map_err(Refusal::internal)?.filter_map(listed));
        all.sort_by(|a, b| (b.modified, &a.name).cmp(&(a.modified, &b.name)));
        Ok(all)
    }

    pub(crate) fn read(&self, name: &str) -> Result<Vec<u8>, Refusal> {
        self.read_file(name, RECORDING)
    }

    /// Those that can be read. A recording from elsewhere has none.
    pub(crate) fn notes(&self, name: &str) -> Vec<Note> {
        let text = self.read_file(name, NOTES).unwrap_or_default();
        serde_json::Deserializer::from_slice(&text).into_iter().map_while(Result::ok).collect()
    }

    fn read_file(&self, name: &str, extension: &str) -> Result<Vec<u8>, Refusal> {
        let path = self.path(name, extension)?;
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => Refusal::missing(format_args!("there is no recording {name:?}")),
            _ => Refusal::internal(error),
        };
        if fs::metadata(&path).map_err(unreadable)?.len() > MOST_BYTES {
            let most = MOST_BYTES >> 20;
            return Err(Refusal::impossible(format_args!(
                "the server reads no recording of over {most} MiB"
            )));
        }
        fs::read(path).map_err(unreadable)
    }

    fn path(&self, name: &str, extension: &str) -> Result<PathBuf, Refusal> {
        check_label("recording", name, MOST_NAME_BYTES).map(|()| self.0.join(name).with_extension(extension))
    }
}
