//! Where to draw predicted bodies, so that a correction is a glide and not a jump.

use std::ops::Range;

use jostle::{BodyId, BodyRef, DVec2, Kind, Tick, World};

/// The seconds in which most of an error is made up.
const GLIDE: f64 = 0.08;
/// The errors that glide, in sizes of the body. A smaller one cannot be seen, and a larger one is a teleport.
const GLIDING: Range<f64> = 1e-4..4.0;
/// In sizes of the player's body: up to where others are drawn as predicted, and from where not at all.
const NEAR: [f64; 2] = [1.5, 4.0];

/// Where to draw a body that is predicted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// Which body.
    pub id: BodyId,
    /// The corner with the smallest coordinates, in the world's units.
    pub min: DVec2,
    /// Width and height.
    pub size: DVec2,
    /// How far to trust this over the place that updates give, which is in the past: 1 for the player's body and what it
    /// may stand on or push, falling to 0 with distance. It is 0 for other players, whose keys cannot be foreseen.
    pub weight: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Smoothing {
    /// What is added to each body's place, in order of id.
    errors: Vec<(BodyId, DVec2)>,
    /// Where they were drawn for a tick, until that is predicted again.
    marked: Option<(Tick, Vec<(BodyId, DVec2)>)>,
}

impl Smoothing {
    /// Before a rollback, notes where the last step began.
    pub(super) fn mark(&mut self, world: &World) {
        let places = movers(world).map(|body| (body.id(), body.previous_min() + self.error(body.id())));
        self.marked = world.tick().0.checked_sub(1).map(|tick| (Tick(tick), places.collect()));
    }

    /// After each step of a rollback.
    pub(super) fn compare(&mut self, world: &World) {
        if let Some((_, places)) = self.marked.take_if(|(tick, _)| *tick == world.tick()) {
            let error = |(id, was): (BodyId, DVec2)| {
                let body = world.body(id).ok()?;
                let error = was - body.min();
                GLIDING
                    .contains(&(error.abs().max_element() / body.size().max_element()))
                    .then_some((id, error))
            };
            self.errors = places.into_iter().filter_map(error).collect();
        }
    }

    pub(super) fn fade(&mut self, seconds: f64) {
        self.errors.iter_mut().for_each(|(_, error)| *error /= 1.0 + seconds.max(0.0) / GLIDE);
    }

    /// The bodies at a `fraction` of the last step.
    pub(super) fn draw(
        &self,
        world: &World,
        fraction: f64,
        own: BodyRef<'_>,
        is_steered: impl Fn(BodyId) -> bool,
    ) -> Vec<Drawn> {
        let nearness = |body: BodyRef<'_>| {
            let gap = (body.min() - own.max()).max(own.min() - body.max()).max_element();
            ((NEAR[1] - gap / own.size().max_element()) / (NEAR[1] - NEAR[0])).clamp(0.0, 1.0)
        };
        let draw = |body: BodyRef<'_>| Drawn {
            id: body.id(),
            min: body.previous_min().lerp(body.min(), fraction) + self.error(body.id()),
            size: body.size(),
            weight: if body.id() != own.id() && is_steered(body.id()) { 0.0 } else { nearness(body) },
        };
        movers(world).map(draw).collect()
    }

    fn error(&self, id: BodyId) -> DVec2 {
        self.errors.binary_search_by_key(&id, |it| it.0).map_or(DVec2::ZERO, |index| self.errors[index].1)
    }
}

fn movers(world: &World) -> impl Iterator<Item = BodyRef<'_>> {
    world.bodies().filter(|body| body.kind() != Kind::Static)
}
