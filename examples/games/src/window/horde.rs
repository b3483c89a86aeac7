//! The horde's keys and its camera.

use jostle::{DVec2, World};
use jostle_games::horde::{FLOOR, Horde, Input, SIZE, paint};
use macroquad::prelude::KeyCode::{A, D, Down, E, Left, Right, S, Space, Tab, Up, W};
use macroquad::prelude::*;

use super::screen::{Screen, on_screen};
use super::{Game, axis, held, place};

impl Game for Horde {
    const TITLE: &str = "horde";
    const CONTROLS: &str =
        "WASD or arrows walk   Mouse button aim   Space blast   E slam door   Tab whole level";
    const VIEW: Vec2 = vec2(1152.0, 648.0);

    fn world(&self) -> &World {
        self.world()
    }

    fn view(&self, blend: f32) -> Rect {
        let level = on_screen(SIZE);
        let size = if held(&[Tab]) { level } else { Self::VIEW };
        let min = (place(self.player(), blend).center() - size / 2.0).clamp(Vec2::ZERO, level - size);
        Rect::new(min.x, min.y, size.x, size.y)
    }

    fn play(&mut self, pointer: Vec2) -> Result<(), jostle::Error> {
        self.tick(Input {
            walk: DVec2::new(axis(&[A, Left], &[D, Right]), axis(&[W, Up], &[S, Down])),
            shoot: true,
            aim: is_mouse_button_down(MouseButton::Left).then(|| pointer.as_dvec2().to_array().into()),
            blast: held(&[Space]),
            slam: held(&[E]),
        })
    }

    fn draw(&self, blend: f32) {
        clear_background(Color::from_hex(FLOOR));
        paint(self, blend.into(), &mut Screen);
    }

    fn score(&self) -> String {
        format!("{} gems   {} kills", self.score().gems, self.score().kills)
    }
}
