//! Where static bodies have come and gone, so that what was worked out from them can be mended and not redone.

use jostle_math::Aabb;

/// Past this many, starting over is no dearer.
const MOST_EDITS: usize = 4096;

/// `None` until it is first restarted, and once it has lost track.
#[derive(Debug, Default)]
pub(crate) struct StaticEdits(Option<Vec<Aabb>>);

impl StaticEdits {
    /// The box of each that was added or removed since the last [`restart`](Self::restart), if that is known.
    pub(crate) fn areas(&self) -> Option<&[Aabb]> {
        self.0.as_deref()
    }

    pub(crate) fn restart(&mut self) {
        self.0.get_or_insert_default().clear();
    }

    pub(super) fn lose_track(&mut self) {
        self.0 = None;
    }

    pub(super) fn note(&mut self, area: Aabb) {
        match &mut self.0 {
            Some(areas) if areas.len() < MOST_EDITS => areas.push(area),
            _ => self.lose_track(),
        }
    }
}
