//! One axis of a batch: its members in order, and the constraints between them.

use std::mem::take;

use jostle_math::{Axis, DVec2, Length, Side};

use super::gather::{MemberAxis, Members};
use super::problem::Problem;
use super::rank::Ranker;
use super::wall::Wall;
use crate::body::Properties;
use crate::geometry::Shape;
use crate::solver::kernel::{Constraint, ConstraintList, Moves, WallConstraint};
use crate::store::{PropertyKey, Record};

/// With so many members, laying out a lane is worth two threads.
const HALVES_FROM: usize = 2048;

/// A *node* is a member's rank along the axis, and the lists are by node unless they say otherwise.
#[derive(Debug)]
pub(crate) struct Lane {
    pub(crate) axis: Axis,
    pub(crate) member: Vec<u32>,
    /// By member.
    pub(crate) node: Vec<u32>,
    /// These two are in the world's time. A slow body is as much heavier, so that its momentum is its own.
    pub(crate) mass: Vec<f64>,
    pub(crate) velocity: Vec<f64>,
    pub(crate) moves: Moves,
    property_keys: Vec<PropertyKey>,
    /// Where each node begins and ends on the other axis. Empty unless friction or events need the loads.
    breadths: Vec<[Length; 2]>,
    /// Empty unless something in the batch may carry.
    pub(crate) loans: Vec<Length>,
    /// Empty unless friction can act.
    pub(crate) friction: Vec<f64>,
    /// The few nodes that others may not move.
    pub(crate) unpushable: Vec<u32>,
    /// Whether friction can act anywhere in the batch.
    pub(crate) may_rub: bool,
    pub(crate) constraints: ConstraintList,
    pub(crate) wall_constraints: Vec<WallConstraint>,
    /// Constraints that hold only if a sweep shows that the two really meet.
    pub(crate) watched_pairs: Vec<Constraint>,
    pub(crate) watched_walls: Vec<WallConstraint>,
    ranker: Ranker,
}

impl Lane {
    pub(crate) fn new(axis: Axis) -> Self {
        Self {
            axis,
            member: Vec::new(),
            node: Vec::new(),
            mass: Vec::new(),
            velocity: Vec::new(),
            moves: Moves::default(),
            property_keys: Vec::new(),
            breadths: Vec::new(),
            loans: Vec::new(),
            friction: Vec::new(),
            unpushable: Vec::new(),
            may_rub: false,
            constraints: ConstraintList::default(),
            wall_constraints: Vec::new(),
            watched_pairs: Vec::new(),
            watched_walls: Vec::new(),
            ranker: Ranker::default(),
        }
    }

    pub(crate) fn lay_out(&mut self, problem: &Problem, members: &Members) {
        self.ranker.rank(problem, members, self.axis, &mut self.member);
        let mut node = take(&mut self.node);
        node.resize(self.member.len(), 0);
        self.member.iter().zip(0..).for_each(|(&member, rank)| node[member as usize] = rank);

        // Under gravity one lane has most of the pairs, and the other's thread can help it.
        let (axis, mut pairs) = (self.axis, (take(&mut self.constraints), take(&mut self.watched_pairs)));
        problem.tasks.both(
            node.len() >= HALVES_FROM,
            || read_pairs(problem, axis, &node, &mut pairs.0, &mut pairs.1),
            || {
                self.read_members(problem, &members.entries[axis]);
                self.read_extras(problem, members);
            },
        );
        (self.node, (self.constraints, self.watched_pairs)) = (node, pairs);
        self.read_walls(problem);
    }

    /// Forgets all that solving the moves has added, and goes back to these `paces`.
    pub(crate) fn start_over(&mut self, problem: &Problem, paces: &[Length]) {
        self.moves.pace.copy_from_slice(paces);
        self.open_ranges(problem);
        read_pairs(problem, self.axis, &self.node, &mut self.constraints, &mut self.watched_pairs);
        self.read_walls(problem);
    }

    /// Lets each node go as far as its reach.
    pub(crate) fn open_ranges(&mut self, problem: &Problem) {
        for (member, &node) in (0..).zip(&self.node) {
            [self.moves.low[node as usize], self.moves.high[node as usize]] =
                problem.limits(member, self.axis);
        }
    }

    /// Takes one that has a member for its node.
    pub(crate) fn add_wall_constraint(&mut self, constraint: WallConstraint) {
        self.wall_constraints
            .push(WallConstraint { node: self.node[constraint.node as usize], ..constraint });
    }

    pub(crate) fn velocity_of(lanes: &[Self; 2], member: u32) -> DVec2 {
        lanes.each_ref().map(|lane| lane.velocity[lane.node[member as usize] as usize]).into()
    }

