//! What a caller's pointers lead to.

use std::collections::HashSet;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crate::errors::{JOSTLE_INVALID, JOSTLE_TOO_SMALL, Result, c_string};

pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| JOSTLE_INVALID.with(format_args!("{name} is NULL")))
}

/// Gives an answer, if it is wanted.
pub(crate) fn offer<T>(out: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// Gives what `make` does, which is not called if there is nowhere to put it.
pub(crate) fn answer<T>(out: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> Result<T>) -> Result {
    required(out, "the pointer for the answer")?.write(make()?);
    Ok(())
}

pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(JOSTLE_INVALID.with(format_args!("{name} cannot have {count} items")));
    }
    required((!first.is_null()).then(|| unsafe { slice::from_raw_parts(first, count) }), name)
}

/// Copies all of `items` to a buffer that has room for them.
pub(crate) unsafe fn copy_to<T>(buffer: *mut T, items: impl IntoIterator<Item = T>, name: &str) -> Result {
    for (index, item) in items.into_iter().enumerate() {
        let first = required((!buffer.is_null()).then_some(buffer), name)?;
        unsafe { first.add(index).write(item) };
    }
    Ok(())
}

/// Answers with a list, by the rule at the top of the header. Says whether it was handed over.
pub(crate) unsafe fn list<T>(
    (buffer, capacity, count): (*mut T, usize, Option<&mut MaybeUninit<usize>>),
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
) -> Result<bool> {
    let items = items.into_iter();
    let needed = *required(count, "the pointer for the count")?.write(items.len());
    if buffer.is_null() && capacity == 0 {
        return Ok(needed == 0);
    }
    if needed > capacity {
        return Err(
            JOSTLE_TOO_SMALL.with(format_args!("there is room for {capacity}, and {needed} are needed"))
        );
    }
    unsafe { copy_to(buffer, items, "the buffer") }.map(|()| true)
}

pub(crate) unsafe fn text<'a>(first: *const c_char, name: &str) -> Result<Option<&'a str>> {
    let text = (!first.is_null()).then(|| unsafe { CStr::from_ptr(first) }.to_str());
    text.transpose().map_err(|_| JOSTLE_INVALID.with(format_args!("{name} is not UTF-8")))
}

/// Strings that C may keep for as long as their owner lasts, each once.
#[derive(Default)]
pub(crate) struct Strings(HashSet<Box<[u8]>>);

impl Strings {
    pub(crate) fn keep(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.keep_in_turn([text]))
    }

    /// One after another, and then an empty one.
    pub(crate) fn keep_in_turn(&mut self, texts: impl IntoIterator<Item: AsRef<str>>) -> *const c_char {
        let bytes = texts.into_iter().flat_map(|text| c_string(text.as_ref()).into_bytes_with_nul());
        let bytes = Box::from_iter(bytes.chain([0]));
        if !self.0.contains(&bytes) {
            self.0.insert(bytes.clone());
        }
        self.0.get(&bytes).map_or(ptr::null(), |kept| kept.as_ptr().cast())
    }
}
