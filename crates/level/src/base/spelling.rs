//! Finding a name that may have been typed in another case.

use std::collections::BTreeSet;
use std::fmt::Display;

/// The choice that is `wanted`, or else the only one that differs from it just in case.
pub(crate) fn find<'a, T: Display + Ord>(choices: &'a BTreeSet<T>, wanted: &T) -> Option<&'a T> {
    choices.get(wanted).or_else(|| {
        let wanted = wanted.to_string().to_lowercase();
        let mut alike = choices.iter().filter(|choice| choice.to_string().to_lowercase() == wanted);
        alike.next().filter(|_| alike.next().is_none())
    })
}
