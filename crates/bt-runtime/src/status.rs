//! The answers that pass between the engine and a game.

/// What a node, or a whole tree, answers to a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// It finished and did what it is for.
    Success,
    /// It finished and did not.
    Failure,
    /// It needs another tick.
    Running,
}

impl From<bool> for Status {
    /// `true` is success and `false` is failure.
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// Why a node stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    /// It answered success.
    Succeeded,
    /// It answered failure.
    Failed,
    /// Something else ended it while it ran.
    Aborted,
}

impl Exit {
    #[inline]
    pub(crate) fn finished(succeeded: bool) -> Self {
        if succeeded { Self::Succeeded } else { Self::Failed }
    }
}

/// What a game's decorator wants done with its child in this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Directive {
    /// Tick the child.
    Continue,
    /// Abort the child if it runs, and answer success.
    Succeed,
    /// Abort the child if it runs, and answer failure.
    Fail,
}
