//! Values as a scripting language has them, and how each of the world's types is spelled in them.

use std::fmt;

use jostle::{BodyId, Chase, DVec2, EventKind, GridId, Kind, Side, Slope, Target, Tick};

use crate::failure::{Cause, Failure, Result};

/// Keyword arguments, or the entries of an object. The keys are those of a scene file.
pub type Keys = Vec<(String, Value)>;

/// Every kind of event, each at the index of its number.
pub const EVENT_KINDS: [EventKind; 8] = {
    use EventKind::*;
    [Begin, Ongoing, End, Enter, Inside, Exit, Crushed, Left]
};

/// What a script gives for a property or an option, or is given.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `None` or `null`.
    Nothing,
    /// True or false.
    Flag(bool),
    /// Any number.
    Number(f64),
    /// An integer, which may be too large for a `Number`.
    Whole(u64),
    /// Two numbers.
    Pair([f64; 2]),
    /// A string.
    Word(String),
    /// Any other list.
    List(Vec<Value>),
    /// A body is `{"body": id}`, and a chase has the keys that it has in a scene file.
    Record(Keys),
    /// The name of a type that is none of those.
    Other(String),
}

impl Value {
    /// A list, or a pair if it is of two numbers.
    pub fn list(items: Vec<Self>) -> Self {
        let number = |item: &Self| f64::from_value(item, "").ok();
        match &items[..] {
            [x, y] => number(x).zip(number(y)).map_or(Self::List(items), |pair| Self::Pair(pair.into())),
            _ => Self::List(items),
        }
    }

    /// Reads the value of the property or option `name`.
    pub(crate) fn parse<T: Field>(&self, name: &str) -> Result<T> {
        T::from_value(self, name)
    }

    #[cold]
    pub(crate) fn refused(&self, cause: Cause, name: &str, wanted: &str) -> Failure {
        cause.with(format_args!("{name} must be {wanted}, not {self}"))
    }

    /// A whole number from `least` to `most`, be it written `60` or `60.0`.
    fn whole(&self, name: &str, least: i64, most: u64) -> Result<i128> {
        const EXACT: f64 = (1_u64 << 53) as f64;
        let whole = match *self {
            Self::Whole(whole) => Some(whole.into()),
            Self::Number(number) => (number.abs() < EXACT && number.fract() == 0.0).then_some(number as i128),
            _ => return Err(self.refused(Cause::WrongType, name, "a whole number")),
        };
        whole.filter(|whole| (least.into()..=most.into()).contains(whole)).ok_or_else(|| {
            self.refused(Cause::Invalid, name, &format!("a whole number from {least} to {most}"))
        })
    }

    fn word<T: Copy>(&self, name: &str, choices: &[T], as_str: fn(T) -> &'static str) -> Result<T> {
        let refusal = |cause| {
            let words: Vec<_> = choices.iter().map(|&choice| as_str(choice)).collect();
            self.refused(cause, name, &format!("one of {}", words.join(", ")))
        };
        let Self::Word(word) = self else { return Err(refusal(Cause::WrongType)) };
        let choice = choices.iter().find(|&&choice| as_str(choice).eq_ignore_ascii_case(word));
        choice.copied().ok_or_else(|| refusal(Cause::Invalid))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("nothing"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Whole(whole) => whole.fmt(f),
            Self::Pair([x, y]) => write!(f, "({x:?}, {y:?})"),
            Self::Word(word) => write!(f, "{:?}", &word[..word.floor_char_boundary(40)]),
            Self::List(items) if items.len() == 2 => write!(f, "{} and {}", items[0], items[1]),
            Self::List(items) => write!(f, "a list of {}", items.len()),
            Self::Record(_) => f.write_str("an object"),
            Self::Other(name) => f.write_str(name),
        }
    }
}

/// A type that a property or an option has.
pub(crate) trait Field: Sized {
    /// How many numbers of an array it takes; 0 if it cannot come from one.
    const WIDTH: usize = 0;

    fn from_value(value: &Value, name: &str) -> Result<Self>;
    fn to_value(self) -> Value;
}

/// Implements [`Field`] for each type, given its width and its conversions.
macro_rules! fields {
    ($($type:ty, $width:literal, |$value:ident, $name:ident| $from:expr, $to:expr;)*) => {$(
        impl Field for $type {
            const WIDTH: usize = $width;

            fn from_value($value: &Value, $name: &str) -> Result<Self> {
                $from
            }

            fn to_value(self) -> Value {
                $to(self)
            }
        }
    )*};
}

