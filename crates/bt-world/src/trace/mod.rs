//! Traces: everything that passed between a tree and the game in one trial.
//!
//! A search runs a new tree against the traces of earlier trials. If the tree makes the same calls as one of them, its
//! outcome is known without a trial. A [`Watch`](crate::Watch) records a trace by itself whenever a trial asks for
//! one, so most games need nothing from this module.

mod ladder;
mod traced;
mod tracer;

use bt_chromosome::Tree;
use bt_chromosome::runtime::Status;
use serde::{Deserialize, Serialize};

pub use ladder::{Answers, MAX_RUNGS};
pub use tracer::Tracer;

/// A trace is cut off after this many events.
pub const MAX_EVENTS: usize = 100_000;

/// The number that stands for a status in a trace.
pub fn status_code(status: Status) -> u8 {
    match status {
        Status::Failure => 0,
        Status::Success => 1,
        Status::Running => 2,
    }
}

/// A trial's request for a trace. It lists the conditions to *probe*, which means to evaluate them at every decision,
/// even though the tree does not. Their answers tell what another tree would have decided there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probes {
    /// The tree to compile in place of the cast's. It behaves in the same way, but may have a branch that never
    /// runs and that holds further conditions, so that the game binds them.
    pub tree: Tree,
    /// The conditions, by their indices in that tree. Each *ladder* is either one condition, or the same condition
    /// with rising thresholds, which are its *rungs*.
    pub ladders: Vec<Vec<u32>>,
}

/// What all agents of the main role did in one trial, in the order in which they did it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// The events. If there are [`MAX_EVENTS`] or more, later ones may be missing.
    pub events: Vec<Event>,
}

/// One step of a [`Trace`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// The game has called the agent with this index, at this game time. The events up to the next `Begin` are
    /// that agent's.
    Begin(u32, Entry, u64),
    /// The ladder with this index has other answers for this agent than it had before.
    Answers(u32, Answers),
    /// All ladders have been probed, and their answers hold until the next `Call`.
    Probed,
    /// The tree has called the game for the node with this index, and has got this reply.
    Call(Call, u32, u32),
    /// The last `Call` has interrupted the tree.
    Interrupted,
    /// The tick has ended with the status that has this [code](status_code).
    End(u8),
    /// The ladder with this index cannot be probed. Its condition is random, has no single threshold, or has failed.
    Unstable(u32),
    /// The agent runs another tree than that of the [`Probes`], so nothing can be traced.
    OtherTree,
}

/// What the game has asked of an agent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    /// A tick.
    Tick,
    /// To abort its running nodes.
    Interrupt,
    /// To abort its running nodes, and clear its timers.
    Reset,
    /// Nothing, but a new agent has taken its place.
    Replace,
}

/// The method of [`Game`](bt_chromosome::runtime::Game) that a tree has called. A reply that is a status is a
/// [`status_code`], and one that is true or false as 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Call {
    /// `check`, of a condition that is on no ladder.
    Check,
    /// `enter`, and then `tick`.
    Start,
    /// `tick`, of an action that is running.
    Tick,
    /// `exit`, of a node that is aborted. Every other exit follows from a reply.
    Abort,
    /// `serve`.
    Serve,
    /// `enter`, and then `supervise`. The reply is running for a decorator that lets its child go on.
    Open,
    /// `supervise`, of a decorator that is running.
    Supervise,
    /// `conclude`, after a child has failed.
    ConcludeFailure,
    /// `conclude`, after a child has succeeded.
    ConcludeSuccess,
    /// `choose`, among this many children. The reply is `u32::MAX` for none.
    Choose(u32),
    /// `score`, of the child with this index. The reply holds the bits of the score.
    Score(u32),
    /// `random`, which belongs to no node.
    Random,
    /// `access`, for a time, a count, a chance or the choice of a child. The reply is that number, [`UNSET`] or
    /// [`TOO_LARGE`]. A test of a key counts as a `Check`, and a change of one as a `Start`.
    Amount,
}

/// The reply to a [`Call::Amount`] whose key is not set.
pub const UNSET: u32 = u32::MAX - 1;

/// The reply to a [`Call::Amount`] whose number is at least [`UNSET`]. No tree can follow a trace past that.
pub const TOO_LARGE: u32 = u32::MAX;
