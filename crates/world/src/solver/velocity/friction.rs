//! Coulomb friction: what presses on one lane holds back along the other.

use jostle_math::Length;

use super::carriers::wall_velocity;
use super::contacts::Moment;
use super::exchange::Exchange;
use super::frames::Frames;
use crate::geometry::Displacement;
use crate::solver::kernel::{Contacts, Tally, VelocityConstraint, WallConstraint, WallContact};
use crate::solver::setup::{Lane, Problem};
use crate::util::bits::{ones, test};
use crate::util::compact::CompactSort;
use crate::util::float::greater;

/// About so many of a crowd's contacts are looked at, to tell whether it churns.
const SAMPLES: usize = 128;
/// Two moves may differ by this much through rounding alone.
const ROUNDING: Length = Length::from_steps(4);

/// Solves each lane again where it slides along a contact that the other has loaded. `frictions` are buffers.
pub(crate) fn rub(
    problem: &Problem,
    lanes: &mut [Lane; 2],
    exchanges: &mut [Exchange; 2],
    [x_frictions, y_frictions]: &mut [Vec<VelocityConstraint>; 2],
    moment: Moment,
) {
    if moment == Moment::Start {
        for (lane, across) in lanes.iter().zip([1, 0]) {
            exchanges[lane.axis].churns = churns(problem, &lanes[across], &exchanges[across].now);
        }
    }
    let ([x, y], [x_exchange, y_exchange]) = (lanes, exchanges);
    // What a hit takes from a churning crowd, the next tick's contacts take too, unless it bounces.
    let rubs = |along: &Exchange, pressed: &Exchange| {
        pressed.has_pushed && (moment == Moment::Start || !along.churns || pressed.has_bounced())
    };
    let (x_rubs, y_rubs) = (rubs(x_exchange, y_exchange), rubs(y_exchange, x_exchange));
    let churning = [x_exchange.churns, y_exchange.churns];
    let frames = [&mut *x_exchange, y_exchange].map(|exchange| std::mem::take(&mut exchange.frames));
    x_frictions.clear();
    y_frictions.clear();
    if x_rubs || y_rubs {
        let [x_faces, y_faces] = [(&*y, &*x), (x, y)].map(|(pressed, along)| Faces {
            problem,
            pressed,
            along,
            frames: &frames[along.axis],
            churns: churning[along.axis],
        });
        problem.both(
            || _ = y_rubs.then(|| y_faces.list_frictions(x_exchange, y_frictions)),
            || _ = x_rubs.then(|| x_faces.list_frictions(y_exchange, x_frictions)),
        );
    }
    [x_exchange.frames, y_exchange.frames] = frames;
    if moment == Moment::End && x_frictions.is_empty() && y_frictions.is_empty() {
        return;
    }
    problem.on_both(
        &mut [(x, x_exchange, x_frictions), (y, y_exchange, y_frictions)],
        |(lane, exchange, frictions)| {
            exchange.rub(lane, frictions);
            if moment == Moment::Start {
                exchange.follow_velocities(problem, lane);
            }
        },
    );
}

/// Whether over a quarter of a crowd's contacts have bodies that are driven differently along them, by steering,
/// by commands or by bounces. Gravity does not count, so a pile that is left alone is soon solved exactly.
fn churns(problem: &Problem, pressed: &Lane, contacts: &Contacts) -> bool {
    if !problem.is_crowd || problem.has_terrain() {
        return false;
    }
    let (along, settings) = (pressed.axis.other(), problem.settings);
    let drive = |node: u32| {
        let (record, properties) = (pressed.record(problem, node), pressed.properties(problem, node));
        let fall = settings.gravity_per_tick[along]
            * problem.bodies.properties.derived(record.property_key).gravity_scale;
        record.free_move().on(along)
            - record.moved.on(along)
            - settings.distance(properties.scaled(fall, settings))
    };
    let samples = contacts.pairs.iter().step_by(contacts.pairs.len() / SAMPLES + 1);
    4 * samples.clone().filter(|&&[a, b]| (drive(a) - drive(b)).abs() > ROUNDING).count() > samples.len()
}

/// The contacts of the lane that is `pressed`, as they rub `along` the other.
struct Faces<'a> {
    problem: &'a Problem<'a>,
    pressed: &'a Lane,
    along: &'a Lane,
    frames: &'a Frames,
    /// Whether the lane that they rub along does.
    churns: bool,
}

