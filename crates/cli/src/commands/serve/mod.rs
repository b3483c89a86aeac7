//! `jostle serve`.

mod demo;
mod limits;
mod logs;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use clap::value_parser;
use jostle_net::{Config, Secret, Server, Settings};

use self::demo::Demo;
use self::limits::LimitArgs;
use self::logs::LogFormat;
use crate::input::Input;

#[derive(clap::Args)]
#[command(
    mut_arg("file", |file| file.required(false).env("JOSTLE_FILE")),
    after_help = "\
Examples:
  jostle serve                                   A demo: open the URL, and join
  jostle serve level.tmx --data rooms            Rooms that survive a restart
  jostle serve level.tmx --settings '{\"max_players\": 8}' --record matches
  jostle serve stress:gas --bodies 200 --rooms 200
  JOSTLE_ADMIN_TOKEN=... jostle serve scene.json --bind 0.0.0.0:7878"
)]
pub(crate) struct Args {
    /// The address and port to listen on; port 0 takes any that is free
    #[arg(long, env = "JOSTLE_BIND", value_name = "ADDR", default_value_t = Config::default().bind)]
    bind: SocketAddr,
    /// The folder in which rooms are saved, and from which they come back
    #[arg(long, env = "JOSTLE_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// Seconds between saves
    #[arg(long, env = "JOSTLE_SAVE_INTERVAL", value_name = "S", default_value = "30", value_parser = seconds)]
    save_interval: Duration,
    /// The folder to which each room is written as a recording
    #[arg(long, env = "JOSTLE_RECORD", value_name = "DIR")]
    record: Option<PathBuf>,
    /// Where players reach the server, for the addresses that pools give out [default: where the caller did]
    #[arg(long, env = "JOSTLE_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
    /// Rooms to start with, unless some were saved: main, room-2, room-3 and so on
    #[arg(long, env = "JOSTLE_ROOMS", value_name = "N", default_value_t = 1)]
    rooms: u16,
    /// Their settings, such as '{"view": [40, 30], "history": 30}'
    #[arg(long, env = "JOSTLE_SETTINGS", value_name = "JSON", value_parser = settings)]
    settings: Option<Settings>,
    /// What admins must show. Without it, only a server on loopback has any
    #[arg(long, env = "JOSTLE_ADMIN_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    admin_token: Option<String>,
    /// The key of join tokens [default: the admin token]
    #[arg(long, env = "JOSTLE_JOIN_SECRET", hide_env_values = true, value_name = "KEY")]
    join_secret: Option<String>,
    /// Let players in without a token, or with --open=false do not [default: on loopback only]
    #[arg(long, env = "JOSTLE_OPEN", value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    open: Option<bool>,
    /// Threads that step the rooms [default: one for each core]
    #[arg(long, env = "JOSTLE_THREADS", value_name = "T", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Report to the Agones sidecar on this loopback port
    #[arg(long, env = "AGONES_SDK_HTTP_PORT", value_name = "PORT")]
    agones_port: Option<u16>,
    /// The form of the log on standard error; RUST_LOG says what goes in it
    #[arg(long, env = "JOSTLE_LOG_FORMAT", value_name = "FORM", default_value = "text")]
    log_format: LogFormat,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(crate) fn main(args: &Args) -> Result<()> {
    logs::start(args.log_format)?;
    // The ticks come first: sockets get half the cores.
    let workers = std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()?;
    open_more_files();
    let served = runtime.block_on(serve(args));
    // Nothing that is still running has anything to save.
    runtime.shutdown_background();
    served
}

/// The usual soft limit is a quarter of the default `--max-connections`.
fn open_more_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
        setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).ok();
    }
}

async fn serve(args: &Args) -> Result<()> {
    let mut config = args.config();
    let server = match args.input.load_if_given()? {
        Some((scene, remarks)) => {
            config.settings.spawns =
                config.settings.spawns.or(Some(remarks.spawns).filter(|it| !it.is_empty()));
            config.sources = remarks.sources;
            Server::start(config, scene, |_| ()).await?
        }
        None => {
            config.settings = config.settings.or(&Demo::settings());
            Server::start(config, Demo::scene()?, |_| Demo).await?
        }
    };
    // Before the URL, since whoever reads that may send a signal at once.
    let stop = stop_signal().context("cannot listen for signals")?;
    writeln!(io::stdout(), "http://{}", server.address())?;
    if !args.bind.ip().is_loopback() && args.admin_token.is_none() {
        tracing::warn!("there is no --admin-token, so the admin routes refuse everyone");
    }
    Ok(server.run_until(stop).await?)
}

impl Args {
    fn config(&self) -> Config {
        let mut config = Config::default();
        config.bind = self.bind;
        config.data.clone_from(&self.data);
        config.record.clone_from(&self.record);
        config.public_url.clone_from(&self.public_url);
        config.save_interval = self.save_interval;
        config.rooms = (0..self.rooms.into()).map(room_name).collect();
        config.settings = self.settings.clone().unwrap_or_default();
        config.admin_token = self.admin_token.as_ref().map(Secret::from);
        config.join_secret = self.join_secret.as_ref().map(Secret::from);
        config.open = self.open;
        config.threads = self.threads.map(usize::from);
        config.agones_port = self.agones_port;
        config.limits = self.limits.to_limits();
        config
    }
}

/// The name that `--rooms` gives to the room with this index.
pub(crate) fn room_name(index: usize) -> String {
    if index == 0 { "main".into() } else { format!("room-{}", index + 1) }
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it must be a number of seconds from 0.001 to 1000000")
}

fn settings(text: &str) -> serde_json::Result<Settings> {
    serde_json::from_str(text)
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
