//! Status codes, the last error, and the guard that keeps panics from leaving the library.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The result of a call. Errors are negative, and later versions may add more.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BtCode {
    /// The call has succeeded.
    BtOk = 0,
    /// There is no trial to play until the outcomes of the pending trials have been told.
    BtWait = 1,
    /// The run is over, and its folder is complete.
    BtDone = 2,
    /// A pointer is null.
    BtErrorNull = -1,
    /// A handle has been freed, was never made, or is of another kind.
    BtErrorStale = -2,
    /// The agent or the pool is already in a call: a callback has called its own, or another thread is
    /// using it.
    BtErrorBusy = -3,
    /// An argument is invalid, or a file cannot be used.
    BtErrorInput = -4,
    /// A callback has returned a value that it must not return.
    BtErrorCallback = -5,
    /// A trial has failed, or a whole generation has no finite score. The trials will be asked for
    /// again, so give up after a few such errors.
    BtErrorTrial = -6,
    /// There is a bug in this library. Free the handles that the call has used.
    BtErrorPanic = -7,
}

#[derive(Debug)]
pub(crate) struct Fault(pub BtCode, pub String);

impl Fault {
    pub(crate) fn input(cause: impl Display) -> Self {
        Self(BtCode::BtErrorInput, cause.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Returns the message of this thread's last error, or an empty string. It stays valid until the
/// thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn bt_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Returns the library's version, such as `0.1.0`.
#[unsafe(no_mangle)]
pub extern "C" fn bt_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(feature = "evolve")]
pub(crate) fn forget_last_error() {
    _ = LAST_ERROR.try_with(RefCell::take);
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Runs the body of an exported function, and turns its error or its panic into a code.
pub(crate) fn guarded(body: impl FnOnce() -> Result<(), Fault>) -> BtCode {
    guarded_code(|| body().map(|()| BtCode::BtOk))
}

pub(crate) fn guarded_code(body: impl FnOnce() -> Result<BtCode, Fault>) -> BtCode {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Fault(BtCode::BtErrorPanic, format!("btlab has panicked: {text}")))
    });
    result.unwrap_or_else(|Fault(code, message)| {
        // A thread that is ending has no storage for the message any more.
        _ = LAST_ERROR.try_with(|last| last.replace(c_text(message.trim_start_matches("error: "))));
        code
    })
}

#[cfg(test)]
mod tests {
    use super::{BtCode, LAST_ERROR, guarded};

    #[test]
    fn panic_becomes_a_code_and_a_message() {
        assert_eq!(guarded(|| panic!("a\0b")), BtCode::BtErrorPanic);
        assert_eq!(LAST_ERROR.take().to_str(), Ok("btlab has panicked: a\u{fffd}b"));
    }
}
