use glam::{DVec2, Vec2};

/// Two coordinates in whatever form the caller has them: a glam vector, an array or a tuple.
///
/// A vector from another version of glam gets here through its `to_array`. Implement it for a type of your own:
///
/// ```
/// use jostle_math::{Aabb, DVec2, Xy};
///
/// struct Cell(u8, u8);
///
/// impl Xy for Cell {
///     fn to_dvec2(self) -> DVec2 {
///         (self.0, self.1).to_dvec2() * 16.0
///     }
/// }
///
/// assert_eq!(Aabb::from_min(Cell(2, 0), [16, 16])?.center().x, 40.0);
/// # Ok::<(), jostle_math::RangeError>(())
/// ```
pub trait Xy {
    /// Widens both coordinates, which loses nothing.
    fn to_dvec2(self) -> DVec2;
}

impl Xy for DVec2 {
    fn to_dvec2(self) -> DVec2 {
        self
    }
}

impl Xy for Vec2 {
    fn to_dvec2(self) -> DVec2 {
        self.to_array().to_dvec2()
    }
}

impl<T: Into<f64>> Xy for [T; 2] {
    fn to_dvec2(self) -> DVec2 {
        self.map(Into::into).into()
    }
}

impl<T: Into<f64>> Xy for (T, T) {
    fn to_dvec2(self) -> DVec2 {
        [self.0, self.1].to_dvec2()
    }
}
