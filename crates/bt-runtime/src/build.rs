//! Functions that describe a tree in code, one for each kind of node.
//!
//! Below, S, F and R stand for success, failure and running. `N` is the game's
//! [node type](crate::Game::Node).

use alloc::vec::Vec;
use core::time::Duration;

use crate::kind::{Kind, Shape};
use crate::{Abort, Count};

/// A node with all that lies under it, on its way to [`Tree::new`](crate::Tree::new).
#[derive(Clone, Debug)]
#[must_use]
pub struct Branch<N> {
    // Flat, so that no depth can overflow the stack before it is checked.
    pub(crate) nodes: Vec<(Shape, Option<N>)>,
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

/// One of the game's actions: [`enter`](crate::Game::enter), then [`tick`](crate::Game::tick)
/// until it answers S or F, then [`exit`](crate::Game::exit).
pub fn action<N>(action: N) -> Branch<N> {
    branch(Kind::Action, Some(action), [])
}

/// One of the game's conditions: S if it [holds](crate::Game::check), otherwise F.
pub fn condition<N>(condition: N) -> Branch<N> {
    branch(Kind::Condition, Some(condition), [])
}

/// Always S.
pub fn succeed<N>() -> Branch<N> {
    branch(Kind::Constant(true), None, [])
}

/// Always F.
pub fn fail<N>() -> Branch<N> {
    branch(Kind::Constant(false), None, [])
}

/// Aborts all that runs. The tick answers R, and the next one starts at the root.
pub fn interrupt<N>() -> Branch<N> {
    branch(Kind::Interrupt, None, [])
}

/// R until `time` has passed, then S.
pub fn wait<N>(time: Duration) -> Branch<N> {
    branch(Kind::Wait(micros(time)), None, [])
}

/// Runs its children in order, resuming at the one that runs. F at the first that fails; S when
/// all have succeeded, or there are none.
pub fn sequence<N>(children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::Sequence, None, children)
}

/// Tries its children in order, resuming at the one that runs. S at the first that succeeds; F when
/// all have failed, or there are none.
pub fn selector<N>(children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::Selector, None, children)
}

/// A [`sequence`] that starts from its first child on every tick. A later child that runs is
/// aborted after an earlier one has answered F or R.
pub fn reactive_sequence<N>(children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::ReactiveSequence, None, children)
}

/// A [`selector`] that starts from its first child on every tick. A later child that runs is
/// aborted after an earlier one has answered S or R.
pub fn reactive_selector<N>(children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::ReactiveSelector, None, children)
}

/// Ticks all its unfinished children, left to right. S when all have succeeded; F at the first
/// that fails, which aborts the rest.
pub fn parallel<N>(children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    parallel_until(Count::All, Count::Of(1), children)
}

/// A [`parallel`] that is judged after each child: S at `successes`; F at `failures`, or when
/// success is out of reach. A verdict aborts the children that still run.
pub fn parallel_until<N>(
    successes: Count,
    failures: Count,
    children: impl IntoIterator<Item = Branch<N>>,
) -> Branch<N> {
    branch(Kind::Parallel { successes, failures }, None, children)
}

/// A [`selector`] that tries its children in random order. Each comes with a weight above zero.
pub fn random_selector<N>(children: impl IntoIterator<Item = (f32, Branch<N>)>) -> Branch<N> {
    let weighted = children.into_iter().map(|(weight, mut child)| {
        child.nodes[0].0.weight = weight;
        child
    });
    branch(Kind::RandomSelector, None, weighted)
}

/// A [`selector`] that tries next the untried child with the highest [score](crate::Game::score),
/// the leftmost among equals. The choice holds while the child runs.
pub fn utility_selector<N>(scorer: N, children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::UtilitySelector, Some(scorer), children)
}

/// Runs the child that the game [chooses](crate::Game::choose), and answers as it does. It asks on
/// every tick, and on a change aborts the old child before it enters the new one.
pub fn switch<N>(chooser: N, children: impl IntoIterator<Item = Branch<N>>) -> Branch<N> {
    branch(Kind::Switch, Some(chooser), children)
}

