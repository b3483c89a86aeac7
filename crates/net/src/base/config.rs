//! How a server is set up.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use super::address::socket_address;
use super::error::Error;
use super::limits::Limits;
use super::secret::Secret;
use super::settings::Settings;
use super::source::Source;

/// How a [`Server`](crate::Server) is set up. The default serves one room, `main`, on loopback.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Where to listen. Port 0 takes any that is free.
    pub bind: SocketAddr,
    /// The rooms to make from the scene, unless `data` has been used before. They are in the pool `main`.
    pub rooms: Vec<String>,
    /// The settings of the rooms that are made from the server's scene.
    pub settings: Settings,
    /// What the level's editor says of the bodies of that scene.
    pub sources: Vec<Source>,
    /// The folder in which rooms are saved.
    pub data: Option<PathBuf>,
    /// The time between saves.
    pub save_interval: Duration,
    /// The folder to which each room is written as a recording.
    pub record: Option<PathBuf>,
    /// Where players reach the server, such as `https://example.com/game`, for the addresses that pools give out. By default it
    /// is where the caller did.
    pub public_url: Option<String>,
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
            sources: Vec::new(),
            data: None,
            save_interval: Duration::from_secs(30),
            record: None,
            public_url: None,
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
        let address = self.public_url.as_deref().map(socket_address).transpose();
        address.map(drop).map_err(|cause| Error::new(format_args!("`public_url`: {cause}")))
    }
}
