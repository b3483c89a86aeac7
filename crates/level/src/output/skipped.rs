//! The tally of selected shapes that gave no piece.

use std::collections::BTreeMap;
use std::fmt;

use crate::map::geometry::ShapeKind;

/// How many selected shapes were left out, by kind. It displays as `1 polygon, 8 polylines`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skipped(BTreeMap<ShapeKind, usize>);

impl Skipped {
    /// Whether every selected shape gave a piece.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The count over all kinds.
    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    /// Each kind that occurred, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (ShapeKind, usize)> {
        self.0.iter().map(|(&kind, &count)| (kind, count))
    }

    pub(crate) fn add(&mut self, kind: ShapeKind) {
        *self.0.entry(kind).or_default() += 1;
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("nothing");
        }
        for (index, (kind, count)) in self.iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            let plural = if count == 1 { "" } else { "s" };
            write!(f, "{separator}{count} {kind}{plural}")?;
        }
        Ok(())
    }
}
