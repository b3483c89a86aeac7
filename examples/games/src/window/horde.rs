//! The horde's keys and looks.

use jostle::{DVec2, World};
use jostle_games::horde::{BLAST_RADIUS, Horde, Input, SIZE, Thing};
use macroquad::prelude::KeyCode::{A, D, Down, Left, Right, S, Space, Up, W};
use macroquad::prelude::*;

use super::{Game, axis, fill, held, inset, place};

const FLOOR: Color = Color::from_hex(0x141929);
const WALL: Color = Color::from_hex(0x566494);
const WALL_TOP: Color = Color::from_hex(0x3b4668);
const PLAYER: Color = Color::from_hex(0x5fe0e8);
const BULLET: Color = Color::from_hex(0xfff3b0);
/// Chasers show their speed: stuck, running, and thrown.
const STUCK: Color = Color::from_hex(0xe2485f);
const RUNNING: Color = Color::from_hex(0x7a56c2);
const THROWN: Color = Color::from_hex(0xffb454);

/// How long a blast shows.
const BLAST_TICKS: f32 = 14.0;

impl Game for Horde {
    const TITLE: &str = "horde";
    const CONTROLS: &str = "WASD or arrows walk   Mouse button shoot   Space blast";
    const VIEW: Vec2 = vec2(SIZE.x as f32, SIZE.y as f32);

    fn world(&self) -> &World {
        self.world()
    }

    fn play(&mut self, pointer: Vec2) -> Result<(), jostle::Error> {
        self.tick(Input {
            walk: DVec2::new(axis(&[A, Left], &[D, Right]), axis(&[W, Up], &[S, Down])),
            shoot: is_mouse_button_down(MouseButton::Left).then(|| pointer.as_dvec2().to_array().into()),
            blast: held(&[Space]),
        })
    }

    fn draw(&self, blend: f32) {
        clear_background(FLOOR);
        for body in self.world().bodies() {
            let rect = place(body, blend);
            match Thing::of(body.user()) {
                Thing::Chaser => {
                    // Shades tell neighbours apart, where outlines this small would shimmer.
                    let shade = 1.0 - (body.id().get() % 5) as f32 * 0.12;
                    fill(rect, tint(body.velocity().length() as f32).with_alpha(shade));
                }
                Thing::Wounded => fill(rect, WHITE),
                Thing::Wall => {
                    fill(rect, WALL);
                    fill(inset(rect, 4.0), WALL_TOP);
                }
                Thing::Bullet => {
                    let tip = rect.center();
                    let tail = tip - Vec2::from((body.min() - body.previous_min()).as_vec2().to_array());
                    draw_line(tail.x, tail.y, tip.x, tip.y, 2.0, BULLET);
                }
                Thing::Player => {}
            }
        }

        // Last, so that no bullet covers it.
        let player = place(self.player(), blend);
        fill(player, WHITE);
        fill(inset(player, 2.0), PLAYER);
        let spread = self.blast_age().map(|age| (age as f32 + blend) / BLAST_TICKS);
        if let Some(spread) = spread.filter(|&spread| spread < 1.0) {
            let (center, radius) = (player.center(), BLAST_RADIUS as f32 * spread.sqrt());
            draw_poly_lines(center.x, center.y, 64, radius, 0.0, 4.0, PLAYER.with_alpha(1.0 - spread));
        }
    }

    fn score(&self) -> String {
        format!("{} kills", self.kills())
    }
}

fn tint(speed: f32) -> Color {
    let mix = |from: Color, to: Color, share: f32| from.to_vec().lerp(to.to_vec(), share.min(1.0));
    Color::from_vec(if speed < 40.0 {
        mix(STUCK, RUNNING, speed / 40.0)
    } else {
        mix(RUNNING, THROWN, (speed - 40.0) / 80.0)
    })
}
