//! What kinematic bodies and conveyors impose: riders go along, and what is in the way gets room to yield.

use jostle_math::{Aabb, DVec2, Length, Side, Vector};
use rustc_hash::FxHashMap;

use super::chunk::CHUNK;
use super::intend::{Intents, margin};
use super::pair::Candidates;
use super::shove::{self, Reaches, Shoves};
use crate::geometry::{Displacement, Extents, PackedMotion, Shape};
use crate::kind::Kind;
use crate::settings::Settings;
use crate::store::{Bodies, Place, Record, Space, SpaceMut};
use crate::util::tasks::Tasks;

pub(super) fn carry(
    tasks: &Tasks,
    settings: &Settings,
    space: &mut SpaceMut,
    intents: &mut Intents,
    candidates: &mut Candidates,
) {
    if intents.kinematics.is_empty() && space.statics.carriers == 0 {
        return;
    }
    let riders = riders(settings, space.read(), intents, candidates);
    lend(settings, space, &riders, &mut intents.rebounds);
    let mut reaches = Widening { settings, intents };
    for &Rider { mover, .. } in &riders {
        let record = &space.movers[mover as usize];
        let area = record.aabb.swept(record.free_move().get()).grown(margin(record, &space.properties).get());
        reaches.intents.motions[mover as usize] =
            PackedMotion::moving(Extents::of(record.aabb), record.free_move());
        reaches.widen(space, mover, area);
    }

    let mut shoves = Shoves::default();
    for &kinematic in &reaches.intents.kinematics {
        let travel = space.movers[kinematic as usize].wanted.get();
        if travel != Vector::ZERO {
            shoves.insert(kinematic, Side::ALL.map(|side| travel.along(side).max(Length::ZERO)));
        }
    }
    shove::pass_on(space, &mut reaches, &mut shoves);
    tasks.count("riders", riders.len());
    tasks.count("shoved", shoves.len());
    for mover in shoves.into_keys().map(|mover| mover as usize) {
        intents.motions[mover] =
            PackedMotion::anywhere_in(intents.motions[mover].aabb, intents.reaches[mover]);
    }
    candidates.refresh(tasks, settings, space, intents);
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
    let (down, floor_properties) =
        (bodies.properties[rider.property_key].down(settings)?, &bodies.properties[floor.property_key]);
    let stands = rider.kind == Kind::Dynamic
        && Shape::solid(rider.aabb).contact(floor.shape(&bodies.properties)) == Some(down)
        && rider.blocks(floor, &bodies.properties)
        && (floor.kind != Kind::Dynamic || floor_properties.down(settings) == Some(down));
    stands.then_some(down)
}

/// Everything that may be carried somewhere, lowest first.
fn riders(settings: &Settings, space: Space, intents: &Intents, candidates: &Candidates) -> Vec<Rider> {
    let goes = |record: &&Record| {
        let properties = &space.properties[record.property_key];
        properties.is_carrier()
            && (record.wanted != Displacement::ZERO || properties.surface_velocity != DVec2::ZERO)
    };
    let mut floors: Vec<_> =
        intents.kinematics.iter().map(|&mover| &space.bodies.movers[mover as usize]).filter(goes).collect();
    if space.statics.carriers > 0 {
        let chunks = candidates.chunks.iter().map(|found| &found.walls);
        let walls = chunks
            .filter(|walls| walls.count() > 0)
            .flat_map(|walls| (0..CHUNK).flat_map(|place| walls.of(place)));
        let mut keys: Vec<_> = walls.filter(|wall| !wall.flags.is_quiet).map(|wall| wall.key).collect();
        keys.sort_unstable();
        keys.dedup();
        floors.extend(keys.into_iter().map(|key| &space.bodies[Place::Static(key)]).filter(goes));
    }

    let mut found = FxHashMap::default();
    while let Some(floor) = floors.pop() {
        space.index.fat_boxes.grid.search_among(space.noticed_by(floor), floor.aabb, |mover, _| {
            let record = &space.bodies.movers[mover as usize];
            if let Some(down) = stands_on(settings, &space, record, floor) {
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
fn lend(settings: &Settings, space: &mut SpaceMut, riders: &[Rider], rebounds: &mut Vec<(u32, Side)>) {
    let mut offers: Vec<(Vector, Length)> = Vec::new();
    for &Rider { mover, down, .. } in riders {
        let (rider, along) = (&space.movers[mover as usize], down.axis().other());
        offers.clear();
        let mut rebounding = false;
        space.read().search(space.noticed_by(rider), rider.aabb, |_, floor| {
            let properties = &space.properties[floor.property_key];
            if (properties.is_carrier() || floor.lent != Displacement::ZERO)
                && stands_on(settings, space, rider, floor).is_some()
            {
                let mut offer =
                    if floor.kind == Kind::Dynamic { floor.lent.get() } else { floor.wanted.get() };
                offer[along] += settings.distance(properties.surface_velocity[along]);
                let has_just_hit = rider.moved.get().along(down) > floor.moved.get().along(down);
                rebounding |= has_just_hit
                    && properties.restitution + space.properties[rider.property_key].restitution > 0.0;
                // Floors that move alike are one floor.
                let length = Shape::solid(rider.aabb).shared(floor.shape(&space.properties), along);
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
        space.movers[mover as usize].lent =
            best.map_or(Displacement::ZERO, |&(offer, _)| Displacement::new(offer));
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

    fn widen(&mut self, space: &mut SpaceMut, mover: u32, area: Aabb) {
        let aabb = space.movers[mover as usize].aabb;
        let leeway = Extents::between(aabb, self.get(space, mover).hull(area));
        self.intents.reaches[mover as usize] = Extents::of(aabb) + leeway;
        space.fit(mover, leeway.around(aabb));
        self.intents.catch_up(self.settings, space);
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
