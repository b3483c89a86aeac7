//! What one client sees of each frame.

use std::sync::Arc;

use axum::body::Bytes;
use jostle::{BodyId, DVec2};
use jostle_protocol::{Area, Close, Encoder, Own, PlayerId};

use crate::base::budget::{Budget, Charge};
use crate::base::disconnect::Disconnect;
use crate::room::clients::frame::{Frame, Outlook, to_aabb};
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
    /// At their own body, with a view of this size.
    Player(PlayerId, DVec2),
    Spectator(Area),
}

impl Camera {
    pub(super) fn spectator(view: Area) -> Result<Self, Disconnect> {
        let sane = view.size.iter().all(|size| *size >= 0.0);
        sane.then_some(Self::Spectator(view))
            .ok_or_else(|| Disconnect::malformed("a size cannot be negative"))
    }
}

/// The form in which a client gets the cells of tile grids.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cells {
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
}

/// What a frame comes to for one client.
#[derive(Debug)]
pub(super) enum Shown {
    Nothing,
    /// The parts of an update, and the names of the players who are new in it.
    Update([Bytes; 3], Vec<(u64, String)>),
    OutOfMemory {
        is_first: bool,
    },
}

impl Viewport {
    pub(super) fn new(camera: Camera, cells: Cells, stale: u64, most: usize) -> Self {
        let (picture, has_moved, encoder, encoder_charge) = Default::default();
        Self { camera, cells, stale, most, picture, has_moved, encoder, encoder_charge }
    }

    pub(super) fn is_spectator(&self) -> bool {
        matches!(self.camera, Camera::Spectator(_))
    }

    pub(super) fn move_camera(&mut self, camera: Camera) {
        (self.camera, self.has_moved) = (camera, true);
    }

    /// Whether showing this frame could keep other sockets waiting.
    pub(super) fn is_costly(&self, frame: &Frame) -> bool {
        self.is_large(frame) && self.aim(frame).is_some_and(|(_, view)| !self.is_ready(frame, view))
    }

    pub(super) fn show(&mut self, frame: &Frame, budget: &Arc<Budget>) -> Shown {
        let Some((own, view)) = self.aim(frame) else { return Shown::Nothing };
        if !self.is_ready(frame, view) && !budget.is_under(self.share_of_budget(frame)) {
            return Shown::OutOfMemory { is_first: self.picture.is_none() };
        }
        let before = self.picture.take();
        let (picture, changes) = if self.is_spectator() {
            let outlook = self.outlook(frame, view);
            let picture = frame.picture(outlook).unwrap_or_else(|| {
                let picture = self.take_picture(frame, view, budget);
                frame.share(outlook, &picture);
                picture
            });
            let changes = picture.shared_changes(before.as_deref(), budget);
            (picture, changes)
        } else {
            let picture = self.take_picture(frame, view, budget);
            let changes = picture.changes(before.as_deref(), budget);
            (picture, changes)
        };
        let grids = matches!(self.cells, Cells::Grids).then(|| frame.survey.terrain().view(view, self.most));
        let [head, tail] = self.encoder.wrapping(frame.tick, own, picture.is_cut, grids.as_ref());
        self.encoder_charge = frame.survey.has_grids().then(|| budget.charge(self.encoder.memory()));

        let is_new =
            |id: &&BodyId| before.as_ref().is_none_or(|before| before.players.binary_search(id).is_err());
        let names =
            picture.players.iter().filter(is_new).filter_map(|&id| Some((id.get(), frame.name(id)?.into())));
        let shown = Shown::Update([head.into(), changes, budget.hold(tail)], names.collect());
        (self.picture, self.has_moved) = (Some(picture), false);
        shown
    }

    /// Whether the last update left cells to be sent.
    pub(super) fn is_behind(&self) -> bool {
        self.encoder.has_more_cells()
    }

    /// The client's own state and its view, if the frame is one for it.
    fn aim<'a>(&self, frame: &'a Frame) -> Option<(Option<&'a Own>, Area)> {
        match self.camera {
            _ if frame.serial <= self.stale => None,
            Camera::Spectator(view) => Some((None, view)),
            Camera::Player(player, size) => {
                let own = frame.own(player)?;
                Some((Some(own), Area { min: (own.min + (own.size - size) / 2.0).into(), size: size.into() }))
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

    fn outlook(&self, frame: &Frame, view: Area) -> Outlook {
        (to_aabb(self.trimmed(frame, view)), self.has_boxes(frame))
    }

    /// Whether another spectator has done all the work.
    fn is_ready(&self, frame: &Frame, view: Area) -> bool {
        let is_shared = self.is_spectator() && frame.survey.has_grids() == self.has_boxes(frame);
        let picture = is_shared.then(|| frame.picture(self.outlook(frame, view))).flatten();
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

    fn take_picture(&self, frame: &Frame, view: Area, budget: &Arc<Budget>) -> Arc<Picture> {
        let (view, most, mut found) = (self.trimmed(frame, view), self.most, Vec::new());
        frame.find(view, &mut found);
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
