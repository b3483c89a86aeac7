//! The step, as a list of phases. `docs/architecture.md` explains each. They use the `solver` and the `store`,
//! and each imports only from the phases before it, but for `tidy`, which reads `pair`'s count of strays.

mod apply;
mod carry;
mod chunk;
mod climb;
mod group;
mod intend;
mod narrow;
mod pair;
mod profile;
mod rebound;
mod report;
mod revise;
mod route;
mod separate;
mod shift;
mod shove;
mod sleep;
mod soften;
mod solve;
mod suspend;
mod tidy;

use tracing::info_span;

use self::apply::{Departures, apply};
use self::carry::{Loans, carry, hand_over};
use self::climb::{Climbs, climb};
use self::group::{Batches, group};
use self::intend::{Intents, intend};
use self::narrow::{Near, narrow};
use self::pair::{Candidates, pair};
use self::profile::Phase;
pub use self::profile::Profile;
pub(crate) use self::profile::stopwatch;
use self::rebound::{Flights, rebound};
use self::report::{Reporter, report};
use self::revise::{Draft, Revisions, revise};
use self::route::{Routes, route};
use self::separate::separate;
use self::sleep::{StillMovers, sleep};
use self::soften::{SoftCrowd, soften};
use self::solve::solve;
use self::suspend::suspend;
use self::tidy::tidy;
use crate::event::Event;
use crate::solver::Solvers;
use crate::state::State;
use crate::store::{MoverIndex, SpaceMut};
use crate::util::tasks::{Tasks, Threads};

/// Solving a body adds this many calm ones to the work that threads can share. The last step tells how many to expect.
const SOLVING_COST: usize = 2;

/// Buffers and caches that one phase hands to the next. None of it decides a result.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    routes: Routes,
    intents: Intents,
    candidates: Candidates,
    loans: Loans,
    climbs: Climbs,
    crowd: SoftCrowd,
    near: Near,
    batches: Batches,
    solvers: Solvers,
    revisions: Revisions,
    departures: Departures,
    flights: Flights,
    reporter: Reporter,
    still: StillMovers,
}

/// Takes `state` through one tick, on these `threads`.
pub(crate) fn step(
    state: &mut State,
    index: &mut MoverIndex,
    scratch: &mut Scratch,
    events: &mut Vec<Event>,
    profile: &mut Profile,
    threads: &Threads,
    may_sleep: bool,
) {
    state.tick = state.tick.next();
    state.walks.advance();
    let movers = state.bodies.movers.len();
    let span = info_span!(target: "jostle", "step", tick = state.tick.0, movers);
    let work = movers + SOLVING_COST * scratch.batches.jobs.bodies() + scratch.crowd.pairs() / 2;
    threads.enter(&span, work, |parallel| {
        run_phases(state, index, scratch, events, may_sleep, Phases { profile, parallel })
    });
}

fn run_phases(
    state: &mut State,
    index: &mut MoverIndex,
    scratch: &mut Scratch,
    events: &mut Vec<Event>,
    may_sleep: bool,
    mut phases: Phases,
) {
    use Phase::*;
    let State { settings, tick, bodies, meetings, ejections, dropping, suspended, .. } = state;
    let space = &mut SpaceMut::new(bodies, index);
    let Scratch {
        routes,
        intents,
        candidates,
        loans,
        climbs,
        crowd,
        near,
        batches,
        solvers,
        revisions,
        departures,
        flights,
        reporter,
        still,
    } = scratch;

    phases.run(Tidy, |tasks| tidy(tasks, space, candidates));
    still.watch(space.read(), *tick, may_sleep);
    phases.run(Separate, |tasks| {
        suspend(suspended, space);
        separate(tasks, settings, *tick, space, solvers, ejections);
    });
    phases.run(Route, |tasks| route(tasks, settings, space, routes));
    phases.run(Intend, |tasks| intend(tasks, settings, &routes.headings, space, intents));
    phases.run(Pair, |tasks| pair(tasks, settings, space, intents, candidates));
    phases.run(Carry, |tasks| {
        carry(tasks, settings, (ejections, meetings), dropping, space, intents, candidates, loans)
    });
    phases.run(Climb, |tasks| climb(tasks, 0, settings, space, intents, candidates, climbs));
    phases.run(Soften, |tasks| soften(tasks, 0, settings, candidates, space, intents, crowd));
    let view = intents.view(settings, space);
    phases.run(Narrow, |tasks| narrow(tasks, view, candidates, near));
    phases.run(Group, |tasks| group(tasks, view, near, near.troubled(), batches));
    phases.run(Solve, |tasks| solve(tasks, view, candidates, near, solvers, batches));
    let draft = Draft { intents, candidates, loans, climbs, crowd, near, solvers, batches };
    phases.run(Revise, |tasks| revise(tasks, settings, space, draft, revisions));
    phases.run(Apply, |tasks| apply(tasks, settings, intents, crowd, near, batches, space, departures));
    phases.run(Rebound, |tasks| {
        rebound(tasks, settings, space, batches, departures, flights);
        hand_over(settings, loans, space, dropping);
    });
    phases.run(Report, |tasks| {
        report(tasks, candidates, near, batches, departures, flights, space, meetings, events, reporter)
    });
    phases.run(Sleep, |tasks| sleep(tasks, space, candidates, departures, flights, still));
    flights.wake_neighbours(space);
    departures.ids.iter().for_each(|id| _ = dropping.remove(id));
    departures.remove_from(space);
}

/// Gives each phase its span and its line in the profile.
struct Phases<'a> {
    profile: &'a mut Profile,
    parallel: bool,
}

impl Phases<'_> {
    fn run(&mut self, phase: Phase, work: impl FnOnce(&Tasks)) {
        let (elapsed, span) = (stopwatch(), phase.span());
        span.in_scope(|| work(&Tasks::new(&span, self.parallel)));
        self.profile.phases[phase as usize] = elapsed();
    }
}
