//! The results that pass between the engine and a game.

/// The result of ticking a node or a whole tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// The node has finished and succeeded.
    Success,
    /// The node has finished and failed.
    Failure,
    /// The node has not finished, and needs another tick.
    Running,
}

impl From<bool> for Status {
    /// `true` is success and `false` is failure.
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// Why a node ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    /// The node succeeded.
    Succeeded,
    /// The node failed.
    Failed,
    /// The node was aborted while it was running.
    Aborted,
}

impl Exit {
    #[inline]
    pub(crate) fn finished(succeeded: bool) -> Self {
        if succeeded { Self::Succeeded } else { Self::Failed }
    }
}

/// What a game's decorator does with its child in this tick.
/// [`Game::supervise`](crate::Game::supervise) returns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Directive {
    /// Tick the child.
    Continue,
    /// Abort the child if it is running, and succeed.
    Succeed,
    /// Abort the child if it is running, and fail.
    Fail,
}
