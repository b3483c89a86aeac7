//! Who stands on what, and what each is lent for it.

use jostle_math::{Axis, DVec2, Length, Side, Vector};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Solved;
use crate::geometry::{Displacement, Shape};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::settings::Settings;
use crate::step::chunk::CHUNK;
use crate::step::intend::Intents;
use crate::step::pair::Candidates;
use crate::store::{Bodies, Place, PropertyTable, Record, Space, SpaceMut};
use crate::util::compact::CompactSort;

/// A mover that stands on a carrier, or on another rider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rider {
    pub(super) down: Side,
    /// Whatever it stands on sorts before it.
    height: Length,
    pub(super) mover: u32,
}

impl Rider {
    pub(super) fn new(mover: u32, record: &Record, down: Side) -> Self {
        Self { down, height: (record.aabb.min + record.aabb.max).along(down.opposite()), mover }
    }

    /// Visits what it stands on.
    pub(super) fn floors(self, settings: &Settings, space: Space, mut visit: impl FnMut(Place, &Record)) {
        let record = &space.movers[self.mover as usize];
        space.search(space.noticed_by(record), record.aabb, |place, floor| {
            if stands_on(settings, &space, record, floor).is_some() {
                visit(place, floor);
            }
        });
    }

    /// The move that its floors lend it, of those that each `offers`; `None` if it has none. The one that rises fastest
    /// counts, then the longest contact, and then one that stands still.
    pub(super) fn best_offer(
        self,
        settings: &Settings,
        space: Space,
        mut offers: impl FnMut(Place, &Record) -> Vector,
    ) -> Option<Vector> {
        let (down, along) = (self.down, self.down.axis().other());
        let own = Shape::solid(space.movers[self.mover as usize].aabb);
        let mut found = SmallVec::<[_; 4]>::new();
        self.floors(settings, space, |place, floor| {
            let offer = offers(place, floor);
            let travel = if floor.kind == Kind::Dynamic { floor.moved } else { floor.free_move() };
            // One that falls away, and takes nothing with it, is no support.
            if offer != Vector::ZERO || travel.get().along(down) <= Length::ZERO {
                let length = own.shared(floor.shape(&space.properties), along);
                found.push((offer, length, floor.kind == Kind::Static));
            }
        });
        // Floors that move alike are one floor.
        found.order();
        let ranked = found.chunk_by(|a, b| a.0 == b.0).map(|alike| {
            let length =
                alike.iter().fold(Length::ZERO, |sum, floor| sum + floor.1).min(own.bounds().size()[along]);
            let (offer, is_static) = (alike[0].0, alike.iter().any(|floor| floor.2));
            (-offer.along(down), length, offer == Vector::ZERO, is_static, offer[along].abs(), offer)
        });
        ranked.max().map(|(.., offer)| offer)
    }
}

/// The side of `rider` that stands on `floor`, if it does.
pub(super) fn stands_on(
    settings: &Settings,
    bodies: &Bodies,
    rider: &Record,
    floor: &Record,
) -> Option<Side> {
    let (table, floor_properties) = (&bodies.properties, &bodies.properties[floor.property_key]);
    let down = table[rider.property_key].down(settings)?;
    let stands = rider.kind == Kind::Dynamic
        && !table[rider.property_key].is_suspended()
        && rider.aabb.meets(floor.aabb)
        && rider.contact(floor, table, settings).is_some_and(|touch| touch.side == down)
        && rider.blocks(floor, table)
        && (floor.kind != Kind::Dynamic || floor_properties.down(settings) == Some(down));
    stands.then_some(down)
}

/// Whether a static or kinematic body may take its riders somewhere.
pub(super) fn goes(bodies: &Bodies, record: &Record) -> bool {
    let properties = &bodies.properties[record.property_key];
    let is_driven = record.wanted != Displacement::ZERO || properties.surface_velocity != DVec2::ZERO;
    properties.is_carrier() && (is_driven || properties.attach.is_some())
}

/// Whether `rider` has just come down on `floor`, and may bounce.
pub(super) fn lands(table: &PropertyTable, rider: &Record, floor: &Record, down: Side) -> bool {
    rider.moved.get().along(down) > floor.moved.get().along(down)
        && table[rider.property_key].restitution + table[floor.property_key].restitution > 0.0
}

/// Everything that may be carried somewhere, lowest first.
pub(super) fn of_carriers(
    settings: &Settings,
    space: Space,
    rideables: &[u32],
    intents: &Intents,
    candidates: &Candidates,
) -> Vec<Rider> {
    let goes = |record: &Record| goes(&space, record);
    let mut floors: Vec<_> =
        intents.kinematics.iter().map(|&mover| space.bodies.movers[mover as usize]).filter(goes).collect();
    if space.statics.has_carriers() {
        let chunks = candidates.chunks.iter().map(|found| &found.walls);
        let walls = chunks
            .filter(|walls| walls.count() > 0)
            .flat_map(|walls| (0..CHUNK).flat_map(|place| walls.of(place)));
        let mut keys: Vec<_> = walls.filter(|wall| !wall.flags.is_quiet()).map(|wall| wall.key).collect();
        keys.order();
        keys.dedup();
        floors.extend(keys.into_iter().map(|key| space.statics.record(key)).filter(goes));
    }
    floors.extend(rideables.iter().map(|&mover| space.bodies.movers[mover as usize]));
    on(settings, space, floors)
}

pub(super) fn rideables(bodies: &Bodies) -> impl Iterator<Item = u32> {
    let movers = if bodies.properties.features().rideable { bodies.movers.as_slice() } else { &[] };
    (0..)
        .zip(movers)
        .filter(|(_, record)| bodies.properties[record.property_key].rideable)
        .map(|(mover, _)| mover)
}

