//! Trees as plain data.

use std::time::Duration;

use bt_runtime::build::{self, Branch};
use bt_runtime::{Abort, Count, Tree};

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
    Cooldown(u64),
    TimeLimit(u64),
    Delay(u64),
    Service(u64),
    Decorator,
}

#[derive(Clone, Debug)]
pub(crate) struct Spec(pub Kind, pub Vec<Spec>);

pub(crate) fn weight(child: usize) -> f32 {
    1.0 + (child % 3) as f32
}

impl Spec {
    /// Compiles the tree, with each node's index as the game's node.
    pub(crate) fn compile(&self) -> Tree<usize> {
        Tree::new(self.branch(&mut 0, &|index| index)).unwrap()
    }

    pub(crate) fn branch<N>(&self, next: &mut usize, node: &impl Fn(usize) -> N) -> Branch<N> {
        let (call, time) = (node(*next), Duration::from_micros);
        *next += 1;
        let mut children: Vec<_> = self.1.iter().map(|child| child.branch(next, node)).collect();
        let count = |count: u32| {
            Some(count % (self.1.len() as u32 + 1)).filter(|&n| n > 0).map_or(Count::All, Count::Of)
        };
        let mut child = || children.remove(0);
        match self.0 {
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
            Kind::Cooldown(t) => build::cooldown(time(t), child()),
            Kind::TimeLimit(t) => build::time_limit(time(t), child()),
            Kind::Delay(t) => build::delay(time(t), child()),
            Kind::Service(t) => build::service(call, time(t), child()),
            Kind::Decorator => build::decorator(call, child()),
        }
    }
}
