//! The pairs of numbers that a body can tell.

use jostle::{BodyRef, DVec2};

use crate::failure::Result;
use crate::value::unknown;

macro_rules! readings {
    ($($variant:ident $method:ident,)*) => {
        /// A pair of numbers that a body can tell. Each is the method of [`BodyRef`] with its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[expect(missing_docs, reason = "the methods have them")]
        pub enum Reading {
            $($variant),*
        }

        impl Reading {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The one with the name of this method.
            pub fn named(name: &str) -> Result<Self> {
                match name {
                    $(stringify!($method) => Ok(Self::$variant),)*
                    _ => Err(unknown("a body", name)),
                }
            }

            /// That of `body`.
            #[inline(always)]
            pub fn of(self, body: BodyRef<'_>) -> DVec2 {
                match self {
                    $(Self::$variant => body.$method(),)*
                }
            }
        }
    };
}

readings! {
    Min min,
    Max max,
    Center center,
    Size size,
    Velocity velocity,
    CarrierVelocity carrier_velocity,
    Push push,
    PreviousMin previous_min,
}
