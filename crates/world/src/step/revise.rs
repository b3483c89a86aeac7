//! Solves a few islands again, where the first answer shows that they were given the wrong terms: a rider was lent
//! what its carrier did not move, a heavy body was held back by crumbs, or a nudge takes more than one body.

use rustc_hash::{FxHashMap, FxHashSet};

use super::carry::Loans;
use super::climb::{Climbs, climb};
use super::group::{Batches, group};
use super::intend::{Intents, Widening};
use super::narrow::{Near, narrow};
use super::pair::Candidates;
use super::shove::{self, Shoves};
use super::soften::{SoftCrowd, soften};
use super::solve::solve;
use crate::kind::Kind;
use crate::settings::Settings;
use crate::solver::{Appeal, Grants, Plough, Slip, Solvers, View};
use crate::store::SpaceMut;
use crate::util::compact::CompactSort;
use crate::util::tasks::Tasks;

/// Terms change this often at most. After that, only slips that had no room are taken back.
const ROUNDS: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Revisions {
    /// Those that were granted, in order of movers.
    slips: Vec<Slip>,
    ploughs: Vec<Plough>,
    /// The movers that get no more slips.
    stuck: FxHashSet<u32>,
    /// The movers whose terms are new.
    changed: Vec<u32>,
    batches: Batches,
}

/// What the phases from `pair` to `solve` have left.
pub(super) struct Draft<'a> {
    pub(super) intents: &'a mut Intents,
    pub(super) candidates: &'a mut Candidates,
    pub(super) loans: &'a Loans,
    pub(super) climbs: &'a mut Climbs,
    pub(super) crowd: &'a mut SoftCrowd,
    pub(super) near: &'a mut Near,
    pub(super) solvers: &'a Solvers,
    pub(super) batches: &'a mut Batches,
}

pub(super) fn revise(
    tasks: &Tasks,
    settings: &Settings,
    space: &mut SpaceMut,
    mut draft: Draft,
    revisions: &mut Revisions,
) {
    revisions.slips.clear();
    revisions.stuck.clear();
    revisions.ploughs.clear();
    let (mut rounds, mut bodies) = (0, 0);
    loop {
        let (awake, mut shoves) = (space.movers.len(), Shoves::default());
        revisions.changed.clear();
        if rounds < ROUNDS {
            draft.correct_loans(settings, space, &mut shoves, &mut revisions.changed);
        }
        revisions.hear(draft.batches, rounds < ROUNDS, &mut shoves);
        if revisions.changed.is_empty() {
            break;
        }
        draft.widen(tasks, settings, space, shoves, &mut revisions.changed);
        if space.movers.len() > awake {
            climb(tasks, awake, settings, space, draft.intents, draft.candidates, draft.climbs);
            soften(tasks, awake, settings, draft.candidates, space, draft.intents, draft.crowd);
            revisions.changed.extend(awake as u32..space.movers.len() as u32);
        }
        bodies += draft.solve_again(tasks, settings, space, revisions);
        rounds += 1;
    }
    tasks.count("passes", rounds);
    tasks.count("revised", bodies);
}

impl Revisions {
    /// Takes the appeals out of the outcomes. It grants none unless it `is_open`.
    fn hear(&mut self, batches: &mut Batches, is_open: bool, shoves: &mut Shoves) {
        let Self { slips, stuck, ploughs, changed, .. } = self;
        let granted = (slips.len(), ploughs.len());
        for appeal in batches.jobs.all_mut().iter_mut().flat_map(|job| job.batch.outcome.appeals.drain(..)) {
            match appeal {
                Appeal::Stuck(mover) => changed.extend(stuck.insert(mover).then_some(mover)),
                Appeal::Slip(slip) => slips.extend(is_open.then_some(slip)),
                Appeal::Plough(plough) => {
                    let known = Grants { slips, ploughs: &ploughs[..granted.1] }.ploughs_of(plough.mover);
                    let is_new = known.iter().all(|known| known.side != plough.side);
                    ploughs.extend((is_open && is_new).then_some(plough));
                }
            }
        }
        let new_slips = slips[granted.0..].iter().filter(|slip| !stuck.contains(&slip.mover));
        let new_ploughs =
            ploughs[granted.1..].iter().map(|plough| (plough.mover, plough.side, plough.distance));
        for (mover, side, distance) in
            new_slips.map(|slip| (slip.mover, slip.way, slip.distance)).chain(new_ploughs)
        {
            shoves.add(mover, side, distance);
            changed.push(mover);
        }
        slips.retain(|slip| !stuck.contains(&slip.mover));
        slips.order_stably_by_key(|slip| slip.mover);
        ploughs.order_stably_by_key(|plough| plough.mover);
    }
}

impl Draft<'_> {
    fn correct_loans(
        &mut self,
        settings: &Settings,
        space: &mut SpaceMut,
        shoves: &mut Shoves,
        changed: &mut Vec<u32>,
    ) {
        let moves = self.loans.lenders().map(|mover| {
            let calm = || self.near.motion(mover, &space.movers[mover as usize]);
            (mover, self.batches.motion(mover).unwrap_or_else(calm).0.get())
        });
        let solved = FxHashMap::from_iter(moves);
        self.loans.correct(
            &solved,
            space,
            &mut Widening { settings, intents: self.intents },
            shoves,
            changed,
        );
    }

    fn widen(
        &mut self,
        tasks: &Tasks,
        settings: &Settings,
        space: &mut SpaceMut,
        mut shoves: Shoves,
        changed: &mut Vec<u32>,
    ) {
        shove::pass_on(space, &mut Widening { settings, intents: self.intents }, &mut shoves);
        for &mover in shoves.movers() {
            self.intents.unfix(mover);
            changed.push(mover);
        }
        self.candidates.refresh(tasks, settings, space, self.intents);
    }

    /// Solves the islands of the changed movers, and those near changed kinematic ones. Returns their size.
    fn solve_again(
        &mut self,
        tasks: &Tasks,
        settings: &Settings,
        space: &SpaceMut,
        revisions: &mut Revisions,
    ) -> usize {
        let Revisions { slips, ploughs, changed, batches, .. } = revisions;
        let view = View { grants: Grants { slips, ploughs }, ..self.intents.view(settings, space) };
        narrow(tasks, view, self.candidates, self.near);
        changed.sort_unstable();
        let pairs = self.near.chunks.iter().flat_map(|chunk| &chunk.kinematics);
        let pushed =
            pairs.filter(|[_, kinematic]| changed.binary_search(kinematic).is_ok()).map(|pair| pair[0]);
        let dynamic =
            changed.iter().copied().filter(|&mover| space.movers[mover as usize].kind == Kind::Dynamic);
        group(tasks, view, self.near, dynamic.chain(pushed), batches);
        solve(tasks, view, self.candidates, self.near, self.solvers, batches);
        let bodies = batches.jobs.bodies();
        self.batches.adopt(batches, space.read());
        bodies
    }
}
