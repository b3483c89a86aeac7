//! The start of the script as a GIF.

use std::error::Error;
use std::ops::Range;

use gif::{Encoder, Repeat};
use jostle_games::horde::{FLOOR, Horde, SIZE, paint};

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
            let mut raster = Raster::new(SIZE / 2.0, width, FLOOR);
            paint(&game, 1.0, &mut raster);
            encoder.write_frame(&raster.frame(HUNDREDTHS_PER_FRAME))?;
        }
    }
    Ok(encoder.into_inner()?)
}
