//! A rider's velocity is relative to its carrier. Once all have moved, this converts those of the bodies that came
//! or went, where the solver has not.

use jostle_math::Vector;
use rustc_hash::{FxHashMap, FxHashSet};

use super::riders::{self, Rider, speed_up};
use super::{Loans, drops};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::settings::Settings;
use crate::store::{Bodies, Record, Space, SpaceMut};
use crate::util::compact::CompactSort;
use crate::util::float::greater;

pub(crate) fn hand_over(
    settings: &Settings,
    loans: &Loans,
    space: &mut SpaceMut,
    dropping: &mut FxHashSet<BodyId>,
) {
    release_bounces(settings, &loans.doubts.bouncing, space);
    drops::finish(settings, &loans.drops, space, dropping);
    board_rideables(settings, &loans.rideables, space);
    if space.properties.features().inherit && loans.has_carriers {
        inherit(settings, loans, space);
    }
}

/// A bounce is relative to the carrier. A body that has now left takes the carrier's rise or fall with it,
/// or it would come back faster or slower than it went, and never settle.
fn release_bounces(settings: &Settings, bouncing: &[Rider], bodies: &mut Bodies) {
    for &Rider { mover, down, .. } in bouncing {
        let Record { moved, lent, property_key, .. } = bodies.movers[mover as usize];
        if moved.get().along(down) < lent.get().along(down) && !bodies.properties[property_key].inherit {
            speed_up(settings, bodies, mover, down.axis(), lent.on(down.axis()));
        }
    }
}

/// What stands on a rideable body has shared its rise or fall, and will be lent that from now on.
fn board_rideables(settings: &Settings, rideables: &[u32], space: &mut SpaceMut) {
    let rise = |rider: Rider| {
        let (record, up) = (&space.movers[rider.mover as usize], rider.down.opposite());
        let rise_of = |record: &Record| {
            let own =
                space.properties[record.property_key].scaled(record.velocity.dot(up.normal()), settings);
            own + settings.speed(record.lent.get().along(up))
        };
        let mut bounce = 0.0;
        rider.floors(settings, space.read(), |_, floor| {
            if [record, floor].iter().any(|it| space.properties[it.property_key].restitution > 0.0) {
                bounce = greater(bounce, rise_of(record) - rise_of(floor));
            }
        });
        (rider, bounce * up.normal()[up.axis()])
    };
    let riders = riders::on(
        settings,
        space.read(),
        rideables.iter().map(|&mover| space.movers[mover as usize]).collect(),
    );
    for (Rider { mover, down, .. }, rise) in Vec::from_iter(riders.into_iter().map(rise)) {
        let Bodies { movers, properties, .. } = &mut **space;
        let (record, axis) = (&mut movers[mover as usize], down.axis());
        record.velocity[axis] =
            properties[record.property_key].unscaled(record.velocity[axis], settings.limited(rise), settings);
    }
}

/// Compares what each *heir*, a body that has `inherit`, was lent with what the same moves would lend it where it is
/// now, and gives it the difference.
fn inherit(settings: &Settings, loans: &Loans, space: &mut SpaceMut) {
    let mut offers = FxHashMap::<u32, Option<Vector>>::default();
    let riders = heirs_and_floors(settings, space.read());
    for &rider in &riders {
        let best = rider.best_offer(settings, space.read(), |place, floor| {
            if floor.kind != Kind::Dynamic || space.properties[floor.property_key].rideable {
                return riders::offer(settings, space, rider, floor, Some(floor.moved.get()));
            }
            place.mover().and_then(|floor| offers.get(&floor).copied()?).unwrap_or_default()
        });
        offers.insert(rider.mover, best);
    }
    for Rider { mover, down, .. } in riders {
        let Record { lent, property_key, .. } = space.movers[mover as usize];
        let is_dropping = || loans.drops.binary_search_by_key(&mover, |drop| drop.mover).is_ok();
        if space.properties[property_key].inherit && !is_dropping() {
            let (axis, along, offer) = (down.axis(), down.axis().other(), offers[&mover]);
            speed_up(settings, space, mover, along, lent.on(along) - offer.unwrap_or_default()[along]);
            if offer.is_none() {
                speed_up(settings, space, mover, axis, lent.on(axis));
            }
        }
    }
}

/// The movers that `inherit`, and the stacks under them, lowest first.
fn heirs_and_floors(settings: &Settings, space: Space) -> Vec<Rider> {
    let rider = |mover: u32| {
        let record = &space.movers[mover as usize];
        let down = space.properties[record.property_key].down(settings);
        down.filter(|_| record.kind == Kind::Dynamic).map(|down| Rider::new(mover, record, down))
    };
    let heirs = (0..).zip(&space.movers).filter(|(_, record)| space.properties[record.property_key].inherit);
    let mut riders = Vec::from_iter(heirs.filter_map(|(mover, _)| rider(mover)));
    let (mut listed, mut next) = (FxHashSet::from_iter(riders.iter().map(|rider| rider.mover)), 0);
    while let Some(&upper) = riders.get(next) {
        upper.floors(settings, space, |place, _| {
            riders.extend(place.mover().filter(|&mover| listed.insert(mover)).and_then(rider));
        });
        next += 1;
    }
    riders.order();
    riders
}
