//! One edge of an outline.

use jostle::Axis::{X, Y};
use jostle::{DVec2, Length, Side, Slope, Vector};

use super::Part;
use crate::output::level::Role;

/// Outlines run clockwise on the screen, so an edge that runs towards `+x` has the inside below it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Edge {
    pub(super) from: Vector,
    pub(super) to: Vector,
}

/// The edges of a closed outline.
pub(super) fn around(corners: &[Vector]) -> impl Iterator<Item = Edge> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| Edge { from, to })
}

impl Edge {
    pub(super) fn span(self) -> Vector {
        self.to - self.from
    }

    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    /// The lowest and highest corners of the box around it.
    pub(super) fn bounds(self) -> [Vector; 2] {
        [self.from.lowest(self.to), self.from.highest(self.to)]
    }

    pub(super) fn is_slanted(self) -> bool {
        self.from[X] != self.to[X] && self.from[Y] != self.to[Y]
    }

    pub(super) fn faces_up(self) -> bool {
        self.from[X] < self.to[X]
    }

    /// The slope on its inner side whose face it is.
    pub(super) fn slope(self, role: Role) -> Part {
        let slope = Slope::facing(Side::new(X, self.from[Y] < self.to[Y]), Side::new(Y, !self.faces_up()));
        Part::between(self.from, self.to, slope, role)
    }

    /// The right angle of that slope.
    pub(super) fn corner(self) -> Vector {
        let first_leg = if self.faces_up() == (self.to[Y] < self.from[Y]) { X } else { Y };
        Vector::from_fn(|axis| if axis == first_leg { self.to[axis] } else { self.from[axis] })
    }

    /// How far that right angle is from it, in pixels.
    pub(super) fn depth(self) -> f64 {
        let span: DVec2 = self.span().to_dvec2();
        span.element_product().abs() / span.length()
    }

    /// The point `part / whole` of the way along.
    pub(super) fn at(self, part: i64, whole: i64) -> Vector {
        let share = |length: Length| i128::from(length.steps()) * i128::from(part) / i128::from(whole);
        self.from + Vector::from_fn(|axis| Length::from_steps(share(self.span()[axis]) as i64))
    }

    /// Whether `other` lies wholly to one side of its line.
    pub(super) fn is_clear_of(self, other: Self) -> bool {
        let wide = |vector: Vector| [X, Y].map(|axis| i128::from(vector[axis].steps()));
        let [run, rise] = wide(self.span());
        let side = |point| {
            let [x, y] = wide(point - self.from);
            (run * y - rise * x).signum()
        };
        side(other.from) * side(other.to) > 0
    }
}
