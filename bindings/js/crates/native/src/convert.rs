//! JavaScript's values and errors.

use jostle_bindings::{Cause, Failure, Keys, Value};
use js_sys::{Array, Object};
use wasm_bindgen::prelude::*;

/// Deeper than any property or option goes.
const MOST_DEPTH: u32 = 4;

#[wasm_bindgen(raw_module = "../src/errors.js")]
extern "C" {
    fn failure(cause: &str, message: &str) -> JsValue;
}

/// A failure on its way to being thrown.
#[derive(Debug)]
pub struct Thrown(Failure);

pub(crate) type Result<T = ()> = std::result::Result<T, Thrown>;

impl<E: Into<Failure>> From<E> for Thrown {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(Failure { cause, message }): Thrown) -> Self {
        let cause = match cause {
            Cause::NotFound => "not-found",
            Cause::Invalid => "invalid",
            Cause::WrongType => "wrong-type",
            Cause::Closed => "closed",
            Cause::BadFile => "bad-file",
            Cause::Diverged => "diverged",
            Cause::System(_) => "system",
        };
        failure(cause, &message)
    }
}

/// The entries of an object that `plain` has made, or none for `undefined`.
pub(crate) fn keys(object: &JsValue) -> Keys {
    entries(object, 0)
}

#[cfg(not(feature = "level"))]
pub(crate) fn value(given: &JsValue) -> Value {
    nested(given, 0)
}

fn entries(object: &JsValue, depth: u32) -> Keys {
    let entry = |entry: JsValue| {
        let entry = entry.unchecked_into::<Array>();
        (entry.get(0).as_string().unwrap_or_default(), nested(&entry.get(1), depth + 1))
    };
    Object::try_from(object)
        .map_or_else(Keys::new, |object| Object::entries(object).iter().map(entry).collect())
}

fn nested(given: &JsValue, depth: u32) -> Value {
    if let Some(number) = given.as_f64() {
        Value::Number(number)
    } else if let Some(flag) = given.as_bool() {
        Value::Flag(flag)
    } else if let Some(word) = given.as_string() {
        Value::Word(word)
    } else if given.is_null() || given.is_undefined() {
        Value::Nothing
    } else if given.is_bigint() {
        u64::try_from(given.clone()).map_or(Value::Number(f64::INFINITY), Value::Whole)
    } else if depth == MOST_DEPTH || !given.is_object() {
        Value::Other(format!("a value of type {}", given.js_typeof().as_string().unwrap_or_default()))
    } else if let Some(list) = given.dyn_ref::<Array>() {
        Value::list(list.iter().map(|item| nested(&item, depth + 1)).collect())
    } else {
        Value::Record(entries(given, depth))
    }
}
