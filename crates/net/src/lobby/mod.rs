//! The rooms of a server, and their files. It may use `base`, `auth` and `room`.

mod disk;
pub(crate) mod pools;
pub(crate) mod recordings;
mod save_folder;
pub(crate) mod template;

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::StatusCode;
use futures_util::future::join_all;
use jostle::World;
use jostle_protocol::Close;
use jostle_scene::Scene;
use jostle_server::Host;
use tokio::sync::{Semaphore, watch};

use self::disk::{Claim, Disk};
use self::pools::{Gatekeepers, MAIN_POOL, Pools};
use self::save_folder::SaveFolder;
use self::template::Template;
use crate::auth::access::Access;
use crate::base::address::socket_address;
use crate::base::budget::Budget;
use crate::base::config::Config;
use crate::base::disconnect::Disconnect;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::base::metrics::Metrics;
use crate::base::recorder::Recorder;
use crate::base::refusal::Refusal;
use crate::base::sync::lock;
use crate::room::handle::{RoomContext, RoomHandle};
use crate::room::saved::{RoomCopy, Saved};
use crate::room::tick::cell_budget::count_cells;
use crate::room::tick::rules::NewRules;

/// A crash loses who joined since the last save, so their ids are passed over: more than could have been given out.
const IDS_SKIPPED_BY_A_CRASH: u64 = 1_000_000;
/// How long a room has to hand in the end of its recording when the server stops.
const LAST_REEL: Duration = Duration::from_secs(1);
/// Each holds a whole recording in memory, and a thread.
const MOST_PLAYBACKS: usize = 8;

/// All that the routes share.
pub(crate) struct Lobby {
    pub(crate) access: Access,
    pub(crate) limits: Limits,
    pub(crate) metrics: Metrics,
    host: Host,
    new_rules: NewRules,
    pub(crate) views: Arc<Budget>,
    /// The threads on which the large updates of players, and of spectators, are made.
    pub(crate) encoders: [Semaphore; 2],
    pub(crate) health: Mutex<Health>,
    disk: Disk,
    /// What a room is made from when no scene is given.
    pub(crate) template: Arc<Template>,
    pub(crate) pools: Pools,
    pub(crate) gatekeepers: Gatekeepers,
    pub(crate) public_url: Option<String>,
    recorder: Option<Recorder>,
    pub(crate) playbacks: Arc<Semaphore>,
    /// The rooms that have moved away and their addresses, the newest first.
    forwards: Mutex<VecDeque<(String, String)>>,
    /// Tells of each room that opens.
    pub(crate) openings: watch::Sender<()>,
    stopping: watch::Sender<bool>,
    /// A name is given to a room, or taken from it, only under its [`Claim`]. `None` is a new one on its way to the disk.
    rooms: Mutex<BTreeMap<String, Option<Arc<RoomHandle>>>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Health {
    pub(crate) problem: Option<&'static str>,
    /// No room works, so that nothing would be lost with the server.
    pub(crate) is_hopeless: bool,
}

impl Lobby {
    pub(crate) fn new(config: &Config, scene: Scene, new_rules: NewRules) -> Result<Self, Error> {
        let open_folder = |folder: &std::path::Path| {
            let unusable = |error| format!("cannot keep rooms in {}: {error}", folder.display());
            SaveFolder::open(folder).map_err(|error| Error::new(unusable(error)))
        };
        let half_the_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
        let metrics = Metrics::new();
        let start_recorder = |folder: &std::path::Path| {
            let unusable = |error| Error::new(format_args!("cannot record to {}: {error}", folder.display()));
            Recorder::start(folder, metrics.failed_recordings.clone()).map_err(unusable)
        };
        let template = Arc::new(Template::new(scene, config.settings.clone(), config.sources.clone()));
        Ok(Self {
            recorder: config.record.as_deref().map(start_recorder).transpose()?,
            playbacks: Arc::new(Semaphore::new(MOST_PLAYBACKS)),
            public_url: config.public_url.as_deref().map(socket_address).transpose().map_err(Error::new)?,
            pools: Pools::new(template.clone()),
            gatekeepers: Gatekeepers::default(),
            forwards: Mutex::default(),
            openings: watch::Sender::default(),
            access: Access::new(config)?,
            limits: config.limits,
            metrics,
            host: Host::with_threads(config.threads.unwrap_or(0)).map_err(Error::new)?,
            new_rules,
            stopping: watch::Sender::default(),
            views: Budget::new(config.limits.view_bytes),
            encoders: [half_the_cores; 2].map(Semaphore::new),
            health: Mutex::default(),
            disk: Disk::new(config.data.as_deref().map(open_folder).transpose()?),
            template,
            rooms: Mutex::default(),
        })
    }

