//! Functions that describe a tree in code, one for each kind of node.
//!
//! Nest the calls, and pass the result to [`Tree::new`](crate::Tree::new). `N` is the game's [node
//! type](crate::Game::Node).
//!
//! ```
//! use std::time::Duration;
//! use bt_runtime::build::{action, condition, cooldown, selector, sequence};
//!
//! let attack = sequence([condition("in_range"), action("shoot")]);
//! let root = selector([cooldown(Duration::from_secs(2), attack), action("patrol")]);
//! assert_eq!(bt_runtime::Tree::new(root)?.size(), 6);
//! # Ok::<(), bt_runtime::TreeError>(())
//! ```
//!
//! Unless its description says otherwise, a node is running for as long as its child is.

use alloc::vec::Vec;
use core::time::Duration;

use crate::kind::{Kind, Shape};
use crate::{Abort, Count};

/// A node and all its descendants, not yet checked or compiled. [`Tree::new`](crate::Tree::new)
/// does both.
#[derive(Clone, Debug)]
#[must_use]
pub struct Branch<N> {
    // A flat list in depth-first order, so that a very deep tree cannot overflow the stack before
    // its depth is checked.
    pub(crate) nodes: Vec<(Shape, Option<N>)>,
}

impl<N> Branch<N> {
    /// Converts each of the game's nodes to another type, depth first. It stops at the first error.
    pub fn try_map<M, E>(self, mut convert: impl FnMut(N) -> Result<M, E>) -> Result<Branch<M>, E> {
        let each = |(shape, node): (_, Option<N>)| Ok((shape, node.map(&mut convert).transpose()?));
        Ok(Branch { nodes: self.nodes.into_iter().map(each).collect::<Result<_, E>>()? })
    }
}

fn branch<N>(kind: Kind, call: Option<N>, under: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    let mut nodes = alloc::vec![(Shape { kind, children: 0, weight: 1.0 }, call)];
    for child in under {
        nodes[0].0.children += 1;
        nodes.extend(child.nodes);
    }
    Branch { nodes }
}

fn micros(time: Duration) -> u64 {
    u64::try_from(time.as_micros()).unwrap_or(u64::MAX)
}

/// Runs one of the game's actions. The engine calls [`enter`](crate::Game::enter), then
/// [`tick`](crate::Game::tick) on each tick until it returns success or failure, and then
/// [`exit`](crate::Game::exit).
pub fn action<N>(action: N) -> Branch<N> {
    branch(Kind::Action, Some(action), [])
}

/// Evaluates one of the game's conditions. Succeeds if [`check`](crate::Game::check) returns
/// `true`, and fails otherwise.
pub fn condition<N>(condition: N) -> Branch<N> {
    branch(Kind::Condition, Some(condition), [])
}

/// Succeeds at once.
pub fn succeed<N>() -> Branch<N> {
    branch(Kind::Constant(true), None, [])
}

/// Fails at once.
pub fn fail<N>() -> Branch<N> {
    branch(Kind::Constant(false), None, [])
}

/// Aborts every running node. The current tick returns running, and the next starts at the root.
pub fn interrupt<N>() -> Branch<N> {
    branch(Kind::Interrupt, None, [])
}

/// Keeps running until `time` has passed, and then succeeds.
pub fn wait<N>(time: Duration) -> Branch<N> {
    branch(Kind::Wait(micros(time)), None, [])
}

/// Runs its children in order, and resumes at the running child on the next tick.
///
/// Fails as soon as a child fails. Succeeds when all children have succeeded, or if it has none.
pub fn sequence<N>(children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::Sequence, None, children)
}

/// Tries its children in order, and resumes at the running child on the next tick.
///
/// Succeeds as soon as a child succeeds. Fails when all children have failed, or if it has none.
pub fn selector<N>(children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::Selector, None, children)
}

/// A [`sequence`] that starts from its first child on every tick. If an earlier child now fails or
/// keeps running, the later child that was running is aborted.
pub fn reactive_sequence<N>(children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::ReactiveSequence, None, children)
}

/// A [`selector`] that starts from its first child on every tick. If an earlier child now succeeds
/// or keeps running, the later child that was running is aborted.
pub fn reactive_selector<N>(children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::ReactiveSelector, None, children)
}

/// Ticks all its unfinished children on every tick, from left to right.
///
/// Succeeds when all children have succeeded. Fails as soon as one fails, and aborts the others.
pub fn parallel<N>(children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    parallel_until(Count::All, Count::Of(1), children)
}

/// A [`parallel`] with thresholds, which are checked after each child's tick.
///
/// Succeeds once `successes` children have succeeded. Fails once `failures` children have failed,
/// or when too few are left for it to succeed. Either result aborts the children that are still
/// running.
pub fn parallel_until<N>(
    successes: Count,
    failures: Count,
    children: impl IntoIterator<Item = Branch<N>>,
) -> Branch<N> {
    branch(Kind::Parallel { successes, failures }, None, children)
}

