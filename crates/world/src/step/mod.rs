//! The step, as a list of phases. `docs/architecture.md` explains each.

mod apply;
mod carry;
mod chunk;
mod group;
mod intend;
mod narrow;
mod pair;
mod report;
mod separate;
mod shove;
mod sleep;
mod solve;
mod tidy;

use tracing::info_span;

use self::apply::{Departures, apply};

use self::carry::carry;
use self::group::{Groups, group};
use self::intend::{Intents, intend};
use self::narrow::{Near, narrow};
use self::pair::{Candidates, pair};
use self::report::Reporter;
use self::separate::separate;
use self::sleep::{Drowsy, sleep};
use self::solve::solve;
use self::tidy::tidy;
use crate::crew::Crew;
use crate::profile::{Phase, stopwatch};
use crate::solver::Solvers;
use crate::state::State;
use crate::{Event, Profile, World, event};

/// Solving a body adds this many calm ones to the work that threads can share. The last step tells how many to expect.
const SOLVING_COST: usize = 2;

/// Buffers and caches that one phase hands to the next. None of it decides a result.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    intents: Intents,
    candidates: Candidates,
    near: Near,
    groups: Groups,
    solvers: Solvers,
    departures: Departures,
    reporter: Reporter,
    drowsy: Drowsy,
}

impl World {
    /// Advances the world by one tick.
    pub fn step(&mut self) {
        let elapsed = stopwatch();
        self.before_step();
        let Self { state, scratch, events, profile, threads, sleep, .. } = self;
        state.tick = state.tick.next();
        let (events, movers) = (event::cleared(events), state.bodies.movers.len());
        let _span = info_span!(target: "jostle", "step", tick = state.tick.0, movers).entered();
        let work = movers + SOLVING_COST * scratch.groups.batches.bodies();
        threads.enter(work, |parallel| step(state, scratch, events, *sleep, Phases { profile, parallel }));
        self.after_step();
        self.profile.total = elapsed();
    }
}

fn step(
    state: &mut State,
    scratch: &mut Scratch,
    events: &mut Vec<Event>,
    may_sleep: bool,
    mut phases: Phases,
) {
    use Phase::*;
    let State { settings, tick, bodies, meetings, ejections, .. } = state;
    let Scratch { intents, candidates, near, groups, solvers, departures, reporter, drowsy } = scratch;

    phases.run(Tidy, |crew| tidy(crew, bodies, candidates));
    drowsy.watch(bodies, *tick, may_sleep);
    phases.run(Separate, |crew| separate(crew, settings, bodies, solvers, ejections));
    phases.run(Intend, |crew| intend(crew, settings, bodies, intents));
    phases.run(Pair, |crew| pair(crew, settings, bodies, intents, candidates));
    phases.run(Carry, |crew| carry(crew, settings, bodies, intents, candidates));
    let view = intents.view(settings, bodies);
    phases.run(Narrow, |crew| narrow(crew, view, candidates, near));
    phases.run(Group, |crew| group(crew, view, near, groups));
    phases.run(Solve, |crew| solve(crew, view, candidates, near, solvers, groups));
    phases.run(Apply, |crew| apply(crew, settings, intents, near, groups, bodies, departures));
    phases.run(Report, |crew| reporter.report(crew, near, groups, departures, bodies, meetings, events));
    phases.run(Sleep, |crew| sleep(crew, bodies, candidates, departures, drowsy));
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
