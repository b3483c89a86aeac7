//! The same report as a WebAssembly module, for `pins.mjs`.

use std::ffi::{CString, c_char};

/// The report, as a C string that is never freed.
#[expect(unsafe_code, reason = "an export needs a fixed name")]
#[unsafe(no_mangle)]
pub extern "C" fn report() -> *const c_char {
    CString::new(jostle_pins::report()).expect("the report is text").into_raw()
}
