//! Checks what a caller points to. Each function needs its pointer to be null or valid.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::code::{BtCode, Fault};

pub(crate) fn null(name: &str) -> Fault {
    Fault(BtCode::BtErrorNull, format!("`{name}` is null"))
}

/// Where a result goes. Take it before any work, so that none is done in vain.
pub(crate) unsafe fn place<'a, T>(
    pointer: *mut T,
    name: &str,
) -> Result<&'a mut MaybeUninit<T>, Fault> {
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }.ok_or_else(|| null(name))
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Fault> {
    let pointer = Some(pointer).filter(|own| !own.is_null()).ok_or_else(|| null(name))?;
    unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .map_err(|_| Fault::input(format!("`{name}` is not UTF-8")))
}

/// An empty one may be null.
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
    all.map(|(index, &own)| unsafe { text(own, &format!("{name}[{index}]")) }.map(str::to_owned))
        .collect()
}
