//! Sorting and filtering for the hot loops.

/// A stable sort by a small key, in linear time.
#[derive(Debug)]
pub(crate) struct CountingSort<T> {
    spare: Vec<T>,
    counts: Vec<u32>,
}

impl<T> Default for CountingSort<T> {
    fn default() -> Self {
        Self { spare: Vec::new(), counts: Vec::new() }
    }
}

impl<T: Copy> CountingSort<T> {
    #[inline]
    pub(crate) fn sort(&mut self, items: &mut Vec<T>, buckets: usize, bucket: impl Fn(&T) -> usize) {
        let Some(&any) = items.first() else { return };
        self.counts.clear();
        self.counts.resize(buckets, 0);
        self.spare.resize(items.len(), any);
        let (counts, sorted) = (self.counts.as_mut_slice(), self.spare.as_mut_slice());
        items.iter().for_each(|item| counts[bucket(item)] += 1);
        let mut start = 0;
        for count in counts.iter_mut() {
            start += std::mem::replace(count, start);
        }
        for item in items.iter() {
            let next = &mut counts[bucket(item)];
            sorted[*next as usize] = *item;
            *next += 1;
        }
        std::mem::swap(items, &mut self.spare);
    }
}

/// A filter with no branch on the outcome, which no predictor could guess.
#[inline]
pub(crate) fn keep<T: Copy>(kept: &mut Vec<T>, from: &[T], mut passes: impl FnMut(&T) -> bool) {
    let Some(&any) = from.first() else { return kept.clear() };
    kept.resize(from.len(), any);
    let (slots, mut count) = (kept.as_mut_slice(), 0);
    for item in from {
        slots[count] = *item;
        count += usize::from(passes(item));
    }
    kept.truncate(count);
}
