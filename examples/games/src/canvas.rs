//! What the window and a film have in common. Colours are `0xRRGGBB`.

use jostle::{BodyRef, DVec2};

/// Something to paint on. Places and lengths are the world's.
pub trait Canvas {
    /// Fills a box.
    fn rectangle(&mut self, center: DVec2, size: DVec2, color: u32);
    /// Fills a circle, and parts it from its neighbours with a dark rim.
    fn disc(&mut self, center: DVec2, radius: f64, color: u32);
    /// Draws a line of some width.
    fn line(&mut self, from: DVec2, to: DVec2, width: f64, color: u32);
}

/// Where a body's centre was, `blend` of the way through the last tick.
pub(crate) fn blended_center(body: BodyRef, blend: f64) -> DVec2 {
    body.previous_min().lerp(body.min(), blend) + body.size() / 2.0
}
