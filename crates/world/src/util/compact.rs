//! One copy of code that is generic elsewhere, for WebAssembly, which is a download.

use std::cmp::Ordering;

/// Searches then take their closures as `dyn`, and sorts share one body.
pub(crate) const IS_COMPACT: bool = cfg!(target_family = "wasm");

/// The sorts of a slice, for where they are not what a step spends its time on. Each of the standard ones is about
/// 8 KB of WebAssembly for each type and order.
pub(crate) trait CompactSort<T> {
    /// Ties may come in any order, which differs between platforms.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Ties keep their order.
    fn order_stably_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    /// As [`order_by`](Self::order_by).
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// As [`order_by`](Self::order_by).
    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> CompactSort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if IS_COMPACT { sort_by_index(self, &compare) } else { self.sort_unstable_by(compare) }
    }

    fn order_stably_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if IS_COMPACT { self.order_by_key(key) } else { self.sort_by_key(key) }
    }
}

/// Stable.
fn sort_by_index<T>(items: &mut [T], compare: &dyn Fn(&T, &T) -> Ordering) {
    if items.len() > 1 {
        let order = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
        permute(order, &mut |a, b| items.swap(a, b));
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Brings the item at `order[index]` to each index, a cycle at a time.
#[inline(never)]
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut at = start;
        while order[at] != start {
            let from = std::mem::replace(&mut order[at], at);
            swap(at, from);
            at = from;
        }
        order[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::sort_by_index;

    #[test]
    fn the_shared_sort_is_a_stable_sort() {
        let mut dice = fastrand::Rng::with_seed(1);
        for count in 0..200 {
            let mut items = Vec::from_iter((0..count).map(|index| (dice.u8(..20), index)));
            let mut wanted = items.clone();
            wanted.sort_by_key(|item| item.0);
            sort_by_index(&mut items, &|a, b| a.0.cmp(&b.0));
            assert_eq!(items, wanted);
        }
    }
}
