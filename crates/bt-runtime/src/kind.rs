//! The kinds of node, and the settings that each carries.

/// What a guard may abort after it has been passed or refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Abort {
    /// Nothing: the condition is asked on entry only.
    #[default]
    None,
    /// Its own branch, which fails as soon as the condition is false.
    Own,
    /// Branches of lower priority, when the condition turns from false to true.
    Lower,
    /// Both its own branch and those of lower priority.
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

/// How many of a parallel node's children it takes to decide it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Count {
    /// Every child.
    All,
    /// This many, from 1 to the number of children.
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

/// How a tree uses one of the game's nodes, which decides the [`Game`](crate::Game) methods that get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeRole {
    /// `check`, for a leaf or a guard.
    Condition,
    /// `enter`, `tick` and `exit`.
    Action,
    /// `enter`, `supervise`, `conclude` and `exit`.
    Decorator,
    /// `serve`.
    Service,
    /// `choose`.
    Chooser,
    /// `score`.
    Scorer,
}

/// Times are in microseconds. A count of `None` is for ever.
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
    /// `None` for a node that does not call the game.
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

/// One node as it was described, in a list of nodes that runs depth first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub kind: Kind,
    pub children: u32,
    /// The node's weight as the child of a random selector.
    pub weight: f32,
}
