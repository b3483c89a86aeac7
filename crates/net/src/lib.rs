//! Serves [`jostle`] worlds to players over WebSocket, with a viewer, an admin API, saves and metrics.
//! `jostle serve` is this library with a command line. `docs/server.md` and `docs/protocol.md` tell the rest.
//!
//! A game passes in a scene, and makes a [`Game`] for each room:
//!
//! ```
//! use jostle::World;
//! use jostle_net::{Config, Game, News, Server, Stage};
//!
//! struct Greeter;
//!
//! impl Game for Greeter {
//!     fn before_step(&mut self, stage: &mut Stage<'_>, news: &News) {
//!         for player in &news.joins {
//!             stage.broadcast(serde_json::json!({"joined": player.name}));
//!         }
//!     }
//! }
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut config = Config::default();
//! config.bind.set_port(0);
//! let server = Server::start(config, World::builder().build()?.into(), |_room| Greeter).await?;
//! println!("http://{}", server.address());
//! # let ctrl_c = async {};
//! server.run_until(ctrl_c).await?;
//! # Ok(())
//! # }
//! ```

mod access;
mod agones;
mod allowance;
mod config;
mod error;
mod game;
mod http;
mod lobby;
mod metrics;
mod room;
mod server;
mod settings;
mod sockets;
mod store;
mod token;
mod upkeep;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use config::{Config, Limits, Secret};
pub use error::Error;
pub use game::{Game, News, Player, PlayerId, Stage};
pub use jostle_protocol as protocol;
pub use server::Server;
pub use settings::Settings;
pub use token::Ticket;

/// No game's code runs under a lock, so poison cannot mean that the data is half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
