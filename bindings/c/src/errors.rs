//! Errors

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use jostle_bindings::{Cause, Failure};

/// A call that gives anything but JOSTLE_OK has changed nothing. Later versions may add to these.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum jostle_status {
    JOSTLE_OK = 0,
    /// No such body, grid, kind of cell or tick. A body that was removed gives this.
    JOSTLE_NOT_FOUND = 1,
    /// A number is NaN or out of range, a pointer is NULL, or a property does not suit the body.
    JOSTLE_INVALID = 2,
    /// The world, checkpoint or level was destroyed, or never made.
    JOSTLE_CLOSED = 3,
    /// A snapshot, a recording, a scene or a level is malformed.
    JOSTLE_BAD_FILE = 4,
    /// A replay did not go as it was recorded.
    JOSTLE_DIVERGED = 5,
    /// The system would not read a file, or start a thread.
    JOSTLE_SYSTEM = 6,
    /// The buffer was left as it was, and the count says how large it must be.
    JOSTLE_TOO_SMALL = 7,
    /// A fault in jostle. A world that it was changing can now only be destroyed.
    JOSTLE_INTERNAL = 8,
}

pub(crate) use jostle_status::*;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last call that failed did so, in UTF-8. It is never NULL, and lasts until the next that fails.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub(crate) struct Refusal(jostle_status, String);

pub(crate) type Result<T = ()> = std::result::Result<T, Refusal>;

impl jostle_status {
    #[cold]
    pub(crate) fn with(self, message: impl Display) -> Refusal {
        Refusal(self, message.to_string())
    }
}

impl Refusal {
    pub(crate) fn at(self, index: usize) -> Self {
        self.0.with(format_args!("at index {index}: {}", self.1))
    }
}

impl<E: Into<Failure>> From<E> for Refusal {
    fn from(error: E) -> Self {
        let Failure { cause, message } = error.into();
        let status = match cause {
            Cause::NotFound => JOSTLE_NOT_FOUND,
            Cause::Invalid | Cause::WrongType => JOSTLE_INVALID,
            Cause::Closed => JOSTLE_CLOSED,
            Cause::BadFile => JOSTLE_BAD_FILE,
            Cause::Diverged => JOSTLE_DIVERGED,
            Cause::System(_) => JOSTLE_SYSTEM,
        };
        Self(status, message)
    }
}

/// Every function that can fail or panic does its work in here.
pub(crate) fn call(work: impl FnOnce() -> Result) -> jostle_status {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(JOSTLE_INTERNAL.with(format_args!("a fault in jostle: {}", text.unwrap_or("unknown"))))
    });
    let Err(Refusal(status, message)) = outcome else { return JOSTLE_OK };
    // A thread that is ending has nowhere to keep it.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    status
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
