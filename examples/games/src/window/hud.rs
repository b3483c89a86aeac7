//! The score, the cost of a step and the controls.

use jostle::World;
use macroquad::prelude::*;

use super::Game;

const BAR_HEIGHT: f32 = 28.0;
const MARGIN: f32 = 12.0;
/// The built-in font is crisp at this size.
const FONT_SIZE: u16 = 16;
const BAR: Color = Color::from_hex(0x0d101c);
const BRIGHT: Color = Color::from_hex(0xffd45e);
const PLAIN: Color = Color::from_hex(0xc3cbe6);

#[derive(Default)]
pub(super) struct Hud {
    /// A running mean, steady enough to read.
    step_ms: f64,
}

impl Hud {
    pub(super) fn record(&mut self, world: &World) {
        self.step_ms += (world.profile().total().as_secs_f64() * 1e3 - self.step_ms) * 0.1;
    }

    pub(super) fn draw<G: Game>(&self, game: &G) {
        let world = game.world();
        let cost = format!("{} bodies, {} awake   step {:.2} ms", world.len(), world.awake(), self.step_ms);
        bar(0.0, (&game.score(), BRIGHT), &cost);
        bar(screen_height() - BAR_HEIGHT, (G::CONTROLS, PLAIN), "R restart   Esc quit");
    }
}

fn bar(top: f32, (left, color): (&str, Color), right: &str) {
    let (baseline, width) = (top + 18.0, measure_text(right, None, FONT_SIZE, 1.0).width);
    draw_rectangle(0.0, top, screen_width(), BAR_HEIGHT, BAR);
    draw_text(left, MARGIN, baseline, FONT_SIZE.into(), color);
    draw_text(right, (screen_width() - MARGIN - width).round(), baseline, FONT_SIZE.into(), PLAIN);
}
