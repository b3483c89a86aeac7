//! What the ground is made of.

use jostle::Body;

use super::GROUND;

/// The width and height of a block.
pub const TILE: f64 = 16.0;

/// A kind of cell. Its number is its index in the grid's kinds, and the `user` of its cells and of its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    /// The top few rows.
    Dirt,
    /// Most of the rest.
    Stone,
    /// What the miner is after.
    Gold,
    /// What the miner builds.
    Brick,
    /// The bottom and the sides of the world, which no pick breaks.
    Bedrock,
}

impl Block {
    /// Every block, in order of number.
    pub const ALL: [Self; 5] = [Self::Dirt, Self::Stone, Self::Gold, Self::Brick, Self::Bedrock];

    /// The block that a kind or a `user` stands for.
    pub fn of(number: u64) -> Self {
        Self::ALL.into_iter().find(|&block| block as u64 == number).unwrap_or(Self::Bedrock)
    }

    /// What a cell of it holds.
    pub(super) fn kind(self) -> Option<u16> {
        Some(self as u16)
    }

    pub(super) fn body(self) -> Body {
        Body::fixed([0, 0], [TILE, TILE]).layer(GROUND).user(self as u64)
    }

    /// For how many ticks it stands up to the pick.
    pub(super) fn hardness(self) -> Option<u32> {
        match self {
            Self::Dirt => Some(8),
            Self::Stone | Self::Brick => Some(14),
            Self::Gold => Some(24),
            Self::Bedrock => None,
        }
    }
}
