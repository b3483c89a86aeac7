//! Sorting for the hot loops.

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
        // A few items are read before any is written, so that no read waits to learn where a write goes.
        let (blocks, rest) = items.as_chunks::<4>();
        for block in blocks {
            block.each_ref().map(&bucket).into_iter().for_each(|bucket| counts[bucket] += 1);
        }
        rest.iter().for_each(|item| counts[bucket(item)] += 1);
        let mut start = 0;
        for count in counts.iter_mut() {
            start += std::mem::replace(count, start);
        }
        let mut claim = |bucket: usize| {
            counts[bucket] += 1;
            counts[bucket] as usize - 1
        };
        for block in blocks {
            let places = block.each_ref().map(&bucket).map(&mut claim);
            block.iter().zip(places).for_each(|(item, place)| sorted[place] = *item);
        }
        rest.iter().for_each(|item| sorted[claim(bucket(item))] = *item);
        std::mem::swap(items, &mut self.spare);
    }
}
