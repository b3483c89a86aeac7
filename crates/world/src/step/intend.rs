//! Gravity and steering: what each mover wants, and how far it might get.

use jostle_math::{Aabb, Axis, DVec2, Length, Side, Vector};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::CHUNK;
use crate::crew::Crew;
use crate::float::clamped;
use crate::limits::MAX_MOVE;
use crate::nudge;
use crate::quad::Quad;
use crate::settings::Settings;
use crate::solver::{Context, Sketch};
use crate::store::{Bodies, Record, Stride, Traits, TraitsTable};
use crate::{BodyId, Chase, Kind, Target};

/// The share of its size by which a body can be pushed beyond where it was going, in one tick.
const MARGIN: u64 = 16;

#[derive(Debug, Default)]
pub(super) struct Intents {
    /// For each mover, the box that it stays in during this step. Only bodies whose reaches meet can affect
    /// each other.
    pub(super) reaches: Vec<Quad>,
    pub(super) sketches: Vec<Sketch>,
    /// The riders that may be bouncing off their carrier, and their `down` sides.
    pub(super) rebounds: Vec<(u32, Side)>,
    /// The kinematic movers.
    pub(super) drivers: Vec<u32>,
    /// Where each body that is being chased is.
    quarries: FxHashMap<BodyId, Aabb>,
    notes: Vec<Notes>,
}

/// What a chunk found.
#[derive(Debug, Default)]
struct Notes {
    strays: Vec<u32>,
    drivers: Vec<u32>,
}

pub(super) fn intend(crew: &Crew, settings: &Settings, bodies: &mut Bodies, intents: &mut Intents) {
    let Intents { reaches, sketches, rebounds, drivers, quarries, notes } = intents;
    rebounds.clear();

    quarries.clear();
    quarries.extend(bodies.traits.quarries().filter_map(|id| Some((id, bodies.get(id)?.aabb))));
    reaches.resize(bodies.movers.len(), Quad::ZERO);
    sketches.resize(bodies.movers.len(), Sketch::default());
    notes.resize_with(bodies.movers.len().div_ceil(CHUNK), Notes::default);

    let forces = Forces { settings, table: &bodies.traits, quarries };
    let chunks = (
        bodies.movers.par_chunks_mut(CHUNK),
        reaches.par_chunks_mut(CHUNK),
        sketches.par_chunks_mut(CHUNK),
        notes.par_iter_mut(),
    );
    crew.each(chunks.into_par_iter(), |chunk, (records, reaches, sketches, notes)| {
        let rooms = &bodies.rooms.boxes[chunk * CHUNK..];
        let movers = (chunk * CHUNK) as u32..;
        for ((((record, reach), sketch), room), mover) in
            records.iter_mut().zip(reaches).zip(sketches).zip(rooms).zip(movers)
        {
            (*reach, *sketch) = forces.act_on(record);
            // A vast room may seem not to hold a reach that it does. That costs a patch, and changes nothing.
            if !Quad::of(*room).contains(*reach) {
                notes.strays.push(mover);
            }
            if record.kind == Kind::Kinematic {
                notes.drivers.push(mover);
            }
        }
    });

    drivers.clear();
    for notes in notes {
        notes.strays.drain(..).for_each(|mover| bodies.rooms.mark_stale(mover));
        drivers.append(&mut notes.drivers);
    }
    crew.count("bodies", bodies.movers.len());
}

impl Intents {
    pub(super) fn context<'a>(
        &'a self,
        crew: &'a Crew,
        settings: &'a Settings,
        bodies: &'a Bodies,
    ) -> Context<'a> {
        Context { crew, settings, bodies, reaches: &self.reaches, sketches: &self.sketches }
    }

    /// The reach of the mover that has this record.
    #[inline]
    pub(super) fn reach(&self, record: &Record, mover: u32) -> Aabb {
        (self.reaches[mover as usize] - self.sketches[mover as usize].aabb).around(record.aabb)
    }

    /// Does the same for the movers that have woken since.
    pub(super) fn catch_up(&mut self, settings: &Settings, bodies: &mut Bodies) {
        let forces = Forces { settings, table: &bodies.traits, quarries: &self.quarries };
        let done = self.reaches.len();
        for (mover, record) in (done as u32..).zip(&mut bodies.movers[done..]) {
            let (reach, sketch) = forces.act_on(record);
            self.reaches.push(reach);
            self.sketches.push(sketch);
            self.drivers.extend((record.kind == Kind::Kinematic).then_some(mover));
        }
    }
}

