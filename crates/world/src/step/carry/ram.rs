//! A kinematic body that plunges into a crowd *rams* its way clear before the step, one axis at a time. If all that it
//! might push had room to go as far on both axes, each would be within reach of all the others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use jostle_math::{Aabb, Axis, DVec2, Length, Side, Vector};
use smallvec::SmallVec;

use crate::geometry::{Path, Shape};
use crate::kind::Kind;
use crate::limits::EVERYWHERE;
use crate::solver::CROWD;
use crate::state::Meetings;
use crate::step::intend::Widening;
use crate::step::pair::Candidates;
use crate::step::shift::{Ejections, shift};
use crate::store::{Bodies, Record, Space, SpaceMut};
use crate::util::compact::CompactSort;

/// A push is far if the box that holds it is so many times the body's own.
const FAR: f64 = 32.0;
/// A push on one axis can bring others into the way.
const ROUNDS: usize = 3;

/// Lists the kinematic movers that ram, in a fixed order.
pub(super) fn find(space: Space, candidates: &Candidates, rams: &mut Vec<u32>) {
    rams.clear();
    for &[mover, kinematic] in candidates.all().flat_map(|near| &near.kinematics) {
        let (record, ram) = (&space.movers[mover as usize], &space.movers[kinematic as usize]);
        let area = record.aabb.swept(gain(ram, record));
        let size = |aabb: Aabb| aabb.size().to_dvec2().element_product();
        if size(area) > FAR * size(record.aabb)
            && !rams.contains(&kinematic)
            && hit(&space, ram, record).is_some()
        {
            let mut in_the_way = 0;
            space.search(space.noticed_by(record), area, |_, other| {
                in_the_way +=
                    usize::from(other.kind == Kind::Dynamic && record.blocks(other, &space.properties));
            });
            rams.extend((in_the_way > CROWD || space.is_in_crowd(record, CROWD)).then_some(kinematic));
        }
    }
    rams.order_by(|&a, &b| {
        space.movers[a as usize].canonical_order(&space.movers[b as usize], &space.properties)
    });
}

/// Pushes what is in a ram's way, as far as there is room. One that stops after this step gives them no velocity:
/// they would fly as far again in the next.
pub(super) fn clear_way(
    space: &mut SpaceMut,
    reaches: &mut Widening,
    ram: u32,
    (ejections, meetings): (&mut Ejections, &mut Meetings),
) {
    let record = &mut space.movers[ram as usize];
    if record.arriving {
        record.velocity = DVec2::ZERO;
    }
    let record = *record;
    let leading = [Axis::Y, Axis::X].map(|axis| Side::new(axis, record.free_move().on(axis) > Length::ZERO));
    let mut moved = Vec::new();
    for _ in 0..ROUNDS {
        let before = moved.len();
        for side in leading {
            let mut hits = Vec::new();
            space.read().search(
                space.noticed_by(&record),
                record.aabb.swept(record.free_move().get()),
                |place, other| {
                    let push = hit(space, &record, other).filter(|&(towards, _)| towards == side);
                    hits.extend(place.mover().zip(push.map(|(_, distance)| distance)));
                },
            );
            let moves = Rows::ahead_of(space, side, &hits).moves();
            let moves = Vec::from_iter(
                moves.into_iter().map(|(mover, distance)| (mover, Vector::towards(side, distance))),
            );
            for &(mover, by) in moves.iter().filter(|_| space.properties.features().events) {
                let pushed = &space.movers[mover as usize];
                meetings.note_crossings(space.read(), pushed, &Path::straight(Shape::solid(pushed.aabb), by));
            }
            reaches.intents.catch_up(reaches.settings, space);
            moved.extend(moves.iter().map(|&(mover, _)| mover));
            shift(space, ejections, moves);
        }
        if moved.len() == before {
            break;
        }
    }
    moved.sort_unstable();
    moved.dedup();
    reaches.follow(space, &moved);
}

/// How much of its own move a `ram` gains on another body, which may ride on it or be going its way already.
fn gain(ram: &Record, other: &Record) -> Vector {
    let travel = ram.free_move().get();
    (travel - other.free_move().get())
        .highest(travel.lowest(Vector::ZERO))
        .lowest(travel.highest(Vector::ZERO))
}

/// The way that a `ram` pushes a dynamic body which stands in its path, and how far.
fn hit(bodies: &Bodies, ram: &Record, other: &Record) -> Option<(Side, Length)> {
    let (own, its, travel) = (ram.shape(&bodies.properties), Shape::solid(other.aabb), gain(ram, other));
    let impact = its.sweep(own, -travel).filter(|&impact| its.is_stopped_in(own, impact))?;
    let (side, gap) = (impact.side.opposite(), its.gap(impact.side, own));
    let pushes = other.kind == Kind::Dynamic && (Length::ZERO..travel.along(side)).contains(&gap);
    (pushes && ram.blocks(other, &bodies.properties)).then(|| (side, travel.along(side) - gap))
}

