//! Ask and tell: the protocol between a search and a game, and its errors.

mod error;

use bt_chromosome::Tree;
use bt_world::{Failure, Outcome, Trial, TrialId};

pub use error::Error;

/// The answer to [`AskTell::ask`].
#[derive(Clone, Debug, PartialEq)]
pub enum Ask {
    /// This trial is the next one to play.
    Trial(Trial),
    /// There are no more trials until the outcomes of the pending ones have been told.
    Wait,
    /// All trials have been played.
    Done,
}

/// Something that needs trials played, such as a [`Search`](crate::Search), a [`Run`](crate::Run)
/// or an [`Evaluation`](crate::Evaluation). A trial is *pending* from when it is asked for until
/// its outcome is told. The [crate's example](crate) shows the loop.
pub trait AskTell {
    /// Returns the next trial to play. Any number of trials can be pending at once.
    fn ask(&mut self) -> Ask;

    /// Takes the outcome of a pending trial. Outcomes can be told in any order.
    ///
    /// Nothing is lost after [`Error::Trial`] or [`Error::NoScores`]. The trials at fault will be
    /// asked for again, so the caller can retry or give up.
    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error>;

    /// Takes back a pending trial that was not played, so that it will be asked for again.
    fn give_back(&mut self, id: TrialId) {
        _ = self.tell(id, Err(Failure::new("the trial was not played")));
    }

    /// The tree of a role that the game is expected to play without fail. An [`Executor`](crate::Executor) uses it to tell
    /// a tree that breaks the game from a game that is broken. With the default, no tree can forfeit a trial.
    fn start_tree(&self, _role: &str) -> Option<Tree> {
        None
    }

    /// Learns that the next outcome is that of a forfeited trial. Each fault is a trial of a tree that has failed
    /// every time, and its last failure.
    fn note_forfeit(&mut self, _faults: &[(Trial, Failure)]) {}
}
