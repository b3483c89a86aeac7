//! Serves [`jostle`] worlds to players over WebSocket, with a viewer, an admin API, saves and metrics.
//! `jostle serve` is this library with a command line. `docs/server.md`, `docs/multiplayer.md` and
//! `docs/protocol.md` tell the rest.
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

// Each module uses only those before it: `base`, `auth`, `room`, `lobby`, `transport`, `ops`, `server`.
mod auth;
mod base;
mod lobby;
mod ops;
mod room;
mod server;
mod transport;

pub use auth::token::JoinToken;
pub use base::config::Config;
pub use base::error::Error;
pub use base::limits::Limits;
pub use base::secret::Secret;
pub use base::settings::Settings;
pub use base::source::Source;
pub use jostle_protocol as protocol;
pub use jostle_protocol::{Player, PlayerId, Spectator};
pub use jostle_scene::Scene;
pub use jostle_server::RulesError;
pub use room::clients::board::ALL;
pub use room::clients::news::News;
pub use room::tick::rules::Rules;
pub use room::tick::stage::Stage;
pub use server::Server;
