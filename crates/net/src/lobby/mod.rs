//! The rooms of a server, and their files. It may use `base`, `auth` and `room`.

mod save_folder;

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use jostle::World;
use jostle_protocol::Close;
use jostle_scene::{Director, Scene};
use jostle_server::Host;
use tokio::sync::watch;

use self::save_folder::SaveFolder;
use crate::auth::access::Access;
use crate::base::config::Config;
use crate::base::disconnect::Disconnect;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::base::metrics::Metrics;
use crate::base::refusal::Refusal;
use crate::base::settings::Settings;
use crate::base::sync::{lock, off_thread};
use crate::room::handle::{RoomContext, RoomHandle};
use crate::room::saved::Saved;
use crate::room::tick::cell_budget::count_cells;
use crate::room::tick::rules::NewRules;

/// All that the routes share.
pub(crate) struct Lobby {
    pub(crate) access: Access,
    pub(crate) limits: Limits,
    pub(crate) metrics: Metrics,
    host: Host,
    new_rules: NewRules,
    /// Why the server is unhealthy, if it is.
    pub(crate) health_problem: Mutex<Option<&'static str>>,
    save_folder: Option<Arc<SaveFolder>>,
    /// What a room is made from when no scene is given.
    template: (World, Director, Settings),
    stopping: watch::Sender<bool>,
    rooms: Mutex<BTreeMap<String, Arc<RoomHandle>>>,
    /// Held from the decision to change a room's file until that is done, so that an old save never lands on a
    /// newer one, or brings a deleted room back.
    disk_lock: tokio::sync::Mutex<()>,
}

impl Lobby {
    pub(crate) fn new(config: &Config, scene: Scene, new_rules: NewRules) -> Result<Self, Error> {
        let open_folder = |folder: &std::path::Path| {
            let unusable = |error| format!("cannot keep rooms in {}: {error}", folder.display());
            SaveFolder::open(folder).map(Arc::new).map_err(|error| Error::new(unusable(error)))
        };
        Ok(Self {
            access: Access::new(config)?,
            limits: config.limits,
            metrics: Metrics::new(),
            host: Host::with_threads(config.threads.unwrap_or(0)).map_err(Error::new)?,
            new_rules,
            stopping: watch::Sender::default(),
            health_problem: Mutex::default(),
            save_folder: config.data.as_deref().map(open_folder).transpose()?,
            template: (scene.world, scene.director, config.settings.clone()),
            rooms: Mutex::default(),
            disk_lock: tokio::sync::Mutex::default(),
        })
    }

    /// Opens the rooms that were saved or, if there never were any, new ones of these names.
    pub(crate) async fn populate(&self, names: &[String]) -> Result<(), Error> {
        let files = self
            .save_folder
            .as_ref()
            .map_or(Ok(Vec::new()), |save_folder| save_folder.rooms())
            .map_err(Error::new)?;
        for (name, path) in &files {
            let reopen = || -> Result<(), Box<dyn std::error::Error>> {
                check_name(name)?;
                let (world, saved) = Saved::read(&std::fs::read(path)?)?;
                let room = RoomHandle::open(self.room_context(), name, world, saved)?;
                lock(&self.rooms).insert(name.clone(), Arc::new(room));
                Ok(())
            };
            reopen().map_err(|error| Error::new(format_args!("cannot load {}: {error}", path.display())))?;
        }
        let initialised = self.save_folder.as_ref().is_some_and(|save_folder| save_folder.is_initialised());
        for name in names.iter().filter(|_| files.is_empty() && !initialised) {
            let (world, saved) = self.blank_room(Settings::default());
            let created = self.open(name, world, saved, Existing::Refuse).await;
            created.map_err(|error| Error::new(format_args!("cannot make the room {name:?}: {error}")))?;
        }
        if let Some(save_folder) = self.save_folder.as_ref().filter(|_| !initialised) {
            save_folder
                .mark_initialised()
                .map_err(|error| Error::new(format_args!("cannot mark the data folder: {error}")))?;
        }
        Ok(())
    }

    pub(crate) fn stop(&self) {
        self.stopping.send_replace(true);
    }

    pub(crate) async fn stopping(&self) {
        self.stopping.subscribe().wait_for(|&stopping| stopping).await.ok();
    }

    /// Lets go of the rooms and the data folder, even if a socket still holds the lobby.
    pub(crate) async fn release(&self) {
        let _disk = self.disk_lock.lock().await;
        lock(&self.rooms).clear();
        self.save_folder.iter().for_each(|save_folder| save_folder.release());
    }

    pub(crate) fn saves_rooms(&self) -> bool {
        self.save_folder.is_some()
    }

