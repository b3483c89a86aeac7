//! How a server is set up.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use crate::{Error, Settings};

/// How a [`Server`](crate::Server) is set up. The default serves one room, `main`, on loopback.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Where to listen. Port 0 takes any that is free.
    pub bind: SocketAddr,
    /// The rooms to make from the scene, unless `data` has been used before.
    pub rooms: Vec<String>,
    /// The settings of the rooms that are made from the server's scene.
    pub settings: Settings,
    /// The folder in which rooms are saved.
    pub data: Option<PathBuf>,
    /// The time between saves.
    pub save_interval: Duration,
    /// What admins must show. Without it, only a server on loopback has any.
    pub admin_token: Option<Secret>,
    /// The key of join tokens; by default, the admin token.
    pub join_secret: Option<Secret>,
    /// Whether rooms take clients without a token, unless their settings say; by default, on loopback only.
    pub open: Option<bool>,
    /// The threads that the rooms share; by default, one for each core.
    pub threads: Option<usize>,
    /// The loopback port of an Agones sidecar's REST API.
    pub agones_port: Option<u16>,
    /// What clients may use up.
    pub limits: Limits,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            bind: (Ipv4Addr::LOCALHOST, 7878).into(),
            rooms: vec!["main".into()],
            settings: Settings::default(),
            data: None,
            save_interval: Duration::from_secs(30),
            admin_token: None,
            join_secret: None,
            open: None,
            threads: None,
            agones_port: None,
            limits: Limits::default(),
        }
    }
}

impl Config {
    /// Timers panic at times that are too long, and spin at none.
    pub(crate) fn check(&self) -> Result<(), Error> {
        for (name, time) in [("save_interval", self.save_interval), ("patience", self.limits.patience)] {
            if !(Duration::from_millis(1)..=Duration::from_secs(1_000_000)).contains(&time) {
                return Err(Error::new(format_args!("`{name}` must be from 1ms to 1000000s, not {time:?}")));
            }
        }
        Ok(())
    }
}

/// What clients may use up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Sockets of all kinds.
    pub connections: usize,
    /// Rooms on the server.
    pub rooms: usize,
    /// Seats in a room, those of dropped players included.
    pub players: usize,
    /// Bodies in a room. What a script or the [`Rules`](crate::Rules) spawn past it is removed at once.
    pub bodies: usize,
    /// Bodies in one view.
    pub visible: usize,
    /// The bytes in a message from a player or spectator.
    pub message_bytes: usize,
    /// Their messages in a second. What goes unused is saved up, for as long as `patience`.
    pub message_rate: u32,
    /// The bytes in an HTTP body or a backend's message.
    pub upload_bytes: usize,
    /// How long a client may be silent, or leave a write unfinished.
    pub patience: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 4096,
            rooms: 1000,
            players: 1000,
            bodies: 1_000_000,
            visible: 20_000,
            message_bytes: 4 << 10,
            message_rate: 240,
            upload_bytes: 64 << 20,
            patience: Duration::from_secs(10),
        }
    }
}

/// Text that stays out of logs, and that is compared in constant time.
#[derive(Clone)]
pub struct Secret(pub(crate) String);

impl Secret {
    pub(crate) fn is(&self, guess: &str) -> bool {
        same(&self.0, guess)
    }
}

/// Whether a guess is right, in a time that does not tell how nearly.
pub(crate) fn same(secret: &str, guess: &str) -> bool {
    subtle::ConstantTimeEq::ct_eq(secret.as_bytes(), guess.as_bytes()).into()
}

impl<T: Into<String>> From<T> for Secret {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}
