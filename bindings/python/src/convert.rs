//! Python's values and exceptions.

use std::io;

use bytemuck::NoUninit;
use jostle_bindings::{Cause, Failure, Keys, Value};
use pyo3::buffer::{Element, PyBuffer};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyFloat, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, import_exception};

import_exception!(jostle._errors, BadFileError);
import_exception!(jostle._errors, ClosedError);
import_exception!(jostle._errors, DivergedError);
import_exception!(jostle._errors, InvalidError);
import_exception!(jostle._errors, NotFoundError);

/// Deeper than any property or option goes.
const MOST_DEPTH: u32 = 4;

/// A failure on its way to being raised.
pub(crate) struct Raised(Failure);

pub(crate) type Result<T = ()> = std::result::Result<T, Raised>;

impl<E: Into<Failure>> From<E> for Raised {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<Raised> for PyErr {
    fn from(Raised(Failure { cause, message }): Raised) -> Self {
        match cause {
            Cause::NotFound => NotFoundError::new_err(message),
            Cause::Invalid => InvalidError::new_err(message),
            Cause::WrongType => PyTypeError::new_err(message),
            Cause::Closed => ClosedError::new_err(message),
            Cause::BadFile => BadFileError::new_err(message),
            Cause::Diverged => DivergedError::new_err(message),
            Cause::System(kind) => io::Error::new(kind, message).into(),
        }
    }
}

// Arguments are converted before the world is locked, and answers after, as either may run Python code that uses it.

/// Any value, on its way in or out.
pub(crate) struct Any(pub(crate) Value);

/// A dictionary with strings for keys.
pub(crate) struct Keywords(pub(crate) Keys);

/// The numbers of an array, row by row. They go out as a `bytearray`.
pub(crate) struct Array<T>(pub(crate) Vec<T>);

impl FromPyObject<'_, '_> for Any {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        value(&given, 0).map(Self)
    }
}

impl FromPyObject<'_, '_> for Keywords {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        keys(&*given.cast()?, 0).map(Self)
    }
}

impl<T: Element> FromPyObject<'_, '_> for Array<T> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        PyBuffer::get(&given)?.to_vec(given.py()).map(Self)
    }
}

impl<'py, T: NoUninit> IntoPyObject<'py> for Array<T> {
    type Target = PyByteArray;
    type Output = Bound<'py, PyByteArray>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(PyByteArray::new(py, bytemuck::cast_slice(&self.0)))
    }
}

impl<'py> IntoPyObject<'py> for Any {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0 {
            Value::Nothing | Value::Other(_) => Ok(py.None().into_bound(py)),
            Value::Flag(flag) => flag.into_bound_py_any(py),
            Value::Number(number) => number.into_bound_py_any(py),
            Value::Whole(whole) => whole.into_bound_py_any(py),
            Value::Pair([x, y]) => (x, y).into_bound_py_any(py),
            Value::Word(word) => word.into_bound_py_any(py),
            Value::List(items) => PyTuple::new(py, items.into_iter().map(Self)).map(Bound::into_any),
            Value::Record(keys) => {
                let record = PyDict::new(py);
                keys.into_iter().try_for_each(|(key, value)| record.set_item(key, Self(value)))?;
                Ok(record.into_any())
            }
        }
    }
}

fn keys(given: &Bound<'_, PyDict>, depth: u32) -> PyResult<Keys> {
    let entry =
        |item: Bound<'_, PyAny>| Ok((item.get_item(0)?.extract()?, value(&item.get_item(1)?, depth + 1)?));
    given.items().iter().map(entry).collect()
}

fn value(given: &Bound<'_, PyAny>, depth: u32) -> PyResult<Value> {
    let other = || Ok(Value::Other(format!("a value of type {}", given.get_type().name()?)));
    if given.is_none() {
        Ok(Value::Nothing)
    } else if let Ok(number) = given.cast::<PyFloat>() {
        Ok(Value::Number(number.value()))
    } else if let Ok(flag) = given.extract() {
        Ok(Value::Flag(flag))
    } else if given.is_instance_of::<PyString>() {
        given.extract().map(Value::Word)
    } else if depth == MOST_DEPTH {
        other()
    } else if let Ok(record) = given.cast::<PyDict>() {
        keys(record, depth).map(Value::Record)
    } else if let Ok(items) = given.extract::<Vec<Bound<'_, PyAny>>>() {
        items.iter().map(|item| value(item, depth + 1)).collect::<PyResult<_>>().map(Value::list)
    } else {
        given.extract().map(Value::Whole).or_else(|_| given.extract().map(Value::Number)).or_else(|_| other())
    }
}
