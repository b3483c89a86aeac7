//! What slanted faces do to velocities. Ground and cliffs act along an axis, and leave most of that to the lanes. Any
//! bounce, and all that a face does to a loose body, follows the true normal. That comes before the lanes' exchanges,
//! which then mend what it has left.

use jostle_math::{Axis, DVec2, Length};

use super::carriers::wall_velocity;
use super::contacts::Moment;
use super::exchange::follow_velocity;
use super::friction::wall_friction;
use super::rebounds::Rebounds;
use crate::geometry::{CourseHit, Displacement, Ending, Footing, Stance, Touch};
use crate::solver::kernel::{AngledContact, Other, WallConstraint, impulses};
use crate::solver::position::{Courses, barely_catches, touches};
use crate::solver::setup::{Lane, LooseContact, Problem, Rebound, Wall};
use crate::state::Meeting;
use crate::util::float::greater;
use crate::util::forest::Sets;

/// Rounds of impulses in an island, and in a crowd.
const ROUNDS: [usize; 2] = [48, 8];

#[derive(Debug, Default)]
pub(crate) struct Slants {
    loose: Vec<LooseContact>,
    /// By member.
    velocities: Vec<DVec2>,
    groups: Sets,
    contacts: Vec<AngledContact>,
    /// By contact: what it is told as, and the mass that its push acts on.
    told: Vec<Option<(Meeting, f64)>>,
    walls: Vec<(Axis, WallConstraint)>,
    /// Those of this tick, if they are listened to.
    pub(crate) meetings: Vec<Meeting>,
}

impl Slants {
    pub(crate) fn at_start(&mut self, problem: &Problem, lanes: &mut [Lane; 2]) {
        self.loose.clone_from(&problem.walls.terrains.loose_contacts);
        if !self.loose.is_empty() {
            self.read(problem, lanes);
            self.share(problem, lanes, Moment::Start);
            self.write(problem, lanes, Moment::Start);
        }
    }

    pub(crate) fn at_end(
        &mut self,
        problem: &Problem,
        lanes: &mut [Lane; 2],
        courses: &Courses,
        rebounds: &mut Rebounds,
    ) {
        self.loose.clear();
        self.read(problem, lanes);
        for (terrain, course) in courses.iter(problem) {
            let (first, wall) = (self.loose.len(), |obstacle| (terrain.walls.start + obstacle) as u32);
            let bounce = course.hits.last().filter(|_| course.ending == Ending::Interrupted);
            let loose = |(obstacle, touch): (usize, Touch)| {
                Some(LooseContact { wall: wall(obstacle), slant: touch.loose()? })
            };
            // To a walker, a roof is a wall.
            if !course.has_walked && bounce.is_none() {
                self.loose.extend(touches(problem, terrain, course).filter_map(loose));
            }
            for hit in &course.hits[..course.hits.len() - usize::from(bounce.is_some())] {
                let (index, wall) = (wall(hit.obstacle), &problem.walls[wall(hit.obstacle) as usize]);
                match hit.touch.slant {
                    Some((_, Stance::Ground)) if !hit.is_underfoot => self.land(problem, wall, hit.touch),
                    Some(_)
                        if hit.stop.is_none() && self.loose[first..].iter().all(|it| it.wall != index) =>
                    {
                        self.hit(problem, wall, hit.touch, 0.0);
                    }
                    _ => {}
                }
            }
            if let Some(hit) = bounce {
                self.bounce(problem, &problem.walls[wall(hit.obstacle) as usize], hit, rebounds);
            }
        }
        if !self.loose.is_empty() {
            lanes.iter_mut().for_each(|lane| lane.constraints.tidy());
            self.share(problem, lanes, Moment::End);
        }
        self.write(problem, lanes, Moment::End);
    }

    /// A body that runs into rising ground has no speed along gravity left, even if that was upwards.
    fn land(&mut self, problem: &Problem, wall: &Wall, Touch { side, .. }: Touch) {
        let (velocity, face) =
            (&mut self.velocities[wall.member as usize], problem.face_velocity(wall, side.normal()));
        if (*velocity - face).dot(side.normal()) < 0.0 {
            velocity[side.axis()] = face[side.axis()];
        }
    }

