//! The final state as a PNG.

use std::io::Write;

use anyhow::Result;
use jostle_scene::Scene;

use super::painter::Painter;
use super::palette;
use crate::output::Output;
use crate::recorders::Recorder;

pub(crate) struct Picture {
    pub(crate) output: Output,
    pub(crate) pixels: u16,
}

impl Recorder for Picture {
    fn finish(mut self: Box<Self>, scene: &mut Scene) -> Result<()> {
        let mut painter = Painter::framing(&scene.world, self.pixels);
        let [width, height] = painter.size();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width.into(), height.into());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette::bytes());
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&painter.draw(&scene.world))?;
        writer.finish()?;
        self.output.write_all(&file)?;
        Ok(self.output.flush()?)
    }
}
