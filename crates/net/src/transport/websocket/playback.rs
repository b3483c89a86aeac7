//! The socket of an admin who watches a recording. It gets what a spectator would.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::http::HeaderMap;
use jostle_protocol::{Area, Close, Notice, Progress, Request, Scrub, Welcome};
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::time::{MissedTickBehavior, interval};

use super::admission::describe;
use super::projector::{AUDIENCE, Projector};
use super::socket::{Incoming, Socket};
use super::viewport::{Camera, Messages, Shown, Viewport, Wants, out_of_memory};
use crate::base::budget::Budget;
use crate::base::disconnect::Disconnect;
use crate::lobby::Lobby;
use crate::lobby::recordings::Archive;

/// From the socket to the thread: the tick to go to, and the view if that has moved.
type Cue = (u64, Option<Area>);

/// From the thread to the socket.
enum Reel {
    Opened(Box<Welcome>, Progress),
    Shown(Box<Messages>, Progress),
}

pub(super) async fn serve(
    socket: &mut Socket,
    lobby: &Lobby,
    name: String,
    headers: &HeaderMap,
) -> Result<Infallible, Disconnect> {
    let hello = socket.hello().await?;
    let (wants, Request::Watch(watch)) = (Wants::of(&hello), hello) else {
        return Err(Disconnect::malformed("a recording can only be watched"));
    };
    lobby.access.admin_by_token(headers, watch.token.as_deref())?;
    let archive = lobby.archive().map_err(unreadable)?;
    let busy = |_| Disconnect::new(Close::Full, "too many recordings are being watched");
    let permit = lobby.playbacks.clone().try_acquire_owned().map_err(busy)?;

    let ((cues, cued), (reels, shown)) = (channel(1), channel(1));
    let booth = Booth { archive, name, wants, most: lobby.limits.visible, budget: lobby.views.clone() };
    tokio::task::spawn_blocking(move || {
        booth.run(cued, &reels).map_err(|why| reels.blocking_send(Err(why))).ok();
        drop(permit);
    });
    run(socket, lobby, watch.view, cues, shown).await
}

async fn run(
    socket: &mut Socket,
    lobby: &Lobby,
    mut view: Option<Area>,
    cues: Sender<Cue>,
    mut shown: Receiver<Result<Reel, Disconnect>>,
) -> Result<Infallible, Disconnect> {
    let (mut progress, mut stride, mut timer) = (Progress::default(), 0, interval(Duration::from_secs(1)));
    // What the client has asked for, whether that is yet to be shown, and whether the thread is at work.
    let (mut goal, mut paused, mut is_stale, mut is_busy) = (0, false, true, true);
    let mut stopping = pin!(lobby.stopping());
    loop {
        tokio::select! {
            () = &mut stopping => return Err(Disconnect::stopping()),
            incoming = socket.recv() => match incoming? {
                Incoming::Text(text) => {
                    match serde_json::from_str(&text).map_err(Disconnect::malformed)? {
                        Request::View(area) => view = Some(area),
                        Request::Playback(Scrub { paused: pause, seek, .. }) => {
                            (paused, goal) = (pause.unwrap_or(paused), seek.unwrap_or(goal));
                        }
                        _ => return Err(Disconnect::malformed("a recording takes `view` and `playback`")),
                    }
                    is_stale = true;
                }
                Incoming::Binary(_) => return Err(Disconnect::malformed("a spectator sends no inputs")),
                Incoming::Reached(_) => {}
                Incoming::PingDue => socket.ping().await?,
            },
            reel = shown.recv() => {
                match reel.ok_or_else(|| Disconnect::new(Close::Failed, "the recording has failed"))?? {
                    Reel::Opened(welcome, at) => {
                        timer = interval(Duration::from_secs_f64(welcome.update_rate.recip()));
                        timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
                        (stride, progress) = ((welcome.tick_rate / welcome.update_rate).round() as u64, at);
                        socket.send_json(&Notice::Welcome(*welcome)).await?;
                    }
                    Reel::Shown(messages, at) => {
                        progress = at;
                        messages.send(socket).await?;
                    }
                }
                (goal, is_busy) = (goal.clamp(progress.first, progress.last), false);
                paused |= goal == progress.last && progress.tick == goal;
                progress.paused = paused;
                socket.send_json(&Notice::Playback(progress.clone())).await?;
            }
            _ = timer.tick(), if !is_busy && (is_stale || !paused || goal != progress.tick) => {
                if let Ok(cue) = cues.try_reserve() {
                    goal += if !paused && goal == progress.tick { stride } else { 0 };
                    (is_stale, is_busy) = (false, true);
                    cue.send((goal, view.take()));
                }
            }
        }
    }
}

/// What the thread needs.
struct Booth {
    archive: Archive,
    name: String,
    wants: Wants,
    most: usize,
    budget: Arc<Budget>,
}

impl Booth {
    /// It ends with the socket.
    fn run(
        self,
        mut cues: Receiver<Cue>,
        reels: &Sender<Result<Reel, Disconnect>>,
    ) -> Result<(), Disconnect> {
        let recording = self.archive.read(&self.name).map_err(unreadable)?;
        let mut projector = Projector::new(&recording, self.archive.notes(&self.name)).map_err(unreadable)?;
        let welcome = describe(&self.name, projector.world(), &projector.settings);
        let camera = Camera::Spectator(AUDIENCE, welcome.extent);
        let mut viewport = Viewport::new(camera, self.wants, welcome.quantum, 0, self.most);
        let send = |reel| reels.blocking_send(Ok(reel)).is_ok();

        send(Reel::Opened(Box::new(welcome), projector.progress.clone()));
        while let Some((goal, view)) = cues.blocking_recv() {
            view.map_or(Ok(()), |view| viewport.move_camera(view))?;
            projector.wind(goal);
            let frame = projector.frame();
            // A paused recording has no later frame to bring the rest of the cells.
            loop {
                let Shown::Update(messages) = viewport.show(&frame, &self.budget) else {
                    return Err(out_of_memory());
                };
                if !send(Reel::Shown(Box::new(messages), projector.progress.clone())) || !viewport.is_behind()
                {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Disconnect {
    Disconnect::new(Close::NoRoom, cause)
}