fields! {
    bool, 0, |value, name| match *value {
        Value::Flag(flag) => Ok(flag),
        _ => Err(value.refused(Cause::WrongType, name, "true or false")),
    }, Value::Flag;

    f64, 1, |value, name| match *value {
        Value::Number(number) => Ok(number),
        Value::Whole(whole) => Ok(whole as Self),
        _ => Err(value.refused(Cause::WrongType, name, "a number")),
    }, Value::Number;

    DVec2, 2, |value, name| match *value {
        Value::Pair(pair) => Ok(pair.into()),
        Value::List(ref items) if items.len() != 2 => Err(value.refused(Cause::Invalid, name, "two numbers")),
        _ => Err(value.refused(Cause::WrongType, name, "two numbers, x and y")),
    }, |pair: Self| Value::Pair(pair.into());

    // Layers. One that is negative is what `~bits` gives in both languages.
    u32, 1, |value, name| Ok(value.whole(name, -(1 << 32), Self::MAX.into())? as Self),
        |bits: Self| Value::Whole(bits.into());

    u64, 1, |value, name| Ok(value.whole(name, 0, Self::MAX)? as Self), Value::Whole;

    usize, 0, |value, name| Ok(value.whole(name, 0, u32::MAX.into())? as Self),
        |count: Self| Value::Whole(count as u64);

    Tick, 0, |value, name| value.parse(name).map(Tick), |Tick(tick)| Value::Whole(tick);

    Kind, 0, |value, name| value.word(name, &[Self::Dynamic, Self::Static, Self::Kinematic], Self::as_str),
        |kind: Self| Value::Word(kind.as_str().into());

    Side, 0, |value, name| value.word(name, &Self::ALL, Self::as_str),
        |side: Self| Value::Word(side.as_str().into());

    Slope, 0, |value, name| {
        let refusal = |cause| value.refused(cause, name, "a side of x and a side of y, such as -x and +y");
        let Value::List(sides) = value else { return Err(refusal(Cause::WrongType)) };
        let [a, b] = &sides[..] else { return Err(refusal(Cause::Invalid)) };
        Self::facing(a.parse(name)?, b.parse(name)?)
            .ok_or_else(|| Cause::Invalid.with(format_args!("{name} needs a side of x and one of y, not {a} and {b}")))
    }, |slope: Self| Value::List(slope.sides().map(Field::to_value).into());

    BodyId, 0, |value, name| match value {
        Value::Record(keys) if keys.len() == 1 && keys[0].0 == "body" => body_id(keys[0].1.parse(name)?),
        _ => Err(value.refused(Cause::WrongType, name, "a body")),
    }, |id: Self| Value::Record(vec![("body".into(), Value::Whole(id.get()))]);

    Chase, 0, |value, name| chase_from(value, name), chase_to_value;
}

impl<T: Field> Field for Option<T> {
    const WIDTH: usize = T::WIDTH;

    fn from_value(value: &Value, name: &str) -> Result<Self> {
        (*value != Value::Nothing).then(|| value.parse(name)).transpose()
    }

    fn to_value(self) -> Value {
        self.map_or(Value::Nothing, T::to_value)
    }
}

fn chase_from(value: &Value, name: &str) -> Result<Chase> {
    let refusal = || value.refused(Cause::WrongType, name, "a chase, with a target and a speed");
    let Value::Record(keys) = value else { return Err(refusal()) };
    let (mut target, mut speed, mut chase) = (None, None, Chase::point(DVec2::ZERO, 0));
    for (key, value) in keys {
        match key.as_str() {
            "target" => {
                target = Some(match *value {
                    Value::Pair(point) => Target::Point(point.into()),
                    Value::Record(_) => Target::Body(value.parse("chase.target")?),
                    _ => return Err(value.refused(Cause::WrongType, "chase.target", "a body or a point")),
                });
            }
            "speed" => speed = Some(value.parse("chase.speed")?),
            "acceleration" => chase.acceleration = value.parse("chase.acceleration")?,
            "around" => chase.around = value.parse("chase.around")?,
            "body" => return Err(refusal()),
            _ => return Err(unknown("a chase", key)),
        }
    }
    (chase.target, chase.speed) = target.zip(speed).ok_or_else(refusal)?;
    Ok(chase)
}

fn chase_to_value(chase: Chase) -> Value {
    let target = match chase.target {
        Target::Point(point) => point.to_value(),
        Target::Body(body) => body.to_value(),
        _ => Value::Nothing,
    };
    Value::Record(vec![
        ("target".into(), target),
        ("speed".into(), chase.speed.to_value()),
        ("acceleration".into(), chase.acceleration.to_value()),
        ("around".into(), chase.around.to_value()),
    ])
}

#[cold]
pub(crate) fn unknown(owner: &str, key: &str) -> Failure {
    Cause::WrongType.with(format_args!("{owner} has no {}", Value::Word(key.into())))
}

/// The id with this number.
pub fn body_id(number: u64) -> Result<BodyId> {
    BodyId::new(number).ok_or_else(|| Cause::NotFound.with("there is no body 0"))
}

/// The id with this number.
pub fn grid_id(number: u32) -> Result<GridId> {
    GridId::new(number.into()).ok_or_else(|| Cause::NotFound.with(format_args!("there is no grid {number}")))
}

/// The side that is given for `name`.
pub fn side(value: &Value, name: &str) -> Result<Side> {
    value.parse(name)
}

/// Tells whether an event is of one of the kinds that are named. With no names, all are.
pub fn event_kinds(names: &[Value]) -> Result<impl Fn(EventKind) -> bool + use<>> {
    let mut wanted = if names.is_empty() { u32::MAX } else { 0 };
    for name in names {
        wanted |= 1 << name.word("a kind of event", &EVENT_KINDS, EventKind::as_str)? as u32;
    }
    Ok(move |kind| wanted & (1 << kind as u32) != 0)
}
