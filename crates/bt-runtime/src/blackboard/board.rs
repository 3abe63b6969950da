//! The storage for blackboard values.

use alloc::{vec, vec::Vec};

use super::{Datum, Key, Scope, Slot, Value};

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
        T::from_value(self.read(key.into())?)
    }

    /// Sets a key. This allocates only if the key was declared after the board was created.
    #[inline]
    pub fn set<T: Datum>(&mut self, key: Key<T>, value: T) {
        self.write(key.into(), Some(value.into_value()));
    }

    /// Returns the value in a slot, as [`Game::read`](crate::Game::read) needs it.
    #[inline]
    pub fn read(&self, slot: Slot) -> Option<Value> {
        *self.values.get(self.index(slot))?
    }

    /// Sets or unsets the value in a slot, as [`Game::write`](crate::Game::write) needs it.
    #[inline]
    pub fn write(&mut self, slot: Slot, value: Option<Value>) {
        let index = self.index(slot);
        if index >= self.values.len() {
            self.values.resize(index + 1, None);
        }
        self.values[index] = value;
    }

    /// Unsets a key, and returns the value that it had.
    #[inline]
    pub fn take<T: Datum>(&mut self, key: Key<T>) -> Option<T> {
        let index = self.index(key.into());
        T::from_value(self.values.get_mut(index)?.take()?)
    }

    /// Unsets every key.
    pub fn clear(&mut self) {
        self.values.fill(None);
    }

    #[inline]
    fn index(&self, slot: Slot) -> usize {
        assert_eq!(slot.scope, self.scope, "the key belongs to another board");
        slot.index()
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
        T::from_value(self.read(key.into())?)
    }

    /// Sets a key on the board that its scope selects.
    #[inline]
    pub fn set<T: Datum>(&mut self, key: Key<T>, value: T) {
        self.board(key.scope).set(key, value);
    }

    /// Unsets a key, and returns the value that it had.
    #[inline]
    pub fn take<T: Datum>(&mut self, key: Key<T>) -> Option<T> {
        self.board(key.scope).take(key)
    }

    /// Returns the value in a slot of either board.
    #[inline]
    pub fn read(&self, slot: Slot) -> Option<Value> {
        if slot.scope == Scope::Agent { self.agent.read(slot) } else { self.squad.read(slot) }
    }

    /// Sets or unsets the value in a slot of either board.
    #[inline]
    pub fn write(&mut self, slot: Slot, value: Option<Value>) {
        self.board(slot.scope).write(slot, value);
    }

    #[inline]
    fn board(&mut self, scope: Scope) -> &mut Board {
        if scope == Scope::Agent { self.agent } else { self.squad }
    }
}
