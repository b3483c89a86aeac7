//! The mine's keys and its camera.

use jostle::{DVec2, World};
use jostle_games::mine::{Input, Mine, SIZE, SKY, paint};
use macroquad::prelude::KeyCode::{A, D, Left, Right, Space, Up, W};
use macroquad::prelude::*;

use super::screen::{Screen, on_screen};
use super::{Game, axis, held, place};

impl Game for Mine {
    const TITLE: &str = "mine";
    const CONTROLS: &str = "A D or arrows run   Space jump   Left button dig   Right button build";
    const VIEW: Vec2 = vec2(576.0, 324.0);

    fn world(&self) -> &World {
        self.world()
    }

    fn view(&self, blend: f32) -> Rect {
        let min = place(self.miner(), blend).center() - Self::VIEW / 2.0;
        let min = min.clamp(Vec2::ZERO, on_screen(SIZE) - Self::VIEW);
        Rect::new(min.x, min.y, Self::VIEW.x, Self::VIEW.y)
    }

    fn play(&mut self, pointer: Vec2) -> Result<(), jostle::Error> {
        let aim = |button| is_mouse_button_down(button).then(|| in_world(pointer));
        self.tick(Input {
            run: axis(&[A, Left], &[D, Right]),
            jump: held(&[Space, W, Up]),
            dig: aim(MouseButton::Left),
            build: aim(MouseButton::Right),
        })
    }

    fn draw(&self, blend: f32) {
        clear_background(Color::from_hex(SKY));
        // A window of another shape shows more than the view.
        let view = self.view(blend);
        let shown = [view.point() - view.size() / 2.0, view.size() * 2.0];
        paint(self, blend.into(), shown.map(in_world), &mut Screen);
    }

    fn score(&self) -> String {
        format!("{} gold   {} rubble", self.bag().gold, self.bag().rubble)
    }
}

fn in_world(vector: Vec2) -> DVec2 {
    vector.as_dvec2().to_array().into()
}