    /// Opens the rooms that were saved or, if there never were any, new ones of these names.
    pub(crate) async fn populate(&self, names: &[String]) -> Result<(), Error> {
        let folder = self.disk.folder.as_ref();
        let files = folder.map_or(Ok(Vec::new()), |folder| folder.rooms()).map_err(Error::new)?;
        let crashes = folder.map_or(0, |folder| folder.crashes());
        for (name, path) in &files {
            let reopen = || -> Result<(), Box<dyn std::error::Error>> {
                check_name(name)?;
                let (world, mut saved) = Saved::read(&std::fs::read(path)?)?;
                saved.last_player += crashes * IDS_SKIPPED_BY_A_CRASH;
                let (room, _) = RoomHandle::open(self.room_context(), name, world, saved, false)?;
                lock(&self.rooms).insert(name.clone(), Some(Arc::new(room)));
                Ok(())
            };
            reopen().map_err(|error| Error::new(format_args!("cannot load {}: {error}", path.display())))?;
        }
        let initialised = folder.is_some_and(|folder| folder.is_initialised());
        for name in names.iter().filter(|_| files.is_empty() && !initialised) {
            let (world, mut saved) = Template::clone(&self.template).into_room();
            saved.pool = Some(MAIN_POOL.into());
            let created = self.open(name, world, saved, Existing::Refuse).await;
            created.map_err(|error| Error::new(format_args!("cannot make the room {name:?}: {error}")))?;
        }
        if let Some(save_folder) = folder.filter(|_| !initialised) {
            save_folder
                .mark_initialised()
                .map_err(|error| Error::new(format_args!("cannot mark the data folder: {error}")))?;
        }
        Ok(())
    }

    /// Call it before the first player can join.
    pub(crate) fn mark_running(&self) {
        self.disk.folder.iter().for_each(|folder| folder.mark_running());
    }

    pub(crate) fn stop(&self) {
        self.stopping.send_replace(true);
    }

    pub(crate) async fn stopping(&self) {
        self.stopping.subscribe().wait_for(|&stopping| stopping).await.ok();
    }

    /// Lets go of the rooms and the data folder, even if a socket still holds the lobby.
    pub(crate) async fn release(&self, has_saved_all: bool) {
        let rooms = std::mem::take(&mut *lock(&self.rooms)).into_values().flatten();
        let ends = Vec::from_iter(rooms.map(|room| room.discard()));
        if let Some(recorder) = &self.recorder {
            tokio::time::timeout(LAST_REEL, join_all(ends)).await.ok();
            recorder.drain().await;
        }
        if let Ok(folder) = self.disk.folder() {
            tokio::task::spawn_blocking(move || folder.release(has_saved_all)).await.ok();
        }
    }

    pub(crate) fn saves_rooms(&self) -> bool {
        self.disk.folder.is_some()
    }

    pub(crate) fn health(&self) -> Health {
        *lock(&self.health)
    }

    pub(crate) fn room(&self, name: &str) -> Result<Arc<RoomHandle>, Refusal> {
        let room = lock(&self.rooms).get(name).cloned().flatten();
        room.ok_or_else(|| Refusal::missing(format_args!("there is no room {name:?}")))
    }

    /// As [`room`](Self::room), for a socket, which follows a room that has moved.
    pub(crate) fn room_or_forward(&self, name: &str) -> Result<Arc<RoomHandle>, Disconnect> {
        self.room(name).map_err(|missing| {
            let forward = lock(&self.forwards).iter().find(|(room, _)| room == name).cloned();
            forward.map_or(missing.into(), |(_, url)| Disconnect::moved(url))
        })
    }

    /// In order of name.
    pub(crate) fn rooms(&self) -> Vec<Arc<RoomHandle>> {
        lock(&self.rooms).values().flatten().cloned().collect()
    }

    /// Nobody can reach the room until it is on disk.
    pub(crate) async fn open(
        &self,
        name: &str,
        world: World,
        saved: Saved,
        existing: Existing,
    ) -> Result<Arc<RoomHandle>, Refusal> {
        self.check_size(&world)?;
        let claim = self.disk.claim(name).await;
        if *self.stopping.borrow() {
            return Err(Refusal::unavailable("the server is stopping"));
        }
        let old = self.room(name).ok();
        if old.is_some() && matches!(existing, Existing::Refuse) {
            return Err(Refusal::new(StatusCode::CONFLICT, format_args!("the room {name:?} exists")));
        }
        let _place = old.is_none().then(|| self.reserve(name)).transpose()?;
        let (room, copy) = RoomHandle::open(self.room_context(), name, world, saved, self.saves_rooms())?;
        if let Some(copy) = copy {
            self.write(&claim, copy).await.inspect_err(|_| _ = room.discard())?;
        }
        let room = Arc::new(room);
        lock(&self.rooms).insert(name.to_owned(), Some(room.clone()));
        if let Some(old) = old {
            old.close(Disconnect::new(Close::Reloaded, "the room was loaded from a snapshot"));
            old.discard();
        }
        lock(&self.forwards).retain(|(room, _)| room != name);
        self.openings.send_replace(());
        tracing::info!(room = name, "opened");
        Ok(room)
    }

