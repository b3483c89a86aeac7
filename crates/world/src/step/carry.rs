//! What kinematic bodies and conveyors impose: riders go along, and what is in the way gets room to yield.

use jostle_math::{Aabb, Length, Side, Vector};
use rustc_hash::FxHashMap;

use super::chunk::CHUNK;
use super::intend::{Intents, margin};
use super::pair::Candidates;
use super::shove::{self, Reaches, Shoves};
use crate::Kind;
use crate::crew::Crew;
use crate::quad::Quad;
use crate::settings::Settings;
use crate::solver::Sketch;
use crate::store::{Bodies, Place, Record, Stride};

pub(super) fn carry(
    crew: &Crew,
    settings: &Settings,
    bodies: &mut Bodies,
    intents: &mut Intents,
    candidates: &mut Candidates,
) {
    if intents.drivers.is_empty() && bodies.statics.carriers == 0 {
        return;
    }
    let riders = riders(settings, bodies, intents, candidates);
    lend(settings, bodies, &riders, &mut intents.rebounds);
    let mut reaches = Widening { settings, intents };
    for &Rider { mover, .. } in &riders {
        let record = &bodies.movers[mover as usize];
        let area = record
            .aabb
            .swept(record.free_move().get())
            .grown(margin(record, &bodies.traits[record.traits]).get());
        reaches.intents.sketches[mover as usize] = Sketch::moving(Quad::of(record.aabb), record.free_move());
        reaches.widen(bodies, mover, area);
    }

    let mut shoves = Shoves::default();
    for &driver in &reaches.intents.drivers {
        let travel = bodies.movers[driver as usize].wanted.get();
        if travel != Vector::ZERO {
            shoves.insert(driver, Side::ALL.map(|side| travel.along(side).max(Length::ZERO)));
        }
    }
    shove::pass_on(bodies, &mut reaches, &mut shoves);
    crew.count("riders", riders.len());
    crew.count("shoved", shoves.len());
    for mover in shoves.into_keys().map(|mover| mover as usize) {
        intents.sketches[mover] = Sketch::anywhere_in(intents.sketches[mover].aabb, intents.reaches[mover]);
    }
    candidates.refresh(crew, settings, bodies, intents);
}

/// A mover that stands on a carrier, or on another rider.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rider {
    down: Side,
    /// Whatever it stands on sorts before it.
    height: Length,
    mover: u32,
}

/// The side of `rider` that stands on `floor`, if it does.
fn stands_on(settings: &Settings, bodies: &Bodies, rider: &Record, floor: &Record) -> Option<Side> {
    let (down, floor_traits) = (bodies.traits[rider.traits].down(settings)?, &bodies.traits[floor.traits]);
    let stands = rider.kind == Kind::Dynamic
        && rider.aabb.touching(floor.aabb) == Some(down)
        && rider.blocks(floor, &bodies.traits)
        && floor_traits.stops(down)
        && (floor.kind != Kind::Dynamic || floor_traits.down(settings) == Some(down));
    stands.then_some(down)
}

/// Everything that may be carried somewhere, lowest first.
fn riders(settings: &Settings, bodies: &Bodies, intents: &Intents, candidates: &Candidates) -> Vec<Rider> {
    let goes = |record: &&Record| {
        let traits = &bodies.traits[record.traits];
        traits.is_carrier()
            && (record.wanted != Stride::ZERO || traits.surface_velocity != jostle_math::DVec2::ZERO)
    };
    let mut floors: Vec<_> =
        intents.drivers.iter().map(|&mover| &bodies.movers[mover as usize]).filter(goes).collect();
    if bodies.statics.carriers > 0 {
        let chunks = candidates.chunks.iter().map(|found| &found.walls);
        let walls = chunks
            .filter(|walls| walls.count() > 0)
            .flat_map(|walls| (0..CHUNK).flat_map(|place| walls.of(place)));
        let mut keys: Vec<_> = walls.filter(|wall| !wall.manner.is_quiet).map(|wall| wall.key).collect();
        keys.sort_unstable();
        keys.dedup();
        floors.extend(keys.into_iter().map(|key| &bodies[Place::Static(key)]).filter(goes));
    }

    let mut found = FxHashMap::default();
    while let Some(floor) = floors.pop() {
        bodies.rooms.grid.search(floor.aabb, |mover, _| {
            let record = &bodies.movers[mover as usize];
            if let Some(down) = stands_on(settings, bodies, record, floor) {
                let height = (record.aabb.min + record.aabb.max).along(down.opposite());
                floors.extend(found.insert(mover, Rider { down, height, mover }).is_none().then_some(record));
            }
        });
    }
    let mut riders: Vec<_> = found.into_values().collect();
    riders.sort_unstable();
    riders
}

