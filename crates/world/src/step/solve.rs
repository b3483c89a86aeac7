//! Solves the batches, in parallel.

use rayon::prelude::*;

use super::group::Groups;
use super::intend::Intents;
use crate::crew::Crew;
use crate::settings::Settings;
use crate::solver::{Context, Solvers};
use crate::store::Bodies;

pub(super) fn solve(
    crew: &Crew,
    settings: &Settings,
    bodies: &Bodies,
    intents: &Intents,
    solvers: &Solvers,
    groups: &mut Groups,
) {
    let context = Context { crew, settings, bodies, reaches: &intents.reaches, shoved: &intents.shoved };
    crew.each(groups.batches_mut().par_iter_mut(), |_, batch| {
        solvers.with(|solver| solver.step(context, batch))
    });
    crew.count("batches", groups.batches().len());
    crew.count("rounds", groups.batches().iter().map(|batch| batch.rounds).max().unwrap_or(0));
}