    #[inline]
    pub(crate) fn record<'a>(&self, problem: &Problem<'a>, node: u32) -> &'a Record {
        problem.record(self.member[node as usize])
    }

    #[inline]
    pub(crate) fn properties<'a>(&self, problem: &Problem<'a>, node: u32) -> &'a Properties {
        &problem.bodies.properties[self.property_keys[node as usize]]
    }

    #[inline]
    pub(crate) fn shape(&self, problem: &Problem, node: u32) -> Shape {
        problem.shape(self.member[node as usize])
    }

    /// The length that two nodes share on the other axis, in a lane that has loads.
    #[inline]
    pub(crate) fn shared(&self, [a, b]: [u32; 2]) -> Length {
        let (a, b) = (self.breadths[a as usize], self.breadths[b as usize]);
        a[1].min(b[1]) - a[0].max(b[0])
    }

    /// The wall of the wall constraint at this index.
    #[inline]
    pub(crate) fn wall<'a>(&self, problem: &Problem<'a>, constraint: u32) -> &'a Wall {
        &problem.walls[self.wall_constraints[constraint as usize].wall as usize]
    }

    #[inline]
    pub(crate) fn side(&self, positive: bool) -> Side {
        Side::new(self.axis, positive)
    }

    /// The constraint that keeps two members out of each other.
    pub(crate) fn constraint_between(&self, problem: &Problem, members: [u32; 2]) -> Constraint {
        between(problem, self.axis, &self.node, members)
    }

    /// The constraint that keeps a member's `positive` or negative side out of one of its walls.
    pub(crate) fn wall_constraint_at(&self, problem: &Problem, index: u32, positive: bool) -> WallConstraint {
        let wall = &problem.walls[index as usize];
        let down = problem.properties(wall.member).down(problem.settings);
        let constraint = wall.constraint(index, problem.shape(wall.member), down, self.side(positive));
        WallConstraint { node: self.node[wall.member as usize], ..constraint }
    }

    fn read_members(&mut self, problem: &Problem, entries: &[MemberAxis]) {
        let nodes = self.member.len();
        self.mass.resize(nodes, 0.0);
        self.velocity.resize(nodes, 0.0);
        self.moves.resize(nodes);
        self.property_keys.resize(nodes, PropertyKey::default());
        // Slices of one length need one bounds check between them.
        let (keys, entries) = (&mut self.property_keys[..nodes], &entries[..nodes]);
        let (mass, velocity) = (&mut self.mass[..nodes], &mut self.velocity[..nodes]);
        let Moves { pace, low, high, .. } = &mut self.moves;
        let [pace, low, high] = [pace, low, high].map(|column| &mut column[..nodes]);
        // Entries are far apart. With few writes between the reads, more of those can wait for memory at once.
        mass.iter_mut().zip(&self.member).for_each(|(mass, &member)| *mass = entries[member as usize].mass);
        for (node, &member) in self.member.iter().enumerate() {
            let entry = entries[member as usize];
            (velocity[node], keys[node]) = (entry.velocity, entry.property_key);
            [pace[node], low[node], high[node]] = entry.moves.map(|steps| Length::from_steps(steps.into()));
        }
        if problem.parting.is_some() {
            self.moves.pace.fill(Length::ZERO);
        }
        if problem.any.timed {
            for (node, &member) in self.member.iter().enumerate() {
                let properties = problem.properties(member);
                self.velocity[node] = properties.scaled(self.velocity[node], problem.settings);
                self.mass[node] /= if properties.is_frozen() { 1.0 } else { properties.time_scale };
            }
        }
        self.unpushable.clear();
        if problem.any.unpushable {
            let table = &problem.bodies.properties;
            let nodes = (0..).zip(&self.property_keys).filter(|&(_, &key)| !table.derived(key).yields);
            self.unpushable.extend(nodes.map(|(node, _)| node));
        }
    }

    /// Fills the lists that only some batches need.
    fn read_extras(&mut self, problem: &Problem, Members { boxes, loans, may_rub, .. }: &Members) {
        let (axis, across, table) = (self.axis, self.axis.other(), &problem.bodies.properties);
        let members = |needed: usize| self.member[..needed].iter().map(|&member| member as usize);
        self.breadths.clear();
        self.breadths.extend(
            members(boxes.len()).map(|member| [boxes[member].min[across], boxes[member].max[across]]),
        );
        self.loans.clear();
        self.loans.extend(members(loans.len()).map(|member| loans[member].on(axis)));
        self.friction.clear();
        self.may_rub = *may_rub;
        if self.may_rub {
            self.friction.extend(self.property_keys.iter().map(|&key| table[key].friction));
        }
    }

    fn read_walls(&mut self, problem: &Problem) {
        let ranked = |wall: &WallConstraint| WallConstraint { node: self.node[wall.node as usize], ..*wall };
        self.wall_constraints.clear();
        self.wall_constraints.extend(problem.walls.certain(self.axis).iter().map(ranked));
        self.watched_walls.clear();
        self.watched_walls.extend(problem.walls.watched(self.axis).iter().map(ranked));
        // A member that starts inside a wall leaves it while parting. Otherwise it only goes no deeper.
        for inside in self.wall_constraints.iter_mut().filter(|wall| wall.inside && problem.parting.is_none())
        {
            (inside.limit, inside.touching) = (problem.walls[inside.wall as usize].moved.on(self.axis), true);
        }
    }
}

/// `node` is by member.
fn read_pairs(
    problem: &Problem,
    axis: Axis,
    node: &[u32],
    certain: &mut ConstraintList,
    watched: &mut Vec<Constraint>,
) {
    let ranked = |pair: &Constraint| {
        let (a, b) = (node[pair.a as usize], node[pair.b as usize]);
        Constraint { a: a.min(b), b: a.max(b), gap: pair.gap }
    };
    certain.fill(node.len(), |list| {
        list.extend(problem.pairs.certain(axis).iter().map(ranked));
        let partings = problem.parting.into_iter().flatten().filter(|parting| parting.axis == axis);
        list.extend(partings.map(|parting| between(problem, axis, node, parting.members)));
    });
    watched.clear();
    watched.extend(problem.pairs.watched(axis).iter().map(ranked));
}

fn between(problem: &Problem, axis: Axis, node: &[u32], [a, b]: [u32; 2]) -> Constraint {
    let [a, b] = if node[a as usize] < node[b as usize] { [a, b] } else { [b, a] };
    let gap = problem.shape(a).gap(Side::new(axis, true), problem.shape(b));
    Constraint { a: node[a as usize], b: node[b as usize], gap }
}