/// Gives each rider the move of the carrier that rises fastest, and then has the longest contact with it.
fn lend(settings: &Settings, bodies: &mut Bodies, riders: &[Rider], rebounds: &mut Vec<(u32, Side)>) {
    let mut offers: Vec<(Vector, Length)> = Vec::new();
    for &Rider { mover, down, .. } in riders {
        let (rider, along) = (&bodies.movers[mover as usize], down.axis().other());
        offers.clear();
        let mut rebounding = false;
        bodies.search(rider.aabb, |_, floor| {
            let traits = &bodies.traits[floor.traits];
            if (traits.is_carrier() || floor.lent != Stride::ZERO)
                && stands_on(settings, bodies, rider, floor).is_some()
            {
                let mut offer =
                    if floor.kind == Kind::Dynamic { floor.lent.get() } else { floor.wanted.get() };
                offer[along] += settings.distance(traits.surface_velocity[along]);
                let has_just_hit = rider.moved.get().along(down) > floor.moved.get().along(down);
                rebounding |=
                    has_just_hit && traits.restitution + bodies.traits[rider.traits].restitution > 0.0;
                // Floors that move alike are one floor.
                let length = rider.aabb.shared(floor.aabb, along);
                match offers.iter_mut().find(|(known, _)| *known == offer) {
                    Some((_, total)) => *total += length,
                    None => offers.push((offer, length)),
                }
            }
        });
        let best = offers
            .iter()
            .max_by_key(|&&(offer, length)| (-offer.along(down), length, offer[along].abs(), offer));
        rebounds.extend(rebounding.then_some((mover, down)));
        bodies.movers[mover as usize].lent = best.map_or(Stride::ZERO, |&(offer, _)| Stride::new(offer));
    }
}

struct Widening<'a> {
    settings: &'a Settings,
    intents: &'a mut Intents,
}

impl Reaches for Widening<'_> {
    fn get(&self, bodies: &Bodies, mover: u32) -> Aabb {
        self.intents.reach(&bodies.movers[mover as usize], mover)
    }

    fn widen(&mut self, bodies: &mut Bodies, mover: u32, area: Aabb) {
        let aabb = bodies.movers[mover as usize].aabb;
        let leeway = Quad::between(aabb, self.get(bodies, mover).hull(area));
        self.intents.reaches[mover as usize] = Quad::of(aabb) + leeway;
        bodies.make_room(mover, leeway.around(aabb));
        self.intents.catch_up(self.settings, bodies);
    }
}

/// A bounce is relative to the carrier. A body that has now left takes the carrier's rise or fall with it,
/// or it would come back faster or slower than it went, and never settle.
pub(super) fn release(settings: &Settings, intents: &Intents, bodies: &mut Bodies) {
    for &(mover, down) in &intents.rebounds {
        let (record, axis) = (&mut bodies.movers[mover as usize], down.axis());
        if record.moved.get().along(down) < record.lent.get().along(down) {
            record.velocity[axis] =
                settings.limited(record.velocity[axis] + settings.speed(record.lent.on(axis)));
        }
    }
}
