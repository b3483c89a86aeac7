//! The loop that the games share: fixed ticks, and frames drawn between them.

mod clock;
mod horde;
mod hud;
mod mine;
mod platformer;
mod screen;

use jostle::{BodyRef, World};
use macroquad::prelude::*;

use clock::Clock;
use hud::Hud;

/// A game as the window sees it.
pub(crate) trait Game: Clone + 'static {
    const TITLE: &str;
    const CONTROLS: &str;
    /// The size of the part of the world that is shown.
    const VIEW: Vec2;

    fn world(&self) -> &World;

    /// The part of the world that is shown, `blend` of the way through the last tick.
    fn view(&self, _blend: f32) -> Rect {
        Rect::new(0.0, 0.0, Self::VIEW.x, Self::VIEW.y)
    }

    /// Plays one tick with the keys that are down. `pointer` is the mouse's place in the world.
    fn play(&mut self, pointer: Vec2) -> Result<(), jostle::Error>;

    /// Draws the world as it was `blend` of the way through the last tick.
    fn draw(&self, blend: f32);

    fn score(&self) -> String;
}

/// Plays until the window is closed.
pub(crate) fn open<G: Game>(game: G) {
    let conf = Conf {
        window_title: format!("jostle: {}", G::TITLE),
        window_width: 1152,
        window_height: 648,
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, async {
        if let Err(error) = run(game).await {
            eprintln!("{error}");
            std::process::exit(1);
        }
    });
}

async fn run<G: Game>(start: G) -> Result<(), jostle::Error> {
    let (mut game, mut hud) = (start.clone(), Hud::default());
    let mut clock = Clock::new(game.world().tick_rate());
    while !is_key_pressed(KeyCode::Escape) {
        if is_key_pressed(KeyCode::R) {
            game = start.clone();
        }
        let pointer = camera(game.view(clock.blend())).screen_to_world(mouse_position().into());
        for _ in 0..clock.advance(get_frame_time()) {
            game.play(pointer)?;
            hud.record(game.world());
        }
        set_camera(&camera(game.view(clock.blend())));
        game.draw(clock.blend());
        set_default_camera();
        hud.draw(&game);
        next_frame().await;
    }
    Ok(())
}

/// Fits `view` into the window, with y down.
fn camera(view: Rect) -> Camera2D {
    let screen = vec2(screen_width(), screen_height());
    let zoom = (screen / view.size()).min_element() * 2.0 / screen;
    Camera2D { target: view.center(), zoom, ..Camera2D::default() }
}

/// Where to draw a body, `blend` of the way through the last tick.
fn place(body: BodyRef, blend: f32) -> Rect {
    let (min, size) = (body.previous_min().lerp(body.min(), blend.into()).as_vec2(), body.size().as_vec2());
    Rect::new(min.x, min.y, size.x, size.y)
}

fn fill(rect: Rect, color: Color) {
    draw_rectangle(rect.x, rect.y, rect.w, rect.h, color);
}

fn inset(rect: Rect, by: f32) -> Rect {
    Rect::new(rect.x + by, rect.y + by, rect.w - 2.0 * by, rect.h - 2.0 * by)
}

/// A tap that began and ended within one slow frame counts too.
fn held(keys: &[KeyCode]) -> bool {
    keys.iter().any(|&key| is_key_down(key) || is_key_pressed(key))
}

/// -1, 0 or 1.
fn axis(negative: &[KeyCode], positive: &[KeyCode]) -> f64 {
    f64::from(held(positive)) - f64::from(held(negative))
}
