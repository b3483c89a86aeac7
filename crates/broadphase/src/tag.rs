//! Keeps apart the boxes that cannot meet, so that searches and pairs pass over whole layers of them.

/// So many keys are sampled to find the common tags.
const SAMPLES: usize = 32;
/// So many of those get a team of their own.
const MOST_COMMON: usize = 6;
/// One key in so many is sampled to find the rarer tags that pass through each other.
const SPARSE: usize = 16;
/// The common tags, those that pass through each other, and all the rest.
pub(crate) const TEAMS: usize = MOST_COMMON + 2;

/// Which boxes a box may meet.
#[doc(hidden)] // It only spares the world work, and no result depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag {
    /// What it is.
    pub categories: u32,
    /// Two meet if each has a category of the other's here.
    pub mask: u32,
    /// Or if either has one here.
    pub detect: u32,
    /// But never if neither is active.
    pub is_active: bool,
}

impl Tag {
    /// That of a key which was given none. It takes no memory.
    pub(crate) const PLAIN: Self = Self { categories: 1, mask: u32::MAX, detect: 0, is_active: true };

    /// Whether boxes with these two tags may meet.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        let admits = |a: Self, b: Self| a.mask & b.categories != 0;
        let detects = |a: Self, b: Self| a.detect & b.categories != 0;
        (self.is_active | other.is_active)
            & ((admits(self, other) & admits(other, self)) | detects(self, other) | detects(other, self))
    }

    /// A tag that meets all that either does.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            categories: self.categories | other.categories,
            mask: self.mask | other.mask,
            detect: self.detect | other.detect,
            is_active: self.is_active | other.is_active,
        }
    }
}

/// By key, as far as the last that is not plain.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tags(Vec<Tag>);

impl Tags {
    #[inline]
    pub(crate) fn get(&self, key: u32) -> Tag {
        self.0.get(key as usize).copied().unwrap_or(Tag::PLAIN)
    }

    #[inline]
    pub(crate) fn set(&mut self, key: u32, tag: Tag) {
        if self.get(key) != tag {
            self.0.resize(self.0.len().max(key as usize + 1), Tag::PLAIN);
            self.0[key as usize] = tag;
        }
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

/// Deals the boxes of one tier into *teams*, which share no layer. Each layer is one more for its neighbours to
/// search, so only a common tag gets a team of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Teams<'a> {
    tags: &'a Tags,
    /// The most common first.
    common: [Option<Tag>; MOST_COMMON],
    /// A union of other tags that does not meet itself.
    ghosts: Option<Tag>,
}

impl<'a> Teams<'a> {
    /// There must be some `keys`.
    pub(crate) fn new(keys: &[u32], tags: &'a Tags) -> Self {
        let mut common = [None; MOST_COMMON];
        if tags.0.is_empty() {
            common[0] = Some(Tag::PLAIN);
            return Self { tags, common, ghosts: None };
        }
        // The golden ratio keeps the sample out of step with any pattern in the keys.
        let place =
            |sample: usize| ((sample as u32).wrapping_mul(0x9e37_79b9) as u64 * keys.len() as u64) >> 32;
        let sample: [Tag; SAMPLES] = std::array::from_fn(|sample| tags.get(keys[place(sample) as usize]));
        let mut counted: [(usize, Tag); SAMPLES] = std::array::from_fn(|at| {
            let is_first = !sample[..at].contains(&sample[at]);
            (if is_first { sample.iter().filter(|&&tag| tag == sample[at]).count() } else { 0 }, sample[at])
        });
        counted.sort_unstable_by_key(|&(count, _)| std::cmp::Reverse(count));
        // Boxes that pass through each other can gather in any number, so fewer of them are worth a team.
        let is_common = |&(count, tag): &(usize, Tag)| count >= if tag.meets(tag) { SAMPLES / 4 } else { 2 };
        common
            .iter_mut()
            .zip(counted.into_iter().filter(is_common))
            .for_each(|(slot, (_, tag))| *slot = Some(tag));
        let sample = (0..keys.len().div_ceil(SPARSE)).map(|sample| tags.get(keys[place(sample) as usize]));
        Self {
            tags,
            common,
            ghosts: most_ghosts(sample.filter(|&tag| !tag.meets(tag) && !common.contains(&Some(tag)))),
        }
    }

    /// The tag that most boxes have, if any is common.
    #[inline]
    pub(crate) fn usual(&self) -> Tag {
        self.common[0].unwrap_or(Tag::PLAIN)
    }

    #[inline]
    pub(crate) fn tag(&self, key: u32) -> Tag {
        self.tags.get(key)
    }

    pub(crate) fn team(&self, tag: Tag) -> u32 {
        let own = self.common.iter().position(|&common| common == Some(tag));
        let is_ghost = self.ghosts.is_some_and(|ghosts| ghosts.union(tag) == ghosts);
        own.unwrap_or(MOST_COMMON + usize::from(!is_ghost)) as u32
    }
}

/// A union of many of `tags` that does not meet itself. It is a majority vote, so an odd one cannot keep the rest out.
fn most_ghosts(tags: impl Iterator<Item = Tag>) -> Option<Tag> {
    let vote = |lead: Option<(Tag, usize)>, tag: Tag| match lead {
        None => Some((tag, 1)),
        Some((ghosts, votes)) if !ghosts.union(tag).meets(ghosts.union(tag)) => {
            Some((ghosts.union(tag), votes + 1))
        }
        Some((ghosts, votes)) => (votes > 1).then_some((ghosts, votes - 1)),
    };
    tags.fold(None, vote).map(|(ghosts, _)| ghosts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ghosts_share_no_team_with_the_one_that_meets_them() {
        let tag = |categories, mask| Tag { categories, mask, ..Tag::PLAIN };
        for (ghosts, layers) in [(5000, 12), (5000, 1), (300, 3)] {
            let (mut tags, keys) = (Tags::default(), Vec::from_iter(0..5001 + 4 * (5000 - ghosts)));
            tags.set(0, tag(1, !1));
            (1..=ghosts).for_each(|key| tags.set(key, tag(2 << (key % layers), 1)));
            let teams = Teams::new(&keys, &tags);
            for team in (1..=layers).map(|key| teams.team(tags.get(key))) {
                let members = keys.iter().map(|&key| tags.get(key)).filter(|&tag| teams.team(tag) == team);
                let all = members.reduce(Tag::union).unwrap();
                assert!(!all.meets(all), "{ghosts} on {layers} layers: {all:?}");
            }
        }
    }
}
