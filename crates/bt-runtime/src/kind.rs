//! The kinds of node, and the settings that each carries.

use crate::Exit;

/// Which running branches a guard can abort. [`build::guard`](crate::build::guard) has the exact
/// rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Abort {
    /// The guard aborts nothing. Its condition is evaluated only on entry.
    #[default]
    None,
    /// The guard aborts its own branch, and fails, as soon as the condition is false.
    Own,
    /// The guard aborts branches of lower priority when the condition changes from false to true.
    Lower,
    /// The guard aborts both its own branch and branches of lower priority.
    Both,
}

impl Abort {
    /// Whether the guard aborts its own branch.
    #[inline]
    pub fn own(self) -> bool {
        matches!(self, Self::Own | Self::Both)
    }

    /// Whether the guard aborts branches of lower priority.
    #[inline]
    pub fn lower(self) -> bool {
        matches!(self, Self::Lower | Self::Both)
    }
}

/// How many of a parallel node's children must succeed, or fail, for the node to do the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Count {
    /// Every child.
    All,
    /// This many children. It must be from 1 to the number of children.
    Of(u32),
}

impl Count {
    pub(crate) fn among(self, children: u32) -> u32 {
        match self {
            Self::All => children,
            Self::Of(count) => count,
        }
    }
}

/// The ways in which a child can end that start a cooldown, or that count toward a limit on runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ends {
    /// The child succeeds.
    Success,
    /// The child fails.
    Failure,
    /// The child succeeds or fails.
    Finish,
    /// The child succeeds, fails or is aborted.
    Any,
}

impl Ends {
    pub(crate) fn include(self, exit: Exit) -> bool {
        match self {
            Self::Success => exit == Exit::Succeeded,
            Self::Failure => exit == Exit::Failed,
            Self::Finish => exit != Exit::Aborted,
            Self::Any => true,
        }
    }
}

/// How a tree uses one of the game's nodes. The role decides which methods of [`Game`](crate::Game)
/// receive the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeRole {
    /// The condition of a leaf or a guard, passed to `check`.
    Condition,
    /// An action, passed to `enter`, `tick` and `exit`.
    Action,
    /// A decorator, passed to `enter`, `supervise`, `conclude` and `exit`.
    Decorator,
    /// A service, passed to `serve`.
    Service,
    /// The node that picks a switch's child, passed to `choose`.
    Chooser,
    /// The node that scores a utility selector's children, passed to `score`.
    Scorer,
}

/// A node's kind and settings. Times are in microseconds, and a count of `None` means no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Condition,
    Action,
    Guard {
        negate: bool,
        abort: Abort,
    },
    Constant(bool),
    Interrupt,
    Wait(u64),
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    Parallel {
        successes: Count,
        failures: Count,
    },
    RandomSelector,
    UtilitySelector,
    Switch,
    Invert,
    Force(bool),
    Repeat(Option<u32>),
    Retry(Option<u32>),
    UntilFailure,
    Cooldown(u64, Ends),
    TimeLimit(u64),
    Delay(u64),
    Service(u64),
    Decorator,
    /// The shortest and the longest time.
    RandomWait(f32, f32),
    /// The chance in parts of 2³².
    Chance(u64),
    RunLimit(u32, Ends),
    /// The result after the first run, or `None` for that of the first run.
    Once(Option<bool>),
    YieldingRepeat(Option<u32>),
    RandomSequence,
    MemorySequence {
        yields: bool,
        resets_on_abort: bool,
    },
    IfThenElse,
    WhileDoElse,
    FullParallel {
        successes: u32,
        failures: u32,
        repeats: bool,
    },
    /// It sets or clears a key.
    Write,
}

impl Kind {
    /// Whether the children can be active together, so that each needs a lane of its own.
    pub(crate) fn has_lanes(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Parallel { .. }
                | ReactiveSequence
                | ReactiveSelector
                | WhileDoElse
                | FullParallel { .. }
        )
    }

    /// Whether the node has exactly one child.
    pub(crate) fn is_decorator(self) -> bool {
        use Kind::*;
        matches!(self, Guard { .. } | Invert | Force(_) | Repeat(_) | Retry(_) | UntilFailure)
            || matches!(self, Cooldown(..) | TimeLimit(_) | Delay(_) | Service(_) | Decorator)
            || matches!(self, Chance(_) | RunLimit(..) | Once(_) | YieldingRepeat(_))
    }

    pub(crate) fn is_lower_guard(self) -> bool {
        matches!(self, Self::Guard { abort, .. } if abort.lower())
    }
}

/// One node without its game data. A tree is described by a list of shapes in depth-first order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub kind: Kind,
    pub children: u32,
    /// The node's weight as the child of a random selector or sequence.
    pub weight: f32,
    /// Whether it has an [`Access`](crate::blackboard::Access), in the place of its condition, its chooser or its
    /// number.
    pub has_access: bool,
}

impl Shape {
    /// Returns how the node calls the game, or `None` if it does not.
    #[cfg(feature = "file")]
    pub(crate) fn role(self) -> Option<NodeRole> {
        Some(match self.kind {
            Kind::Condition | Kind::Guard { .. } if !self.has_access => NodeRole::Condition,
            Kind::Switch if !self.has_access => NodeRole::Chooser,
            Kind::Action => NodeRole::Action,
            Kind::Decorator => NodeRole::Decorator,
            Kind::Service(_) => NodeRole::Service,
            Kind::UtilitySelector => NodeRole::Scorer,
            _ => return None,
        })
    }
}
