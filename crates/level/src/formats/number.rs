//! Numbers as level files spell them: `60`, `60.0` and `"60"` are the same.

use std::fmt;
use std::str::FromStr;

use jostle::DVec2;
use serde::de::{self, Deserialize, Deserializer, Visitor};

use crate::base::error::{ContentError, Result, bail};
use crate::base::limits::MAGNITUDE;

/// A number small enough that sums of them stay finite.
#[derive(Clone, Copy, Default)]
pub(crate) struct Real(pub(crate) f64);

/// A whole number that fits `T`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Whole<T>(pub(crate) T);

pub(crate) fn pair([x, y]: [Real; 2]) -> DVec2 {
    DVec2::new(x.0, y.0)
}

impl Real {
    pub(crate) fn new(value: f64) -> Result<Self> {
        if value.is_nan() || value.abs() > MAGNITUDE {
            bail!("{value:e} is not a number within ±{MAGNITUDE:e}");
        }
        Ok(Self(value))
    }
}

impl<T: TryFrom<i64>> Whole<T> {
    fn new(Real(value): Real) -> Result<Self> {
        let whole = value as i64;
        if whole as f64 != value {
            bail!("{value} is not a whole number");
        }
        T::try_from(whole).map(Self).or_else(|_| bail!("{value} is out of range"))
    }
}

impl FromStr for Real {
    type Err = ContentError;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        Self::new(text.parse().or_else(|_| bail!("`{text:.40}` is not a number"))?)
    }
}

impl<T: TryFrom<i64>> FromStr for Whole<T> {
    type Err = ContentError;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text.parse()?)
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RealVisitor)
    }
}

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Real::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

struct RealVisitor;

impl Visitor<'_> for RealVisitor {
    type Value = Real;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Real, E> {
        Real::new(value).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Real, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Real, E> {
        self.visit_f64(value as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Real, E> {
        text.parse().map_err(E::custom)
    }
}
