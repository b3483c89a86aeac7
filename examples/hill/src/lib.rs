//! King of the hill: whoever is alone in the zone scores each tick, and the most points win the round.
//!
//! ```sh
//! cargo run --release -p jostle-hill
//! cargo run --release -- load http://127.0.0.1:7878 --clients 4 --seconds 60    # bots, in another terminal
//! ```

mod rules;

use std::error::Error;
use std::sync::Arc;

use jostle_net::{Config, Scene, Server};
use serde_json::json;
use tokio::sync::Notify;

use crate::rules::Hill;

/// Opens a server for one match. The future completes when that has been decided.
///
/// # Errors
/// If the server cannot start.
pub async fn start(
    mut config: Config,
    rounds: u32,
    round_ticks: u32,
) -> Result<(Server, impl Future<Output = ()>), Box<dyn Error>> {
    let corners = [[-8, -8], [8, 8], [-8, 8], [8, -8]];
    config.settings = serde_json::from_value(json!({"player": {"size": [1, 1]}, "spawns": corners}))?;
    let (scene, over) = (Scene::parse(include_str!("../hill.json"))?, Arc::new(Notify::new()));
    let bell = over.clone();
    let server = Server::start(config, scene, move |_| Hill::new(rounds, round_ticks, bell.clone())).await?;
    Ok((server, over.notified_owned()))
}

/// Runs the snippets of the server's manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/server.md")]
struct ServerPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct EmbeddingPage;
