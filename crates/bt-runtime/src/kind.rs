//! The kinds of node, and the settings that each carries.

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
    Guard { negate: bool, abort: Abort },
    Constant(bool),
    Interrupt,
    Wait(u64),
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    Parallel { successes: Count, failures: Count },
    RandomSelector,
    UtilitySelector,
    Switch,
    Invert,
    Force(bool),
    Repeat(Option<u32>),
    Retry(Option<u32>),
    UntilFailure,
    Cooldown(u64),
    TimeLimit(u64),
    Delay(u64),
    Service(u64),
    Decorator,
}

impl Kind {
    /// Returns how this kind calls the game, or `None` if it does not.
    #[cfg(feature = "file")]
    pub(crate) fn role(self) -> Option<NodeRole> {
        Some(match self {
            Self::Condition | Self::Guard { .. } => NodeRole::Condition,
            Self::Action => NodeRole::Action,
            Self::Decorator => NodeRole::Decorator,
            Self::Service(_) => NodeRole::Service,
            Self::Switch => NodeRole::Chooser,
            Self::UtilitySelector => NodeRole::Scorer,
            _ => return None,
        })
    }

    /// Whether the children can be active together, so that each needs a lane of its own.
    pub(crate) fn has_lanes(self) -> bool {
        matches!(self, Self::Parallel { .. } | Self::ReactiveSequence | Self::ReactiveSelector)
    }

    /// Whether the node has exactly one child.
    pub(crate) fn is_decorator(self) -> bool {
        use Kind::*;
        matches!(self, Guard { .. } | Invert | Force(_) | Repeat(_) | Retry(_) | UntilFailure)
            || matches!(self, Cooldown(_) | TimeLimit(_) | Delay(_) | Service(_) | Decorator)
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
    /// The node's weight as the child of a random selector.
    pub weight: f32,
}
