//! The mutable state of one agent.

use alloc::{boxed::Box, vec};

use crate::layout::{Layout, Span, Step};

/// How many lower guards have their spent bit stored inline instead of on the heap.
pub(crate) const INLINE_GUARDS: u32 = u32::BITS;

/// An agent's state. A typical tree needs only the inline fields, so many agents fit in the CPU
/// cache.
#[derive(Clone, Debug)]
pub(crate) struct State<M> {
    /// Where the root lane stopped.
    pub root: Step,
    /// One bit for each lower guard, set while the guard is spent and must not fire.
    spent: u32,
    memory: M,
    overflow: Option<Box<Overflow<M>>>,
}

#[derive(Clone, Debug)]
struct Overflow<M> {
    /// Deadlines, counters, choices and lanes.
    words: Box<[u64]>,
    memories: Box<[M]>,
    spent: Box<[bool]>,
}

impl<M: Default> State<M> {
    pub(crate) fn new(layout: &Layout) -> Self {
        let memories = layout.memories.saturating_sub(1);
        let guards = layout.nodes[0].guards.end.saturating_sub(INLINE_GUARDS);
        let overflow = (layout.words + memories + guards > 0).then(|| {
            Box::new(Overflow {
                words: vec![0; layout.words as usize].into(),
                memories: (0..memories).map(|_| M::default()).collect(),
                spent: vec![false; guards as usize].into(),
            })
        });
        Self { root: Step::IDLE, spent: 0, memory: M::default(), overflow }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.overflow.as_deref().map_or(0, |overflow @ Overflow { words, memories, spent }| {
            size_of_val(overflow) + size_of_val(&**words) + size_of_val(&**memories) + spent.len()
        })
    }

    /// Clears the timers. The agent must have no running nodes.
    pub(crate) fn clear(&mut self) {
        if let Some(overflow) = &mut self.overflow {
            overflow.words.fill(0);
        }
    }

    #[inline]
    fn overflow(&mut self) -> &mut Overflow<M> {
        self.overflow.as_mut().expect("the state was sized for this layout")
    }

    #[inline]
    pub(crate) fn word(&mut self, slot: u32) -> &mut u64 {
        &mut self.overflow().words[slot as usize]
    }

    pub(crate) fn read_word(&self, slot: u32) -> u64 {
        self.overflow.as_ref().map_or(0, |overflow| overflow.words[slot as usize])
    }

    pub(crate) fn read_memory(&self, slot: u32) -> &M {
        match (&self.overflow, slot.checked_sub(1)) {
            (Some(overflow), Some(index)) => &overflow.memories[index as usize],
            _ => &self.memory,
        }
    }

    #[inline]
    pub(crate) fn memory(&mut self, slot: u32) -> &mut M {
        // If the memory type is empty, all slots are the same and this test is compiled away.
        if slot == 0 || size_of::<M>() == 0 {
            &mut self.memory
        } else {
            &mut self.overflow().memories[slot as usize - 1]
        }
    }

    /// Returns the spent bits of the first [`INLINE_GUARDS`] lower guards.
    #[inline]
    pub(crate) fn spent_bits(&self) -> u32 {
        self.spent
    }

    #[inline]
    pub(crate) fn is_spent(&self, guard: u32) -> bool {
        match guard.checked_sub(INLINE_GUARDS) {
            None => self.spent >> guard & 1 == 1,
            Some(index) => {
                self.overflow.as_ref().is_some_and(|overflow| overflow.spent[index as usize])
            }
        }
    }

    #[inline]
    pub(crate) fn set_spent(&mut self, guard: u32, spent: bool) {
        match guard.checked_sub(INLINE_GUARDS) {
            None => self.spent = self.spent & !(1 << guard) | u32::from(spent) << guard,
            Some(index) => self.overflow().spent[index as usize] = spent,
        }
    }

    /// Clears the spent bits of a range of lower guards.
    #[inline]
    pub(crate) fn forget(&mut self, guards: Span) {
        let below = |guard: u32| ((1u64 << guard.min(INLINE_GUARDS)) - 1) as u32;
        self.spent &= below(guards.start) | !below(guards.end);
        if guards.end > INLINE_GUARDS {
            let start = guards.start.saturating_sub(INLINE_GUARDS) as usize;
            self.overflow().spent[start..(guards.end - INLINE_GUARDS) as usize].fill(false);
        }
    }
}
