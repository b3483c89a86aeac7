//! Turns frames of any length into ticks of one length.

/// A machine that cannot keep up plays in slow motion, and does not fall ever further behind.
const MOST_TICKS_PER_FRAME: f32 = 3.0;

pub(super) struct Clock {
    tick_rate: f32,
    /// The part of a tick that has passed and is not yet played.
    owed: f32,
}

impl Clock {
    pub(super) fn new(tick_rate: f64) -> Self {
        Self { tick_rate: tick_rate as f32, owed: 0.0 }
    }

    /// The number of ticks to play for a frame that took `seconds`.
    pub(super) fn advance(&mut self, seconds: f32) -> u32 {
        let owed = self.owed + (seconds * self.tick_rate).min(MOST_TICKS_PER_FRAME);
        self.owed = owed.fract();
        owed as u32
    }

    /// How far to draw between the last two ticks, from 0 to 1.
    pub(super) fn blend(&self) -> f32 {
        self.owed
    }
}
