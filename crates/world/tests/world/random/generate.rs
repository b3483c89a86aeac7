//! Makes up a world and its edits, as plain data.

use fastrand::Rng;
use jostle::{Aabb, Body, Chase, DVec2, Kind, Side, Slope};

use super::{between, pick};

/// Within the limit at the slowest tick rate.
const MOST_SPEED: f64 = 7900.0;

/// What a random world may have in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    /// The most bodies; there are at least half as many.
    pub(crate) bodies: usize,
    pub(crate) ticks: usize,
    /// Static bodies, a fence around it all, and whatever else takes momentum away.
    pub(crate) walls: bool,
    /// Gravity, steering, kinematic bodies, conveyors, and whatever else adds energy.
    pub(crate) engines: bool,
    /// Edits, and bodies that start inside others.
    pub(crate) edits: bool,
    /// Round numbers, so that faces line up and hits tie.
    pub(crate) ties: bool,
    /// The share of bodies that are on the move, or might never rest.
    pub(crate) liveliness: f64,
    /// About the size of a body.
    pub(crate) scale: f64,
    /// The share of dynamic bodies that are soft, and of chases that go around walls.
    pub(crate) soft: f64,
    /// The share of bodies that have each of a controller's properties, from `inherit` to a bumper's restitution.
    pub(crate) feel: f64,
    /// The share of static and kinematic bodies that are slopes.
    pub(crate) slopes: f64,
}

impl Recipe {
    pub(crate) const ALL: Self = Self {
        bodies: 50,
        ticks: 70,
        walls: true,
        engines: true,
        edits: true,
        ties: true,
        liveliness: 1.0,
        scale: 1.0,
        soft: 0.0,
        feel: 0.0,
        slopes: 0.0,
    };
    /// Some bodies are too large for 32 bits of steps, and some are not.
    pub(crate) const VAST: Self = Self { scale: 700.0, ..Self::ALL };
    /// Calm and long enough for much of it to fall asleep between edits.
    pub(crate) const DROWSY: Self = Self { bodies: 30, ticks: 200, liveliness: 0.1, ..Self::ALL };

    /// The same, with soft bodies among the solid ones.
    pub(crate) const fn softened(self) -> Self {
        Self { soft: 0.7, ..self }
    }

    /// The same, with a controller's properties, and a few soft bodies.
    pub(crate) const fn playful(self) -> Self {
        Self { soft: 0.15, feel: 0.2, ..self }
    }

    /// The same, with slopes, and a little of everything else.
    pub(crate) const fn sloped(self) -> Self {
        Self { soft: 0.1, feel: 0.05, slopes: 0.7, ..self }
    }
}

/// Bodies are named by their `user`, which is their index among all that the plan ever spawns.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) gravity: DVec2,
    pub(crate) tick_rate: f64,
    /// The bodies lie between 0 and this on each axis.
    pub(crate) side: f64,
    pub(crate) bodies: Vec<Body>,
    /// By tick.
    pub(crate) edits: Vec<Vec<(u64, Edit)>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Edit {
    Spawn(Body),
    Remove,
    /// Takes on all of another description but its place and size.
    Become(Body),
    Ignore(u64),
    Attach(u64),
    TimeScale(f64),
    Hunt(u64, f64, Option<f64>),
    SetVelocity(DVec2),
    Impulse(DVec2),
    Teleport(DVec2),
    /// To this far from where it is.
    MoveTo(DVec2),
    Move(DVec2),
    Resize(DVec2, Side),
    DropThrough,
}

impl Plan {
    pub(crate) fn new(rng: &mut Rng, recipe: Recipe) -> Self {
        let count = rng.usize(recipe.bodies.div_ceil(2)..=recipe.bodies);
        let side = ((count as f64).sqrt() * pick(rng, &[1.8, 2.5, 4.0])).ceil();
        let grain = if recipe.ties { pick(rng, &[0.5, 0.25, 1e-6]) } else { 1e-6 };
        let (tick_rate, oddness) = (pick(rng, &[60.0, 60.0, 8.0]), pick(rng, &[0.03, 0.1, 0.3]));
        let gravities = [[0.0, 0.0], [0.0, -16.0], [0.0, -16.0], [0.0, 32.0], [-16.0, 4.0]];
        let gravity =
            if recipe.engines { DVec2::from(pick(rng, &gravities)) * recipe.scale } else { DVec2::ZERO };
        let mut maker = Maker { rng, recipe, side, grain, oddness, spawned: 0 };
        let bodies = maker.bodies(count);
        let edits = (0..recipe.ticks).map(|tick| maker.edits(tick, count)).collect();
        Self { gravity, tick_rate, side: side * recipe.scale, bodies, edits }
    }
}

