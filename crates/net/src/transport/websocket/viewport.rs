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

#[derive(Debug)]
pub(super) struct Viewport {
    pub(super) camera: Camera,
    /// The serial of the last frame from before the client came.
    stale: u64,
    most: usize,
    encoder: Encoder,
    found: Vec<u32>,
}

impl Viewport {
    pub(super) fn new(camera: Camera, stale: u64, most: usize) -> Self {
        Self { camera, stale, most, encoder: Encoder::default(), found: Vec::new() }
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
        Some(self.encoder.encode(frame.tick, own, frame.visible(view, self.most, &mut self.found)))
    }
}
