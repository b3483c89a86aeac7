//! `jostle load`.

mod bot;
mod link;
mod report;

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use futures_util::{StreamExt, stream};
use jostle_net::protocol::Join;
use jostle_net::{JoinToken, Secret};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_tungstenite::tungstenite::http::Uri;

use self::bot::{Bot, Phase};
use self::link::Lag;
use self::report::Report;
use super::serve::{room_name, seconds};
use crate::terminal;

const JOINING_AT_ONCE: usize = 32;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jostle load http://127.0.0.1:7878 --clients 500 --seconds 60
  jostle load http://127.0.0.1:7878 --clients 400 --rooms 200 --json
  jostle load http://127.0.0.1:7878 --clients 8 --predict --delay-ms 50 --jitter-ms 10")]
pub(crate) struct Args {
    /// The server, as `jostle serve` prints it
    url: String,
    /// Bots to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u16).range(1..))]
    clients: u16,
    /// How long to measure, once all have joined
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// Spread the bots over the first N rooms that `jostle serve --rooms` makes
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    rooms: u16,
    /// Put them all in this room instead
    #[arg(long, value_name = "NAME", conflicts_with = "rooms")]
    room: Option<String>,
    /// Inputs a second from each bot
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=1000))]
    input_rate: u32,
    /// The server's join secret or admin token, with which to sign the bots' tokens
    #[arg(long, env = "JOSTLE_JOIN_SECRET", hide_env_values = true, value_name = "KEY")]
    join_secret: Option<String>,
    /// Ask for tile grids as cells, and not as boxes
    #[arg(long)]
    grids: bool,
    /// Predict each bot's own body, and count how often that is corrected
    #[arg(long)]
    predict: bool,
    /// Hold each message back for so long, each way
    #[arg(long, value_name = "MS", default_value = "0", value_parser = milliseconds)]
    delay_ms: Duration,
    /// Make that longer or shorter by up to this, at random
    #[arg(long, value_name = "MS", default_value = "0", value_parser = milliseconds)]
    jitter_ms: Duration,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn main(args: &Args) -> Result<()> {
    // One thread, since the bots often share their machine with the server.
    let report = tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(play(args))?;
    let text = if args.json { serde_json::to_string(&report)? } else { report.to_string() };
    Ok(writeln!(io::stdout(), "{text}")?)
}

async fn play(args: &Args) -> Result<Report> {
    let server = authority(&args.url)?;
    let (phase, mut playing) = (watch::Sender::new(Phase::Joining), JoinSet::new());
    let mut joining = stream::iter(0..args.clients.into())
        .map(|index| args.join(&server, index))
        .buffer_unordered(JOINING_AT_ONCE);
    let mut refusal = None;
    while let Some(joined) = joining.next().await {
        match joined {
            Ok(bot) => {
                _ = playing.spawn(bot.play(phase.subscribe(), Duration::from_secs(1) / args.input_rate))
            }
            Err(error) => refusal = Some(error),
        }
    }
    match refusal {
        // As text, or a broken socket would pass for a closed standard output.
        Some(error) if playing.is_empty() => bail!("cannot join {}: {error:#}", args.url),
        Some(error) => terminal::note(format_args!("warning: only {} bots joined: {error:#}", playing.len())),
        None => {}
    }

    phase.send_replace(Phase::Measuring);
    sleep(args.seconds).await;
    phase.send_replace(Phase::Done);
    let tallies = playing.join_all().await;
    if let Some(error) = tallies.iter().find_map(|tally| tally.failure.as_ref()) {
        terminal::note(format_args!("warning: a bot was cut off: {error:#}"));
    }
    Ok(Report::new(args.clients.into(), args.seconds, &tallies))
}

impl Args {
    async fn join(&self, server: &str, index: usize) -> Result<Bot> {
        let rooms = usize::from(self.rooms);
        let room = self.room.clone().unwrap_or_else(|| room_name(index % rooms));
        let token = JoinToken::new(&room, format!("bot-{index}"), Duration::from_secs(300));
        let sign = |secret| token.sign(&Secret::from(secret));
        let mut join = Join::default();
        (join.token, join.name) = (self.join_secret.as_ref().map(sign), Some(format!("bot {index}")));
        // The first bot in each room keeps count of its ticks.
        (join.status, join.grids, join.predict) = (index < rooms, self.grids, self.predict);
        let url = format!("ws://{server}/v1/rooms/{room}/play");
        Bot::join(&url, join, Lag { delay: self.delay_ms, jitter: self.jitter_ms }, index as u64).await
    }
}

fn milliseconds(text: &str) -> Result<Duration, &'static str> {
    let ms = text.parse::<f64>().ok().filter(|ms| (0.0..=5000.0).contains(ms));
    ms.map(|ms| Duration::from_secs_f64(ms / 1e3)).ok_or("it must be a number of milliseconds from 0 to 5000")
}

/// The host and port of a URL.
fn authority(url: &str) -> Result<String> {
    let uri: Uri = url.parse().with_context(|| format!("{url:?} is not a URL"))?;
    ensure!(matches!(uri.scheme_str(), None | Some("http" | "ws")), "{url}: only http and ws are spoken");
    match uri.authority() {
        Some(authority) => Ok(authority.to_string()),
        None => bail!("{url:?} names no host"),
    }
}
