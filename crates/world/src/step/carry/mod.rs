//! What other bodies impose on a mover's move: riders and attachments go along, and what is in the way of a
//! kinematic body gets room to yield. Each is *lent* a move on top of its own.

mod attachments;
mod drops;
mod front;
mod hand_over;
mod links;
mod ram;
mod riders;
mod seats;

use jostle_math::{Length, Side, Vector};
use rustc_hash::{FxHashMap, FxHashSet};

use self::attachments::Attachment;
use self::drops::Drop;
use self::front::Front;
pub(super) use self::hand_over::hand_over;
use self::riders::Doubts;
use self::seats::Seats;
use super::intend::{Intents, Widening, margin};
use super::pair::Candidates;
use super::shift::Ejections;
use super::shove::{self, Reaches, Shoves};
use crate::geometry::{Displacement, Extents, PackedMotion};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::settings::Settings;
use crate::state::Meetings;
use crate::store::SpaceMut;
use crate::util::tasks::Tasks;

/// If one mover in so many was a rider in the last step, or was shoved, a pass over all pairs is quicker than a search
/// around each. That decides no result.
const MANY: usize = 24;

/// How far each of the [lenders](Loans::lenders) goes, by a solution that may yet be revised.
pub(super) type Solved<'a> = &'a FxHashMap<u32, Vector>;

/// Who is lent a move in this step.
#[derive(Debug, Default)]
pub(super) struct Loans {
    /// Whether anything might lend.
    has_carriers: bool,
    rideables: Vec<u32>,
    rams: Vec<u32>,
    doubts: Doubts,
    attachments: Vec<Attachment>,
    drops: Vec<Drop>,
    /// The movers whose reaches are to allow for their loans.
    borrowers: Vec<u32>,
    seats: Seats,
    shoves: Shoves,
    front: Front,
    counts: Counts,
}

/// Of the last step.
#[derive(Debug, Default)]
struct Counts {
    riders: usize,
    shoved: usize,
}

#[expect(clippy::too_many_arguments, reason = "the signature shows all that the phase reads and writes")]
pub(super) fn carry(
    tasks: &Tasks,
    settings: &Settings,
    (ejections, meetings): (&mut Ejections, &mut Meetings),
    dropping: &FxHashSet<BodyId>,
    space: &mut SpaceMut,
    intents: &mut Intents,
    candidates: &mut Candidates,
    loans: &mut Loans,
) {
    let Loans {
        has_carriers,
        rideables,
        rams,
        doubts,
        attachments,
        drops,
        borrowers,
        seats,
        shoves,
        front,
        counts,
    } = loans;
    rideables.clear();
    rideables.extend(riders::rideables(space));
    doubts.clear();
    attachments.clear();
    drops.clear();
    *has_carriers = intents.has_carriers(space) || !rideables.is_empty();
    if !*has_carriers {
        return;
    }
    let [many_ride, many_are_shoved] =
        [counts.riders, counts.shoved].map(|count| count * MANY > space.movers.len());
    attachments::list(space.read(), ejections, attachments);
    attachments.iter().for_each(|attachment| _ = attachment.lend(settings, space, None));
    let riders = if many_ride {
        seats.lend(tasks, settings, space, (intents, candidates), doubts, borrowers)
    } else {
        let riders = riders::of_carriers(settings, space.read(), rideables, intents, candidates);
        riders::lend_first(settings, space, &riders, doubts);
        borrowers.extend(riders.iter().map(|rider| rider.mover));
        riders.len()
    };
    drops::lend(settings, space, &intents.kinematics, dropping, drops);
    // A leader may be a rider.
    attachments.iter().for_each(|attachment| _ = attachment.lend(settings, space, None));
    borrowers.extend(drops.iter().map(|drop| drop.mover).chain(attachments.iter().map(|it| it.mover)));
    borrowers.drain(..).for_each(|mover| make_room(space, &mut Widening { settings, intents }, mover));
    candidates.refresh(tasks, settings, space, intents);

    ram::find(space.read(), candidates, rams);
    if !rams.is_empty() {
        let reaches = &mut Widening { settings, intents };
        rams.iter().for_each(|&ram| ram::clear_way(space, reaches, ram, (ejections, meetings)));
        // A leader may have been rammed.
        attachments.clear();
        attachments::list(space.read(), ejections, attachments);
        for attachment in &*attachments {
            attachment.lend(settings, space, None);
            make_room(space, reaches, attachment.mover);
        }
        candidates.refresh(tasks, settings, space, intents);
    }

    shoves.clear();
    intents
        .kinematics
        .iter()
        .filter(|mover| !rams.contains(mover))
        .for_each(|&kinematic| push_ahead(space, kinematic, shoves));
    let mut shoved = 0;
    if many_are_shoved {
        shoved += front.advance(tasks, space, (intents, candidates), shoves);
    }
    let mut reaches = Widening { settings, intents };
    shove::pass_on(space, &mut reaches, shoves);
    attachments.iter().for_each(|attachment| attachment.shadow_leader(space, &mut reaches));
    shoves.movers().iter().for_each(|&mover| intents.unfix(mover));
    candidates.refresh(tasks, settings, space, intents);
    *counts = Counts { riders, shoved: shoved.max(shoves.movers().len()) };
    tasks.count("riders", counts.riders);
    tasks.count("shoved", counts.shoved);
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
        for rider in &self.doubts.unsure {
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
    let leading = Side::ALL.into_iter().filter(|&side| travel.along(side) > Length::ZERO);
    leading.for_each(|side| shoves.add(kinematic, side, travel.along(side)));
}
