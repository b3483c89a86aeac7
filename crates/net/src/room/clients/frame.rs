//! A room at one tick, as all its clients share it.
//!
//! The tick pays for one pass that quantises each body. Finding what a client sees, and encoding it, is left
//! to that client's task.

use std::sync::OnceLock;

use jostle::{Aabb, BodyId, DVec2, Length, Tick, Vector, World};
use jostle_broadphase::Grid;
use jostle_protocol::{Area, Own, PlayerId, Seen};

use super::survey::Survey;

#[derive(Debug, Default)]
pub(crate) struct Frame {
    /// Counts the room's frames, since ticks repeat while it is paused.
    pub(crate) serial: u64,
    pub(crate) tick: Tick,
    pub(crate) survey: Survey,
    /// In order of id.
    bodies: Vec<Seen>,
    boxes: Vec<Aabb>,
    /// In order of player.
    own_states: Vec<(PlayerId, Own)>,
    /// Of `boxes`, built by the first client that looks.
    grid: OnceLock<Grid>,
}

impl Frame {
    pub(crate) fn capture(
        serial: u64,
        world: &World,
        quantum: f64,
        own_states: Vec<(PlayerId, Own)>,
        survey: Survey,
    ) -> Self {
        let (mut bodies, boxes): (Vec<_>, _) =
            world.bodies().map(|body| (Seen::new(body, quantum), body.aabb())).unzip();
        for (_, own) in &own_states {
            if let Ok(index) = bodies.binary_search_by_key(&own.body, |body| body.id) {
                bodies[index].look = bodies[index].look.of_player();
            }
        }
        Self { serial, tick: world.tick(), survey, bodies, boxes, own_states, grid: OnceLock::new() }
    }

    /// The id of the newest body.
    pub(crate) fn last_id(&self) -> Option<BodyId> {
        self.bodies.last().map(|body| body.id)
    }

    pub(crate) fn own(&self, player: PlayerId) -> Option<&Own> {
        self.own_states
            .binary_search_by_key(&player, |&(id, _)| id)
            .ok()
            .map(|index| &self.own_states[index].1)
    }

    /// Lists the bodies that meet `view`, for [`nearest`](Self::nearest).
    pub(crate) fn find(&self, view: Area, found: &mut Vec<u32>) {
        let grid = self.grid.get_or_init(|| {
            let mut grid = Grid::new();
            grid.rebuild(&self.boxes);
            grid
        });
        found.clear();
        grid.search(to_aabb(view), |index, _| found.push(index));
    }

    /// Those that were `found`, in order of id: at `most` so many, the nearest to the middle of `view`.
    pub(crate) fn nearest(
        &self,
        view: Area,
        most: usize,
        found: &mut Vec<u32>,
    ) -> impl Iterator<Item = Seen> {
        if found.len() > most {
            let view = to_aabb(view);
            let middle = (view.min + view.max) / 2;
            found.select_nth_unstable_by_key(most, |&index| distance(self.boxes[index as usize], middle));
            found.truncate(most);
        }
        found.sort_unstable();
        found.iter().map(|&index| self.bodies[index as usize])
    }
}

fn to_aabb(view: Area) -> Aabb {
    let min = DVec2::from(view.min);
    Aabb { min: on_lattice(min), max: on_lattice(min + DVec2::from(view.size)) }
}

/// The nearest point within the world's range.
fn on_lattice(point: DVec2) -> Vector {
    Vector::from_fn(|axis| Length::nearest(point[axis].clamp(-1e9, 1e9) * Length::UNIT.steps() as f64))
}

/// To the box's nearest edge, so that a long floor counts as near.
fn distance(aabb: Aabb, point: Vector) -> Length {
    let gap = (aabb.min - point).highest(point - aabb.max);
    gap[jostle::Axis::X].max(gap[jostle::Axis::Y])
}
