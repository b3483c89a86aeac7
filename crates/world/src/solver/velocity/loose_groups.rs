//! Shares momentum in the groups of bodies that lie on a face which acts along its true normal.
//!
//! Within such a group only a new hit bounces, and is left to the lanes. Were old contacts left too, the face would
//! take one bounce a tick, and could not hold a pile up.

use jostle_math::{Axis, DVec2, Length};

use super::carriers::wall_velocity;
use super::contacts::Moment;
use super::friction::wall_friction;
use crate::geometry::{Footing, Touch};
use crate::solver::kernel::{AngledContact, Constraint, Face, Other, WallConstraint, impulses};
use crate::solver::position::barely_catches;
use crate::solver::setup::{Lane, LooseContact, Problem, Wall};
use crate::state::Meeting;
use crate::util::compact::CompactSort;
use crate::util::float::{clamped, greater, lesser};
use crate::util::forest::Sets;

/// Rounds of impulses in an island, and in a crowd.
const ROUNDS: [usize; 2] = [48, 8];

#[derive(Debug, Default)]
pub(super) struct LooseGroups {
    sets: Sets,
    /// By member: whether it is in such a group, and whether it touches another member.
    is_chosen: Vec<bool>,
    is_paired: Vec<bool>,
    contacts: Vec<AngledContact>,
    /// By contact.
    told: Vec<Option<Told>>,
    walls: Vec<(Axis, WallConstraint)>,
}

/// A contact that is listened to, and the mass that its push acts on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Told(Meeting, f64);

impl LooseGroups {
    /// Lists the contacts of the groups that have one of the `loose`.
    pub(super) fn gather(
        &mut self,
        problem: &Problem,
        lanes: &[Lane; 2],
        loose: &[LooseContact],
        velocities: &[DVec2],
        moment: Moment,
    ) {
        self.choose(problem, lanes, loose, moment);
        self.contacts.clear();
        self.told.clear();
        self.add_pairs(problem, lanes, velocities, moment);
        self.add_walls(problem, lanes, velocities, moment);
        for &LooseContact { wall, slant } in loose {
            let wall = &problem.walls[wall as usize];
            if !problem.properties(wall.member).is_frozen() {
                let (contact, is_new) =
                    (wall_contact(problem, wall, slant.normal()), !self.is_paired[wall.member as usize]);
                self.add_wall(problem, wall, Footing::NONE.on(slant), (contact, is_new), velocities);
            }
        }
    }

    /// Takes the `velocities`, by member, on from those in the lanes.
    pub(super) fn solve(
        &mut self,
        problem: &Problem,
        lanes: &[Lane; 2],
        loose: &[LooseContact],
        velocities: &mut [DVec2],
        meetings: &mut Vec<Meeting>,
    ) {
        impulses::solve_all(&mut self.contacts, velocities, ROUNDS[usize::from(problem.is_crowd)]);
        let pushed = self.contacts.iter().zip(&self.told).filter(|(contact, _)| contact.push > 0.0);
        meetings.extend(pushed.filter_map(|(contact, told)| Some((*told)?.after(contact))));

        // What rounding leaves would move nothing, but a body that has it is not at rest.
        let least = problem.settings.speed(Length::STEP) / 16.0;
        for (velocity, _) in velocities.iter_mut().zip(&self.is_chosen).filter(|&(_, &is_chosen)| is_chosen) {
            *velocity = velocity.map(|speed| if speed.abs() < least { 0.0 } else { speed });
        }

        // An unpushable body can be slowed to a stop and no more, unless a face of its own turns it.
        let turned = loose.iter().map(|it| problem.walls[it.wall as usize].member);
        turned
            .filter(|&member| !problem.properties(member).is_frozen())
            .for_each(|member| self.is_chosen[member as usize] = false);
        let unpushable = lanes[0].unpushable.iter().map(|&node| lanes[0].member[node as usize]);
        for member in unpushable.filter(|&member| self.is_chosen[member as usize]) {
            let (before, after) = (Lane::velocity_of(lanes, member), &mut velocities[member as usize]);
            let slowed =
                |axis: Axis| clamped(after[axis], lesser(before[axis], 0.0), greater(before[axis], 0.0));
            *after = Axis::BOTH.map(slowed).into();
        }
    }

    fn choose(&mut self, problem: &Problem, lanes: &[Lane; 2], loose: &[LooseContact], moment: Moment) {
        // Those groups are joined to one more node.
        let (marker, mut groups) =
            (problem.movers.len() as u32, self.sets.singletons(problem.movers.len() + 1));
        self.is_paired.clear();
        self.is_paired.resize(problem.movers.len(), false);
        for (members, _) in lanes.iter().flat_map(|lane| touching(lane, moment)) {
            groups.join(members);
            members.into_iter().for_each(|member| self.is_paired[member as usize] = true);
        }
        loose.iter().for_each(|it| groups.join([problem.walls[it.wall as usize].member, marker]));
        self.is_chosen.clear();
        self.is_chosen.extend((0..marker).map(|member| groups.root(member) == groups.root(marker)));
    }

