//! Bodies from bytes.

use jostle::{Body, Chase, DVec2, Kind, Slope, World};

use super::dice::Dice;

pub fn any(dice: &mut Dice, world: &World) -> Body {
    let (kind, size) = (kind(dice), dice.size());
    let mut body = Body::new(kind, dice.place(world, size), size);
    if kind != Kind::Static {
        body.velocity = dice.velocity();
    }
    if kind != Kind::Dynamic && dice.one_in(3) {
        body.slope = Some(dice.pick(Slope::ALL));
    }
    for _ in 0..dice.below(4) {
        alter(dice, world, &mut body);
    }
    body
}

/// Changes one property.
pub fn alter(dice: &mut Dice, world: &World, body: &mut Body) {
    match dice.below(37) {
        0 => body.events = !body.events,
        1 => body.mass = dice.pick([2.0, 0.1, 80.0, 1e-6, 1e12, 1e6, 0.0]),
        2 => body.restitution = dice.pick([1.0, 0.5, 0.999, 1e-300, 0.0, 1.5, 4.0, 4.5]),
        3 => body.friction = dice.pick([0.5, 1.0, 0.0, 30.0, 1e18, 1e-300, -1.0]),
        4 => body.gravity_scale = dice.distance(),
        5 => body.damping = dice.length(),
        6 => body.max_speed = Some(dice.velocity().abs()),
        7 => body.chase = Some(chase(dice, world)),
        8 => body.pushable = !body.pushable,
        9 => body.layer = dice.below(4) as u32,
        10 => body.mask = dice.below(4) as u32,
        11 => body.ignore = Some(dice.id(world)),
        12 => (body.sensor, body.events) = (!body.sensor, true),
        13 => body.detect = dice.below(4) as u32,
        14 => body.one_way = Some(dice.side()),
        15 => body.carry = !body.carry,
        16 => body.surface_velocity = dice.velocity(),
        17 => body.down = Some(dice.side()),
        18 => body.nudge = dice.offset().abs(),
        19 => body.user = dice.pick([1, 2, u64::MAX]),
        20 => body.kind = kind(dice),
        21 => body.size = dice.size(),
        22 => body.min = dice.place(world, body.size),
        23 | 24 => body.soft = !body.soft,
        25 => body.inherit = !body.inherit,
        26 => body.rideable = !body.rideable,
        27 => body.attach = Some(dice.id(world)),
        28 => body.time_scale = dice.pick([0.0, 0.5, 1.0, 2.0, 16.0, 1e-6, 1e-300, 0.3, 17.0, f64::NAN]),
        29 => body.max_eject = Some(dice.distance()),
        30 => (body.attach, body.max_eject) = (None, None),
        31 => body.slope = Some(dice.pick(Slope::ALL)),
        32 => body.max_slope = dice.pick([0.5, 0.0, 1.0, 2.0, 1000.0, 1e-300, 1e18, -1.0, f64::NAN]),
        33 => body.slides = !body.slides,
        34 => body.snap = dice.distance(),
        35 => (body.slope, body.max_slope, body.slides, body.snap) = (None, 1.0, false, 0.0),
        _ => (body.chase, body.ignore, body.one_way, body.max_speed) = (None, None, None, None),
    }
}

fn kind(dice: &mut Dice) -> Kind {
    dice.pick([Kind::Dynamic, Kind::Static, Kind::Dynamic, Kind::Kinematic, Kind::Dynamic, Kind::Static])
}

fn chase(dice: &mut Dice, world: &World) -> Chase {
    let speed = dice.length() * dice.tick_rate;
    let chase = if dice.one_in(2) {
        Chase::point(dice.place(world, DVec2::ZERO), speed)
    } else {
        Chase::body(dice.id(world), speed)
    };
    let chase = if dice.one_in(2) { chase.around(dice.length()) } else { chase };
    if dice.one_in(2) { chase.acceleration(dice.length() * dice.tick_rate) } else { chase }
}
