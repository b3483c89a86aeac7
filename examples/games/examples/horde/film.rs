//! The start of the script as a GIF.

use std::error::Error;
use std::ops::Range;

use gif::{Encoder, Frame, Repeat};
use jostle_games::horde::{Horde, SIZE, paint};

use crate::raster::{HEIGHT, Raster, WIDTH};
use crate::script::Script;

const TICKS_PER_FRAME: u64 = 4;
/// As near to real time as a GIF can say.
const HUNDREDTHS_PER_FRAME: u16 = 7;

/// Ticks, and how much of the level's width they show.
const SHOTS: [(Range<u64>, f64); 4] =
    [(72..132, SIZE.x), (132..432, 760.0), (432..540, SIZE.x), (540..680, 760.0)];

pub(crate) fn shoot(mut game: Horde) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut encoder = Encoder::new(Vec::new(), WIDTH, HEIGHT, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut script = Script::default();
    for (ticks, width) in SHOTS {
        for tick in ticks.step_by(TICKS_PER_FRAME as usize) {
            while game.world().tick().0 < tick {
                game.tick(script.next_input(&game))?;
            }
            let mut raster = Raster::new(SIZE / 2.0, width);
            paint(&game, 1.0, &mut raster);
            encoder.write_frame(&frame(&raster.pixels))?;
        }
    }
    Ok(encoder.into_inner()?)
}

/// The game has few colours, so each has its own place in the palette.
fn frame(pixels: &[u32]) -> Frame<'static> {
    let mut colors = pixels.to_vec();
    colors.sort_unstable();
    colors.dedup();
    let indices = pixels.iter().map(|pixel| colors.partition_point(|color| color < pixel) as u8);
    let palette = colors.iter().flat_map(|color| color.to_be_bytes().into_iter().skip(1));
    let frame =
        Frame::from_palette_pixels(WIDTH, HEIGHT, Vec::from_iter(indices), Vec::from_iter(palette), None);
    Frame { delay: HUNDREDTHS_PER_FRAME, ..frame }
}
