//! Trees as plain data.

use std::time::Duration;

use bt_runtime::blackboard::{Access, BoundKey, Operand, Scope, Slot, Type, Value};
use bt_runtime::build::{self, Branch};
use bt_runtime::{Abort, Count, Ends, Tree};

/// The kind of a node. Times are in microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    Action,
    Condition,
    Constant(bool),
    Interrupt,
    Wait(u64),
    /// A sequence for `true`, and a selector for `false`. The flag is the result that moves on to
    /// the next child.
    Chain(bool),
    Reactive(bool),
    /// The two thresholds are taken modulo the number of children plus one, and 0 means all
    /// children.
    Parallel(u32, u32),
    Random,
    Utility,
    Switch,
    Guard(bool, Abort),
    Invert,
    Force(bool),
    /// A repeat for `true`, and a retry for `false`. The flag is the result that starts another
    /// pass.
    Loop(bool, Option<u32>),
    UntilFailure,
    Cooldown(u64, Ends),
    TimeLimit(u64),
    Delay(u64),
    Service(u64),
    Decorator,
    RandomWait(u64, u64),
    /// The chance in quarters.
    Chance(u64),
    RunLimit(u32, Ends),
    Once(Option<bool>),
    YieldingRepeat(Option<u32>),
    RandomSequence,
    /// Whether it yields, and whether an abort resets it.
    Memory(bool, bool),
    /// A `while_do_else` for `true`, and an `if_then_else` for `false`. It has two or three children.
    Branching(bool),
    FullParallel(u32, u32, bool),
    Write,
}

pub(crate) const ENDS: [Ends; 4] = [Ends::Success, Ends::Failure, Ends::Finish, Ends::Any];

/// Whether the node with this index takes its condition, its choice or its number from a key.
pub(crate) fn uses_key(index: usize) -> bool {
    index % 5 == 3
}

/// A key that has the number of a node's children as its name.
fn key(children: usize) -> BoundKey {
    BoundKey::new(&children.to_string(), Type::Float, Slot::new(Scope::Agent, 0))
}

#[derive(Clone, Debug)]
pub(crate) struct Spec(pub Kind, pub Vec<Spec>);

pub(crate) fn weight(child: usize) -> f32 {
    1.0 + (child % 3) as f32
}

impl Spec {
    /// Gives a node that needs two or three children that many.
    pub(crate) fn fitted(kind: Kind, mut children: Vec<Self>) -> Self {
        if let Kind::Branching(_) = kind {
            children.resize(children.len().clamp(2, 3), Self(Kind::Action, vec![]));
        }
        Self(kind, children)
    }

    /// Compiles the tree, with each node's index as the game's node.
    pub(crate) fn compile(&self) -> Tree<usize> {
        Tree::new(self.branch(&mut 0, &|index| index)).unwrap()
    }

    pub(crate) fn branch<N>(&self, next: &mut usize, node: &impl Fn(usize) -> N) -> Branch<N> {
        let (call, time) = (node(*next), Duration::from_micros);
        let (has_key, key) = (uses_key(*next), key(self.1.len()));
        *next += 1;
        let mut children: Vec<_> = self.1.iter().map(|child| child.branch(next, node)).collect();
        let count = |count: u32| {
            Some(count % (self.1.len() as u32 + 1)).filter(|&n| n > 0).map_or(Count::All, Count::Of)
        };
        let mut child = || children.remove(0);
        let branch = match self.0 {
            Kind::Condition if has_key => build::key_condition(Access::is_set(key.clone())),
            Kind::Guard(negate, abort) if has_key => {
                build::key_guard(Access::is_set(key.clone()), negate, abort, child())
            }
            Kind::Switch if has_key => build::switch_on(key.clone(), [], children),
            Kind::Write => build::set_key(key.clone(), Operand::Value(Value::Float(1.0))),
            Kind::Action => build::action(call),
            Kind::Condition => build::condition(call),
            Kind::Constant(true) => build::succeed(),
            Kind::Constant(false) => build::fail(),
            Kind::Interrupt => build::interrupt(),
            Kind::Wait(t) => build::wait(time(t)),
            Kind::Chain(true) => build::sequence(children),
            Kind::Chain(false) => build::selector(children),
            Kind::Reactive(true) => build::reactive_sequence(children),
            Kind::Reactive(false) => build::reactive_selector(children),
            Kind::Parallel(s, f) => build::parallel_until(count(s), count(f), children),
            Kind::Random => build::random_selector((0..).map(weight).zip(children)),
            Kind::Utility => build::utility_selector(call, children),
            Kind::Switch => build::switch(call, children),
            Kind::Guard(false, abort) => build::guard(call, abort, child()),
            Kind::Guard(true, abort) => build::guard_not(call, abort, child()),
            Kind::Invert => build::invert(child()),
            Kind::Force(true) => build::force_success(child()),
            Kind::Force(false) => build::force_failure(child()),
            Kind::Loop(true, count) => build::repeat(count, child()),
            Kind::Loop(false, count) => build::retry(count, child()),
            Kind::UntilFailure => build::until_failure(child()),
            Kind::Cooldown(t, starts) => build::cooldown_after(time(t), starts, child()),
            Kind::TimeLimit(t) => build::time_limit(time(t), child()),
            Kind::Delay(t) => build::delay(time(t), child()),
            Kind::Service(t) => build::service(call, time(t), child()),
            Kind::Decorator => build::decorator(call, child()),
            Kind::RandomWait(least, more) => build::random_wait(time(least), time(least + more)),
            Kind::Chance(quarters) => build::chance(quarters as f64 / 4.0, child()),
            Kind::RunLimit(count, counted) => build::run_limit(count, counted, child()),
            Kind::Once(later) => build::once(later, child()),
            Kind::YieldingRepeat(count) => build::yielding_repeat(count, child()),
            Kind::RandomSequence => build::random_sequence((0..).map(weight).zip(children)),
            Kind::Memory(yields, resets) => build::memory_sequence(yields, resets, children),
            Kind::Branching(false) => build::if_then_else(child(), child(), children.pop()),
            Kind::Branching(true) => build::while_do_else(child(), child(), children.pop()),
            Kind::FullParallel(s, f, repeats) => build::full_parallel(s, f, repeats, children),
        };
        use Kind::*;
        let has_amount =
            matches!(
                self.0,
                Wait(_) | Cooldown(..) | TimeLimit(_) | Delay(_) | Service(_) | Chance(_)
            ) || matches!(self.0, Loop(_, Some(_)) | YieldingRepeat(Some(_)) | RunLimit(..));
        if has_key && has_amount {
            branch.with_amount(Access::amount(key, 1.0, 0.0))
        } else {
            branch
        }
    }
}
