//! The storage for blackboard values.

use alloc::{vec, vec::Vec};

use super::{Datum, Key, Scope, Value};

/// Stores the values of one agent or of one squad. Create it with
/// [`Schema::board`](super::Schema::board). The `serde` feature makes it serializable.
///
/// Its methods panic on a key of the other [`Scope`]. A [`Blackboard`] accepts keys of both scopes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Board {
    scope: Scope,
    values: Vec<Option<Value>>,
}

impl Board {
    pub(super) fn new(scope: Scope, slots: usize) -> Self {
        Self { scope, values: vec![None; slots] }
    }

    /// Returns a key's value, or `None` if the key is not set.
    #[inline]
    pub fn get<T: Datum>(&self, key: Key<T>) -> Option<T> {
        T::from_value((*self.values.get(self.slot(key))?)?)
    }

    /// Sets a key. This allocates only if the key was declared after the board was created.
    #[inline]
    pub fn set<T: Datum>(&mut self, key: Key<T>, value: T) {
        let slot = self.slot(key);
        if slot >= self.values.len() {
            self.values.resize(slot + 1, None);
        }
        self.values[slot] = Some(value.into_value());
    }

    /// Unsets a key, and returns the value that it had.
    #[inline]
    pub fn take<T: Datum>(&mut self, key: Key<T>) -> Option<T> {
        let slot = self.slot(key);
        T::from_value(self.values.get_mut(slot)?.take()?)
    }

    /// Unsets every key.
    pub fn clear(&mut self) {
        self.values.fill(None);
    }

    #[inline]
    fn slot<T>(&self, key: Key<T>) -> usize {
        assert_eq!(key.scope, self.scope, "the key belongs to another board");
        key.slot as usize
    }
}

/// Borrows an agent's board and its squad's board for one tick, and sends each key to the right
/// one. To tick agents on several threads, keep each squad on one thread.
#[derive(Debug)]
pub struct Blackboard<'a> {
    agent: &'a mut Board,
    squad: &'a mut Board,
}

impl<'a> Blackboard<'a> {
    /// Joins an agent's board and a squad's, given in either order.
    ///
    /// # Panics
    /// If both boards have the same scope.
    pub fn new(agent: &'a mut Board, squad: &'a mut Board) -> Self {
        assert_ne!(agent.scope, squad.scope, "one board must be an agent's, and one a squad's");
        if agent.scope == Scope::Agent {
            Self { agent, squad }
        } else {
            Self { agent: squad, squad: agent }
        }
    }

    /// Returns a key's value, or `None` if the key is not set.
    #[inline]
    pub fn get<T: Datum>(&self, key: Key<T>) -> Option<T> {
        if key.scope == Scope::Agent { self.agent.get(key) } else { self.squad.get(key) }
    }

    /// Sets a key on the board that its scope selects.
    #[inline]
    pub fn set<T: Datum>(&mut self, key: Key<T>, value: T) {
        self.board(key).set(key, value);
    }

    /// Unsets a key, and returns the value that it had.
    #[inline]
    pub fn take<T: Datum>(&mut self, key: Key<T>) -> Option<T> {
        self.board(key).take(key)
    }

    #[inline]
    fn board<T>(&mut self, key: Key<T>) -> &mut Board {
        if key.scope == Scope::Agent { self.agent } else { self.squad }
    }
}
