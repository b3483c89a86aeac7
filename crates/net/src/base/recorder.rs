//! The thread that appends to recordings, so that no tick waits for the disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{SystemTime, UNIX_EPOCH};

use prometheus_client::metrics::counter::Counter;
use tokio::sync::oneshot;

pub(crate) const RECORDING: &str = "recording";
/// Beside each recording: the room's settings and who its players were, as lines of JSON.
pub(crate) const NOTES: &str = "notes";
/// A room posts one or two a second.
const MOST_WAITING: usize = 1 << 14;

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone, Debug)]
pub(crate) struct Recorder {
    pub(crate) folder: PathBuf,
    jobs: SyncSender<Job>,
    failures: Counter,
}

/// The files of one recording.
#[derive(Debug)]
pub(crate) struct Reel {
    recorder: Recorder,
    name: String,
    /// A part was lost, so none after it could be read.
    is_broken: AtomicBool,
}

impl Recorder {
    pub(crate) fn start(folder: &Path, failures: Counter) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let (jobs, queue) = sync_channel::<Job>(MOST_WAITING);
        let work = move || queue.into_iter().for_each(|job| job());
        std::thread::Builder::new().name("jostle-recorder".into()).spawn(work)?;
        Ok(Self { folder: folder.canonicalize()?, jobs, failures })
    }

    pub(crate) fn reel(&self, room: &str, epoch: &str) -> Arc<Reel> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs());
        Arc::new(Reel {
            recorder: self.clone(),
            name: format!("{room}-{now}-{epoch:.6}"),
            is_broken: false.into(),
        })
    }

    /// Waits for all that has been posted.
    pub(crate) async fn drain(&self) {
        let ((done, is_done), jobs) = (oneshot::channel(), self.jobs.clone());
        tokio::task::spawn_blocking(move || _ = jobs.send(Box::new(|| _ = done.send(()))));
        is_done.await.ok();
    }
}

impl Reel {
    pub(crate) fn is_broken(&self) -> bool {
        self.is_broken.load(Ordering::Relaxed)
    }

    /// The file is opened each time, so that a thousand rooms do not take a thousand descriptors.
    pub(crate) fn append(self: &Arc<Self>, extension: &'static str, bytes: Vec<u8>) {
        let reel = Arc::clone(self);
        let write = move || {
            let path = reel.recorder.folder.join(&reel.name).with_extension(extension);
            let open = || File::options().append(true).create(true).open(path);
            if !reel.is_broken()
                && let Err(error) = open().and_then(|mut file| file.write_all(&bytes))
            {
                reel.fail(&error.to_string());
            }
        };
        if self.recorder.jobs.try_send(Box::new(write)).is_err() {
            self.fail("the disk cannot keep up");
        }
    }

    fn fail(&self, error: &str) {
        if !self.is_broken.swap(true, Ordering::Relaxed) {
            self.recorder.failures.inc();
            tracing::error!(recording = self.name, error, "the recording stops here");
        }
    }
}
