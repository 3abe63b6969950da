//! The objects behind handles. An id is never given out twice, so a stale one finds nothing.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, TryLockError};

use crate::code::{BtCode, Fault};

/// All kinds of handles share this counter, so a handle of another kind finds nothing either.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

/// The objects of one kind. The lock is held only for a look-up, and never during a callback.
pub(crate) struct Handles<T> {
    kind: &'static str,
    objects: RwLock<BTreeMap<u64, Arc<T>>>,
}

impl<T> Handles<T> {
    pub(crate) const fn new(kind: &'static str) -> Self {
        Self { kind, objects: RwLock::new(BTreeMap::new()) }
    }

    pub(crate) fn add(&self, object: T) -> u64 {
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        self.objects.write().unwrap_or_else(PoisonError::into_inner).insert(id, Arc::new(object));
        id
    }

    pub(crate) fn get(&self, id: u64) -> Result<Arc<T>, Fault> {
        let objects = self.objects.read().unwrap_or_else(PoisonError::into_inner);
        objects.get(&id).cloned().ok_or_else(|| self.stale())
    }

    pub(crate) fn remove(&self, id: u64) -> Result<Arc<T>, Fault> {
        let mut objects = self.objects.write().unwrap_or_else(PoisonError::into_inner);
        objects.remove(&id).ok_or_else(|| self.stale())
    }

    pub(crate) fn stale(&self) -> Fault {
        let message = format!("the {} has been freed, or its handle is not valid", self.kind);
        Fault(BtCode::BtErrorStale, message)
    }
}

/// Objects that call the game. One becomes `None` when it is freed, in case another thread has looked it up just before.
impl<T> Handles<Mutex<Option<T>>> {
    pub(crate) fn with_locked<R>(
        &self,
        id: u64,
        work: impl FnOnce(&mut T) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        let shared = self.get(id)?;
        work(self.lock(&shared)?.as_mut().ok_or_else(|| self.stale())?)
    }

    /// Frees an object after a `last` call, which one that has panicked does not get.
    pub(crate) fn free_locked(&self, id: u64, last: impl FnOnce(&mut T)) -> Result<(), Fault> {
        let shared = self.get(id)?;
        let mut held = match self.lock(&shared) {
            Err(Fault(BtCode::BtErrorPanic, _)) => return self.remove(id).map(drop),
            other => other?,
        };
        if let Some(mut freed) = held.take() {
            last(&mut freed);
        }
        self.remove(id).map(drop)
    }

    /// It does not wait, because a callback that called its own agent would otherwise wait forever.
    fn lock<'a>(&self, object: &'a Mutex<Option<T>>) -> Result<MutexGuard<'a, Option<T>>, Fault> {
        object.try_lock().map_err(|error| match error {
            TryLockError::Poisoned(_) => poisoned(),
            TryLockError::WouldBlock => {
                let message = format!(
                    "the {} is in a call already, and a callback cannot re-enter it",
                    self.kind
                );
                Fault(BtCode::BtErrorBusy, message)
            }
        })
    }
}

pub(crate) fn poisoned() -> Fault {
    Fault(BtCode::BtErrorPanic, "an earlier call on this handle has panicked".to_owned())
}
