//! Slopes that a game knows and its maps do not.

use std::fmt;
use std::str::FromStr;

use super::selector::{ParseSelectorError, Selector};

/// Says how high some tiles are solid at their left and right edges, as fractions of the cell, before flips.
///
/// ```
/// use jostle_level::{Selector, TileSlope};
///
/// // The upper half of a ramp that rises by one cell in two.
/// let ramp = TileSlope::new(Selector::tile(7), 0.5, 1.0)?;
/// assert_eq!("tile:7=1/2,1".parse(), Ok(ramp));
/// # Ok::<(), jostle_level::TileSlopeError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TileSlope {
    pub(crate) selector: Selector,
    pub(crate) heights: [f64; 2],
}

// No height is NaN.
impl Eq for TileSlope {}

impl TileSlope {
    /// The selected tiles are solid from the bottom of their cell up to a line from `left` to `right`.
    ///
    /// # Errors
    /// If a height is not from 0 to 1.
    pub fn new(selector: Selector, left: f64, right: f64) -> Result<Self, TileSlopeError> {
        match [left, right].into_iter().find(|height| !(0.0..=1.0).contains(height)) {
            Some(height) => Err(TileSlopeError::Height(height)),
            None => Ok(Self { selector, heights: [left, right] }),
        }
    }
}

impl fmt::Display for TileSlope {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [left, right] = self.heights;
        write!(f, "{}={left},{right}", self.selector)
    }
}

impl FromStr for TileSlope {
    type Err = TileSlopeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.rsplit_once('=').and_then(|(selector, heights)| {
            let (left, right) = heights.split_once(',')?;
            Some((selector, fraction(left)?, fraction(right)?))
        });
        let (selector, left, right) = parts.ok_or_else(|| TileSlopeError::Syntax(text.to_owned()))?;
        Self::new(selector.parse()?, left, right)
    }
}

/// Thirds have no exact decimal, so `1/3` is allowed.
fn fraction(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(above.trim().parse::<f64>().ok()? / below.trim().parse::<f64>().ok()?)
}

/// Why a [`TileSlope`] could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TileSlopeError {
    /// The text is not of the form `SELECTOR=L,R`.
    #[error("`{0}` is not a slope; write SELECTOR=LEFT,RIGHT, such as tile:7=0.5,1")]
    Syntax(String),
    /// What comes before the heights is no selector.
    #[error(transparent)]
    Selector(#[from] ParseSelectorError),
    /// A height is not from 0 to 1.
    #[error("a slope's height is a fraction of the cell, from 0 to 1, and cannot be {0}")]
    Height(f64),
}
