//! Widens the reach of each body that a slope or its snap may take off its straight way, and of what stands on it.

mod detour;
mod loads;

use rayon::prelude::*;

use self::loads::Loads;
use super::chunk::CHUNK;
use super::intend::Intents;
use super::pair::Candidates;
use crate::geometry::{Displacement, Extents, SideMask, is_vast};
use crate::settings::Settings;
use crate::solver::View;
use crate::store::SpaceMut;
use crate::util::tasks::Tasks;

#[derive(Debug, Default)]
pub(super) struct Climbs {
    /// By mover.
    climbers: Vec<Climber>,
    /// By chunk: those whose fat boxes are now too small.
    strays: Vec<Vec<u32>>,
    loads: Loads,
}

#[derive(Clone, Copy, Debug, Default)]
struct Climber {
    /// How much further it may go, either way.
    detour: Displacement,
    down: SideMask,
    /// Whether it has a detour, or rides on one that does.
    climbs: bool,
}

/// The movers before `first` have been given their room in this step already.
pub(super) fn climb(
    tasks: &Tasks,
    mut first: usize,
    settings: &Settings,
    space: &mut SpaceMut,
    intents: &mut Intents,
    candidates: &mut Candidates,
    climbs: &mut Climbs,
) {
    if !space.properties.has_terrain() {
        return;
    }
    // A wider reach may leave its fat box, and the new one may wake sleepers or come near more loads.
    loop {
        if first < space.movers.len() {
            climbs.measure(tasks, first, intents.view(settings, space), candidates);
            climbs.widen(tasks, first, space, intents);
            first = space.movers.len();
        } else {
            tasks.count("loads", climbs.loads.lift(tasks, &mut climbs.climbers, space, intents, candidates));
            if space.index.fat_boxes.stale.is_empty() {
                return;
            }
        }
        candidates.refresh(tasks, settings, space, intents);
    }
}

impl Climbs {
    fn measure(&mut self, tasks: &Tasks, first: usize, view: View, candidates: &mut Candidates) {
        self.climbers.resize(view.bodies.movers.len(), Climber::default());
        tasks.each(
            (self.climbers.par_chunks_mut(CHUNK), &mut candidates.chunks).into_par_iter(),
            |chunk, (climbers, found)| {
                for (offset, climber) in
                    climbers.iter_mut().enumerate().skip(first.saturating_sub(chunk * CHUNK))
                {
                    let mover = chunk * CHUNK + offset;
                    climber.down = view
                        .bodies
                        .properties
                        .derived(view.bodies.movers[mover].property_key)
                        .down(view.settings);
                    climber.detour = detour::over_statics(view, mover as u32, &mut found.walls, offset);
                }
            },
        );
        for &[mover, kinematic] in candidates.all().flat_map(|neighbours| &neighbours.kinematics) {
            if mover as usize >= first && view.reach(mover).meets(view.reach(kinematic)) {
                let own = &mut self.climbers[mover as usize].detour;
                *own = Displacement::new(own.get().highest(detour::over_kinematic(view, mover, kinematic)));
            }
        }
    }

    fn widen(&mut self, tasks: &Tasks, first: usize, space: &mut SpaceMut, intents: &mut Intents) {
        self.strays.resize_with(self.climbers.len().div_ceil(CHUNK), Vec::new);
        let (Intents { reaches, motions, .. }, fat_boxes) = (intents, &space.index.fat_boxes.boxes);
        let chunks = (self.climbers.par_chunks_mut(CHUNK), reaches.par_chunks_mut(CHUNK), &mut self.strays);
        tasks.each(chunks.into_par_iter(), |chunk, (climbers, reaches, strays)| {
            let movers = (chunk * CHUNK..).zip(climbers.iter_mut().zip(reaches));
            for (mover, (climber, reach)) in movers.skip(first.saturating_sub(chunk * CHUNK)) {
                climber.climbs = climber.detour != Displacement::ZERO;
                if climber.climbs {
                    let (aabb, fat_box) = (motions[mover].aabb, fat_boxes[mover]);
                    *reach =
                        aabb + (*reach - aabb + Extents::margin(climber.detour)).lowest(Extents::MAX_MOVE);
                    strays.extend(
                        (is_vast(fat_box) || !Extents::of(fat_box).contains(*reach)).then_some(mover as u32),
                    );
                }
            }
        });
        let strays = self.strays.iter_mut().flat_map(|strays| strays.drain(..));
        strays.for_each(|mover| space.index.fat_boxes.mark_stale(mover));
    }
}
