//! Blackboards, for the keys that a game has no place of its own for.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::sync::{Mutex, PoisonError};

use crate::code::{BtCode, Fault, guarded};
use crate::handles::Handles;
use crate::pointers::{give, list, null, text};
use crate::saved::Format;

/// A handle to values by name, for one NPC or for a squad. Any thread and any callback may use it. The built-in nodes reach it
/// where the callbacks `read_key` and `write_key` pass a key on to it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BtBlackboard {
    /// Opaque.
    pub id: u64,
}

/// A key that is unset keeps its entry, so that only its first value allocates.
type Values = BTreeMap<String, Option<[f64; MOST_NUMBERS]>>;

const MOST_NUMBERS: usize = 3;
const SAVED: Format = Format { name: "blackboard", mark: b"btkeys", version: 1 };

static BLACKBOARDS: Handles<Mutex<Values>> = Handles::new("blackboard");

fn with<R>(
    handle: BtBlackboard,
    work: impl FnOnce(&mut Values) -> Result<R, Fault>,
) -> Result<R, Fault> {
    work(&mut BLACKBOARDS.get(handle.id)?.lock().unwrap_or_else(PoisonError::into_inner))
}

fn check_count(count: usize) -> Result<(), Fault> {
    if count > MOST_NUMBERS {
        return Err(Fault::input(format!(
            "`count` is {count}, and a value has at most {MOST_NUMBERS} numbers"
        )));
    }
    Ok(())
}

/// Makes a blackboard on which no key is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_blackboard_new(blackboard: *mut BtBlackboard) -> BtCode {
    let add = || Ok(BtBlackboard { id: BLACKBOARDS.add(Mutex::default()) });
    unsafe { give(blackboard, "blackboard", add) }
}

/// Sets a key to a value of `count` numbers, at most three, in the form that `read_key` describes. A `count` of 0 unsets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_blackboard_set(
    blackboard: BtBlackboard,
    key: *const c_char,
    value: *const f64,
    count: usize,
) -> BtCode {
    let set = |values: &mut Values| {
        check_count(count)?;
        let (key, mut numbers) = (unsafe { text(key, "key") }?, [0.0; MOST_NUMBERS]);
        numbers[..count].copy_from_slice(unsafe { list(value, count, "value") }?);
        let value = Some(numbers).filter(|_| count > 0);
        match values.get_mut(key) {
            Some(entry) => *entry = value,
            None => _ = values.insert(key.to_owned(), value),
        }
        Ok(())
    };
    guarded(|| with(blackboard, set))
}

/// Says whether a key is set. If it is, its first `count` numbers are written to `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_blackboard_get(
    blackboard: BtBlackboard,
    key: *const c_char,
    value: *mut f64,
    count: usize,
    is_set: *mut i32,
) -> BtCode {
    let get = |values: &mut Values| {
        check_count(count)?;
        if count > 0 && value.is_null() {
            return Err(null("value"));
        }
        let Some(Some(numbers)) = values.get(unsafe { text(key, "key") }?) else { return Ok(0) };
        (0..count).for_each(|index| unsafe { value.add(index).write(numbers[index]) });
        Ok(1)
    };
    unsafe { give(is_set, "is_set", || with(blackboard, get)) }
}

/// Writes all keys for a saved game, in the way of `bt_agent_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_blackboard_save(
    blackboard: BtBlackboard,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> BtCode {
    let save = |values: &mut Values| unsafe {
        SAVED.write(&(SAVED.version, values), buffer, capacity, length)
    };
    guarded(|| with(blackboard, save))
}

/// Replaces all keys with those that were saved. If the bytes do not fit, nothing changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_blackboard_load(
    blackboard: BtBlackboard,
    bytes: *const u8,
    length: usize,
) -> BtCode {
    let load = |values: &mut Values| {
        (_, *values) = unsafe { SAVED.read::<(u32, Values)>(bytes, length) }?;
        Ok(())
    };
    guarded(|| with(blackboard, load))
}

/// Frees a blackboard.
#[unsafe(no_mangle)]
pub extern "C" fn bt_blackboard_free(blackboard: BtBlackboard) -> BtCode {
    guarded(|| BLACKBOARDS.remove(blackboard.id).map(drop))
}
