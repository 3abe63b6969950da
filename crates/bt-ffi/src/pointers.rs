//! Checks the pointers that a caller passes. Each function requires that its pointer is null or
//! valid.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::code::{BtCode, Fault, guarded};

pub(crate) fn null(name: &str) -> Fault {
    Fault(BtCode::BtErrorNull, format!("`{name}` is null"))
}

/// Checks the pointer that a result is written to. Call it before any work, so that no work is done
/// in vain.
pub(crate) unsafe fn place<'a, T>(
    pointer: *mut T,
    name: &str,
) -> Result<&'a mut MaybeUninit<T>, Fault> {
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }.ok_or_else(|| null(name))
}

/// The body of a function that writes one result to `pointer`.
pub(crate) unsafe fn give<T>(
    pointer: *mut T,
    name: &str,
    make: impl FnOnce() -> Result<T, Fault>,
) -> BtCode {
    guarded(|| {
        unsafe { place(pointer, name) }?.write(make()?);
        Ok(())
    })
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Fault> {
    if pointer.is_null() {
        return Err(null(name));
    }
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| Fault::input(format!("`{name}` is not UTF-8")))
}

/// Reads an array, whose pointer may be null if it is empty.
pub(crate) unsafe fn list<'a, T>(
    pointer: *const T,
    count: usize,
    name: &str,
) -> Result<&'a [T], Fault> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null(name)),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Fault::input(format!("`{name}` cannot be {count} long")))
        }
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}

pub(crate) unsafe fn texts(
    pointer: *const *const c_char,
    count: usize,
    name: &str,
) -> Result<Vec<String>, Fault> {
    let all = unsafe { list(pointer, count, name) }?.iter().enumerate();
    all.map(|(index, &item)| unsafe { text(item, &format!("{name}[{index}]")) }.map(str::to_owned))
        .collect()
}