/// Runs its child if `condition` holds on entry; otherwise F.
///
/// With [`Abort::Own`] it also ends its running branch with F once the condition is false.
///
/// With [`Abort::Lower`] it is *armed* while something to its right runs, provided that only
/// selectors and decorators lie between it and the selector that they share. An armed guard
/// remembers its last answer, and *fires* when that turns from false to true and the guards and
/// cooldowns above it let it in; if they do not, it stays ready. Firing aborts what runs, then
/// enters the guard's child. So a branch that failed while its guard held does not interrupt again.
///
/// Guards are asked in tree order before the running action, up to the first that fires. Under a
/// parallel or reactive node, that happens in each child when its turn comes.
pub fn guard<N>(condition: N, abort: Abort, child: Branch<N>) -> Branch<N> {
    branch(Kind::Guard { negate: false, abort }, Some(condition), [child])
}

/// A [`guard`] that holds while `condition` is false.
pub fn guard_not<N>(condition: N, abort: Abort, child: Branch<N>) -> Branch<N> {
    branch(Kind::Guard { negate: true, abort }, Some(condition), [child])
}

/// Turns its child's S into F, and F into S.
pub fn invert<N>(child: Branch<N>) -> Branch<N> {
    branch(Kind::Invert, None, [child])
}

/// S once its child has finished either way.
pub fn force_success<N>(child: Branch<N>) -> Branch<N> {
    branch(Kind::Force(true), None, [child])
}

/// F once its child has finished either way.
pub fn force_failure<N>(child: Branch<N>) -> Branch<N> {
    branch(Kind::Force(false), None, [child])
}

/// Runs its child again after each S. S after `count` passes (`None` is for ever); F when one fails.
///
/// The next pass starts in the same tick only if the finished one began in an earlier tick.
/// Otherwise the node answers R, so no tree can hang a frame.
pub fn repeat<N>(count: Option<u32>, child: Branch<N>) -> Branch<N> {
    branch(Kind::Repeat(count), None, [child])
}

/// Runs its child again after each F, at the pace of [`repeat`]. S when a pass succeeds; F after
/// `count` passes (`None` is for ever).
pub fn retry<N>(count: Option<u32>, child: Branch<N>) -> Branch<N> {
    branch(Kind::Retry(count), None, [child])
}

/// F when its child fails. Otherwise R, and a new pass waits for the next tick.
pub fn until_failure<N>(child: Branch<N>) -> Branch<N> {
    branch(Kind::UntilFailure, None, [child])
}

/// Answers as its child does, and then F until `time` has passed since the branch was left, for
/// whatever reason. Being refused does not start the time again.
pub fn cooldown<N>(time: Duration, child: Branch<N>) -> Branch<N> {
    branch(Kind::Cooldown(micros(time)), None, [child])
}

/// Answers as its child does, but aborts it and answers F once `time` has passed since entry. The
/// limit is checked before the child is ticked.
pub fn time_limit<N>(time: Duration, child: Branch<N>) -> Branch<N> {
    branch(Kind::TimeLimit(micros(time)), None, [child])
}

/// R until `time` has passed, then enters its child and answers as it does.
pub fn delay<N>(time: Duration, child: Branch<N>) -> Branch<N> {
    branch(Kind::Delay(micros(time)), None, [child])
}

/// Answers as its child does. While the branch is active, it [calls](crate::Game::serve) the game
/// before the child, whenever `interval` has passed since the last call.
pub fn service<N>(service: N, interval: Duration, child: Branch<N>) -> Branch<N> {
    branch(Kind::Service(micros(interval)), Some(service), [child])
}

/// One of the game's decorators. It is entered and exited like an action, can
/// [end its child](crate::Game::supervise), and can [map its result](crate::Game::conclude).
pub fn decorator<N>(decorator: N, child: Branch<N>) -> Branch<N> {
    branch(Kind::Decorator, Some(decorator), [child])
}