    /// A hit that is over before the next begins.
    fn hit(&mut self, problem: &Problem, wall: &Wall, touch: Touch, restitution: f64) {
        let Some((slant, _)) = touch.slant else { return };
        let mut contact = wall_contact(problem, wall, slant.normal());
        let speed = contact.closing(&self.velocities);
        if speed > 0.0 {
            contact.solve(&mut self.velocities, restitution * speed);
            let told = told_of_wall(problem, wall, touch);
            self.meetings.extend(told.map(|(it, mass)| Meeting {
                speed,
                impulse: contact.push * mass,
                ..it
            }));
        }
    }

    fn bounce(&mut self, problem: &Problem, wall: &Wall, hit: &CourseHit, rebounds: &mut Rebounds) {
        let (member, velocity) = (wall.member, self.velocities[wall.member as usize]);
        let restitution =
            greater(problem.properties(member).restitution, problem.wall_properties(wall).restitution);
        self.hit(problem, wall, hit.touch, restitution);
        if (wall.moved, problem.record(member).lent) == (Displacement::ZERO, Displacement::ZERO) {
            let CourseHit { touch: Touch { side, .. }, fraction, before, rest, .. } = *hit;
            let (mover, wall) = (problem.movers[member as usize], wall.place);
            let (bounces, is_held, is_slanted) = (true, false, true);
            let rebound =
                Rebound { mover, side, wall, fraction, before, rest, velocity, bounces, is_held, is_slanted };
            rebounds.add(member, rebound);
        }
    }

