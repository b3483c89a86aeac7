//! The platformer's keys and looks.

use jostle::{BodyRef, Filter, World};
use jostle_games::platformer::{Input, Platformer, Thing};
use macroquad::prelude::KeyCode::{A, D, Down, E, Left, Right, S, Space, Up, W, X};
use macroquad::prelude::*;

use super::{Game, axis, fill, held, inset, place};

const SKY: Color = Color::from_hex(0x1b2238);
const FAR_ROCK: Color = Color::from_hex(0x202841);
const ROCK: Color = Color::from_hex(0x3b4668);
const MOSS: Color = Color::from_hex(0x6fc08a);
const WOOD: Color = Color::from_hex(0xc99a62);
const DARK_WOOD: Color = Color::from_hex(0x86603c);
const BRICK: Color = Color::from_hex(0xc8604c);
const STEEL: Color = Color::from_hex(0x8f9bbd);
const POWER: Color = Color::from_hex(0x5fd0e0);
const COIN: Color = Color::from_hex(0xffd45e);
const HERO: Color = Color::from_hex(0xff7d9c);
const SHELL: Color = Color::from_hex(0xa47be8);
const BUMPER: Color = Color::from_hex(0xff9a4d);
const FLASH: Color = Color::new(1.0, 1.0, 1.0, 0.6);
const INK: Color = Color::from_hex(0x141929);

impl Game for Platformer {
    const TITLE: &str = "platformer";
    const CONTROLS: &str =
        "Arrows or WASD run   Space jump   Down crouch   Down+Space drop through   X or E pick up, throw";
    const VIEW: Vec2 = vec2(768.0, 432.0);

    fn world(&self) -> &World {
        self.world()
    }

    fn play(&mut self, _: Vec2) -> Result<(), jostle::Error> {
        let run = axis(&[A, Left], &[D, Right]);
        self.tick(Input { run, jump: held(&[Space, W, Up]), crouch: held(&[S, Down]), grab: held(&[X, E]) })
    }

    fn draw(&self, blend: f32) {
        let world = self.world();
        let seconds = (world.tick().0 as f32 + blend) / world.tick_rate() as f32;
        let mut bodies: Vec<_> = world.bodies().map(|body| (Thing::of(body.user()), body)).collect();
        bodies.sort_by_key(|&(thing, _)| thing);

        draw_backdrop();
        // Rock is drawn over these, which hides the moss wherever one box lies on another, and a rod's end.
        for &(thing, body) in &bodies {
            let rect = place(body, blend);
            match thing {
                Thing::Rock => fill_shape(body, Rect { y: rect.y - 1.0, ..rect }, MOSS),
                Thing::Crusher => draw_rod(world, body, rect),
                _ => {}
            }
        }
        for (thing, body) in bodies {
            let rect = place(body, blend);
            match thing {
                Thing::Rock => fill_shape(body, Rect { y: rect.y + 1.0, ..rect }, ROCK),
                _ if body.slope().is_some() => fill_shape(body, rect, WOOD),
                Thing::Ledge => draw_ledge(rect, WOOD, DARK_WOOD),
                Thing::Lift => draw_ledge(rect, POWER, STEEL),
                Thing::Brick => draw_brick(rect),
                Thing::Conveyor => draw_conveyor(rect, body.to_body().surface_velocity.x as f32 * seconds),
                Thing::Crusher => draw_crusher(rect),
                Thing::Bumper => draw_bumper(rect),
                Thing::Coin => draw_coin(rect, seconds),
                Thing::Crate => draw_crate(rect),
                Thing::Beetle => draw_beetle(rect, body.velocity().x.signum() as f32),
                Thing::Hero => draw_hero(rect, self.facing() as f32),
            }
            if body.to_body().time_scale == 0.0 {
                fill(inset(rect, -1.0), FLASH);
            }
        }
    }

    fn score(&self) -> String {
        match (self.coins_left(), self.deaths()) {
            (0, deaths) => format!("You found every coin!   Crushed: {deaths}"),
            (left, deaths) => format!("Coins left: {left}   Crushed: {deaths}"),
        }
    }
}

fn draw_backdrop() {
    clear_background(SKY);
    let view = Platformer::VIEW;
    for column in 0..16 {
        let (width, height) = (view.x / 16.0, 130.0 + (column * 73 % 190) as f32);
        draw_rectangle(column as f32 * width, view.y - height, width, height, FAR_ROCK);
    }
}

/// Fills `rect`, or the half of it that a slope has.
fn fill_shape(body: BodyRef, rect: Rect, color: Color) {
    let Some(slope) = body.slope() else { return fill(rect, color) };
    let corners = slope.corners([rect.left(), rect.top()], [rect.right(), rect.bottom()]);
    let [a, b, c] = corners.map(|corner| vec2(corner.x as f32, corner.y as f32));
    draw_triangle(a, b, c, color);
}