/// The movers that a push towards one side would get to, each before those that are ahead of it.
struct Rows {
    /// Each mover, and where its `links` end.
    order: Vec<(u32, usize)>,
    /// A mover that is ahead, and the gap in steps.
    links: Vec<(u32, i32)>,
    /// By mover: how far the ram itself pushes it.
    pushes: Vec<Length>,
    /// By mover: how far it may be pushed. It begins as how far it would have to go, and what is ahead cuts that.
    rooms: Vec<Length>,
}

impl Rows {
    fn ahead_of(space: &mut SpaceMut, side: Side, hits: &[(u32, Length)]) -> Self {
        let back = |record: &Record| record.aabb.min.along(side).min(record.aabb.max.along(side));
        let (mut order, mut links, mut pushes) =
            (Vec::new(), Vec::new(), vec![Length::ZERO; space.movers.len()]);
        hits.iter().for_each(|&(mover, distance)| pushes[mover as usize] = distance);
        let mut waiting = BinaryHeap::from_iter(
            hits.iter().map(|&(mover, _)| Reverse((back(&space.movers[mover as usize]), mover))),
        );
        let mut rooms = pushes.clone();
        while let Some(Reverse((_, mover))) = waiting.pop() {
            let (record, first) = (space.movers[mover as usize], links.len());
            let room = look_ahead(space, &record, side, rooms[mover as usize], &mut links);
            rooms.resize(space.movers.len(), Length::ZERO);
            for &(other, gap) in &links[first..] {
                let (known, needed) = (&mut rooms[other as usize], room - Length::from_steps(gap.into()));
                if *known == Length::ZERO && needed > Length::ZERO {
                    waiting.push(Reverse((back(&space.movers[other as usize]), other)));
                }
                *known = needed.max(*known);
            }
            rooms[mover as usize] = room;
            order.push((mover, links.len()));
        }
        pushes.resize(rooms.len(), Length::ZERO);
        Self { order, links, pushes, rooms }
    }

    /// Those that move, and how far.
    fn moves(self) -> Vec<(u32, Length)> {
        let Self { order, links, pushes: mut moved, mut rooms } = self;
        let links_of = |index: usize| {
            let own = &links[index.checked_sub(1).map_or(0, |before| order[before].1)..order[index].1];
            own.iter().map(|&(other, gap)| (other as usize, Length::from_steps(gap.into())))
        };
        for (index, &(mover, _)) in order.iter().enumerate().rev() {
            let room = links_of(index)
                .map(|(other, gap)| rooms[other] + gap)
                .fold(rooms[mover as usize], Length::min);
            rooms[mover as usize] = room;
        }
        for (index, &(mover, _)) in order.iter().enumerate() {
            let own = moved[mover as usize].min(rooms[mover as usize]);
            links_of(index).for_each(|(other, gap)| moved[other] = moved[other].max(own - gap));
            moved[mover as usize] = own;
        }
        order
            .iter()
            .map(|&(mover, _)| (mover, moved[mover as usize]))
            .filter(|&(_, by)| by > Length::ZERO)
            .collect()
    }
}

/// Returns how much of `distance` walls leave a body, and adds `links` to the movers in that way. It looks no further
/// than the bodies that are like it hide what is behind them.
fn look_ahead(
    space: &mut SpaceMut,
    record: &Record,
    side: Side,
    distance: Length,
    links: &mut Vec<(u32, i32)>,
) -> Length {
    let (own, size, across) =
        (Shape::solid(record.aabb), record.aabb.size()[side.axis()], side.axis().other());
    let mut room = distance.min(-own.gap(side.opposite(), Shape::solid(EVERYWHERE)) - size);
    let (mut open, mut from, mut hiding) = (record.aabb, Length::ZERO, SmallVec::<[Aabb; 16]>::new());
    while from < room && open.min[across] < open.max[across] {
        let to = room.min(from * 2 + size * 3);
        let area = open.shifted(Vector::towards(side, from)).swept(Vector::towards(side, to - from));
        space.wake_around(record, area);
        let table = &space.properties;
        space.read().search(space.noticed_by(record), area, |place, other| {
            let gap = own
                .clearance(side, other.shape(table))
                .filter(|&gap| gap <= to && record.blocks(other, table));
            let (Some(gap), [own, its]) = (gap, [record, other].map(|it| &table[it.property_key])) else {
                return;
            };
            match place.mover().filter(|_| other.kind == Kind::Dynamic && its.yields()) {
                Some(mover) => links.push((mover, gap.steps() as i32)),
                None => return room = room.min(gap),
            }
            let meets_the_same =
                (own.layer, own.mask) == (its.layer, its.mask) && its.ignore.is_none() && !its.soft;
            let is_alike = meets_the_same && !other.unsettled;
            hiding.extend(is_alike.then_some(other.aabb));
        });
        hiding.order_by_key(|aabb| aabb.min[across]);
        for aabb in &hiding {
            if aabb.min[across] <= open.min[across] {
                open.min[across] = open.min[across].max(aabb.max[across]);
            }
        }
        hiding.order_by_key(|aabb| Reverse(aabb.max[across]));
        for aabb in &hiding {
            if aabb.max[across] >= open.max[across] {
                open.max[across] = open.max[across].min(aabb.min[across]);
            }
        }
        from = to;
    }
    room
}
