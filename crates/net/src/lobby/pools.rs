//! Matchmaking: sets of rooms that are filled one after another, and made as they are needed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use serde_json::{Map, Value};

use super::template::Template;
use super::{Existing, Lobby, check_label};
use crate::base::refusal::Refusal;
use crate::base::secret::random_text;
use crate::base::settings::Settings;
use crate::base::sync::{lock, off_thread};
use crate::room::handle::RoomHandle;

/// The pool that has the server's own scene and settings.
pub(super) const MAIN_POOL: &str = "main";
/// It leaves space for the rest of a room's name.
const MOST_NAME_BYTES: usize = 48;
/// The `end_when_empty` of a room that a pool makes, unless its settings have one.
const END_WHEN_EMPTY: f64 = 30.0;

#[derive(Debug)]
pub(crate) struct Pools(Mutex<BTreeMap<String, Pool>>);

/// The backends that decide who may join any room of a pool, or of the server. Nobody may slip into a new room before them.
#[derive(Debug, Default)]
pub(crate) struct Gatekeepers(Mutex<Vec<Weak<Option<String>>>>);

impl Gatekeepers {
    /// It counts for as long as the answer is kept.
    pub(crate) fn add(&self, pool: Option<String>) -> Arc<Option<String>> {
        let (post, mut all) = (Arc::new(pool), lock(&self.0));
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&post));
        post
    }

    pub(crate) fn guard(&self, room: &RoomHandle) -> bool {
        lock(&self.0).iter().filter_map(Weak::upgrade).any(|pool| pool.is_none() || *pool == room.shared.pool)
    }
}

#[derive(Clone, Debug)]
struct Pool {
    template: Arc<Template>,
    /// Callers take turns, so that those who find every room full make only one more.
    turn: Arc<tokio::sync::Mutex<()>>,
}

/// Someone who wants a seat.
#[derive(Debug)]
pub(crate) struct Applicant<'a> {
    pub(crate) sub: &'a str,
    /// What the room's metadata must hold.
    pub(crate) metadata: Map<String, Value>,
    /// For how long the seat is kept.
    pub(crate) time: Duration,
}

impl Pools {
    pub(super) fn new(main: Arc<Template>) -> Self {
        Self(Mutex::new([(MAIN_POOL.into(), Pool { template: main, turn: Arc::default() })].into()))
    }

    pub(crate) fn names(&self) -> Vec<String> {
        lock(&self.0).keys().cloned().collect()
    }

    /// Its rooms play on.
    pub(crate) fn remove(&self, name: &str) -> Result<(), Refusal> {
        lock(&self.0).remove(name).map(drop).ok_or_else(|| missing(name))
    }
}

impl Lobby {
    /// Makes a pool, or changes what its next rooms are made from.
    pub(crate) fn put_pool(&self, name: &str, template: Template) -> Result<(), Refusal> {
        check_pool_name(name)?;
        self.check_size(&template.world)?;
        let (mut pools, most) = (lock(&self.pools.0), self.limits.rooms);
        let turn = pools.get(name).map(|pool| pool.turn.clone());
        if turn.is_none() && pools.len() > most {
            return Err(Refusal::impossible(format_args!("the server holds at most {most} pools")));
        }
        pools.insert(name.to_owned(), Pool { template: Arc::new(template), turn: turn.unwrap_or_default() });
        Ok(())
    }

    /// Those that are running, in order of name.
    pub(crate) fn rooms_of(&self, pool: &str) -> Vec<Arc<RoomHandle>> {
        let mut rooms = self.rooms();
        rooms.retain(|room| room.shared.pool.as_deref() == Some(pool) && !room.is_closed());
        rooms
    }

    /// Keeps a seat: the one that they have already, or one in the fullest room that has any, or in a new room.
    pub(crate) async fn reserve_seat(
        &self,
        name: &str,
        applicant: Applicant<'_>,
    ) -> Result<Arc<RoomHandle>, Refusal> {
        let Pool { template, turn } = lock(&self.pools.0).get(name).cloned().ok_or_else(|| missing(name))?;
        let (_turn, Applicant { sub, metadata, time }) = (turn.lock().await, applicant);

        let mut rooms = self.rooms_of(name);
        rooms.sort_by_cached_key(|room| {
            let mut door = lock(&room.shared.door);
            Reverse((door.expects(sub), door.occupancy()))
        });
        for room in rooms {
            let mut door = lock(&room.shared.door);
            if door.expects(sub) || door.welcomes(&metadata) {
                door.reserve(sub, time);
                return Ok(room.clone());
            }
        }

        let own = &template.settings;
        let settings = Settings {
            metadata: Some(own.metadata.clone().into_iter().flatten().chain(metadata).collect()),
            end_when_empty: own.end_when_empty.or(Some(END_WHEN_EMPTY)),
            ..Settings::default()
        };
        let (world, mut saved) = off_thread(move || Ok(template.with(settings).into_room())).await?;
        saved.pool = Some(name.to_owned());
        let room =
            self.open(&format!("{name}-{:.10}", random_text()?), world, saved, Existing::Refuse).await?;
        lock(&room.shared.door).reserve(sub, time);
        Ok(room)
    }
}

pub(crate) fn check_pool_name(name: &str) -> Result<(), Refusal> {
    check_label("pool", name, MOST_NAME_BYTES)
}

fn missing(name: &str) -> Refusal {
    Refusal::missing(format_args!("there is no pool {name:?}"))
}
