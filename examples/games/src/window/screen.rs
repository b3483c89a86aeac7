//! The window as a canvas.

use std::sync::LazyLock;

use jostle::DVec2;
use jostle_games::Canvas;
use macroquad::prelude::*;

pub(super) struct Screen;

impl Canvas for Screen {
    fn rectangle(&mut self, center: DVec2, size: DVec2, color: u32) {
        let (min, size) = (on_screen(center - size / 2.0), on_screen(size));
        draw_rectangle(min.x, min.y, size.x, size.y, Color::from_hex(color));
    }

    fn disc(&mut self, center: DVec2, radius: f64, color: u32) {
        // A sprite has four corners, where a polygon would need a dozen.
        static SPRITE: LazyLock<Texture2D> = LazyLock::new(disc_sprite);
        let (min, dest_size) = (on_screen(center - radius), Some(Vec2::splat(2.0 * radius as f32)));
        let params = DrawTextureParams { dest_size, ..Default::default() };
        draw_texture_ex(&SPRITE, min.x, min.y, Color::from_hex(color), params);
    }

    fn line(&mut self, from: DVec2, to: DVec2, width: f64, color: u32) {
        let (from, to) = (on_screen(from), on_screen(to));
        draw_line(from.x, from.y, to.x, to.y, width as f32, Color::from_hex(color));
    }
}

/// White, and darker towards the rim.
fn disc_sprite() -> Texture2D {
    const WIDTH: u16 = 16;
    let radius = f32::from(WIDTH) / 2.0;
    let texel = |index: u16| {
        let from_center = (vec2((index % WIDTH).into(), (index / WIDTH).into()) + 0.5 - radius).length();
        let light = 1.0 - 0.6 * (from_center / radius).powi(3);
        <[u8; 4]>::from(Color::new(light, light, light, (radius + 0.5 - from_center).clamp(0.0, 1.0)))
    };
    Texture2D::from_rgba8(WIDTH, WIDTH, &Vec::from_iter((0..WIDTH * WIDTH).flat_map(texel)))
}

/// The world and the window use different versions of glam.
pub(super) fn on_screen(vector: DVec2) -> Vec2 {
    vector.as_vec2().to_array().into()
}
