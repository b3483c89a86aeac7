//! What one client sees of each frame.

use std::sync::Arc;

use axum::body::Bytes;
use jostle::{BodyId, DVec2};
use jostle_protocol::{
    Area, Close, DataChange, Encoder, Excerpt, ExcerptEncoder, Join, Notice, Own, PlayerId, Request, Watch,
};

use super::socket::Socket;
use crate::base::budget::{Budget, Charge};
use crate::base::disconnect::Disconnect;
use crate::room::clients::board::Eyes;
use crate::room::clients::frame::{Frame, Outlook, to_aabb};
use crate::room::clients::mirror::Mirror;
use crate::room::clients::picture::Picture;

/// A view of more bodies, or of as much memory in cells, is large.
const LARGE: usize = 2000;
/// The percent of the budget for views from which nobody is seated.
pub(super) const NEW_PLAYERS_SHARE: usize = 90;

pub(super) fn out_of_memory() -> Disconnect {
    Disconnect::new(Close::Full, "the server has no memory left for views")
}

/// Where a client looks.
#[derive(Clone, Copy, Debug)]
pub(super) enum Camera {
    /// At their own body or their focus, with a view of this size.
    Player(PlayerId, DVec2),
    Spectator(u64, Area),
}

impl Camera {
    pub(super) fn check_view(view: Area) -> Result<Area, Disconnect> {
        let sane = view.size.iter().all(|size| *size >= 0.0);
        sane.then_some(view).ok_or_else(|| Disconnect::malformed("a size cannot be negative"))
    }
}

/// What a client has asked for, besides updates.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wants {
    pub(super) status: bool,
    names: bool,
    grids: bool,
    data: bool,
}

impl Wants {
    pub(super) fn of(hello: &Request) -> Self {
        match *hello {
            Request::Join(Join { status, names, grids, data, .. })
            | Request::Watch(Watch { status, names, grids, data, .. }) => Self { status, names, grids, data },
            _ => Self::default(),
        }
    }
}

/// Where a client looks in one frame.
#[derive(Clone, Copy, Debug)]
struct Aim<'a> {
    view: Area,
    eyes: Eyes,
    own: Option<&'a Own>,
    excerpt: Option<&'a Excerpt>,
}

/// The form in which a client gets the cells of tile grids.
#[derive(Clone, Copy, Debug)]
enum Cells {
    Grids,
    Boxes { quantum: f64 },
}

#[derive(Debug)]
pub(super) struct Viewport {
    camera: Camera,
    cells: Cells,
    /// The serial of the last frame from before the client came.
    stale: u64,
    most: usize,
    /// What the client has.
    picture: Option<Arc<Picture>>,
    /// Whether the camera has been moved since.
    has_moved: bool,
    encoder: Encoder,
    encoder_charge: Option<Charge>,
    excerpts: ExcerptEncoder,
    wants_names: bool,
    /// If it wants data.
    mirror: Option<Mirror>,
}

/// What a frame comes to for one client.
#[derive(Debug)]
pub(super) enum Shown {
    Nothing,
    Update(Messages),
    OutOfMemory { is_first: bool },
}

/// An update, and what goes with it.
#[derive(Debug)]
pub(super) struct Messages {
    data: Vec<DataChange>,
    pub(super) update: [Bytes; 3],
    pub(super) excerpt: Option<Bytes>,
    /// Of the players who are new in the update.
    names: Vec<(u64, String)>,
}

impl Messages {
    pub(super) async fn send(self, socket: &mut Socket) -> Result<(), Disconnect> {
        if !self.data.is_empty() {
            socket.queue_json(&Notice::data(self.data));
        }
        socket.queue_binary(&self.update);
        self.excerpt.into_iter().for_each(|excerpt| socket.queue_binary(&[excerpt]));
        if !self.names.is_empty() {
            socket.queue_json(&Notice::names(self.names));
        }
        socket.flush().await
    }
}

impl Viewport {
    pub(super) fn new(camera: Camera, wants: Wants, quantum: f64, stale: u64, most: usize) -> Self {
        Self {
            camera,
            cells: if wants.grids { Cells::Grids } else { Cells::Boxes { quantum } },
            stale,
            most,
            picture: None,
            has_moved: false,
            encoder: Encoder::default(),
            encoder_charge: None,
            excerpts: ExcerptEncoder::default(),
            wants_names: wants.names,
            mirror: wants.data.then(Mirror::default),
        }
    }

    pub(super) fn is_spectator(&self) -> bool {
        matches!(self.camera, Camera::Spectator(..))
    }

    pub(super) fn move_camera(&mut self, to: Area) -> Result<(), Disconnect> {
        let Camera::Spectator(_, view) = &mut self.camera else {
            return Err(Disconnect::malformed("only a spectator moves the view"));
        };
        (*view, self.has_moved) = (Camera::check_view(to)?, true);
        Ok(())
    }

    /// Whether showing this frame could keep other sockets waiting.
    pub(super) fn is_costly(&self, frame: &Frame) -> bool {
        self.is_large(frame) && self.aim(frame).is_some_and(|aim| !self.is_ready(frame, aim))
    }