/// How far beyond its own move a dynamic body may be pushed or nudged.
#[inline]
pub(super) fn margin(record: &Record, traits: &Traits) -> Stride {
    let size = record.aabb.size();
    let share =
        |parts: u64| Vector::from_fn(|axis| Length::from_steps((size[axis].steps() as u64 / parts) as i64));
    let (push, nudge) = (share(MARGIN), traits.nudge);
    let plain = push + nudge;
    if Axis::BOTH.into_iter().all(|axis| nudge[axis] <= push[axis] && plain[axis] <= MAX_MOVE) {
        return Stride::from_steps(Axis::BOTH.map(|axis| plain[axis].steps() as i32));
    }
    // A character with a real nudge may climb several stairs in one tick.
    let nudge = nudge.lowest(share(2));
    Stride::new(
        push + if nudge.lowest(push) == nudge { nudge } else { nudge::range(nudge, record.wanted.get()) },
    )
}

struct Forces<'a> {
    settings: &'a Settings,
    table: &'a TraitsTable,
    quarries: &'a FxHashMap<BodyId, Aabb>,
}

impl Forces<'_> {
    /// Changes the body's velocity, and returns its reach and its sketch.
    #[inline(always)]
    fn act_on(&self, record: &mut Record) -> (Quad, Sketch) {
        let (settings, traits) = (self.settings, &self.table[record.traits]);
        // It may be pushed as it was in the last tick. Without room for that, a crowd that steers against a
        // heavy body would hold it back for ever.
        let mut leeway = Quad::shift(record.moved).highest(Quad::ZERO);
        let mut velocity = record.velocity;
        if record.kind == Kind::Dynamic {
            velocity += settings.gravity_per_tick * traits.gravity_scale;
        }
        if traits.is_steered() && !record.arriving {
            leeway = leeway.highest(Quad::shift(settings.stride(record.velocity)));
            velocity = self.steered(velocity, record.aabb, traits);
        }
        velocity = DVec2::new(settings.limited(velocity.x), settings.limited(velocity.y));
        let (aabb, wanted) = (Quad::of(record.aabb), settings.stride(velocity));
        (record.velocity, record.wanted, record.lent) = (velocity, wanted, Stride::ZERO);
        let leeway = if record.kind == Kind::Kinematic {
            Quad::shift(wanted).highest(Quad::ZERO)
        } else {
            (leeway.highest(Quad::shift(wanted)) + Quad::margin(margin(record, traits)))
                .lowest(Quad::MAX_MOVE)
        };
        (aabb + leeway, Sketch::moving(aabb, wanted))
    }

    #[inline(always)]
    fn steered(&self, mut velocity: DVec2, aabb: Aabb, traits: &Traits) -> DVec2 {
        if let Some(chase) = &traits.chase {
            velocity = self.chasing(velocity, aabb, chase);
        }
        if traits.damping != 0.0 {
            velocity /= 1.0 + traits.damping / self.settings.tick_rate;
        }
        if let Some(cap) = traits.max_speed {
            velocity = Axis::BOTH.map(|axis| clamped(velocity[axis], -cap[axis], cap[axis])).into();
        }
        velocity
    }

    #[inline(always)]
    fn chasing(&self, velocity: DVec2, aabb: Aabb, chase: &Chase) -> DVec2 {
        let doubled_target = match chase.target {
            Target::Point(point) => {
                Vector::from_fn(|axis| Length::nearest(point[axis] * Length::UNIT.steps() as f64)) * 2
            }
            Target::Body(id) => match self.quarries.get(&id) {
                Some(quarry) => quarry.min + quarry.max,
                None => return velocity,
            },
        };
        // Twice the way from centre to centre, which is exact wherever the two are.
        let way = doubled_target - (aabb.min + aabb.max);
        let way = DVec2::new(way[Axis::X].steps() as f64, way[Axis::Y].steps() as f64);
        let desired = if way == DVec2::ZERO { way } else { way / length(way) * chase.speed };
        let Some(acceleration) = chase.acceleration else { return desired };
        let (turn, most) = (desired - velocity, acceleration / self.settings.tick_rate);
        if length(turn) <= most { desired } else { velocity + turn / length(turn) * most }
    }
}

fn length(vector: DVec2) -> f64 {
    (vector.x * vector.x + vector.y * vector.y).sqrt()
}
