//! Tests of up to 64 items at a time, as the bits of a word. No predictor could guess a branch on each.

/// The indices of the bits that are set, from the lowest. The count is known up front, so a vector that
/// takes them grows once.
#[inline]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let index = bits.trailing_zeros() as usize % u64::BITS as usize;
        bits &= bits - 1;
        index
    })
}

/// A bit for each item of `block` that `passes`, which sees the last item first.
#[inline]
pub(crate) fn test<T>(block: &[T], mut passes: impl FnMut(&T) -> bool) -> u64 {
    block.iter().rfold(0, |bits, item| bits * 2 + u64::from(passes(item)))
}

/// The same from the first item, which is quicker if the block is not in the cache.
#[inline]
pub(crate) fn test_forwards<T>(block: &[T], mut passes: impl FnMut(&T) -> bool) -> u64 {
    (0..).zip(block).fold(0, |bits, (bit, item)| bits | (u64::from(passes(item)) << bit))
}

/// Those of `bits` whose index `passes`.
#[inline]
pub(crate) fn sift(bits: u64, mut passes: impl FnMut(usize) -> bool) -> u64 {
    ones(bits).fold(0, |kept, index| kept | (u64::from(passes(index)) << index))
}

/// Removes the few items that are `doomed`, filling their places from the end.
#[inline]
pub(crate) fn discard<T>(items: &mut Vec<T>, doomed: impl Fn(&T) -> bool) {
    let mut end = items.len();
    while end > 0 {
        let start = end.saturating_sub(u64::BITS as usize);
        let mut bits = test(&items[start..end], &doomed);
        while bits != 0 {
            items.swap_remove(start + bits.ilog2() as usize);
            bits ^= 1 << bits.ilog2();
        }
        end = start;
    }
}

/// Replaces `kept` with the items that pass.
#[inline]
pub(crate) fn keep<T: Copy>(kept: &mut Vec<T>, from: &[T], passes: impl FnMut(&T) -> bool) {
    pick(kept, from, passes, |&item| item);
}

/// The same, keeping a `part` of each item. A block is tested before any of it is written, so that no read
/// waits to learn where an earlier item goes.
#[inline]
pub(crate) fn pick<T, P>(
    kept: &mut Vec<P>,
    from: &[T],
    passes: impl FnMut(&T) -> bool,
    part: impl Fn(&T) -> P,
) {
    kept.clear();
    append(kept, from, passes, part);
}

/// The same, after what is `kept` already.
#[inline]
pub(crate) fn append<T, P>(
    kept: &mut Vec<P>,
    from: &[T],
    mut passes: impl FnMut(&T) -> bool,
    part: impl Fn(&T) -> P,
) {
    for block in from.chunks(u64::BITS as usize) {
        kept.extend(ones(test_forwards(block, &mut passes)).map(|index| part(&block[index])));
    }
}