    /// Its sockets close with `farewell`. If that says where it has moved to, so do those that come later.
    pub(crate) async fn delete(&self, room: &RoomHandle, farewell: Disconnect) -> Result<(), Refusal> {
        let name = &room.shared.name;
        let claim = self.disk.claim(name).await;
        if room.shared.is_discarded() {
            return Err(Refusal::missing("the room was deleted or replaced"));
        }
        if self.saves_rooms() {
            self.disk.change(&claim, &self.metrics, SaveFolder::delete).await?;
        }
        if let Some(url) = &farewell.moved_to {
            let mut forwards = lock(&self.forwards);
            forwards.push_front((name.clone(), url.clone()));
            forwards.truncate(self.limits.rooms.max(1));
        }
        lock(&self.rooms).remove(name);
        room.close(farewell);
        room.discard();
        tracing::info!(room = name, "deleted");
        Ok(())
    }

    /// Writes the `copy` of a room when that comes, and gives its tick.
    pub(crate) async fn save(
        &self,
        room: &RoomHandle,
        copy: impl Future<Output = Result<RoomCopy, Refusal>>,
    ) -> Result<u64, Refusal> {
        self.disk.folder()?;
        let copy = copy.await;
        let claim = self.disk.claim(&room.shared.name).await;
        if room.shared.is_discarded() {
            return Err(Refusal::missing("the room was deleted or replaced"));
        }
        let copy = copy?;
        let (number, tick) = (copy.number, copy.world.tick().0);
        if number > room.saved_copy.load(Ordering::Relaxed) {
            self.write(&claim, copy).await?;
            room.saved_copy.store(number, Ordering::Relaxed);
        }
        Ok(tick)
    }

    fn check_size(&self, world: &World) -> Result<(), Refusal> {
        let Limits { bodies, cells, .. } = self.limits;
        for (what, count, most) in [("bodies", world.len(), bodies), ("cells", count_cells(world), cells)] {
            if count > most {
                return Err(Refusal::impossible(format_args!(
                    "a room holds at most {most} {what}, not {count}"
                )));
            }
        }
        Ok(())
    }

    fn room_context(&self) -> RoomContext<'_> {
        RoomContext {
            host: &self.host,
            new_rules: &self.new_rules,
            metrics: &self.metrics,
            recorder: self.recorder.as_ref(),
            limits: self.limits,
            open: self.access.open,
        }
    }

    /// Counts a new room against the limit while it is being opened.
    fn reserve<'a>(&'a self, name: &'a str) -> Result<Reservation<'a>, Refusal> {
        check_name(name)?;
        let (mut rooms, most) = (lock(&self.rooms), self.limits.rooms);
        if rooms.len() >= most {
            return Err(Refusal::impossible(format_args!("the server holds at most {most} rooms")));
        }
        rooms.insert(name.to_owned(), None);
        Ok(Reservation(self, name))
    }

    async fn write(&self, claim: &Claim, copy: RoomCopy) -> Result<(), Refusal> {
        self.disk.change(claim, &self.metrics, |folder, name| folder.write(name, &copy.into_bytes())).await?;
        self.metrics.saves.inc();
        Ok(())
    }
}

/// Frees a name again if no room has come to have it.
struct Reservation<'a>(&'a Lobby, &'a str);

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut rooms = lock(&self.0.rooms);
        if rooms.get(self.1).is_some_and(Option::is_none) {
            rooms.remove(self.1);
        }
    }
}

fn check_name(name: &str) -> Result<(), Refusal> {
    check_label("room", name, 64)
}

/// It can stand in a path, a header or JSON as it is.
fn check_label(what: &str, name: &str, most: usize) -> Result<(), Refusal> {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    if !(1..=most).contains(&name.len()) || !name.bytes().all(allowed) {
        return Err(Refusal::malformed(format_args!("a {what}'s name is 1 to {most} of a-z, 0-9, - and _")));
    }
    Ok(())
}

/// What to do about a room that already has the name.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Existing {
    Refuse,
    Replace,
}