    /// Solves all the contacts of the groups that have a loose one, but for those that are due to bounce.
    fn share(&mut self, problem: &Problem, lanes: &[Lane; 2], moment: Moment) {
        let Self { loose, velocities, groups, contacts, told, walls, meetings } = self;
        let pairs = lanes.iter().flat_map(|lane| {
            let touching = lane.constraints.iter().filter(move |pair| match moment {
                Moment::Start => pair.gap == Length::ZERO,
                Moment::End => pair.slack(&lane.moves.moved) == Length::ZERO,
            });
            touching.map(|pair| (lane.side(true), [pair.a, pair.b].map(|node| lane.member[node as usize])))
        });
        // Those groups are joined to one more node.
        let (marker, mut groups) = (problem.movers.len() as u32, groups.singletons(problem.movers.len() + 1));
        pairs.clone().for_each(|(_, members)| groups.join(members));
        loose.iter().for_each(|it| groups.join([problem.walls[it.wall as usize].member, marker]));
        let mut is_chosen = |member: u32| groups.root(member) == groups.root(marker);

        contacts.clear();
        told.clear();
        let mut add = |contact: AngledContact, [a, b]: [(f64, f64); 2], meeting: Option<(Meeting, f64)>| {
            let speed = greater(0.0, contact.closing(velocities));
            if a.0 + b.0 == 0.0 || speed <= greater(a.1, b.1) {
                contacts.push(contact);
                told.push(meeting.map(|(it, mass)| (Meeting { speed, ..it }, mass)));
            }
        };
        let spring = |member| {
            let properties = problem.properties(member);
            (properties.restitution, properties.bounce_threshold(problem.settings))
        };
        for (side, [a, b]) in pairs.filter(|&(_, [a, _])| is_chosen(a)) {
            let (own, its) = (problem.properties(a), problem.properties(b));
            let yields =
                [a, b].map(|it| if problem.properties(it).yields() { 1.0 / problem.mass(it) } else { 0.0 });
            let total = yields[0] + yields[1];
            if total > 0.0 {
                let (friction, shares) = ((own.friction * its.friction).sqrt(), yields.map(|it| it / total));
                let meeting =
                    Meeting::new(problem.record(a), side, problem.record(b), &problem.bodies.properties);
                let contact = AngledContact::new(a, Other::Body(b), -side.normal(), friction, shares);
                add(contact, [a, b].map(spring), meeting.map(|it| (it, 1.0 / total)));
            }
        }

        // Only the walls of one member need an order among themselves.
        walls.clear();
        for lane in lanes {
            let is_met = |wall: &&WallConstraint| match moment {
                Moment::Start => wall.touching && !barely_catches(problem, lane, wall, Length::ZERO),
                Moment::End => wall.slack(&lane.moves.moved) == Length::ZERO && !wall.grazing,
            };
            let chosen = lane
                .wall_constraints
                .iter()
                .filter(is_met)
                .filter(|it| is_chosen(lane.member[it.node as usize]));
            walls.extend(chosen.map(|&wall| (lane.axis, wall)));
        }
        walls.sort_unstable_by(|(a_axis, a), (b_axis, b)| {
            let [first, second] = [a, b].map(|it| &problem.bodies[problem.walls[it.wall as usize].place]);
            (a_axis, a.node, a.positive)
                .cmp(&(b_axis, b.node, b.positive))
                .then_with(|| first.canonical_order(second, &problem.bodies.properties))
        });
        let wall_spring =
            |wall: &Wall| [spring(wall.member), (problem.wall_properties(wall).restitution, 0.0)];
        for (axis, constraint) in &*walls {
            let (lane, wall) = (&lanes[*axis], &problem.walls[constraint.wall as usize]);
            let (side, face) = (
                lane.side(constraint.positive),
                Axis::BOTH.map(|on| wall_velocity(problem, lane, constraint, on)),
            );
            let friction =
                (problem.properties(wall.member).friction * wall_friction(problem, constraint)).sqrt();
            let contact = AngledContact::new(
                wall.member,
                Other::Wall(face.into()),
                -side.normal(),
                friction,
                [1.0, 0.0],
            );
            add(contact, wall_spring(wall), told_of_wall(problem, wall, Touch::flat(side)));
        }
        for &LooseContact { wall, slant } in &*loose {
            let wall = &problem.walls[wall as usize];
            if !problem.properties(wall.member).is_frozen() {
                let told = told_of_wall(problem, wall, Footing::NONE.on(slant));
                add(wall_contact(problem, wall, slant.normal()), wall_spring(wall), told);
            }
        }

        impulses::solve_all(contacts, velocities, ROUNDS[usize::from(problem.is_crowd)]);
        let pushed = contacts.iter().zip(&*told).filter(|(contact, _)| contact.push > 0.0);
        meetings.extend(pushed.filter_map(|(contact, told)| {
            told.map(|(it, mass)| Meeting { impulse: contact.push * mass, ..it })
        }));
    }

    fn read(&mut self, problem: &Problem, lanes: &[Lane; 2]) {
        self.velocities.clear();
        self.velocities
            .extend((0..problem.movers.len() as u32).map(|member| Lane::velocity_of(lanes, member)));
    }

    fn write(&self, problem: &Problem, lanes: &mut [Lane; 2], moment: Moment) {
        for lane in lanes {
            for (member, velocity) in self.velocities.iter().enumerate() {
                let (node, speed) = (lane.node[member] as usize, velocity[lane.axis]);
                if std::mem::replace(&mut lane.velocity[node], speed) != speed && moment == Moment::Start {
                    follow_velocity(problem, lane, node, speed);
                }
            }
        }
    }
}

fn wall_contact(problem: &Problem, wall: &Wall, normal: DVec2) -> AngledContact {
    let friction = (problem.properties(wall.member).friction * problem.wall_properties(wall).friction).sqrt();
    AngledContact::new(
        wall.member,
        Other::Wall(problem.face_velocity(wall, normal)),
        normal,
        friction,
        [1.0, 0.0],
    )
}

fn told_of_wall(problem: &Problem, wall: &Wall, touch: Touch) -> Option<(Meeting, f64)> {
    let (record, other) = (problem.record(wall.member), &problem.bodies[wall.place]);
    let meeting =
        problem.any.events.then(|| Meeting::of_touch(record, touch, other, &problem.bodies.properties));
    Some((meeting.flatten()?, problem.mass(wall.member)))
}
