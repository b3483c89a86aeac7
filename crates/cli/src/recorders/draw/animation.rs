//! A run as a GIF.

use std::io::Write;

use anyhow::Result;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use jostle::World;
use jostle_scene::Scene;
use jostle_scene::json::Answer;

use super::painter::Painter;
use super::palette::{self, UNCHANGED};
use crate::output::Output;
use crate::recorders::Recorder;

/// Frames besides the first.
const MAX_FRAMES: u64 = 200;
const MAX_FRAMES_A_SECOND: f64 = 30.0;
/// Hundredths of a second for which the end shows before the loop starts again.
const LAST_DELAY: u16 = 150;

/// Draws every few ticks, from a camera that frames the first.
pub(crate) struct Animation {
    encoder: Encoder<Output>,
    painter: Painter,
    ticks_a_frame: u64,
    ticks_since_frame: u64,
    /// Hundredths of a second a frame.
    delay: u16,
    /// All the pixels of the latest frame.
    shown: Vec<u8>,
    /// The latest frame, held back because its delay grows for as long as nothing moves.
    pending: Frame<'static>,
}

impl Animation {
    pub(crate) fn start(output: Output, pixels: u16, world: &World, ticks: u64) -> Result<Self> {
        let mut painter = Painter::framing(world, pixels);
        let size = painter.size();
        let mut encoder = Encoder::new(output, size[0], size[1], &palette::bytes())?;
        encoder.set_repeat(Repeat::Infinite)?;

        let smooth = (world.tick_rate() / MAX_FRAMES_A_SECOND).ceil() as u64;
        let ticks_a_frame = ticks.div_ceil(MAX_FRAMES).max(smooth).max(1);
        // Real time, unless that would be a slide show.
        let delay = (100.0 * ticks_a_frame as f64 / world.tick_rate()).round().min(10.0) as u16;

        let shown = painter.draw(world);
        let pending = frame(size, shown.clone(), delay);
        Ok(Self { encoder, painter, ticks_a_frame, ticks_since_frame: 0, delay, shown, pending })
    }

    fn add_frame(&mut self, world: &World) -> Result<()> {
        self.ticks_since_frame = 0;
        let pixels = self.painter.draw(world);
        if pixels == self.shown {
            self.pending.delay += self.delay;
            return Ok(());
        }
        let changes =
            pixels.iter().zip(&self.shown).map(|(&new, &old)| if new == old { UNCHANGED } else { new });
        self.encoder.write_frame(&self.pending)?;
        self.pending = frame(self.painter.size(), changes.collect(), self.delay);
        self.shown = pixels;
        Ok(())
    }
}

fn frame([width, height]: [u16; 2], pixels: Vec<u8>, delay: u16) -> Frame<'static> {
    let whole = Frame::from_indexed_pixels(width, height, pixels, Some(UNCHANGED));
    Frame { delay, dispose: DisposalMethod::Keep, ..whole }
}

impl Recorder for Animation {
    fn tick(&mut self, scene: &mut Scene, _: &[Answer]) -> Result<()> {
        self.ticks_since_frame += 1;
        if self.ticks_since_frame == self.ticks_a_frame { self.add_frame(&scene.world) } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>, scene: &mut Scene) -> Result<()> {
        self.add_frame(&scene.world)?;
        self.encoder.write_frame(&Frame { delay: LAST_DELAY, ..self.pending })?;
        Ok(self.encoder.into_inner()?.flush()?)
    }
}
