//! The ids of a `tile:` selector.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

/// Runs of ids, each a first and a last. They are written as `1,4-7`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TileIds(Vec<[u32; 2]>);

impl TileIds {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let run = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
            (first <= last).then_some([first, last])
        };
        text.split(',').map(run).collect::<Option<_>>().map(Self)
    }

    /// Whether each run of `other` lies within one of its own.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        other.0.iter().all(|run| self.0.iter().any(|own| own[0] <= run[0] && run[1] <= own[1]))
    }

    pub(crate) fn meets(&self, ids: &BTreeSet<u32>) -> bool {
        self.0.iter().any(|&[first, last]| ids.range(first..).next().is_some_and(|&id| id <= last))
    }
}

impl From<RangeInclusive<u32>> for TileIds {
    fn from(ids: RangeInclusive<u32>) -> Self {
        Self(vec![ids.into_inner().into()])
    }
}

impl From<&BTreeSet<u32>> for TileIds {
    fn from(ids: &BTreeSet<u32>) -> Self {
        let ids = Vec::from_iter(ids);
        Self(ids.chunk_by(|&a, &b| b - a == 1).map(|run| [*run[0], *run[run.len() - 1]]).collect())
    }
}

impl fmt::Display for TileIds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, [first, last]) in self.0.iter().enumerate() {
            write!(f, "{}{first}", if index == 0 { "" } else { "," })?;
            if first != last {
                write!(f, "-{last}")?;
            }
        }
        Ok(())
    }
}
