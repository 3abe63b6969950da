//! The nodes that use the blackboard.

use alloc::boxed::Box;

use super::{Branch, branch};
use crate::Abort;
use crate::blackboard::{Access, BoundKey, Operand, Verb};
use crate::kind::Kind;

impl<N> Branch<N> {
    /// Makes the branch's root take its time, its count or its chance from a key, by an [`Access::amount`]. The root must
    /// have been built with such a number, which no longer counts.
    ///
    /// The key is read on entry, and by a cooldown or a service whenever its timer starts. If it is not set then, the
    /// node fails, and such a timer takes no time.
    pub fn with_amount(self, amount: Access) -> Self {
        self.with_access(amount)
    }

    fn with_access(mut self, access: Access) -> Self {
        (self.nodes[0].shape.has_access, self.nodes[0].access) = (true, Some(Box::new(access)));
        self
    }
}

/// Succeeds if a [comparison](Access::compare) or an [`Access::is_set`] holds, and fails otherwise.
pub fn key_condition<N>(test: Access) -> Branch<N> {
    branch(Kind::Condition, None, []).with_access(test)
}

/// A [`guard`](super::guard) with such a condition, which `negate` turns into its opposite.
pub fn key_guard<N>(test: Access, negate: bool, abort: Abort, child: Branch<N>) -> Branch<N> {
    branch(Kind::Guard { negate, abort }, None, [child]).with_access(test)
}

/// Sets a key, and succeeds. It fails if the value is that of a key that is not set.
pub fn set_key<N>(key: BoundKey, value: Operand) -> Branch<N> {
    branch(Kind::Write, None, []).with_access(Access {
        verb: Verb::Set,
        key,
        operands: [value].into(),
    })
}

/// Unsets a key, and succeeds.
pub fn clear_key<N>(key: BoundKey) -> Branch<N> {
    branch(Kind::Write, None, []).with_access(Access { verb: Verb::Set, key, operands: [].into() })
}

/// A [`switch`](super::switch) that runs the child with the index of the first case that equals the key. If none does,
/// it runs the child after those, and fails if there is none.
pub fn switch_on<N>(
    key: BoundKey,
    cases: impl IntoIterator<Item = Operand>,
    children: impl IntoIterator<Item = Branch<N>>,
) -> Branch<N> {
    let access = Access { verb: Verb::Choose, key, operands: cases.into_iter().collect() };
    branch(Kind::Switch, None, children).with_access(access)
}
