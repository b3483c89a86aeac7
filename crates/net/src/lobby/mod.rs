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

use self::save_folder::Store;
use crate::auth::access::Access;
use crate::base::config::Config;
use crate::base::disconnect::Goodbye;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::base::metrics::Metrics;
use crate::base::refusal::Refusal;
use crate::base::settings::Settings;
use crate::base::sync::{lock, off_thread};
use crate::room::handle::{Room, RoomContext};
use crate::room::saved::Saved;
use crate::room::tick::rules::NewRules;

/// All that the routes share.
pub(crate) struct Lobby {
    pub(crate) access: Access,
    pub(crate) limits: Limits,
    pub(crate) metrics: Metrics,
    host: Host,
    new_rules: NewRules,
    /// Why the server is unhealthy, if it is.
    pub(crate) sickness: Mutex<Option<&'static str>>,
    store: Option<Arc<Store>>,
    /// What a room is made from when no scene is given.
    template: (World, Director, Settings),
    stopping: watch::Sender<bool>,
    rooms: Mutex<BTreeMap<String, Arc<Room>>>,
    /// Held from the decision to change a room's file until that is done, so that an old save never lands on a
    /// newer one, or brings a deleted room back.
    turn: tokio::sync::Mutex<()>,
}

impl Lobby {
    pub(crate) fn new(config: &Config, scene: Scene, new_rules: NewRules) -> Result<Self, Error> {
        let open_store = |folder: &std::path::Path| {
            let unusable = |error| format!("cannot keep rooms in {}: {error}", folder.display());
            Store::open(folder).map(Arc::new).map_err(|error| Error::new(unusable(error)))
        };
        Ok(Self {
            access: Access::new(config)?,
            limits: config.limits,
            metrics: Metrics::new(),
            host: Host::with_threads(config.threads.unwrap_or(0)).map_err(Error::new)?,
            new_rules,
            stopping: watch::Sender::default(),
            sickness: Mutex::default(),
            store: config.data.as_deref().map(open_store).transpose()?,
            template: (scene.world, scene.director, config.settings.clone()),
            rooms: Mutex::default(),
            turn: tokio::sync::Mutex::default(),
        })
    }

    /// Opens the rooms that were saved or, if there never were any, new ones of these names.
    pub(crate) async fn populate(&self, names: &[String]) -> Result<(), Error> {
        let files = self.store.as_ref().map_or(Ok(Vec::new()), |store| store.rooms()).map_err(Error::new)?;
        for (name, path) in &files {
            let reopen = || -> Result<(), Box<dyn std::error::Error>> {
                check_name(name)?;
                let (world, saved) = Saved::read(&std::fs::read(path)?)?;
                let room = Room::open(self.room_context(), name, world, saved)?;
                lock(&self.rooms).insert(name.clone(), Arc::new(room));
                Ok(())
            };
            reopen().map_err(|error| Error::new(format_args!("cannot load {}: {error}", path.display())))?;
        }
        let initialised = self.store.as_ref().is_some_and(|store| store.is_initialised());
        for name in names.iter().filter(|_| files.is_empty() && !initialised) {
            let (world, saved) = self.blank_room(Settings::default());
            let created = self.open(name, world, saved, Existing::Refuse).await;
            created.map_err(|error| Error::new(format_args!("cannot make the room {name:?}: {error}")))?;
        }
        if let Some(store) = self.store.as_ref().filter(|_| !initialised) {
            store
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
    pub(crate) async fn dissolve(&self) {
        let _turn = self.turn.lock().await;
        lock(&self.rooms).clear();
        self.store.iter().for_each(|store| store.release());
    }

    pub(crate) fn saves_rooms(&self) -> bool {
        self.store.is_some()
    }

    pub(crate) fn health(&self) -> Result<(), &'static str> {
        lock(&self.sickness).map_or(Ok(()), Err)
    }

    pub(crate) fn room(&self, name: &str) -> Result<Arc<Room>, Refusal> {
        let room = lock(&self.rooms).get(name).cloned();
        room.ok_or_else(|| Refusal::missing(format_args!("there is no room {name:?}")))
    }

    /// In order of name.
    pub(crate) fn rooms(&self) -> Vec<Arc<Room>> {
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
    ) -> Result<Arc<Room>, Refusal> {
        let (bodies, most) = (world.len(), self.limits.bodies);
        if bodies > most {
            return Err(Refusal::impossible(format_args!(
                "a room holds at most {most} bodies, not {bodies}"
            )));
        }
        let _turn = self.turn.lock().await;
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
        let room = Arc::new(Room::open(self.room_context(), name, world, saved)?);
        if self.store.is_some() {
            self.write(&room).await?;
        }
        if let Some(old) = lock(&self.rooms).insert(name.to_owned(), room.clone()) {
            old.close(Goodbye::new(Close::Reloaded, "the room was loaded from a snapshot"));
        }
        tracing::info!(room = name, "opened");
        Ok(room)
    }

    pub(crate) async fn delete(&self, name: &str) -> Result<(), Refusal> {
        let _turn = self.turn.lock().await;
        let room = self.room(name)?;
        if self.store.is_some() {
            self.on_disk(name, |store, name| store.delete(name)).await?;
        }
        lock(&self.rooms).remove(name);
        room.close(Goodbye::new(Close::NoRoom, "the room was deleted"));
        tracing::info!(room = name, "deleted");
        Ok(())
    }

    /// Gives the tick that is now on disk.
    pub(crate) async fn save(&self, name: &str) -> Result<u64, Refusal> {
        let _turn = self.turn.lock().await;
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

    async fn write(&self, room: &Room) -> Result<u64, Refusal> {
        let (tick, bytes) = room.snapshot().await?;
        self.on_disk(&room.shared.name, move |store, name| store.write(name, &bytes)).await?;
        self.metrics.saves.inc();
        Ok(tick)
    }

    async fn on_disk(
        &self,
        room: &str,
        change: impl FnOnce(&Store, &str) -> io::Result<()> + Send + 'static,
    ) -> Result<(), Refusal> {
        let no_store = || Refusal::new(StatusCode::CONFLICT, "the server has no data folder");
        let (store, name) = (self.store.clone().ok_or_else(no_store)?, room.to_owned());
        off_thread(move || Ok(change(&store, &name))).await?.map_err(|error| {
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
