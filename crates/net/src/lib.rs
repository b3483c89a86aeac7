//! Serves [`jostle`] worlds to players over WebSocket, with a viewer, an admin API, saves and metrics.
//! `jostle serve` is this library with a command line. `docs/server.md` and `docs/protocol.md` tell the rest.
//!
//! A game passes in a scene, and makes the [`Rules`] for each room:
//!
//! ```
//! use jostle::World;
//! use jostle_net::{Config, News, Rules, RulesError, Server, Stage};
//!
//! struct Greeter;
//!
//! impl Rules for Greeter {
//!     fn before_step(&mut self, stage: &mut Stage<'_>, news: &News) -> Result<(), RulesError> {
//!         for player in &news.joins {
//!             stage.broadcast(serde_json::json!({"joined": player.name}));
//!         }
//!         Ok(())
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
mod http;
mod lobby;
mod metrics;
mod room;
mod rules;
mod server;
mod settings;
mod sockets;
mod store;
mod token;
mod upkeep;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use config::{Config, Limits, Secret};
pub use error::Error;
pub use jostle_protocol as protocol;
pub use jostle_protocol::{Player, PlayerId};
pub use jostle_scene::Scene;
pub use jostle_server::RulesError;
pub use rules::{News, Rules, Stage};
pub use server::Server;
pub use settings::Settings;
pub use token::JoinToken;

/// No game's code runs under a lock, so poison cannot mean that the data is half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
