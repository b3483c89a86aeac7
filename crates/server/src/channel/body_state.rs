use jostle::{Aabb, BodyId, BodyRef, DVec2, Kind, Slope};

/// A body as a [subscriber](crate::Room::states) sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// Which body.
    pub id: BodyId,
    /// How it moves.
    pub kind: Kind,
    /// Its 64 bits of the game's own.
    pub user: u64,
    /// Its box.
    pub aabb: Aabb,
    /// Which half of its box it fills, if it is a slope.
    pub slope: Option<Slope>,
    /// Units a second.
    pub velocity: DVec2,
}

impl From<BodyRef<'_>> for BodyState {
    fn from(body: BodyRef<'_>) -> Self {
        Self {
            id: body.id(),
            kind: body.kind(),
            user: body.user(),
            aabb: body.aabb(),
            slope: body.slope(),
            velocity: body.velocity(),
        }
    }
}
