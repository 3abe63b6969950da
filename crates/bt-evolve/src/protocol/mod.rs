//! Ask and tell: the protocol between a search and a game, and its errors.

mod error;

use bt_world::{Failure, Outcome, Trial, TrialId};

pub use error::Error;

/// The answer to [`AskTell::ask`].
#[derive(Clone, Debug, PartialEq)]
pub enum Ask {
    /// Play this.
    Trial(Trial),
    /// There is nothing more until the trials that are out have been told.
    Wait,
    /// It is over.
    Done,
}

/// Something that needs trials played: a [`Search`](crate::Search), a [`Run`](crate::Run) or an
/// [`Evaluation`](crate::Evaluation).
pub trait AskTell {
    /// The next trial. Any number can be out at once.
    fn ask(&mut self) -> Ask;

    /// Takes what came of a trial, in any order.
    ///
    /// After [`Error::Trial`] or [`Error::NoScores`] nothing has been lost: the trials at fault will
    /// be asked for again, so the caller can retry or give up.
    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error>;
}
