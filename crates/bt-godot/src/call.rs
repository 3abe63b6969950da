//! Calls a method of a script, and finds out whether that has gone wrong.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use godot::prelude::*;
use godot::sys;

/// The most arguments that a node's method can take.
pub(crate) const MAX_ARGUMENTS: usize = 16;

/// A method with a script error returns as if it had ended, so only Godot's log tells of the error.
static SCRIPT_ERRORS: AtomicU32 = AtomicU32::new(0);
static LAST_SCRIPT_ERROR: Mutex<String> = Mutex::new(String::new());

pub(crate) fn note_script_error(text: String) {
    *LAST_SCRIPT_ERROR.lock().unwrap_or_else(PoisonError::into_inner) = text;
    SCRIPT_ERRORS.fetch_add(1, Ordering::Relaxed);
}

/// The object whose methods and variables a tree uses. It may be freed at any time.
pub(crate) struct Actor {
    node: Gd<Node>,
    variant: Variant,
}

impl Actor {
    pub(crate) fn new(node: Gd<Node>) -> Self {
        Self { variant: node.to_variant(), node }
    }

    /// The errors here are worded to follow the name of a node.
    pub(crate) fn node(&mut self) -> Result<&mut Gd<Node>, String> {
        if self.node.is_instance_valid() {
            Ok(&mut self.node)
        } else {
            Err("cannot run, because the actor has been freed".to_owned())
        }
    }

    /// `Variant::call` panics if the method is missing, and `Object::try_call` takes twice as long.
    #[allow(unsafe_code)]
    pub(crate) fn call(
        &mut self,
        method: &StringName,
        arguments: &[Variant],
    ) -> Result<Variant, String> {
        self.node()?;
        let mut pointers = [std::ptr::null(); MAX_ARGUMENTS];
        let count =
            pointers.iter_mut().zip(arguments).map(|(at, value)| *at = value.var_sys()).count();
        let (mut error, earlier_errors) =
            (sys::default_call_error(), SCRIPT_ERRORS.load(Ordering::Relaxed));
        // SAFETY: the object is alive, the first `count` pointers are to live variants, and Godot always writes the result.
        let result = unsafe {
            Variant::new_with_var_uninit(|result| {
                let (object, method) = (self.variant.var_sys_mut(), method.string_sys());
                sys::interface_fn!(variant_call)(
                    object,
                    method,
                    pointers.as_ptr(),
                    count as i64,
                    result,
                    &raw mut error,
                );
            })
        };
        if error.error != sys::GDEXTENSION_CALL_OK {
            Err(format!(
                "cannot run, because the actor no longer has a method `{method}` with these arguments"
            ))
        } else if SCRIPT_ERRORS.load(Ordering::Relaxed) != earlier_errors {
            Err(format!(
                "has a script error: {}",
                LAST_SCRIPT_ERROR.lock().unwrap_or_else(PoisonError::into_inner)
            ))
        } else if result.get_type() == VariantType::OBJECT {
            Err(format!(
                "uses `await` in `{method}`. Return `Bt.Status.RUNNING`, and look again in the next tick"
            ))
        } else {
            Ok(result)
        }
    }
}
