//! The game's name for each body.

/// What a body is. It is kept in the body's `user`, which comes back in every event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    /// A floor, a wall, a step or a slope.
    Rock,
    /// Holds from above only.
    Ledge,
    /// Breaks when hit from below.
    Brick,
    /// Carries what stands on it.
    Conveyor,
    /// A ledge that moves.
    Lift,
    /// A solid block that moves.
    Crusher,
    /// Throws back what hits it, faster than it came.
    Bumper,
    /// There to be collected.
    Coin,
    /// Can be pushed, stacked, stood on and thrown.
    Crate,
    /// Bites from the side, and carries what is on its back.
    Beetle,
    /// The player.
    Hero,
}

impl Thing {
    /// Each thing at its own index, with its class in the map.
    const CLASSES: [(Self, &str); 11] = [
        (Self::Rock, "rock"),
        (Self::Ledge, "ledge"),
        (Self::Brick, "brick"),
        (Self::Conveyor, "conveyor"),
        (Self::Lift, "lift"),
        (Self::Crusher, "crusher"),
        (Self::Bumper, "bumper"),
        (Self::Coin, "coin"),
        (Self::Crate, "crate"),
        (Self::Beetle, "beetle"),
        (Self::Hero, "hero"),
    ];

    /// The thing that a body's `user` stands for.
    pub fn of(user: u64) -> Self {
        Self::CLASSES.get(user as usize).map_or(Self::Rock, |&(thing, _)| thing)
    }

    /// Whatever the map does not call something else is rock.
    pub(super) fn of_class(class: Option<&str>) -> Self {
        Self::CLASSES.iter().find(|&&(_, name)| Some(name) == class).map_or(Self::Rock, |&(thing, _)| thing)
    }

    pub(super) fn user(self) -> u64 {
        self as u64
    }
}