/// A [`selector`] that tries its children in random order. Each child has a weight above zero, and
/// a heavier child tends to be tried earlier.
pub fn random_selector<N>(children: impl IntoIterator<Item = (f32, Branch<N>)>) -> Branch<N> {
    let weighted = children.into_iter().map(|(weight, mut child)| {
        child.nodes[0].0.weight = weight;
        child
    });
    branch(Kind::RandomSelector, None, weighted)
}

/// A [`selector`] that always tries the untried child with the highest [score](crate::Game::score).
/// Ties go to the leftmost child. Scores are not evaluated again while a child is running.
pub fn utility_selector<N>(scorer: N, children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::UtilitySelector, Some(scorer), children)
}

/// Runs the child that the game [chooses](crate::Game::choose), and returns that child's status.
/// The game chooses again on every tick. If the choice changes, the old child is aborted before the
/// new one is entered.
pub fn switch<N>(chooser: N, children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::Switch, Some(chooser), children)
}

/// Runs its child if `condition` is true on entry, and fails otherwise.
///
/// With [`Abort::Own`], the guard also aborts its running child and fails as soon as the condition
/// becomes false.
///
/// With [`Abort::Lower`], the guard can interrupt branches of lower priority:
///
/// - It is *armed* while a branch to its right is running, provided that only selectors and
///   decorators lie between the guard and the selector that it shares with that branch.
/// - An armed guard *fires* when its condition changes from false to true. Firing aborts the running
///   branch and then enters the guard's child.
/// - If a guard or a cooldown above it blocks the way, it fires as soon as the way is open.
/// - Because the condition has to change, a branch that failed while its guard was true does not
///   interrupt again and again.
///
/// Guards are evaluated in tree order before the running action is ticked, until one fires. Under a
/// parallel or reactive node, each child's guards are evaluated just before that child's tick.
pub fn guard<N>(condition: N, abort: Abort, child: Branch<N>) -> Branch<N> {
    branch(Kind::Guard { negate: false, abort }, Some(condition), [child])
}

/// A [`guard`] with its condition negated.
pub fn guard_not<N>(condition: N, abort: Abort, child: Branch<N>) -> Branch<N> {
    branch(Kind::Guard { negate: true, abort }, Some(condition), [child])
}

/// Fails when its child succeeds, and succeeds when its child fails.
pub fn invert<N>(child: Branch<N>) -> Branch<N> {
    branch(Kind::Invert, None, [child])
}

/// Succeeds when its child finishes, whatever the child's result.
pub fn force_success<N>(child: Branch<N>) -> Branch<N> {
    branch(Kind::Force(true), None, [child])
}

/// Fails when its child finishes, whatever the child's result.
pub fn force_failure<N>(child: Branch<N>) -> Branch<N> {
    branch(Kind::Force(false), None, [child])
}

/// Runs its child again each time it succeeds. Succeeds after `count` passes, and fails as soon as
/// a pass fails. With `None` there is no limit on the passes.
///
/// The next pass starts in the same tick only if the finished pass began in an earlier tick.
/// Otherwise the node returns running, so a loop can never hang a frame.
pub fn repeat<N>(count: Option<u32>, child: Branch<N>) -> Branch<N> {
    branch(Kind::Repeat(count), None, [child])
}

/// Runs its child again each time it fails. Succeeds as soon as a pass succeeds, and fails after
/// `count` passes. With `None` there is no limit. Passes are spread over ticks as in [`repeat`].
pub fn retry<N>(count: Option<u32>, child: Branch<N>) -> Branch<N> {
    branch(Kind::Retry(count), None, [child])
}

/// Runs its child until it fails, and then fails too. After a success it returns running, and the
/// next pass starts on the next tick.
pub fn until_failure<N>(child: Branch<N>) -> Branch<N> {
    branch(Kind::UntilFailure, None, [child])
}

/// Runs its child and returns the child's status. Once the child has finished or been aborted, this
/// node fails without running it until `time` has passed. Those failures do not restart the timer.
pub fn cooldown<N>(time: Duration, child: Branch<N>) -> Branch<N> {
    branch(Kind::Cooldown(micros(time)), None, [child])
}

/// Runs its child and returns the child's status. Once `time` has passed since entry, it aborts the
/// child and fails. The limit is checked before the child is ticked.
pub fn time_limit<N>(time: Duration, child: Branch<N>) -> Branch<N> {
    branch(Kind::TimeLimit(micros(time)), None, [child])
}

/// Keeps running until `time` has passed, then runs its child and returns the child's status.
pub fn delay<N>(time: Duration, child: Branch<N>) -> Branch<N> {
    branch(Kind::Delay(micros(time)), None, [child])
}

/// Runs its child and returns the child's status. While the child is active, the engine calls
/// [`serve`](crate::Game::serve) before ticking it, whenever `interval` has passed since the last
/// call.
pub fn service<N>(service: N, interval: Duration, child: Branch<N>) -> Branch<N> {
    branch(Kind::Service(micros(interval)), Some(service), [child])
}

/// Runs one of the game's own decorators. It is entered and exited like an action. It can [end its
/// child early](crate::Game::supervise) and [change the child's result](crate::Game::conclude).
pub fn decorator<N>(decorator: N, child: Branch<N>) -> Branch<N> {
    branch(Kind::Decorator, Some(decorator), [child])
}