/// All the movers that stand on `floors`, directly or in a stack, lowest first.
pub(super) fn on(settings: &Settings, space: Space, mut floors: Vec<Record>) -> Vec<Rider> {
    let mut found = FxHashMap::default();
    while let Some(floor) = &floors.pop() {
        space.index.fat_boxes.grid.search_among(space.noticed_by(floor), floor.aabb, |mover, _| {
            let record = &space.bodies.movers[mover as usize];
            if let Some(down) = stands_on(settings, &space, record, floor) {
                floors
                    .extend(found.insert(mover, Rider::new(mover, record, down)).is_none().then_some(record));
            }
        });
    }
    let mut riders: Vec<_> = found.into_values().collect();
    riders.order();
    riders
}

/// The riders whose first loans are not the last word.
#[derive(Debug, Default)]
pub(super) struct Doubts {
    /// Those whose loans depend on where a dynamic body gets to, each after its floors.
    pub(super) unsure: Vec<Rider>,
    /// Those that may be bouncing off their carrier.
    pub(super) bouncing: Vec<Rider>,
    /// The ids of the unsure.
    guessed: FxHashSet<BodyId>,
}

impl Doubts {
    pub(super) fn clear(&mut self) {
        self.unsure.clear();
        self.bouncing.clear();
        self.guessed.clear();
    }
}

/// Lends each rider a move, before anything is solved.
pub(super) fn lend_first(settings: &Settings, space: &mut SpaceMut, riders: &[Rider], doubts: &mut Doubts) {
    for &rider in riders {
        let lent =
            first_loan(settings, space.read(), rider, |floor| space.movers[floor as usize].lent, doubts);
        space.movers[rider.mover as usize].lent = lent;
    }
}

/// What a rider is lent, given the `loan` of each mover under it.
pub(super) fn first_loan(
    settings: &Settings,
    space: Space,
    rider: Rider,
    loan: impl Fn(u32) -> Displacement,
    doubts: &mut Doubts,
) -> Displacement {
    let (record, mut is_unsure, mut is_bouncing) = (&space.movers[rider.mover as usize], false, false);
    let best = rider.best_offer(settings, space, |place, floor| {
        let lent = place.mover().filter(|_| floor.kind == Kind::Dynamic).map_or(floor.lent, &loan);
        let its = &space.properties[floor.property_key];
        is_unsure |= its.rideable || its.attach.is_some() || doubts.guessed.contains(&floor.id);
        is_bouncing |= (its.is_carrier() || lent != Displacement::ZERO)
            && lands(&space.properties, record, floor, rider.down);
        offer(settings, &space, rider, &Record { lent, ..*floor }, None)
    });
    doubts.guessed.extend(is_unsure.then_some(record.id));
    doubts.unsure.extend(is_unsure.then_some(rider));
    doubts.bouncing.extend(is_bouncing.then_some(rider));
    Displacement::new(best.unwrap_or_default())
}

/// Returns whether the loan changed.
pub(super) fn lend_again(settings: &Settings, space: &mut SpaceMut, rider: Rider, solved: Solved) -> bool {
    let best = rider.best_offer(settings, space.read(), |place, floor| {
        offer(settings, space, rider, floor, place.mover().and_then(|floor| solved.get(&floor).copied()))
    });
    let lent = Displacement::new(best.unwrap_or_default());
    std::mem::replace(&mut space.movers[rider.mover as usize].lent, lent) != lent
}

/// What `floor` would lend a rider. `moved` is how far a dynamic one gets, if that is known.
pub(super) fn offer(
    settings: &Settings,
    bodies: &Bodies,
    Rider { mover, down, .. }: Rider,
    floor: &Record,
    moved: Option<Vector>,
) -> Vector {
    let (rider, properties) = (&bodies.movers[mover as usize], &bodies.properties[floor.property_key]);
    let (axis, along, mut offer) = (down.axis(), down.axis().other(), floor.free_move().get());
    if floor.kind != Kind::Dynamic {
        offer[along] += properties.surface_move(along, settings);
        return if properties.is_carrier() { offer } else { Vector::ZERO };
    }
    if !properties.rideable || bodies.properties[rider.property_key].is_frozen() {
        return floor.lent.get();
    }
    // The rider falls by itself, and its weight bears on the floor. It is lent more only to keep up.
    offer[axis] -= fall(settings, bodies, floor)[axis];
    if let Some(moved) = moved {
        let needed = moved - rider.wanted.get();
        offer[along] = moved[along];
        if rider.wanted.get().along(down) >= Length::ZERO && needed.along(down) > offer.along(down) {
            offer[axis] = needed[axis];
        }
    }
    offer
}

/// What this tick's gravity adds to a body's move.
pub(super) fn fall(settings: &Settings, bodies: &Bodies, record: &Record) -> Vector {
    let (properties, derived) =
        (&bodies.properties[record.property_key], bodies.properties.derived(record.property_key));
    let gain = settings.gravity_per_tick * derived.gravity_scale;
    settings.displacement(gain.map(|speed| properties.scaled(speed, settings))).get()
}

/// Adds to a mover's velocity what covers `gain` in a tick.
pub(super) fn speed_up(settings: &Settings, bodies: &mut Bodies, mover: u32, axis: Axis, gain: Length) {
    let record = &mut bodies.movers[mover as usize];
    let properties = &bodies.properties[record.property_key];
    record.velocity[axis] = properties.sped_up(record.velocity[axis], settings.speed(gain), settings);
}