    pub(super) fn show(&mut self, frame: &Frame, budget: &Arc<Budget>) -> Shown {
        let Some(aim @ Aim { view, eyes, own, excerpt }) = self.aim(frame) else { return Shown::Nothing };
        if !self.is_ready(frame, aim) && !budget.is_under(self.share_of_budget(frame)) {
            return Shown::OutOfMemory { is_first: self.picture.is_none() };
        }
        let before = self.picture.take();
        let (picture, changes) = if self.is_spectator() {
            let outlook = self.outlook(frame, aim);
            let picture = frame.picture(outlook).unwrap_or_else(|| {
                let picture = self.take_picture(frame, aim, budget);
                frame.share(outlook, &picture);
                picture
            });
            let changes = picture.shared_changes(before.as_deref(), budget);
            (picture, changes)
        } else {
            let picture = self.take_picture(frame, aim, budget);
            let changes = picture.changes(before.as_deref(), budget);
            (picture, changes)
        };
        let grids = matches!(self.cells, Cells::Grids).then(|| frame.survey.terrain().view(view, self.most));
        let [head, tail] = self.encoder.wrapping(frame.tick, own, picture.is_cut, grids.as_ref());
        self.encoder_charge = frame.survey.has_grids().then(|| budget.charge(self.encoder.memory()));

        let is_new =
            |id: &&BodyId| before.as_ref().is_none_or(|before| before.players.binary_search(id).is_err());
        let named = picture.players.iter().filter(|_| self.wants_names).filter(is_new);
        let shown = Shown::Update(Messages {
            data: self
                .mirror
                .as_mut()
                .map_or(Vec::new(), |mirror| mirror.follow(&frame.cast, eyes, &picture)),
            update: [head.into(), changes, budget.hold(tail)],
            excerpt: excerpt
                .and_then(|excerpt| self.excerpts.encode(excerpt))
                .map(|bytes| budget.hold(bytes)),
            names: named.filter_map(|&id| Some((id.get(), frame.cast.name(id)?.into()))).collect(),
        });
        (self.picture, self.has_moved) = (Some(picture), false);
        shown
    }

    /// Whether the last update left cells to be sent.
    pub(super) fn is_behind(&self) -> bool {
        self.encoder.has_more_cells()
    }

    /// `None` unless the frame is one for this client.
    fn aim<'a>(&self, frame: &'a Frame) -> Option<Aim<'a>> {
        match self.camera {
            _ if frame.serial <= self.stale => None,
            Camera::Spectator(id, view) => {
                Some(Aim { view, eyes: frame.cast.spectator(id)?, own: None, excerpt: None })
            }
            Camera::Player(player, size) => {
                let seat = frame.cast.viewpoint(player)?;
                let view = Area { min: (seat.center - size / 2.0).into(), size: size.into() };
                Some(Aim { view, eyes: seat.eyes, own: seat.own.as_ref(), excerpt: seat.excerpt.as_ref() })
            }
        }
    }

    fn has_boxes(&self, frame: &Frame) -> bool {
        frame.survey.has_grids() && matches!(self.cells, Cells::Boxes { .. })
    }

    /// The view in which bodies are looked for.
    fn trimmed(&self, frame: &Frame, view: Area) -> Area {
        if self.is_spectator() && !self.has_boxes(frame) { frame.trim(view) } else { view }
    }

    fn outlook(&self, frame: &Frame, aim: Aim<'_>) -> Outlook {
        (to_aabb(self.trimmed(frame, aim.view)), self.has_boxes(frame), aim.eyes.sight)
    }

    /// Whether another spectator has done all the work.
    fn is_ready(&self, frame: &Frame, aim: Aim<'_>) -> bool {
        let is_shared = self.is_spectator() && frame.survey.has_grids() == self.has_boxes(frame);
        let picture = is_shared.then(|| frame.picture(self.outlook(frame, aim))).flatten();
        picture.is_some_and(|picture| picture.known_changes(self.picture.as_deref()).is_some())
    }

    /// By the last picture, if that is anything to go by.
    fn is_large(&self, frame: &Frame) -> bool {
        match self.picture.as_ref().filter(|_| !self.has_moved) {
            Some(picture) => {
                picture.memory() + self.encoder.memory() > LARGE * size_of::<jostle_protocol::Seen>()
            }
            None => frame.len() > LARGE || frame.survey.has_grids(),
        }
    }

    /// The percent of the budget from which it goes without. So newcomers give way to those who are in, and spectators
    /// to players.
    fn share_of_budget(&self, frame: &Frame) -> usize {
        let (newcomer, later) = match self.is_spectator() {
            true if self.is_large(frame) => (55, 70),
            true => (75, 80),
            false => (NEW_PLAYERS_SHARE, 100),
        };
        if self.picture.is_none() { newcomer } else { later }
    }

    fn take_picture(&self, frame: &Frame, aim: Aim<'_>, budget: &Arc<Budget>) -> Arc<Picture> {
        let (view, most, mut found) = (self.trimmed(frame, aim.view), self.most, Vec::new());
        frame.find(view, aim.eyes, &mut found);
        let mut boxes = match self.cells {
            Cells::Grids => Vec::new(),
            // Neither a crowd nor the ground may push the other out of view.
            Cells::Boxes { quantum } => frame
                .survey
                .terrain()
                .view(view, most)
                .boxes(quantum, most - found.len().min(most.div_ceil(2))),
        };
        // Only a forged snapshot has bodies with ids so high.
        boxes.retain(|seen| Some(seen.id) > frame.last_id());
        let is_cut = found.len() + boxes.len() > most;
        Picture::new(
            frame.nearest(view, most - boxes.len(), &mut found).chain(boxes).collect(),
            is_cut,
            budget,
        )
    }
}
