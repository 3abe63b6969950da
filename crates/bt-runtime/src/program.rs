//! The data that a typical tick reads: one compact instruction for each node, with the game's node
//! stored inline.

use alloc::{boxed::Box, vec::Vec};

use crate::kind::Kind;
use crate::layout::{Layout, Node, Span, Step, Watch};
use crate::state::INLINE_GUARDS;

pub(crate) struct Program<N> {
    /// One instruction for each node.
    pub ops: Box<[Op<N>]>,
    /// The guards that can abort, in the order of [`Watches::all`](crate::layout::Watches).
    pub sentries: Box<[Sentry<N>]>,
    /// The conditions, and the guards that abort nothing, in depth-first order.
    pub tests: Box<[Test<N>]>,
    /// The rest of the tree's data, which only the slower paths read.
    pub layout: Layout,
    /// The hash by which snapshots identify the tree, if it was given an identity.
    pub identity: Option<u64>,
}

pub(crate) struct Op<N> {
    pub code: Code<N>,
    /// The next step after false or failure (index 0), and after true or success (index 1).
    pub next: [Step; 2],
    /// The guards to evaluate before a plain action resumes.
    pub sentries: Span,
    pub memory: u32,
}

#[repr(u8)] // A plain tag can be tested with one comparison.
pub(crate) enum Code<N> {
    /// An index into [`Program::tests`].
    Test(u32),
    /// An action whose only watches are guards. The inlined tick handles these.
    PlainAction(N),
    Action(N),
    /// A guard that can abort, as an index into [`Program::sentries`].
    Sentry(u32),
    /// Any other node.
    Control(Option<N>),
}

/// A condition, or a guard that aborts nothing. Where one leads to the next, the engine walks along the array, and need not
/// wait for each step to be loaded.
pub(crate) struct Test<N> {
    pub call: N,
    /// The answer that leads to the next test of the array: 0 for false, 1 for true and 2 for neither.
    pub goes_on: u8,
    pub next: [Step; 2],
}

/// A guard that is evaluated on every tick. While its condition has the expected result, the engine
/// has nothing more to do for it.
pub(crate) struct Sentry<N> {
    pub call: N,
    /// The index of its [`Watch`].
    pub watch: u32,
    mask: u32,
    true_when: u32,
}

impl<N> Sentry<N> {
    /// A lower guard is expected to repeat its last result. Any other guard is expected to stay
    /// true.
    fn new(call: N, index: u32, watch: &Watch) -> Self {
        let mask = u32::from(watch.abort.lower()).unbounded_shl(watch.guard);
        let true_when = if watch.negate { u32::from(mask == 0) } else { mask };
        Self { call, watch: index, mask, true_when }
    }

    /// Returns the expected result of the condition, given the agent's spent bits.
    #[inline(always)]
    pub(crate) fn expects(&self, spent: u32) -> bool {
        spent & self.mask == self.true_when
    }
}

impl<N> Program<N> {
    /// `calls` holds the game's node, if any, for each node of the layout.
    pub(crate) fn new(layout: Layout, mut calls: Vec<Option<N>>) -> Self {
        let mut sentries = Vec::new();
        let mut sentry_of = alloc::vec![None; calls.len()];
        // For each watch, the number of sentries before it.
        let mut before = Vec::new();
        for (index, watch) in (0..).zip(&layout.watches.all) {
            before.push(sentries.len() as u32);
            if let Some(call) = calls[watch.node as usize].take_if(|_| watch.is_guard()) {
                sentry_of[watch.node as usize] = Some(sentries.len() as u32);
                sentries.push(Sentry::new(call, index, watch));
            }
        }
        before.push(sentries.len() as u32);

        let mut tests: Vec<Test<N>> = Vec::new();
        let ops = (0..).zip(&layout.nodes).zip(calls).map(|((index, node), call)| {
            let code = match (node.kind, call, sentry_of[index as usize]) {
                (_, _, Some(sentry)) => Code::Sentry(sentry),
                (Kind::Condition | Kind::Guard { .. }, Some(call), _) => {
                    if let Some(last) = tests.last_mut() {
                        let leading = last.next.iter().position(|&step| step == Step(index));
                        last.goes_on = leading.map_or(last.goes_on, |answer| answer as u8);
                    }
                    tests.push(Test { call, goes_on: 2, next: next(node) });
                    Code::Test(tests.len() as u32 - 1)
                }
                (Kind::Action, Some(call), _) if is_plain(&layout, index) => {
                    Code::PlainAction(call)
                }
                (Kind::Action, Some(call), _) => Code::Action(call),
                (_, call, _) => Code::Control(call),
            };
            let Span { start, end } = node.watches.last;
            let sentries = Span { start: before[start as usize], end: before[end as usize] };
            Op { code, next: next(node), sentries, memory: node.memory }
        });
        Self {
            ops: ops.collect(),
            sentries: sentries.into(),
            tests: tests.into(),
            layout,
            identity: None,
        }
    }

    /// Returns the game's node at an index, if the node there calls the game.
    #[inline]
    pub(crate) fn call(&self, index: u32) -> Option<&N> {
        match &self.ops[index as usize].code {
            Code::PlainAction(call) | Code::Action(call) => Some(call),
            Code::Test(test) => Some(&self.tests[*test as usize].call),
            Code::Sentry(sentry) => Some(&self.sentries[*sentry as usize].call),
            Code::Control(call) => call.as_ref(),
        }
    }
}

fn next(node: &Node) -> [Step; 2] {
    match node.kind {
        Kind::Guard { negate: false, .. } => [node.onward[0], node.inward],
        Kind::Guard { negate: true, .. } => [node.inward, node.onward[0]],
        _ => node.onward,
    }
}

/// Whether a node's watch list is one short slice of guards that must all be evaluated.
fn is_plain(layout: &Layout, index: u32) -> bool {
    const MOST: usize = 2 * INLINE_GUARDS as usize;
    let list = layout.node(index).watches;
    let watches = list.last.of(&layout.watches.all);
    let is_simple = |watch: &Watch| {
        watch.is_asked_at(index)
            && watch.guard < INLINE_GUARDS
            && layout.access(watch.node).is_none()
    };
    list.earlier.is_empty() && watches.len() <= MOST && watches.iter().all(is_simple)
}
