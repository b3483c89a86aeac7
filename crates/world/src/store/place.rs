//! Where a body is kept.

/// Where a body is kept just now. It never decides a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Static(u32),
    Asleep(u32),
    Awake(u32),
}

impl Place {
    pub(crate) fn mover(self) -> Option<u32> {
        if let Self::Awake(mover) = self { Some(mover) } else { None }
    }
}