impl Faces<'_> {
    /// Takes the exchange of the pressed lane. Lists none if nothing slides.
    fn list_frictions(&self, exchange: &mut Exchange, frictions: &mut Vec<VelocityConstraint>) {
        let Self { problem, pressed, .. } = *self;
        if !self.any_slides(&exchange.now) {
            return;
        }
        exchange.find_loads(problem, pressed);
        let Contacts { pairs, walls, tallies } = &exchange.now;
        let (pair_tallies, wall_tallies) = tallies.split_at(pairs.len());
        let friction = |node: u32| pressed.friction[node as usize];
        for (pairs, tallies) in pairs.chunks(u64::BITS as usize).zip(pair_tallies.chunks(u64::BITS as usize))
        {
            for index in ones(test(tallies, |tally| tally.impulse > 0.0)) {
                let pair @ [a, b] = pairs[index];
                let most = (friction(a) * friction(b)).sqrt() * tallies[index].impulse;
                if most > 0.0 {
                    frictions.push(self.between(pair, most));
                }
            }
        }
        if self.churns && leans_back(walls, wall_tallies) {
            frictions.reverse();
            frictions.iter_mut().filter(|it| !it.is_on_wall()).for_each(|it| (it.a, it.b) = (it.b, it.a));
        }
        // A crowd's pairs are in a fixed order already, but for those of riders, which act as walls do.
        let on_carriers = if problem.any.rideable {
            frictions.extract_if(.., |it| it.is_on_wall()).collect()
        } else {
            Vec::new()
        };
        let sorted = if problem.is_crowd { frictions.len() } else { 0 };
        frictions.extend(on_carriers);
        for (wall, tally) in walls.iter().zip(wall_tallies) {
            let its = wall_friction(problem, &pressed.wall_constraints[wall.constraint as usize]);
            let most = (friction(wall.node) * its).sqrt() * tally.impulse;
            let on_wall =
                || VelocityConstraint::wall_friction(self.node_along(wall.node), self.wall_speed(wall), most);
            frictions.extend((most > 0.0).then(on_wall));
        }
        frictions[sorted..].order_by_key(|friction| {
            (friction.a, friction.b, friction.most.to_bits(), friction.impulse.to_bits())
        });
    }

    fn any_slides(&self, contacts: &Contacts) -> bool {
        let speed = |node| self.along.velocity[self.node_along(node) as usize];
        self.problem.any.rideable
            || contacts.walls.iter().any(|wall| speed(wall.node) != self.wall_speed(wall))
            || contacts.pairs.iter().any(|&[a, b]| speed(a) != speed(b))
    }

    #[inline]
    fn node_along(&self, node: u32) -> u32 {
        self.along.node[self.pressed.member[node as usize] as usize]
    }

    fn wall_speed(&self, wall: &WallContact) -> f64 {
        let constraint = &self.pressed.wall_constraints[wall.constraint as usize];
        wall_velocity(self.problem, self.pressed, constraint, self.along.axis)
            + self.frames.speed(self.node_along(wall.node))
    }

    #[inline]
    fn between(&self, pair @ [a, b]: [u32; 2], most: f64) -> VelocityConstraint {
        let Self { problem, pressed, along, frames, .. } = *self;
        let Some([rider, floor]) = problem.any.rideable.then(|| riding(problem, pressed, pair)).flatten()
        else {
            let (a, b) = (self.node_along(a), self.node_along(b));
            let [a, b] = if problem.is_crowd { [a, b] } else { [a.min(b), a.max(b)] };
            return VelocityConstraint::friction(a, b, most);
        };
        let keeps_its_speed = pressed.properties(problem, rider).inherit
            && pressed.record(problem, rider).lent == Displacement::ZERO;
        let (rider, floor) = (self.node_along(rider), self.node_along(floor));
        let velocity = if keeps_its_speed { along.velocity[floor as usize] } else { frames.speed(rider) };
        VelocityConstraint::wall_friction(rider, velocity, most)
    }
}

/// Whether the hardest push of a wall is on the negative side. A sum would depend on the order of the walls.
fn leans_back(walls: &[WallContact], tallies: &[Tally]) -> bool {
    let hardest = |positive: bool| {
        let on_side = walls.iter().zip(tallies).filter(|(wall, _)| wall.positive == positive);
        on_side.map(|(_, tally)| tally.impulse).fold(0.0, greater)
    };
    hardest(false) > hardest(true)
}

/// A cliff has none, or a body could hang on by pressing into it.
#[inline]
pub(super) fn wall_friction(problem: &Problem, constraint: &WallConstraint) -> f64 {
    let is_smooth = !constraint.face.is_square() && !constraint.is_down;
    if is_smooth { 0.0 } else { problem.wall_properties(&problem.walls[constraint.wall as usize]).friction }
}

/// If one of two nodes that touch rides on the other, that one and then its carrier, which to it is a wall.
fn riding(problem: &Problem, lane: &Lane, [a, b]: [u32; 2]) -> Option<[u32; 2]> {
    let rides = |&([rider, floor], positive): &([u32; 2], bool)| {
        let stands =
            |node| lane.properties(problem, node).down(problem.settings) == Some(lane.side(positive));
        lane.properties(problem, floor).rideable && stands(rider) && stands(floor)
    };
    [([a, b], true), ([b, a], false)].into_iter().find(rides).map(|(nodes, _)| nodes)
}
