//! How numbers, pairs and words are spelled.

use std::fmt;
use std::marker::PhantomData;

use jostle::{BodyId, EventKind, GridId, Kind, Side, Slope, Tick};
use serde::de::{self, IgnoredAny, IntoDeserializer, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Up to here, a float that is whole is exactly the integer that was written.
const EXACT: f64 = (1_u64 << 53) as f64 - 1.0;

/// A value with a spelling of this crate's own. As `#[serde(with = "Spell")]` it gives a field that spelling.
pub(crate) trait Spell: Sized {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

/// Hands a [`Spell`] to serde.
#[derive(Clone, Copy)]
pub(crate) struct Form<T>(pub(crate) T);

impl<T: Spell> Serialize for Form<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: Spell> Deserialize<'de> for Form<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self)
    }
}

/// Spells types as their own serde implementations do.
macro_rules! spell_as_usual {
    ($($type:ty),*) => {$(
        impl $crate::json::form::Spell for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(self, serializer)
            }

            fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                serde::Deserialize::deserialize(deserializer)
            }
        }
    )*};
}

pub(crate) use spell_as_usual;

spell_as_usual!(bool, String, super::Reference, super::Chase);

impl<T: Spell + Clone> Spell for Option<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Serialize::serialize(&self.clone().map(Form), serializer)
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(<Option<Form<T>> as Deserialize>::deserialize(deserializer)?.map(|form| form.0))
    }
}

impl<T: Spell + Clone> Spell for Vec<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().cloned().map(Form))
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let forms = <Vec<Form<T>> as Deserialize>::deserialize(deserializer)?;
        Ok(forms.into_iter().map(|form| form.0).collect())
    }
}

/// Written without a fraction if it has none.
impl Spell for f64 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            whole if whole.abs() <= EXACT && whole.fract() == 0.0 => serializer.serialize_i64(whole as i64),
            number => serializer.serialize_f64(number),
        }
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(Number)
    }
}

struct Number;

impl Visitor<'_> for Number {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }
}

/// Reads a whole number from `least` to `most`, be it written `60`, `60.0` or `6e1`.
pub(crate) struct Whole {
    least: u64,
    most: u64,
}

impl Whole {
    pub(crate) const COUNTING: Self = Self { least: 1, most: u64::MAX };
}

impl Visitor<'_> for Whole {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a whole number from {} to {}", self.least, self.most)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<u64, E> {
        let in_range = (self.least..=self.most).contains(&number);
        if in_range { Ok(number) } else { Err(E::invalid_value(Unexpected::Unsigned(number), &self)) }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<u64, E> {
        let unsigned = number.try_into().map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))?;
        self.visit_u64(unsigned)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<u64, E> {
        if (0.0..=EXACT).contains(&number) && number.fract() == 0.0 {
            self.visit_u64(number as u64)
        } else {
            Err(E::invalid_value(Unexpected::Float(number), &self))
        }
    }
}

/// Spells each type as a whole number, given its range and its conversions from and to `u64`.
macro_rules! spell_as_whole {
    ($($type:ty: $range:expr, $from:expr, $to:expr;)*) => {$(
        impl Spell for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_u64($to(*self))
            }

            fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any($range).map($from)
            }
        }
    )*};
}

spell_as_whole! {
    u64: Whole { least: 0, most: u64::MAX }, u64::from, u64::from;
    u32: Whole { least: 0, most: u32::MAX.into() }, |number| number as u32, u64::from;
    u16: Whole { least: 0, most: u16::MAX.into() }, |number| number as u16, u64::from;
    GridId: Whole { least: 0, most: 127 }, |number| GridId::new(number).expect("it is in range"), GridId::get;
    Tick: Whole::COUNTING, Tick, |Tick(number)| number;
    BodyId: Whole::COUNTING, |number| BodyId::new(number).expect("it is at least 1"), BodyId::get;
}

/// A number or a word that has been read, as a `T`.
pub(crate) fn spelled<'de, T: Spell, E: de::Error>(value: impl IntoDeserializer<'de, E>) -> Result<T, E> {
    T::deserialize(value.into_deserializer())
}

impl Spell for i32 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i32(*self)
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = deserializer.deserialize_f64(Number)?;
        let wrong = || de::Error::invalid_value(Unexpected::Float(number), &"a whole column or row");
        Some(number as Self).filter(|&whole| f64::from(whole) == number).ok_or_else(wrong)
    }
}

impl<T: Spell + Copy> Spell for [T; 2] {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Serialize::serialize(&self.map(Form), serializer)
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Pair("two numbers, [x, y]", PhantomData))
    }
}

impl Spell for Slope {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Spell::serialize(&self.sides(), serializer)
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const WANTED: &str = r#"a side of x and a side of y, such as ["-x", "+y"]"#;
        let [a, b] = deserializer.deserialize_seq(Pair(WANTED, PhantomData))?;
        Self::facing(a, b)
            .ok_or_else(|| de::Error::custom(format_args!("a slope needs {WANTED}, not {a} and {b}")))
    }
}

/// Reads a list of two, given what to call it.
struct Pair<T>(&'static str, PhantomData<T>);

impl<'de, T: Spell> Visitor<'de> for Pair<T> {
    type Value = [T; 2];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<[T; 2], A::Error> {
        let Some(Form(x)) = list.next_element()? else { return Err(de::Error::invalid_length(0, &self)) };
        let Some(Form(y)) = list.next_element()? else { return Err(de::Error::invalid_length(1, &self)) };
        let mut length = 2;
        while list.next_element::<IgnoredAny>()?.is_some() {
            length += 1;
        }
        if length == 2 { Ok([x, y]) } else { Err(de::Error::invalid_length(length, &self)) }
    }
}

/// Reads one of a few words, in any letter case.
struct Word<T: 'static> {
    choices: &'static [T],
    as_str: fn(T) -> &'static str,
}

impl<T: Copy> Visitor<'_> for Word<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.choices.iter().map(|&choice| (self.as_str)(choice)).collect();
        write!(f, "one of `{}`", words.join("`, `"))
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<T, E> {
        let choice = self.choices.iter().find(|&&choice| (self.as_str)(choice).eq_ignore_ascii_case(word));
        choice.copied().ok_or_else(|| E::invalid_value(Unexpected::Str(word), &self))
    }
}

/// Spells each type by its `as_str`, given all of its values.
macro_rules! spell_as_word {
    ($($type:ty: $choices:expr;)*) => {$(
        impl Spell for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }

            fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(Word { choices: &$choices, as_str: Self::as_str })
            }
        }
    )*};
}

spell_as_word! {
    Side: Side::ALL;
    Kind: [Kind::Dynamic, Kind::Static, Kind::Kinematic];
    EventKind: {
        use EventKind::*;
        [Begin, Ongoing, End, Enter, Inside, Exit, Crushed, Left]
    };
}
