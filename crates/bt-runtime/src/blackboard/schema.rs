//! Maps the names of blackboard keys to typed slots.

use alloc::{string::String, vec::Vec};
use core::fmt;
use core::marker::PhantomData;

use super::{Board, Datum, Type};

/// Who shares a key's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Scope {
    /// Each agent has its own value.
    Agent,
    /// All agents of a squad share one value.
    Squad,
}

/// The place of a key's value, whatever its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub(super) scope: Scope,
    index: u32,
}

impl Slot {
    /// The slot of the key that has `index` keys of the same scope declared before it.
    pub fn new(scope: Scope, index: u32) -> Self {
        Self { scope, index }
    }

    /// The number of keys of the same scope that were declared before this one.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

impl<T> From<Key<T>> for Slot {
    fn from(key: Key<T>) -> Self {
        Self::new(key.scope, key.slot)
    }
}

/// A handle to a blackboard entry of type `T`. Get one from a [`Schema`].
pub struct Key<T> {
    pub(super) scope: Scope,
    pub(super) slot: u32,
    datum: PhantomData<fn(T) -> T>,
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> PartialEq for Key<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.scope, self.slot) == (other.scope, other.slot)
    }
}

impl<T> Eq for Key<T> {}

// A snapshot can identify its tree by the `Debug` text of the game's nodes, which may contain keys.
// Changing this text would invalidate stored snapshots.
impl<T> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}#{}", self.scope, self.slot)
    }
}

/// Why a key could not be declared or looked up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyError {
    /// The name has not been declared.
    Unknown(String),
    /// The name has already been declared.
    Taken(String),
    /// The key was looked up with a different type than it was declared with.
    #[non_exhaustive]
    WrongType {
        /// The key's name.
        name: String,
        /// The type that it was declared with.
        has: Type,
        /// The type that it was looked up with.
        wanted: Type,
    },
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(name) => write!(f, "the blackboard has no key `{name}`"),
            Self::Taken(name) => write!(f, "the blackboard already has a key `{name}`"),
            Self::WrongType { name, has, wanted } => {
                write!(f, "the key `{name}` has the type {has:?}, not {wanted:?}")
            }
        }
    }
}

impl core::error::Error for KeyError {}

#[cfg(feature = "diagnostic")]
impl From<KeyError> for bt_files::Diagnostic {
    fn from(error: KeyError) -> Self {
        Self::error(alloc::format!("{error}"))
    }
}

/// Declares a game's blackboard keys, and creates boards to hold their values. The [module's
/// documentation](super) has an example.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    keys: Vec<(String, Type, Scope)>,
}

impl Schema {
    /// Creates a schema with no keys.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares a key. Stored boards stay valid as long as new keys are declared after the old
    /// ones.
    pub fn declare<T: Datum>(&mut self, name: &str, scope: Scope) -> Result<Key<T>, KeyError> {
        self.declare_slot(name, T::TYPE, scope)?;
        self.key(name)
    }

    /// Like [`declare`](Self::declare), for a type that is known only at run time.
    pub fn declare_slot(&mut self, name: &str, kind: Type, scope: Scope) -> Result<Slot, KeyError> {
        if self.keys.iter().any(|(declared, ..)| declared == name) {
            return Err(KeyError::Taken(name.into()));
        }
        self.keys.push((name.into(), kind, scope));
        self.slot(name, kind)
    }

    /// Looks up a key by name. `T` must have the [`Type`] that the key was declared with.
    pub fn key<T: Datum>(&self, name: &str) -> Result<Key<T>, KeyError> {
        let Slot { scope, index } = self.slot(name, T::TYPE)?;
        Ok(Key { scope, slot: index, datum: PhantomData })
    }

    /// Like [`key`](Self::key), for a type that is known only at run time.
    pub fn slot(&self, name: &str, wanted: Type) -> Result<Slot, KeyError> {
        let index = self.keys.iter().position(|(declared, ..)| declared == name);
        let index = index.ok_or_else(|| KeyError::Unknown(name.into()))?;
        let (_, has, scope) = self.keys[index];
        if has != wanted {
            return Err(KeyError::WrongType { name: name.into(), has, wanted });
        }
        Ok(Slot::new(scope, slots(&self.keys[..index], scope) as u32))
    }

    /// Creates an empty board for one agent or one squad.
    pub fn board(&self, scope: Scope) -> Board {
        Board::new(scope, slots(&self.keys, scope))
    }
}

fn slots(keys: &[(String, Type, Scope)], scope: Scope) -> usize {
    keys.iter().filter(|key| key.2 == scope).count()
}
