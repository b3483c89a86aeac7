//! How a Rust type is spelled in C.

use std::ffi::c_int;
use std::mem::MaybeUninit;

use crate::errors::{JOSTLE_INVALID, Result};

/// Marks a definition as one that came from the library, and so has its defaults.
pub(crate) const COOKIE: u32 = 0x6a6f_7374;

/// A type that C has a form of.
pub(crate) trait Translate<C>: Sized {
    fn from_c(given: C, name: &str) -> Result<Self>;
    fn to_c(self) -> C;
}

macro_rules! as_they_are {
    ($($type:ty)*) => {$(
        impl Translate<$type> for $type {
            fn from_c(given: Self, _: &str) -> Result<Self> {
                Ok(given)
            }

            fn to_c(self) -> Self {
                self
            }
        }
    )*};
}

as_they_are!(bool u32 u64 f64);

/// With no limit, it is infinite.
impl Translate<f64> for Option<f64> {
    fn from_c(given: f64, _: &str) -> Result<Self> {
        Ok((given != f64::INFINITY).then_some(given))
    }

    fn to_c(self) -> f64 {
        self.unwrap_or(f64::INFINITY)
    }
}

/// Pairs each value of a Rust type with one of a C enum. C's may hold any number, so it comes as `MaybeUninit`.
macro_rules! enumerate {
    ($type:ty, $enum:ident: $($variant:ident = $($value:ident)::+ $(($($inner:ident)::+))?),* $(,)?) => {
        impl $crate::translate::Translate<std::mem::MaybeUninit<$enum>> for $type {
            fn from_c(given: std::mem::MaybeUninit<$enum>, name: &str) -> $crate::errors::Result<Self> {
                let number = $crate::translate::number_of(given);
                $(if number == $enum::$variant as std::ffi::c_int {
                    return Ok($($value)::+ $(($($inner)::+))?);
                })*
                let wanted = stringify!($enum);
                Err($crate::errors::JOSTLE_INVALID.with(format_args!("{name} must be a {wanted}, not {number}")))
            }

            fn to_c(self) -> std::mem::MaybeUninit<$enum> {
                std::mem::MaybeUninit::new(match self {
                    $($($value)::+ $(($($inner)::+))? => $enum::$variant),*
                })
            }
        }
    };
}

pub(crate) use enumerate;

pub(crate) fn number_of<E>(given: MaybeUninit<E>) -> c_int {
    const { assert!(size_of::<E>() == size_of::<c_int>()) };
    // SAFETY: C has set it, to some `int`.
    unsafe { given.as_ptr().cast::<c_int>().read() }
}

/// Refuses a definition that did not start from `defaults`, or that uses a field of a later version.
pub(crate) fn check_definition(cookie: u32, reserved: &[u64], defaults: &str) -> Result {
    if cookie != COOKIE {
        return Err(JOSTLE_INVALID.with(format_args!("the definition must start from {defaults}()")));
    }
    if reserved.iter().any(|&word| word != 0) {
        return Err(
            JOSTLE_INVALID.with("the definition has a field that this version of the library does not know")
        );
    }
    Ok(())
}
