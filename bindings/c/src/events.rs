//! Events

use std::mem::MaybeUninit;

use jostle::Event;

use crate::errors::jostle_status;
use crate::geometry::{jostle_id, jostle_side, jostle_vec2, side_to_c};
use crate::worlds::jostle_world;

/// Later versions may add to these.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum jostle_event_kind {
    /// The first tick of a contact.
    JOSTLE_BEGIN = 0,
    /// Each later tick of it.
    JOSTLE_ONGOING = 1,
    /// The first tick without it, be it that either body was removed.
    JOSTLE_END = 2,
    /// The first tick of sharing area with something detected.
    JOSTLE_ENTER = 3,
    /// Each later tick of that.
    JOSTLE_INSIDE = 4,
    /// They no longer share area. It comes in the same tick as JOSTLE_ENTER if one passed right through.
    JOSTLE_EXIT = 5,
    /// Each tick in which the body has no room.
    JOSTLE_CRUSHED = 6,
    /// The body left the world's bounds, and was removed.
    JOSTLE_LEFT = 7,
}

/// Something that happened in the last step, told from the view of a body that has its `events` on.
#[repr(C)]
pub struct jostle_event {
    pub kind: jostle_event_kind,
    /// The face of `body`.
    pub side: MaybeUninit<jostle_side>,
    /// To whom, and with whom. Either may have been removed since. On JOSTLE_LEFT, `other` is `body` again.
    pub body: jostle_id,
    pub other: jostle_id,
    pub user: u64,
    pub other_user: u64,
    /// The unit vector from the face of `other` towards `body`.
    pub normal: jostle_vec2,
    /// On JOSTLE_BEGIN and JOSTLE_ONGOING, the speed at which the two were closing.
    pub speed: f64,
    /// On those too, the momentum that passed between them in this tick.
    pub impulse: f64,
    /// On JOSTLE_ENTER, the fraction of the tick at which it happened.
    pub fraction: f64,
    pub reserved: [u64; 4],
}

/// Lists what happened in the last step, in a fixed order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_events(
    world: jostle_world,
    events: *mut jostle_event,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe { world.list((events, capacity, count), |world| Ok(world.events())) }
}

impl From<Event> for jostle_event {
    fn from(event: Event) -> Self {
        use jostle_event_kind::*;
        const KINDS: [jostle_event_kind; jostle_bindings::EVENT_KINDS.len()] = [
            JOSTLE_BEGIN,
            JOSTLE_ONGOING,
            JOSTLE_END,
            JOSTLE_ENTER,
            JOSTLE_INSIDE,
            JOSTLE_EXIT,
            JOSTLE_CRUSHED,
            JOSTLE_LEFT,
        ];
        Self {
            kind: KINDS[event.kind as usize],
            side: side_to_c(event.side),
            body: event.body.get(),
            other: event.other.get(),
            user: event.user,
            other_user: event.other_user,
            normal: event.normal().into(),
            speed: event.speed,
            impulse: event.impulse,
            fraction: event.fraction,
            reserved: [0; _],
        }
    }
}
