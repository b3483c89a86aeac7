//! What a slanted face is to the body that meets it.

use jostle_math::{Axis, Length, Side, Vector};

use super::slant::{Slant, Tilt};
use crate::util::float::{greater, lesser};

/// A body is given room for ground as steep as it can climb, up to this. Beyond that it has room only for the faces
/// that are in sight.
const STEEP: f64 = 4.0;

/// How a body takes slopes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footing {
    pub(crate) down: Option<Side>,
    pub(crate) max_slope: f64,
    pub(crate) slides: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance {
    /// The body keeps its speed across gravity, and follows the face up and down.
    Ground,
    /// It keeps its speed along gravity, and is moved out as it falls.
    Cliff,
    /// The face acts along its true normal.
    Loose,
}

/// A side of a body, and the face that is against it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub(crate) side: Side,
    /// `None` for a face that runs along an axis.
    pub(crate) slant: Option<(Slant, Stance)>,
}

impl Footing {
    /// That of a query, or of anything else with no `down`.
    pub(crate) const NONE: Self = Self { down: None, max_slope: 0.0, slides: true };

    /// The side that it stands on, unless it only slides.
    #[inline]
    pub(crate) fn feet(self) -> Option<Side> {
        self.down.filter(|_| !self.slides)
    }

    #[inline]
    pub(crate) fn stance(self, slant: Slant) -> Stance {
        match self.feet().filter(|&down| slant.inward(down.axis()) == down) {
            Some(down) if slant.steepness(down.axis()) <= self.max_slope => Stance::Ground,
            Some(_) => Stance::Cliff,
            None => Stance::Loose,
        }
    }

    #[inline]
    pub(crate) fn on(self, slant: Slant) -> Touch {
        let stance = self.stance(slant);
        let side = match (stance, self.down) {
            (Stance::Ground, Some(down)) => down,
            (Stance::Cliff, Some(down)) => slant.inward(down.axis().other()),
            _ => slant.main_side(),
        };
        Touch { side, slant: Some((slant, stance)) }
    }

    /// How far `slants` and a `snap` may take a body off its way, on each axis and up to `most`, if it would `travel` so far.
    #[inline]
    pub(crate) fn detour(
        self,
        slants: impl Iterator<Item = Slant>,
        travel: Vector,
        snap: Length,
        most: Length,
    ) -> Vector {
        // By axis: how far it may go for each unit that it goes along the other, and how much more on one steep face.
        let (mut ratios, mut steeper) = ([0.0; 2], Vector::ZERO);
        for slant in slants {
            let (axis, ahead) = match (self.stance(slant), self.down) {
                (Stance::Ground, Some(down)) => (down.axis(), self.max_slope),
                (Stance::Cliff, Some(down)) => {
                    let across = down.axis().other();
                    steeper[across] = steeper[across].max(slant.rise(across, snap));
                    (across, 0.0)
                }
                _ => {
                    ratios = ratios.map(|ratio| greater(ratio, 1.0));
                    continue;
                }
            };
            ratios[axis] = greater(ratios[axis], lesser(greater(slant.steepness(axis), ahead), STEEP));
            if slant.steepness(axis) > STEEP {
                steeper[axis] = steeper[axis].max(slant.rise(axis, travel[axis.other()]));
            }
        }
        if let Some(down) = self.down.filter(|_| snap > Length::ZERO) {
            // It may go down stairs twice as steep as they are deep, as a nudge may go up them.
            ratios[down.axis()] = greater(ratios[down.axis()], 2.0);
            steeper[down.axis()] += snap;
        }
        let on = |axis: Axis| {
            lesser(ratios[axis] * travel[axis.other()].steps() as f64 + 1.0, most.steps() as f64)
        };
        Vector::from_fn(|axis| (Length::nearest(on(axis)) + steeper[axis]).min(most))
    }
}

impl Touch {
    #[inline]
    pub(crate) fn flat(side: Side) -> Self {
        Self { side, slant: None }
    }

    /// The same, from the slope's view.
    pub(crate) fn reversed(self) -> Self {
        Self {
            side: self.side.opposite(),
            slant: self.slant.map(|(slant, stance)| (slant.reversed(), stance)),
        }
    }

    pub(crate) fn is_sloping_ground(self) -> bool {
        matches!(self.slant, Some((_, Stance::Ground)))
    }

    /// The face, if it acts along its true normal.
    pub(crate) fn loose(self) -> Option<Slant> {
        self.slant.filter(|&(_, stance)| stance == Stance::Loose).map(|(slant, _)| slant)
    }

    pub(crate) fn tilt(self) -> Tilt {
        self.slant.map_or(Tilt::NONE, |(slant, _)| Tilt::of(slant.normal(), self.side))
    }
}
