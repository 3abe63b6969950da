//! The nodes that every game has: for each its signature, and how it is built for the runtime.

use std::sync::LazyLock;

use super::{NodeRole, Param, Range, Signature};

/// The count that stands for "all" or "for ever".
pub(crate) const UNLIMITED: i64 = -1;

/// The longest time, about 30 years. In microseconds it is still exact as a float.
pub(crate) const MAX_SECONDS: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    Parallel,
    RandomSelector,
    UtilitySelector,
    Switch,
    Guard,
    Invert,
    ForceSuccess,
    ForceFailure,
    Repeat,
    Retry,
    UntilFailure,
    Cooldown,
    TimeLimit,
    Delay,
    Service,
    Wait,
    Succeed,
    Fail,
    Interrupt,
}

impl Builtin {
    /// The role of the game's node that this one names in its first argument.
    pub(crate) fn callee(self) -> Option<NodeRole> {
        match self {
            Self::Guard => Some(NodeRole::Condition),
            Self::Service => Some(NodeRole::Service),
            Self::Switch => Some(NodeRole::Chooser),
            Self::UtilitySelector => Some(NodeRole::Scorer),
            _ => None,
        }
    }

    fn params(self) -> Vec<Param> {
        let seconds = |name| Param::new(name, Range::Float(0.0, MAX_SECONDS));
        let count = |name| Param::new(name, Range::Integer(UNLIMITED, u32::MAX.into()));
        let modes = ["none", "self", "lower", "both"].map(str::to_owned);
        match self {
            Self::Parallel => {
                vec![count("success").with_default(UNLIMITED), count("failure").with_default(1)]
            }
            Self::Guard => vec![
                Param::new("not", Range::Boolean).with_default(false),
                Param::new("abort", Range::Choice(modes.into())).with_default("none"),
            ],
            Self::Repeat | Self::Retry => vec![count("count").with_default(UNLIMITED).positional()],
            Self::Cooldown | Self::TimeLimit | Self::Delay | Self::Wait => {
                vec![seconds("seconds").positional()]
            }
            Self::Service => vec![seconds("interval")],
            _ => Vec::new(),
        }
    }
}

#[rustfmt::skip]
const TABLE: [(Builtin, NodeRole, &str, &str); 23] = {
    use {Builtin::*, NodeRole::{Action, Composite, Decorator}};
    [
        (Sequence, Composite, "sequence", "Runs its children in order until one fails"),
        (Selector, Composite, "selector", "Tries its children in order until one succeeds"),
        (ReactiveSequence, Composite, "reactive_sequence", "A sequence that starts from its first child on every tick"),
        (ReactiveSelector, Composite, "reactive_selector", "A selector that starts from its first child on every tick"),
        (Parallel, Composite, "parallel", "Runs its children together until enough succeed or fail"),
        (RandomSelector, Composite, "random_selector", "Tries its children in random order, by their weights"),
        (UtilitySelector, Composite, "utility_selector", "Tries its children in the order of the game's scores"),
        (Switch, Composite, "switch", "Runs the child that the game picks on each tick"),
        (Guard, Decorator, "guard", "Runs its child only if a condition holds"),
        (Invert, Decorator, "invert", "Swaps its child's success and failure"),
        (ForceSuccess, Decorator, "force_success", "Succeeds however its child ends"),
        (ForceFailure, Decorator, "force_failure", "Fails however its child ends"),
        (Repeat, Decorator, "repeat", "Runs its child again after each success"),
        (Retry, Decorator, "retry", "Runs its child again after each failure"),
        (UntilFailure, Decorator, "until_failure", "Runs its child again on each tick until it fails"),
        (Cooldown, Decorator, "cooldown", "Fails for a time after its branch is left"),
        (TimeLimit, Decorator, "time_limit", "Aborts its child and fails after a time"),
        (Delay, Decorator, "delay", "Waits, then runs its child"),
        (Service, NodeRole::Service, "service", "Calls the game at an interval while its branch is active"),
        (Wait, Action, "wait", "Does nothing for a time, then succeeds"),
        (Succeed, Action, "succeed", "Succeeds at once"),
        (Fail, Action, "fail", "Fails at once"),
        (Interrupt, Action, "interrupt", "Aborts all that runs; the next tick starts at the root"),
    ]
};

pub(crate) static BUILTINS: LazyLock<[(Builtin, Signature); TABLE.len()]> = LazyLock::new(|| {
    TABLE.map(|(builtin, role, name, about)| {
        let signature = Signature::new(role, name).with_about(about);
        (builtin, builtin.params().into_iter().fold(signature, Signature::with_param))
    })
});

/// The property that any node may have, for when its parent is a `random_selector`.
pub(crate) static WEIGHT: LazyLock<Param> =
    LazyLock::new(|| Param::new("weight", Range::Float(1e-6, 1e9)).with_default(1));

pub(crate) fn builtin(name: &str) -> Option<&'static (Builtin, Signature)> {
    BUILTINS.iter().find(|(_, signature)| signature.name() == name)
}

/// The built-in node that names game nodes of a role.
pub(crate) fn caller_of(role: NodeRole) -> Option<&'static Signature> {
    BUILTINS.iter().find(|(builtin, _)| builtin.callee() == Some(role)).map(|(_, caller)| caller)
}
