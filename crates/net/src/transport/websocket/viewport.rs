//! What one client sees of each frame.

use jostle::DVec2;
use jostle_protocol::{Area, Encoder, PlayerId};

use crate::base::disconnect::Disconnect;
use crate::room::clients::frame::Frame;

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
    pub(super) camera: Camera,
    cells: Cells,
    /// The serial of the last frame from before the client came.
    stale: u64,
    most: usize,
    encoder: Encoder,
    found: Vec<u32>,
}

impl Viewport {
    pub(super) fn new(camera: Camera, cells: Cells, stale: u64, most: usize) -> Self {
        Self { camera, cells, stale, most, encoder: Encoder::default(), found: Vec::new() }
    }

    /// The update that shows this frame, if it is one for this client.
    pub(super) fn update(&mut self, frame: &Frame) -> Option<Vec<u8>> {
        if frame.serial <= self.stale {
            return None;
        }
        let (own, view) = match self.camera {
            Camera::Spectator(view) => (None, view),
            Camera::Player(player, size) => {
                let own = frame.own(player)?;
                (Some(own), Area { min: (own.min + (own.size - size) / 2.0).into(), size: size.into() })
            }
        };
        let (most, found) = (self.most, &mut self.found);
        frame.find(view, found);
        let terrain = frame.survey.terrain().view(view, most);
        Some(match self.cells {
            Cells::Grids => {
                self.encoder.encode_with_grids(frame.tick, own, frame.nearest(view, most, found), &terrain)
            }
            Cells::Boxes { quantum } => {
                // Neither a crowd nor the ground may push the other out of view.
                let mut boxes = terrain.boxes(quantum, most - found.len().min(most.div_ceil(2)));
                // Only a forged snapshot has bodies with ids so high.
                boxes.retain(|seen| Some(seen.id) > frame.last_id());
                let bodies = frame.nearest(view, most - boxes.len(), found);
                self.encoder.encode(frame.tick, own, bodies.chain(boxes))
            }
        })
    }

    /// Whether the last update left cells to be sent.
    pub(super) fn is_behind(&self) -> bool {
        self.encoder.has_more_cells()
    }
}
