//! The step, as a list of phases. `docs/architecture.md` explains each.

mod apply;
mod carry;
mod eject;
mod group;
mod heap;
mod intend;
mod islands;
mod narrow;
mod pair;
mod report;
mod separate;
mod shove;
mod sleep;
mod solve;
mod tidy;

use tracing::info_span;

use crate::crew::Crew;
use crate::profile::{Phase, stopwatch};
use crate::solver::Solvers;
use crate::state::State;
use crate::{Event, Profile, World};

/// Movers in a chunk of parallel work.
const CHUNK: usize = 1024;

/// Buffers and caches that one phase hands to the next. None of it decides a result.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    intents: intend::Intents,
    candidates: pair::Candidates,
    near: narrow::Near,
    groups: group::Groups,
    solvers: Solvers,
    departures: apply::Departures,
    reporter: report::Reporter,
    drowsy: sleep::Drowsy,
}

impl World {
    /// Advances the world by one tick.
    pub fn step(&mut self) {
        let elapsed = stopwatch();
        let Self { state, scratch, events, profile, threads, sleep } = self;
        state.tick = state.tick.next();
        let movers = state.bodies.movers.len();
        let _span = info_span!(target: "jostle", "step", tick = state.tick.0, movers).entered();
        threads.enter(movers, |parallel| step(state, scratch, events, *sleep, Phases { profile, parallel }));
        profile.total = elapsed();
    }
}

fn step(
    state: &mut State,
    scratch: &mut Scratch,
    events: &mut Vec<Event>,
    may_sleep: bool,
    mut phases: Phases,
) {
    let State { settings, tick, bodies, meetings, ejections, .. } = state;
    let Scratch { intents, candidates, near, groups, solvers, departures, reporter, drowsy } = scratch;

    phases.run(Phase::Tidy, |crew| tidy::tidy(crew, bodies, candidates));
    drowsy.watch(bodies, *tick, may_sleep);
    phases.run(Phase::Separate, |crew| separate::separate(crew, settings, bodies, solvers, ejections));
    phases.run(Phase::Intend, |crew| intend::intend(crew, settings, bodies, intents));
    phases.run(Phase::Pair, |crew| pair::pair(crew, settings, bodies, intents, candidates));
    phases.run(Phase::Carry, |crew| carry::carry(crew, settings, bodies, intents, candidates));
    phases
        .run(Phase::Narrow, |crew| narrow::narrow(intents.context(crew, settings, bodies), candidates, near));
    phases.run(Phase::Group, |crew| group::group(crew, near, groups));
    phases.run(Phase::Solve, |crew| {
        solve::solve(intents.context(crew, settings, bodies), candidates, solvers, groups)
    });
    phases.run(Phase::Apply, |crew| apply::apply(crew, settings, groups, bodies, departures));
    phases
        .run(Phase::Report, |crew| reporter.report(crew, near, groups, departures, bodies, meetings, events));
    phases.run(Phase::Sleep, |crew| sleep::sleep(crew, bodies, candidates, departures, drowsy));
    departures.remove_from(bodies);
}

/// Gives each phase its span and its line in the profile.
struct Phases<'a> {
    profile: &'a mut Profile,
    parallel: bool,
}

impl Phases<'_> {
    fn run(&mut self, phase: Phase, work: impl FnOnce(&Crew)) {
        let (elapsed, span) = (stopwatch(), phase.span());
        span.in_scope(|| work(&Crew::new(&span, self.parallel)));
        self.profile.phases[phase as usize] = elapsed();
    }
}
