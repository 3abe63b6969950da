//! Names, and the slots that they stand for.

use alloc::{string::String, vec::Vec};
use core::fmt;
use core::marker::PhantomData;

use super::{Board, Datum, Type};

/// Who shares a key's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Scope {
    /// Each agent has its own.
    Agent,
    /// The agents of a squad share it.
    Squad,
}

/// A slot that holds a `T`, or nothing.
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

// A snapshot recognises its tree by text like this, so it must stay as it is.
impl<T> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}#{}", self.scope, self.slot)
    }
}

/// Why a name gives no key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyError {
    /// The name has not been declared.
    Unknown(String),
    /// The name has been declared before.
    Taken(String),
    /// The key was asked for as another type than it has.
    #[non_exhaustive]
    WrongType {
        /// The key's name.
        name: String,
        /// The type that it was declared with.
        has: Type,
        /// The type that it was asked for as.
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

/// The keys of a game.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    keys: Vec<(String, Type, Scope)>,
}

impl Schema {
    /// No keys yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a key. Stored boards stay valid as long as new keys are declared last.
    pub fn declare<T: Datum>(&mut self, name: &str, scope: Scope) -> Result<Key<T>, KeyError> {
        if self.keys.iter().any(|(own, ..)| own == name) {
            return Err(KeyError::Taken(name.into()));
        }
        self.keys.push((name.into(), T::TYPE, scope));
        self.key(name)
    }

    /// The key of a name, which must have been declared with the same [`Type`].
    pub fn key<T: Datum>(&self, name: &str) -> Result<Key<T>, KeyError> {
        let index = self.keys.iter().position(|(own, ..)| own == name);
        let index = index.ok_or_else(|| KeyError::Unknown(name.into()))?;
        let (_, has, scope) = self.keys[index];
        if has != T::TYPE {
            return Err(KeyError::WrongType { name: name.into(), has, wanted: T::TYPE });
        }
        Ok(Key { scope, slot: slots(&self.keys[..index], scope) as u32, datum: PhantomData })
    }

    /// The name, type and scope of each key.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = (&str, Type, Scope)> {
        self.keys.iter().map(|(name, kind, scope)| (name.as_str(), *kind, *scope))
    }

    /// A board for one agent or one squad, with nothing set.
    pub fn board(&self, scope: Scope) -> Board {
        Board::new(scope, slots(&self.keys, scope))
    }
}

fn slots(keys: &[(String, Type, Scope)], scope: Scope) -> usize {
    keys.iter().filter(|key| key.2 == scope).count()
}
