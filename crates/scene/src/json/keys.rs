//! Objects whose keys are all optional.
//!
//! A command's keys depend on its `do`, which may come last, and `set` takes those of a body too. Serde's
//! derives would buffer such an object, and so lose the place of an error and let stray keys pass. They also take a
//! list for an object, in which two corners would pass for a `min` and a `size`.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, MapAccess, Visitor};

/// An object that is filled in one key at a time.
pub(crate) trait Keys: Default {
    /// What it is, for messages.
    const WHAT: &str;

    /// Every key that it takes.
    fn known() -> impl Iterator<Item = &'static str>;

    /// The keys that have a value.
    fn given(&self) -> impl Iterator<Item = &'static str>;

    /// Reads the value of `key` from `map`; false, with nothing read, if the key is not one of its own.
    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error>;
}

/// Fills in a [`Keys`] from an object.
#[derive(Default)]
pub(crate) struct Filler<T>(T);

impl<'de, T: Keys> Visitor<'de> for Filler<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} as an object", T::WHAT)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<T, A::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

        while let Some(Key(key)) = map.next_key()? {
            if !self.0.read(&key, &mut map)? {
                let (what, known) = (T::WHAT, T::known().collect::<Vec<_>>().join(", "));
                return Err(de::Error::custom(format_args!(
                    "unknown key {key:?}; {what} has the keys {known}"
                )));
            }
        }
        Ok(self.0)
    }
}

/// Takes a value that must have been given.
pub(crate) fn required<T, E: de::Error>(value: &mut Option<T>, key: &str) -> Result<T, E> {
    value.take().ok_or_else(|| E::custom(format_args!("the key `{key}` is missing")))
}

/// Declares a struct with an `Option` of each field's type, and implements [`Keys`] for it.
macro_rules! keys {
    (
        $what:literal;
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident { $($(#[$doc:meta])* $key:ident: $type:ty,)* }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq)]
        $visibility struct $name {
            $($(#[$doc])* $visibility $key: Option<$type>,)*
        }

        impl $crate::json::Keys for $name {
            const WHAT: &str = $what;

            fn known() -> impl Iterator<Item = &'static str> {
                [$(stringify!($key)),*].into_iter()
            }

            fn given(&self) -> impl Iterator<Item = &'static str> {
                Self::known().zip([$(self.$key.is_some()),*]).filter_map(|(key, given)| given.then_some(key))
            }

            fn read<'de, A>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error>
            where
                A: serde::de::MapAccess<'de>,
            {
                $(if key == stringify!($key) {
                    if self.$key.is_some() {
                        return Err(serde::de::Error::custom(format_args!("duplicate key `{key}`")));
                    }
                    self.$key = Some(map.next_value::<$crate::json::Form<$type>>()?.0);
                    return Ok(true);
                })*
                Ok(false)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                let mut map = serializer.serialize_map(None)?;
                $(if let Some(value) = self.$key.clone() {
                    map.serialize_entry(stringify!($key), &$crate::json::Form(value))?;
                })*
                map.end()
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_map($crate::json::keys::Filler::default())
            }
        }
    };
}
pub(crate) use keys;
