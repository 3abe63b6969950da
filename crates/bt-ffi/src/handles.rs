//! The objects behind handles. An id is never given out twice, so a stale one finds nothing.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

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

pub(crate) fn poisoned() -> Fault {
    Fault(BtCode::BtErrorPanic, "an earlier call on this handle has panicked".to_owned())
}
