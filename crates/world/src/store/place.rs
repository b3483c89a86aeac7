//! Where a body is kept.

use crate::id::BodyId;

/// Where a body is kept just now. It never decides a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Static(StaticKey),
    Asleep(u32),
    Awake(u32),
}

impl Place {
    pub(crate) fn mover(self) -> Option<u32> {
        if let Self::Awake(mover) = self { Some(mover) } else { None }
    }
}

/// A packed [`Home`]. It is in two halves so that it pads nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StaticKey([u32; 2]);

/// Where a static body is kept.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Settled(u32),
    Added(u32),
    Cell(BodyId),
}

impl StaticKey {
    #[inline]
    pub(super) fn new(home: Home) -> Self {
        Self(match home {
            Home::Settled(key) => [0, key],
            Home::Added(key) => [1, key],
            Home::Cell(id) => [(id.get() >> 32) as u32, id.get() as u32],
        })
    }

    #[inline]
    pub(super) fn home(self) -> Home {
        match self.0 {
            [0, key] => Home::Settled(key),
            [1, key] => Home::Added(key),
            [high, low] => {
                Home::Cell(BodyId::new((u64::from(high) << 32) | u64::from(low)).expect("it is not 0"))
            }
        }
    }
}