    fn add_pairs(&mut self, problem: &Problem, lanes: &[Lane; 2], velocities: &[DVec2], moment: Moment) {
        for lane in lanes {
            for ([a, b], pair) in touching(lane, moment).filter(|&([a, _], _)| self.is_chosen[a as usize]) {
                let ([own, its], masses) =
                    ([a, b].map(|it| problem.properties(it)), [a, b].map(|it| problem.mass(it)));
                let (side, shares) =
                    (lane.side(true), [masses[1], masses[0]].map(|mass| mass / (masses[0] + masses[1])));
                let contact = AngledContact::new(
                    a,
                    Other::Body(b),
                    -side.normal(),
                    (own.friction * its.friction).sqrt(),
                    shares,
                );
                let speed = greater(0.0, contact.closing(velocities));
                let threshold =
                    greater(own.bounce_threshold(problem.settings), its.bounce_threshold(problem.settings));
                if pair.gap == Length::ZERO || own.restitution + its.restitution == 0.0 || speed <= threshold
                {
                    let meeting =
                        Meeting::new(problem.record(a), side, problem.record(b), &problem.bodies.properties);
                    self.told.push(meeting.map(|it| Told(Meeting { speed, ..it }, masses[0] * shares[0])));
                    self.contacts.push(contact);
                }
            }
        }
    }

    fn add_walls(&mut self, problem: &Problem, lanes: &[Lane; 2], velocities: &[DVec2], moment: Moment) {
        let mut walls = std::mem::take(&mut self.walls);
        for lane in lanes {
            let is_met = |wall: &&WallConstraint| match moment {
                _ if !self.is_chosen[lane.member[wall.node as usize] as usize] || wall.face == Face::Pin => {
                    false
                }
                Moment::Start => wall.touching && !barely_catches(problem, lane, wall, Length::ZERO),
                Moment::End => wall.slack(&lane.moves.moved) == Length::ZERO && !wall.grazing,
            };
            walls.extend(lane.wall_constraints.iter().filter(is_met).map(|&wall| (lane.axis, wall)));
        }
        // Only the walls of one member need an order among themselves.
        walls.order_by(|(a_axis, a), (b_axis, b)| {
            let [first, second] = [a, b].map(|it| problem.bodies.at(problem.walls[it.wall as usize].place));
            let by_side = (a_axis, a.node, a.positive).cmp(&(b_axis, b.node, b.positive));
            by_side.then_with(|| first.canonical_order(&second, &problem.bodies.properties))
        });
        for (axis, constraint) in walls.drain(..) {
            let (lane, wall) = (&lanes[axis], &problem.walls[constraint.wall as usize]);
            let (side, face) = (
                lane.side(constraint.positive),
                Axis::BOTH.map(|on| wall_velocity(problem, lane, &constraint, on)),
            );
            let friction =
                (problem.properties(wall.member).friction * wall_friction(problem, &constraint)).sqrt();
            let contact = AngledContact::new(
                wall.member,
                Other::Wall(face.into()),
                -side.normal(),
                friction,
                [1.0, 0.0],
            );
            let is_new =
                constraint.face.is_square() && !(constraint.touching && self.is_paired[wall.member as usize]);
            self.add_wall(problem, wall, Touch::flat(side), (contact, is_new), velocities);
        }
        self.walls = walls;
    }

    fn add_wall(
        &mut self,
        problem: &Problem,
        wall: &Wall,
        touch: Touch,
        (contact, is_new): (AngledContact, bool),
        velocities: &[DVec2],
    ) {
        let (own, speed) = (problem.properties(wall.member), greater(0.0, contact.closing(velocities)));
        let is_springy = own.restitution + problem.wall_properties(wall).restitution > 0.0;
        if !(is_new && is_springy && speed > own.bounce_threshold(problem.settings)) {
            self.told.push(Told::of_wall(problem, wall, touch, speed));
            self.contacts.push(contact);
        }
    }
}

impl Told {
    pub(super) fn of_wall(problem: &Problem, wall: &Wall, touch: Touch, speed: f64) -> Option<Self> {
        let (record, table) = (problem.record(wall.member), &problem.bodies.properties);
        let meeting = problem
            .any
            .events
            .then(|| Meeting::of_touch(record, touch, &problem.bodies.at(wall.place), table));
        Some(Self(Meeting { speed, ..meeting?? }, problem.mass(wall.member)))
    }

    /// Once the `contact` is solved.
    pub(super) fn after(self, contact: &AngledContact) -> Meeting {
        Meeting { impulse: contact.push * self.1, ..self.0 }
    }
}

pub(super) fn wall_contact(problem: &Problem, wall: &Wall, normal: DVec2) -> AngledContact {
    let friction = (problem.properties(wall.member).friction * problem.wall_properties(wall).friction).sqrt();
    AngledContact::new(
        wall.member,
        Other::Wall(problem.face_velocity(wall, normal)),
        normal,
        friction,
        [1.0, 0.0],
    )
}

/// The members that touch along a lane, with their constraints.
fn touching(lane: &Lane, moment: Moment) -> impl Iterator<Item = ([u32; 2], &Constraint)> {
    let pairs = lane.constraints.iter().filter(move |pair| match moment {
        Moment::Start => pair.gap == Length::ZERO,
        Moment::End => pair.slack(&lane.moves.moved) == Length::ZERO,
    });
    pairs.map(|pair| ([pair.a, pair.b].map(|node| lane.member[node as usize]), pair))
}
