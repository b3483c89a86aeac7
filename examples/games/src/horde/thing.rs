//! What each body is, and the layers that say which of them meet.

use super::enemy::Breed;

pub(super) const WALLS: u32 = 1 << 0;
pub(super) const PLAYER: u32 = 1 << 1;
pub(super) const ENEMIES: u32 = 1 << 2;
pub(super) const BULLETS: u32 = 1 << 3;
pub(super) const GEMS: u32 = 1 << 4;

/// What a body is. It is kept in the body's `user`, which comes back in every event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    /// A tile of wall.
    Wall,
    /// A door that is shut. An open one has no body.
    Door,
    /// The player.
    Player,
    /// A shot, and how many more it can kill.
    Bullet(u8),
    /// What the dead drop.
    Gem,
    /// One of the horde, and the damage that it can still take.
    Enemy(Breed, u8),
}

impl Thing {
    /// The thing that a body's `user` stands for.
    pub fn of(user: u64) -> Self {
        match user.to_le_bytes() {
            [1, ..] => Self::Door,
            [2, ..] => Self::Player,
            [3, kills, ..] => Self::Bullet(kills),
            [4, ..] => Self::Gem,
            [5, breed, health, ..] => Self::Enemy(Breed::ALL[usize::from(breed)], health),
            _ => Self::Wall,
        }
    }

    pub(super) fn user(self) -> u64 {
        let bytes = match self {
            Self::Wall => [0, 0, 0, 0],
            Self::Door => [1, 0, 0, 0],
            Self::Player => [2, 0, 0, 0],
            Self::Bullet(kills) => [3, kills, 0, 0],
            Self::Gem => [4, 0, 0, 0],
            Self::Enemy(breed, health) => [5, breed as u8, health, 0],
        };
        u32::from_le_bytes(bytes).into()
    }
}
