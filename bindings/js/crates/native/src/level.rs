//! The level reader.

use std::io;

use jostle_bindings::level;
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::convert::{Result, keys};

/// Reads a level as JSON. `open` gives the bytes of a path, or a string that says why it has none.
#[wasm_bindgen(js_name = readLevel)]
pub fn read_level(path: &str, options: &JsValue, open: &Function) -> Result<String> {
    let level = level::import(&keys(options))?.read_with(path, |path| {
        let file = open.call1(&JsValue::NULL, &path.to_string_lossy().as_ref().into()).unwrap_or_default();
        let reason = || io::Error::other(file.as_string().unwrap_or_default());
        file.dyn_ref().map(Uint8Array::to_vec).ok_or_else(reason)
    })?;
    Ok(level::to_json(&level))
}
