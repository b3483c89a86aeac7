//! What the game looks like, in the window and on film alike. Colours are `0xRRGGBB`.

use jostle::{BodyRef, DVec2};

use super::{BLAST_RADIUS, Breed, Door, Horde, Thing, player};
use crate::canvas::{Canvas, blended_center};

/// The colour behind everything.
pub const FLOOR: u32 = 0x141929;
const WALL: u32 = 0x4a5680;
const DOORWAY: u32 = 0x3a3326;
const DOORWAY_IN_REACH: u32 = 0x6b5a2c;
const DOOR: u32 = 0xffd45e;
const RUNNER: u32 = 0xffa24d;
const WALKER: u32 = 0xd8435c;
const BRUTE: u32 = 0xa98bff;
const GEM: u32 = 0x6df28a;
const BULLET: u32 = 0xfff3b0;
const CHARGED: u32 = 0x5fe0e8;
const CHARGING: u32 = 0x27606e;
const WHITE: u32 = 0xffffff;

/// How long a blast shows.
const BLAST_TICKS: f64 = 15.0;

/// Paints the game over the [`FLOOR`], as it was `blend` of the way through the last tick.
pub fn paint(game: &Horde, blend: f64, canvas: &mut impl Canvas) {
    let center = |body: BodyRef| blended_center(body, blend);
    let things = || game.world.bodies().map(|body| (Thing::of(body.user()), body));
    let player = center(game.player());

    for door in &game.doors {
        canvas.rectangle(door.center(), door.size(), door_color(door, player));
    }
    for (thing, body) in things() {
        if let Thing::Enemy(breed, _) = thing {
            canvas.disc(center(body), body.size().x / 2.0, enemy_color(breed));
        }
    }
    for (thing, body) in things() {
        match thing {
            Thing::Wall => canvas.rectangle(body.center(), body.size(), WALL),
            Thing::Gem => canvas.rectangle(center(body), body.size(), GEM),
            Thing::Bullet(_) => {
                let tip = center(body);
                canvas.line(tip - (body.min() - body.previous_min()), tip, 2.0, BULLET);
            }
            Thing::Door | Thing::Player | Thing::Enemy(..) => {}
        }
    }
    if let Some((tick, at)) = game.blast.last {
        paint_shock_wave(at, ((game.world.tick().0 - tick) as f64 + blend) / BLAST_TICKS, canvas);
    }

    let size = game.player().size();
    canvas.rectangle(player, size, if player::is_bitten(&game.world) { DOOR } else { WHITE });
    canvas.rectangle(player, size - 4.0, if game.blast.is_charged(&game.world) { CHARGED } else { CHARGING });
}

/// `age` is 1 when it has faded.
fn paint_shock_wave(center: DVec2, age: f64, canvas: &mut impl Canvas) {
    const SIDES: u8 = 48;
    let corner = |index: u8| {
        let angle = std::f64::consts::TAU * f64::from(index) / f64::from(SIDES);
        center + DVec2::from_angle(angle) * BLAST_RADIUS * age.sqrt()
    };
    if age < 1.0 {
        (0..SIDES).for_each(|side| canvas.line(corner(side), corner(side + 1), 8.0 - 6.0 * age, CHARGED));
    }
}

fn door_color(door: &Door, player: DVec2) -> u32 {
    match (door.is_shut(), door.is_in_reach(player)) {
        (true, _) => DOOR,
        (false, true) => DOORWAY_IN_REACH,
        (false, false) => DOORWAY,
    }
}

fn enemy_color(breed: Breed) -> u32 {
    match breed {
        Breed::Runner => RUNNER,
        Breed::Walker => WALKER,
        Breed::Brute => BRUTE,
    }
}
