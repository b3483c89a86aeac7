//! Keeps buffers close to the size that they need, without allocating when that size only wobbles.

/// So many spare items are not worth an allocation.
const TRIFLE: usize = 256;

/// Makes sure that `buffer` can hold `len` items, with a sixteenth to spare if it has to grow.
pub(crate) fn reserve<T>(buffer: &mut Vec<T>, len: usize) {
    if buffer.capacity() < len {
        buffer.reserve_exact(len + len / 16 - buffer.len());
    }
}

/// Sets the length of a buffer whose items are all about to be written.
pub(crate) fn set_len<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    reserve(buffer, len);
    buffer.resize(len, T::default());
}

/// Whether `buffer` has space for over an eighth more than `len` items.
pub(crate) fn is_oversized<T>(buffer: &Vec<T>, len: usize) -> bool {
    buffer.capacity() > len + len / 8 + TRIFLE
}

/// Gives back memory, and drops any items past `len`, if `buffer` is oversized.
pub(crate) fn trim<T>(buffer: &mut Vec<T>, len: usize) {
    if is_oversized(buffer, len) {
        buffer.truncate(len);
        buffer.shrink_to(len + len / 16);
    }
}