    pub(crate) fn health(&self) -> Result<(), &'static str> {
        lock(&self.health_problem).map_or(Ok(()), Err)
    }

    pub(crate) fn room(&self, name: &str) -> Result<Arc<RoomHandle>, Refusal> {
        let room = lock(&self.rooms).get(name).cloned();
        room.ok_or_else(|| Refusal::missing(format_args!("there is no room {name:?}")))
    }

    /// In order of name.
    pub(crate) fn rooms(&self) -> Vec<Arc<RoomHandle>> {
        lock(&self.rooms).values().cloned().collect()
    }

    /// The server's own scene, with `settings` over its own.
    pub(crate) fn blank_room(&self, settings: Settings) -> (World, Saved) {
        let (world, director, defaults) = &self.template;
        (world.clone(), Saved::new(director.clone(), settings.or(defaults)))
    }

    /// Nobody can reach the room until it is on disk.
    pub(crate) async fn open(
        &self,
        name: &str,
        world: World,
        saved: Saved,
        existing: Existing,
    ) -> Result<Arc<RoomHandle>, Refusal> {
        let Limits { bodies, cells, .. } = self.limits;
        for (what, count, most) in [("bodies", world.len(), bodies), ("cells", count_cells(&world), cells)] {
            if count > most {
                return Err(Refusal::impossible(format_args!(
                    "a room holds at most {most} {what}, not {count}"
                )));
            }
        }
        let _disk = self.disk_lock.lock().await;
        if *self.stopping.borrow() {
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the server is stopping"));
        }
        match (self.room(name), existing) {
            (Ok(_), Existing::Replace) => {}
            (Ok(_), Existing::Refuse) => {
                return Err(Refusal::new(StatusCode::CONFLICT, format_args!("the room {name:?} exists")));
            }
            (Err(_), _) => self.check_new(name)?,
        }
        let room = Arc::new(RoomHandle::open(self.room_context(), name, world, saved)?);
        if self.save_folder.is_some() {
            self.write(&room).await?;
        }
        if let Some(old) = lock(&self.rooms).insert(name.to_owned(), room.clone()) {
            old.close(Disconnect::new(Close::Reloaded, "the room was loaded from a snapshot"));
        }
        tracing::info!(room = name, "opened");
        Ok(room)
    }

    pub(crate) async fn delete(&self, name: &str) -> Result<(), Refusal> {
        let _disk = self.disk_lock.lock().await;
        let room = self.room(name)?;
        if self.save_folder.is_some() {
            self.on_disk(name, |save_folder, name| save_folder.delete(name)).await?;
        }
        lock(&self.rooms).remove(name);
        room.close(Disconnect::new(Close::NoRoom, "the room was deleted"));
        tracing::info!(room = name, "deleted");
        Ok(())
    }

    /// Gives the tick that is now on disk.
    pub(crate) async fn save(&self, name: &str) -> Result<u64, Refusal> {
        let _disk = self.disk_lock.lock().await;
        self.write(&*self.room(name)?).await
    }

    fn room_context(&self) -> RoomContext<'_> {
        RoomContext {
            host: &self.host,
            new_rules: &self.new_rules,
            metrics: &self.metrics,
            limits: self.limits,
            open: self.access.open,
        }
    }

    fn check_new(&self, name: &str) -> Result<(), Refusal> {
        check_name(name)?;
        match self.limits.rooms {
            most if lock(&self.rooms).len() < most => Ok(()),
            most => Err(Refusal::impossible(format_args!("the server holds at most {most} rooms"))),
        }
    }

    async fn write(&self, room: &RoomHandle) -> Result<u64, Refusal> {
        let (tick, bytes) = room.snapshot().await?;
        self.on_disk(&room.shared.name, move |save_folder, name| save_folder.write(name, &bytes)).await?;
        self.metrics.saves.inc();
        Ok(tick)
    }

    async fn on_disk(
        &self,
        room: &str,
        change: impl FnOnce(&SaveFolder, &str) -> io::Result<()> + Send + 'static,
    ) -> Result<(), Refusal> {
        let no_folder = || Refusal::new(StatusCode::CONFLICT, "the server has no data folder");
        let (save_folder, name) = (self.save_folder.clone().ok_or_else(no_folder)?, room.to_owned());
        off_thread(move || Ok(change(&save_folder, &name))).await?.map_err(|error| {
            self.metrics.failed_saves.inc();
            tracing::error!(room, %error, "the disk refused a change");
            Refusal::new(
                StatusCode::INSUFFICIENT_STORAGE,
                format_args!("cannot write room {room:?}: {error}"),
            )
        })
    }
}

fn check_name(name: &str) -> Result<(), Refusal> {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    if !(1..=64).contains(&name.len()) || !name.bytes().all(allowed) {
        return Err(Refusal::malformed("a room's name is 1 to 64 of a-z, 0-9, - and _"));
    }
    Ok(())
}

/// What to do about a room that already has the name.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Existing {
    Refuse,
    Replace,
}
