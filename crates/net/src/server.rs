//! Starting and stopping.

use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;

use futures_util::future::join_all;
use jostle_scene::Scene;
use tokio::net::TcpListener;
use tokio::time::timeout;

use crate::base::config::Config;
use crate::base::disconnect::Disconnect;
use crate::base::error::Error;
use crate::lobby::Lobby;
use crate::ops::agones::Sidecar;
use crate::ops::{autosave, health, reaper};
use crate::room::tick::rules::Rules;
use crate::transport::connection::permit::Permits;
use crate::transport::listener::{GRACE, accept, listen};

/// Rooms, and the socket on which they are served. The [crate's page](crate) has an example.
pub struct Server {
    config: Config,
    listener: TcpListener,
    lobby: Arc<Lobby>,
}

impl Server {
    /// Binds the address and opens the rooms: those that were saved, or else new ones from `scene`. `new_rules`
    /// makes the rules of each room from its name. Clients wait until [`run_until`](Self::run_until).
    ///
    /// # Errors
    /// If the address or the data folder cannot be used, a saved room cannot be read, or a setting is wrong.
    pub async fn start<R: Rules>(
        mut config: Config,
        scene: Scene,
        new_rules: impl Fn(&str) -> R + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        config.check()?;
        let lobby = Lobby::new(&config, scene, Box::new(move |room| Box::new(new_rules(room))))?;
        let unusable = |error| Error::new(format_args!("cannot listen on {}: {error}", config.bind));
        let (listener, address) = listen(config.bind).map_err(unusable)?;
        config.bind = address;
        lobby.populate(&config.rooms).await?;
        Ok(Self { config, listener, lobby: Arc::new(lobby) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.config.bind
    }

    /// Serves until `stop` completes or an admin asks, and then closes the sockets and saves the rooms. That takes
    /// at most 7 seconds, 1 more if it records, 2 more with Agones, and the time of the disk, whatever the rooms do.
    ///
    /// # Errors
    /// If a room could not be saved at the end, as the disk refused or the room was stalled.
    pub async fn run_until(self, stop: impl Future<Output = ()>) -> Result<(), Error> {
        let Self { config, listener, lobby } = self;
        lobby.mark_running();
        let permits = Permits::new(config.limits.connections);
        let sidecar = config.agones_port.map(|port| Sidecar { port });
        let report = async {
            match sidecar {
                Some(sidecar) => sidecar.report(&lobby).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            () = stop => {}
            () = lobby.stopping() => {}
            () = accept(listener, &lobby, &permits) => {}
            () = health::watch(&lobby) => {}
            () = reaper::reap(&lobby) => {}
            () = autosave::save_every(lobby.clone(), config.save_interval) => {}
            () = report => {}
        }

        tracing::info!("stopping");
        lobby.stop();
        let rooms = lobby.rooms();
        // The rules may have asked for the stop from a tick that has yet to post its messages.
        timeout(GRACE, join_all(rooms.iter().map(|room| room.ask(|_, _| ())))).await.ok();
        for room in rooms {
            room.close(Disconnect::stopping());
        }
        timeout(GRACE, permits.all_returned()).await.ok();
        let saved = autosave::save_for_good(&lobby).await;
        let has_failures = lobby.rooms().iter().any(|room| room.stats().failure.is_some());
        lobby.release(saved.is_ok() && !has_failures).await;
        if let Some(sidecar) = sidecar {
            sidecar.shut_down().await;
        }
        saved.map_err(Error::new)
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("config", &self.config).finish_non_exhaustive()
    }
}
