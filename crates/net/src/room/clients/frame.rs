//! A room at one tick, as all its clients share it.
//!
//! The tick pays for one pass that quantises each body. Finding what a client sees, and encoding it, is left
//! to that client's task.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use jostle::{Aabb, BodyId, DVec2, Length, Tick, Vector, World};
use jostle_broadphase::Grid;
use jostle_protocol::{Area, Seen};

use super::board::Eyes;
use super::cast::Cast;
use super::picture::Picture;
use super::survey::Survey;
use crate::base::sync::lock;

/// What decides a spectator's picture: the view, whether it has cells as boxes, and their sight.
pub(crate) type Outlook = (Aabb, bool, u32);

#[derive(Debug, Default)]
pub(crate) struct Frame {
    /// Counts the room's frames, since ticks repeat while it is paused.
    pub(crate) serial: u64,
    pub(crate) tick: Tick,
    pub(crate) survey: Survey,
    pub(crate) cast: Cast,
    /// In order of id.
    bodies: Vec<Seen>,
    boxes: Vec<Aabb>,
    /// Of `boxes`, built by the first client that looks.
    grid: OnceLock<Grid>,
    hull: OnceLock<Option<Aabb>>,
    /// Those that spectators have.
    pictures: Mutex<HashMap<Outlook, Weak<Picture>>>,
}

impl Frame {
    pub(crate) fn capture(serial: u64, world: &World, quantum: f64, cast: Cast, survey: Survey) -> Self {
        let (mut bodies, boxes): (Vec<_>, _) =
            world.bodies().map(|body| (Seen::new(body, quantum), body.aabb())).unzip();
        for steered in cast.actors.keys() {
            if let Ok(index) = bodies.binary_search_by_key(steered, |body| body.id) {
                bodies[index].look = bodies[index].look.of_player();
            }
        }
        Self { serial, tick: world.tick(), survey, cast, bodies, boxes, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.bodies.len()
    }

    /// A view less the space beyond all bodies, so that any two that take in the whole room are the same.
    pub(crate) fn trim(&self, view: Area) -> Area {
        let Some(hull) = self.hull.get_or_init(|| self.boxes.iter().copied().reduce(Aabb::hull)) else {
            return view;
        };
        // With a margin, so that a view that is past them all still meets none.
        let (least, most) = (hull.min.to_dvec2() - 1.0, hull.max.to_dvec2() + 1.0);
        let (min, size) = (DVec2::from(view.min), DVec2::from(view.size));
        let [min, max] = [min, min + size].map(|corner| corner.max(least).min(most));
        Area { min: min.into(), size: (max - min).into() }
    }

    pub(crate) fn picture(&self, outlook: Outlook) -> Option<Arc<Picture>> {
        lock(&self.pictures).get(&outlook)?.upgrade()
    }

    pub(crate) fn share(&self, outlook: Outlook, picture: &Arc<Picture>) {
        let mut pictures = lock(&self.pictures);
        // The frame of a paused room lasts for any number of views.
        if pictures.len() == pictures.capacity() {
            pictures.retain(|_, picture| picture.strong_count() > 0);
        }
        pictures.insert(outlook, Arc::downgrade(picture));
    }

    /// The id of the newest body.
    pub(crate) fn last_id(&self) -> Option<BodyId> {
        self.bodies.last().map(|body| body.id)
    }

    /// Lists the bodies that meet `view` and are not hidden, for [`nearest`](Self::nearest).
    pub(crate) fn find(&self, view: Area, eyes: Eyes, found: &mut Vec<u32>) {
        let grid = self.grid.get_or_init(|| {
            let mut grid = Grid::new();
            grid.rebuild(&self.boxes);
            grid
        });
        found.clear();
        grid.search(to_aabb(view), |index, _| found.push(index));
        found.retain(|&index| self.cast.board.shows(eyes, self.bodies[index as usize].id));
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

pub(crate) fn to_aabb(view: Area) -> Aabb {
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
