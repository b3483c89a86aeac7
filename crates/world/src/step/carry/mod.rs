//! What other bodies impose on a mover's move: riders and attachments go along, and what is in the way of a
//! kinematic body gets room to yield. Each is *lent* a move on top of its own.

mod attachments;
mod drops;
mod hand_over;
mod riders;

use jostle_math::{Length, Side, Vector};
use rustc_hash::{FxHashMap, FxHashSet};

use self::attachments::Attachment;
use self::drops::Drop;
pub(super) use self::hand_over::hand_over;
use self::riders::Rider;
use super::intend::{Intents, Widening, margin};
use super::pair::Candidates;
use super::shove::{self, Reaches, Shoves};
use crate::geometry::{Displacement, Extents, PackedMotion};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::settings::Settings;
use crate::store::SpaceMut;
use crate::util::tasks::Tasks;

/// How far each of the [lenders](Loans::lenders) goes, by a solution that may yet be revised.
pub(super) type Solved<'a> = &'a FxHashMap<u32, Vector>;

/// Who is lent a move in this step.
#[derive(Debug, Default)]
pub(super) struct Loans {
    /// Whether anything might lend.
    has_carriers: bool,
    rideables: Vec<u32>,
    /// The riders whose loans depend on where a dynamic body gets to, lowest first.
    unsure: Vec<Rider>,
    /// The riders that may be bouncing off their carrier.
    bouncing: Vec<Rider>,
    attachments: Vec<Attachment>,
    drops: Vec<Drop>,
}

#[expect(clippy::too_many_arguments, reason = "the signature shows all that the phase reads and writes")]
pub(super) fn carry(
    tasks: &Tasks,
    settings: &Settings,
    ejections: &FxHashMap<BodyId, Vector>,
    dropping: &FxHashSet<BodyId>,
    space: &mut SpaceMut,
    intents: &mut Intents,
    candidates: &mut Candidates,
    loans: &mut Loans,
) {
    let Loans { has_carriers, rideables, unsure, bouncing, attachments, drops } = loans;
    rideables.clear();
    rideables.extend(riders::rideables(space));
    unsure.clear();
    bouncing.clear();
    attachments.clear();
    drops.clear();
    *has_carriers = !intents.kinematics.is_empty() || space.statics.has_carriers() || !rideables.is_empty();
    if !*has_carriers {
        return;
    }
    attachments::list(space.read(), ejections, attachments);
    attachments.iter().for_each(|attachment| _ = attachment.lend(settings, space, None));
    let riders = riders::of_carriers(settings, space.read(), rideables, intents, candidates);
    riders::lend_first(settings, space, &riders, unsure, bouncing);
    drops::lend(settings, space, &intents.kinematics, dropping, drops);
    // A leader may be a rider.
    attachments.iter().for_each(|attachment| _ = attachment.lend(settings, space, None));

    let (mut reaches, mut shoves) = (Widening { settings, intents }, Shoves::default());
    let borrowers = riders.iter().map(|rider| rider.mover).chain(drops.iter().map(|drop| drop.mover));
    for mover in borrowers.chain(attachments.iter().map(|attachment| attachment.mover)) {
        make_room(space, &mut reaches, mover);
    }
    reaches.intents.kinematics.iter().for_each(|&kinematic| push_ahead(space, kinematic, &mut shoves));
    shove::pass_on(space, &mut reaches, &mut shoves);
    attachments.iter().for_each(|attachment| attachment.shadow_leader(space, &mut reaches));
    tasks.count("riders", riders.len());
    tasks.count("shoved", shoves.len());
    shoves.into_keys().for_each(|mover| intents.unfix(mover));
    candidates.refresh(tasks, settings, space, intents);
}

impl Loans {
    /// The movers that lend what they really move, which is known only once they are solved.
    pub(super) fn lenders(&self) -> impl Iterator<Item = u32> {
        self.attachments.iter().map(|attachment| attachment.leader).chain(self.rideables.iter().copied())
    }

    /// Lends what the carriers and leaders really move. Lists the movers for which that needs another look.
    pub(super) fn correct(
        &self,
        solved: Solved,
        space: &mut SpaceMut,
        reaches: &mut Widening,
        shoves: &mut Shoves,
        changed: &mut Vec<u32>,
    ) {
        for attachment in &self.attachments {
            let mover = attachment.mover;
            if attachment.lend(reaches.settings, space, Some(solved)) {
                let record = &space.movers[mover as usize];
                let has_room =
                    reaches.get(space, mover).contains(record.aabb.shifted(record.free_move().get()));
                if !(has_room && space.properties[record.property_key].sensor) {
                    make_room(space, reaches, mover);
                    push_ahead(space, mover, shoves);
                    changed.push(mover);
                }
            }
        }
        for rider in &self.unsure {
            if riders::lend_again(reaches.settings, space, *rider, solved) {
                make_room(space, reaches, rider.mover);
                changed.push(rider.mover);
            }
        }
    }
}

/// Has a mover's reach and motion allow for what it is lent.
fn make_room(space: &mut SpaceMut, reaches: &mut Widening, mover: u32) {
    let record = &space.movers[mover as usize];
    let margin =
        if record.kind == Kind::Dynamic { margin(record, &space.properties) } else { Displacement::ZERO };
    let area = record.aabb.swept(record.free_move().get()).grown(margin.get());
    reaches.intents.motions[mover as usize] =
        PackedMotion::moving(Extents::of(record.aabb), record.free_move());
    reaches.widen(space, mover, area);
}

fn push_ahead(space: &SpaceMut, kinematic: u32, shoves: &mut Shoves) {
    let travel = space.movers[kinematic as usize].free_move().get();
    if travel != Vector::ZERO {
        shoves.insert(kinematic, Side::ALL.map(|side| travel.along(side).max(Length::ZERO)));
    }
}
