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

mod keys;

use alloc::{boxed::Box, vec::Vec};
use core::time::Duration;

pub use keys::{clear_key, key_condition, key_guard, set_key, switch_on};

use crate::blackboard::Access;
use crate::kind::{Kind, Shape};
use crate::{Abort, Count, Ends};

/// A node and all its descendants, not yet checked or compiled. [`Tree::new`](crate::Tree::new)
/// does both.
#[derive(Clone, Debug)]
#[must_use]
pub struct Branch<N> {
    // A flat list in depth-first order, so that a very deep tree cannot overflow the stack before
    // its depth is checked.
    pub(crate) nodes: Vec<Part<N>>,
}

/// One node of a [`Branch`].
#[derive(Clone, Debug)]
pub(crate) struct Part<N> {
    pub shape: Shape,
    pub call: Option<N>,
    pub access: Option<Box<Access>>,
}

impl<N> Branch<N> {
    /// Converts each of the game's nodes to another type, depth first. It stops at the first error.
    pub fn try_map<M, E>(self, mut convert: impl FnMut(N) -> Result<M, E>) -> Result<Branch<M>, E> {
        let each = |Part { shape, call, access }| {
            Ok(Part { shape, call: call.map(&mut convert).transpose()?, access })
        };
        Ok(Branch { nodes: self.nodes.into_iter().map(each).collect::<Result<_, E>>()? })
    }
}

fn branch<N>(kind: Kind, call: Option<N>, under: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    let shape = Shape { kind, children: 0, weight: 1.0, has_access: false };
    let mut nodes = alloc::vec![Part { shape, call, access: None }];
    for child in under {
        nodes[0].shape.children += 1;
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

/// Keeps running until `time` has passed, and then succeeds. With [`Duration::MAX`] it runs until it is aborted.
pub fn wait<N>(time: Duration) -> Branch<N> {
    branch(Kind::Wait(micros(time)), None, [])
}

/// A [`wait`] that draws its time anew on each entry, uniformly from `shortest` to `longest`.
pub fn random_wait<N>(shortest: Duration, longest: Duration) -> Branch<N> {
    branch(Kind::RandomWait(micros(shortest) as f32, micros(longest) as f32), None, [])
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
    branch(Kind::RandomSelector, None, children.into_iter().map(weighted))
}

/// A [`sequence`] that runs its children in random order, by their weights as a [`random_selector`] does.
pub fn random_sequence<N>(children: impl IntoIterator<Item = (f32, Branch<N>)>) -> Branch<N> {
    branch(Kind::RandomSequence, None, children.into_iter().map(weighted))
}

fn weighted<N>((weight, mut child): (f32, Branch<N>)) -> Branch<N> {
    child.nodes[0].shape.weight = weight;
    child
}

/// A [`sequence`] that remembers which children have succeeded. After a failure or an abort, it is next entered at the
/// child that did not succeed. It starts from the first child once all have succeeded.
///
/// With `resets_on_abort`, an abort makes it forget. With `yields`, it returns running after a child that has begun and
/// succeeded within one tick, as a [`repeat`] does between passes.
pub fn memory_sequence<N>(
    yields: bool,
    resets_on_abort: bool,
    children: impl IntoIterator<Item = Branch<N>>,
) -> Branch<N> {
    branch(Kind::MemorySequence { yields, resets_on_abort }, None, children)
}

/// Runs `test` to its end. It then runs `then` if that has succeeded, and `otherwise` if it has failed, and returns that
/// child's status. Without `otherwise` it fails in that case.
pub fn if_then_else<N>(
    test: Branch<N>,
    then: Branch<N>,
    otherwise: Option<Branch<N>>,
) -> Branch<N> {
    branch(Kind::IfThenElse, None, [test, then].into_iter().chain(otherwise))
}

/// An [`if_then_else`] that ticks `test` on every tick. When its result changes, the other child is aborted first. While
/// `test` is running, neither is ticked.
pub fn while_do_else<N>(
    test: Branch<N>,
    then: Branch<N>,
    otherwise: Option<Branch<N>>,
) -> Branch<N> {
    branch(Kind::WhileDoElse, None, [test, then].into_iter().chain(otherwise))
}

/// A [`parallel`] that ticks all its unfinished children before it decides.
///
/// It then counts the results from left to right. It succeeds if that reaches `successes` first, and fails if it reaches
/// `failures` first, or if all children have finished without either. With `repeats`, a child that has finished starts
/// again on the next tick, and only the results of one tick count.
pub fn full_parallel<N>(
    successes: u32,
    failures: u32,
    repeats: bool,
    children: impl IntoIterator<Item = Branch<N>>,
) -> Branch<N> {
    branch(Kind::FullParallel { successes, failures, repeats }, None, children)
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
/// - If a guard, a cooldown or a limit on runs above it blocks the way, it fires as soon as the way is open.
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

/// A [`repeat`] whose next pass always starts on the next tick.
pub fn yielding_repeat<N>(count: Option<u32>, child: Branch<N>) -> Branch<N> {
    branch(Kind::YieldingRepeat(count), None, [child])
}

/// Draws a number on entry, and runs its child with this probability. Otherwise it fails.
pub fn chance<N>(probability: f64, child: Branch<N>) -> Branch<N> {
    branch(Kind::Chance((probability * CERTAINTY + 0.5) as u64), None, [child])
}

/// The amount that stands for a [`chance`] of 1.
pub const CERTAINTY: f64 = (1u64 << 32) as f64;

/// Runs its child and returns the child's status, until `count` runs have ended in one of the `counted` ways. From
/// then on it fails without running it, until the agent is reset.
pub fn run_limit<N>(count: u32, counted: Ends, child: Branch<N>) -> Branch<N> {
    branch(Kind::RunLimit(count, counted), None, [child])
}

/// Runs its child until that has finished once. From then on it returns `later` at once, or with `None` the child's
/// result, until the agent is reset.
pub fn once<N>(later: Option<bool>, child: Branch<N>) -> Branch<N> {
    branch(Kind::Once(later), None, [child])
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
    cooldown_after(time, Ends::Any, child)
}

/// A [`cooldown`] that starts only when its child ends in one of these ways.
pub fn cooldown_after<N>(time: Duration, starts: Ends, child: Branch<N>) -> Branch<N> {
    branch(Kind::Cooldown(micros(time), starts), None, [child])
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