/// From a crusher up to whatever is over it.
fn draw_rod(world: &World, crusher: BodyRef, rect: Rect) {
    let (from, filter) = (crusher.center(), Filter::default().ignore(crusher.id()));
    if let Ok(Some(roof)) = world.ray(from, from.with_y(0.0), filter) {
        draw_line(rect.center().x, rect.center().y, rect.center().x, roof.point.y as f32, 8.0, STEEL);
    }
}

fn draw_ledge(rect: Rect, board: Color, brackets: Color) {
    for x in [rect.left() + 8.0, rect.right() - 8.0] {
        draw_triangle(
            vec2(x - 5.0, rect.y + 4.0),
            vec2(x + 5.0, rect.y + 4.0),
            vec2(x, rect.y + 9.0),
            brackets,
        );
    }
    fill(Rect { h: 4.0, ..rect }, board);
}

fn draw_brick(rect: Rect) {
    let (half, joint) = (rect.size() / 2.0, 0.6);
    fill(rect, INK);
    fill(inset(Rect { h: half.y, ..rect }, joint), BRICK);
    for x in [rect.x, rect.x + half.x] {
        fill(inset(Rect::new(x, rect.y + half.y, half.x, half.y), joint), BRICK);
    }
}

fn draw_conveyor(rect: Rect, travelled: f32) {
    const PITCH: f32 = 16.0;
    // A little deeper, over the moss of the rock below.
    fill(Rect { h: rect.h + 1.0, ..rect }, INK);
    for index in 0..(rect.w / PITCH) as u32 {
        let left = rect.x + index as f32 * PITCH;
        let tread = left + travelled.rem_euclid(PITCH);
        fill(Rect::new(tread, rect.y, (rect.right() - tread).min(PITCH / 2.0), 2.5), POWER);
        draw_poly(left + PITCH / 2.0, rect.y + 9.0, 6, 5.0, travelled * 11.0, STEEL);
    }
}

fn draw_crusher(rect: Rect) {
    fill(rect, STEEL);
    fill(inset(Rect { h: rect.h - 8.0, ..rect }, 4.0), ROCK);
    for index in 0..(rect.w / 6.0) as u32 {
        let color = if index % 2 == 0 { COIN } else { INK };
        draw_rectangle(rect.x + index as f32 * 6.0, rect.bottom() - 8.0, 6.0, 8.0, color);
    }
}

fn draw_bumper(rect: Rect) {
    fill(rect, BUMPER);
    fill(inset(rect, 2.0), INK);
    for share in [0.25, 0.5, 0.75] {
        draw_circle(rect.x + rect.w * share, rect.center().y, 1.5, WHITE);
    }
}

fn draw_coin(rect: Rect, seconds: f32) {
    let (center, radius) = (rect.center(), rect.h / 2.0);
    let width = radius * (0.7 + 0.3 * (seconds * 5.0 + center.x * 0.05).cos());
    draw_ellipse(center.x, center.y, width, radius, 0.0, COIN);
    draw_ellipse(center.x, center.y, width * 0.3, radius * 0.6, 0.0, WOOD);
}

fn draw_crate(rect: Rect) {
    let panel = inset(rect, 2.5);
    fill(rect, DARK_WOOD);
    fill(inset(rect, 0.7), WOOD);
    fill(panel, DARK_WOOD);
    draw_line(panel.left(), panel.bottom(), panel.right(), panel.top(), 2.0, WOOD);
}

fn draw_beetle(rect: Rect, facing: f32) {
    const LEG: f32 = 3.0;
    for index in 0..4 {
        let x = rect.x + rect.w * (index as f32 + 0.5) / 4.0;
        let stride = (rect.x * 0.5 + index as f32 * 3.0).sin() * 2.0;
        draw_line(x, rect.bottom() - LEG, x + stride, rect.bottom(), 1.5, STEEL);
    }
    fill(Rect { h: rect.h - LEG, ..rect }, SHELL);
    let (neck, eye) = (rect.center().x + facing * rect.w * 0.2, rect.center().x + facing * rect.w * 0.36);
    draw_line(neck, rect.y, neck, rect.bottom() - LEG, 1.0, INK);
    draw_rectangle(eye - 2.0, rect.y + 3.0, 4.0, 4.0, WHITE);
    draw_rectangle(eye - 1.0 + facing, rect.y + 4.0, 2.0, 2.0, INK);
}

fn draw_hero(rect: Rect, facing: f32) {
    fill(rect, HERO);
    for eye in [-2.2, 2.2] {
        let x = rect.center().x + eye + facing * 1.5;
        draw_rectangle(x - 1.6, rect.y + 4.0, 3.2, 5.0, WHITE);
        draw_rectangle(x - 1.0 + facing * 0.6, rect.y + 5.5, 2.0, 3.0, INK);
    }
}