struct Maker<'a> {
    rng: &'a mut Rng,
    recipe: Recipe,
    side: f64,
    /// Lengths and speeds are multiples of this.
    grain: f64,
    /// The chance of each unusual property.
    oddness: f64,
    spawned: u64,
}

impl Maker<'_> {
    fn chance(&mut self, chance: f64) -> bool {
        self.rng.f64() < chance
    }

    fn odd(&mut self) -> bool {
        self.chance(self.oddness)
    }

    fn lively(&mut self) -> bool {
        self.chance(self.recipe.liveliness)
    }

    fn soft(&mut self) -> bool {
        self.recipe.soft > 0.0 && self.chance(self.recipe.soft)
    }

    fn playful(&mut self) -> bool {
        self.recipe.feel > 0.0 && self.chance(self.recipe.feel)
    }

    fn time_scale(&mut self) -> f64 {
        pick(self.rng, &[0.0, 0.0, 0.1, 0.5, 1.0, 3.0])
    }

    /// The cells of a chase, if it goes around walls. Each target costs a field, so a large world has few.
    fn around(&mut self) -> Option<f64> {
        let is_routed = self.soft() && self.chance(100.0 / self.recipe.bodies as f64);
        is_routed.then(|| pick(self.rng, &[0.5, 1.0, 3.0]) * self.recipe.scale)
    }

    fn pair(&mut self, least: f64, most: f64) -> DVec2 {
        [(); 2]
            .map(|()| (between(self.rng, least, most) / self.grain).round() * self.grain * self.recipe.scale)
            .into()
    }

    fn velocity(&mut self) -> DVec2 {
        let speed = pick(self.rng, &[1.0, 4.0, 4.0, 15.0, 15.0, 120.0]);
        let axes = pick(self.rng, &[DVec2::ONE, DVec2::ONE, DVec2::X, DVec2::Y]);
        (self.pair(-1.0, 1.0) * speed * axes).clamp_length_max(MOST_SPEED)
    }

    fn named(&mut self, body: Body) -> Body {
        self.spawned += 1;
        body.user(self.spawned - 1)
    }

    fn bodies(&mut self, count: usize) -> Vec<Body> {
        let (side, thin, mut bodies) = (self.side * self.recipe.scale, 0.002, Vec::new());
        if self.recipe.walls {
            for at in [-thin, side] {
                bodies.push(Body::fixed([at, -1.0], [thin, side + 2.0]).layer(u32::MAX));
                bodies.push(Body::fixed([-1.0, at], [side + 2.0, thin]).layer(u32::MAX));
            }
        }
        let aabb = |body: &Body| Aabb::from_min(body.min, body.size).unwrap();
        let mut taken: Vec<_> = bodies.iter().map(aabb).collect();
        let may_overlap = self.recipe.edits && self.chance(0.25);
        for _ in 0..count * 20 {
            let body = self.body();
            let own = aabb(&body);
            if bodies.len() < count + 4 && (may_overlap || !taken.iter().any(|other| other.overlaps(own))) {
                taken.push(own);
                bodies.push(body);
            }
        }
        bodies.into_iter().map(|body| self.named(body)).collect()
    }

    fn body(&mut self) -> Body {
        let kind = match self.rng.u32(..20) {
            6..10 if self.recipe.walls && self.recipe.slopes > 0.0 => Kind::Static,
            0..4 if self.recipe.walls => Kind::Static,
            4..6 if self.recipe.engines => Kind::Kinematic,
            _ => Kind::Dynamic,
        };
        let mut size = self.pair(0.5, 1.5);
        if self.odd() || kind != Kind::Dynamic {
            size[self.rng.usize(..2)] *= pick(self.rng, &[0.125, 3.0]);
        }
        let mut body = Body::new(kind, self.pair(0.0, self.side - 1.0), size);
        if kind != Kind::Static && self.lively() {
            body.velocity = self.velocity() * if kind == Kind::Kinematic { 0.25 } else { 1.0 };
        }
        body.soft = kind == Kind::Dynamic && self.soft();
        self.give_material(&mut body);
        self.give_filters(&mut body);
        if self.recipe.slopes > 0.0 {
            self.give_slopes(&mut body);
        }
        if self.recipe.engines {
            self.give_engines(&mut body);
            self.give_feel(&mut body);
        }
        body
    }

    fn give_material(&mut self, body: &mut Body) {
        body.mass = if self.odd() { pick(self.rng, &[1e-6, 0.01, 300.0, 1e12]) } else { 1.0 };
        if !self.recipe.ties || self.chance(0.3) {
            body.mass = between(self.rng, 0.2, 5.0);
        }
        if self.odd() {
            body.restitution = pick(self.rng, &[0.3, 0.8, 1.0]);
        }
        if self.odd() || !self.lively() {
            body.friction = pick(self.rng, &[0.1, 0.5, 2.0]);
        }
        if self.odd() {
            body.nudge = self.pair(0.0, 0.6);
        }
        if self.odd() {
            body.down = Some(pick(self.rng, &Side::ALL));
        }
        if self.recipe.walls {
            body.pushable = !self.odd();
            body.damping = if self.odd() { 2.0 } else { 0.0 };
            body.max_speed = self.odd().then(|| self.pair(0.0, 20.0));
        }
    }

    fn give_filters(&mut self, body: &mut Body) {
        if self.odd() {
            (body.layer, body.mask) = (self.rng.u32(1..8), self.rng.u32(1..8));
        }
        body.detect = if self.odd() { self.rng.u32(..8) } else { 0 };
        body.sensor = self.odd() && self.chance(0.5);
        body.events = self.chance(0.5);
        if body.kind != Kind::Dynamic && self.chance(0.25) {
            body.one_way = Some(pick(self.rng, &Side::ALL));
        }
    }

    fn give_slopes(&mut self, body: &mut Body) {
        if body.kind != Kind::Dynamic {
            body.slope = self.chance(self.recipe.slopes).then(|| pick(self.rng, &Slope::ALL));
            return;
        }
        // Ground lifts a body for nothing.
        body.slides = !self.recipe.engines || self.chance(0.3);
        body.max_slope = pick(self.rng, &[0.0, 1.0, 1.0, 3.0, 1e9]);
        body.snap = if self.chance(0.2) { self.pair(0.0, 1.0).x } else { 0.0 };
    }

    fn give_engines(&mut self, body: &mut Body) {
        if self.odd() {
            body.gravity_scale = pick(self.rng, &[0.0, -1.0, 3.0]);
        }
        if self.odd() && self.lively() {
            let mut chase = Chase::point(self.pair(0.0, self.side), pick(self.rng, &[2.0, 8.0]));
            chase.around = self.around();
            body.chase = Some(if self.chance(0.5) { chase.acceleration(20) } else { chase });
        }
        if body.kind != Kind::Dynamic && self.odd() {
            body.surface_velocity = self.pair(-4.0, 4.0);
        }
        body.carry = !self.odd();
    }

    fn give_feel(&mut self, body: &mut Body) {
        if self.playful() {
            body.time_scale = self.time_scale();
        }
        if body.kind == Kind::Dynamic {
            (body.inherit, body.rideable) = (self.playful(), self.playful());
            body.max_eject = self.playful().then(|| self.pair(0.0, 2.0).x);
        } else if self.playful() {
            body.restitution = pick(self.rng, &[1.5, 4.0]);
        }
    }

    fn edits(&mut self, tick: usize, bodies: usize) -> Vec<(u64, Edit)> {
        let is_due = self.recipe.edits && (tick == 0 || self.chance(0.1 + 0.3 * self.recipe.liveliness));
        let count = if is_due { self.rng.usize(1..=1 + bodies / 20) } else { 0 };
        (0..count).map(|_| self.edit()).collect()
    }

    fn edit(&mut self) -> (u64, Edit) {
        let [body, other] = [(); 2].map(|()| self.rng.u64(4..self.spawned));
        let edit = match self.rng.u32(..13) {
            _ if self.playful() => Edit::TimeScale(self.time_scale()),
            _ if self.playful() => Edit::Attach(other),
            0 => {
                let body = self.body();
                let body = self.named(body);
                return (body.user, Edit::Spawn(body));
            }
            1 => Edit::Remove,
            2 => Edit::Become(self.body()),
            3 => Edit::Ignore(other),
            4 if self.recipe.engines => Edit::Hunt(other, pick(self.rng, &[0.0, 5.0]), self.around()),
            5 => Edit::SetVelocity(self.velocity()),
            6 => Edit::Impulse(self.velocity()),
            7 => Edit::Teleport(self.pair(0.0, self.side - 1.0)),
            8 => Edit::MoveTo(self.pair(-5.0, 5.0)),
            9 => Edit::Move(self.pair(-4.0, 4.0)),
            10 => Edit::Resize(self.pair(0.5, 2.0), pick(self.rng, &Side::ALL)),
            11 => Edit::DropThrough,
            _ => Edit::SetVelocity(DVec2::ZERO),
        };
        (body, edit)
    }
}
