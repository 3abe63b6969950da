//! The trait through which a search plays a game.

use crate::live::Live;
use crate::{Description, Failure, Outcome, Trial};

/// A game that can play any trial from start to end, on any thread. Other tools call it the
/// environment. The [crate's example](crate) implements one.
pub trait World: Sync {
    /// Returns the game's roles and cases.
    fn describe(&self) -> Description;

    /// Plays one trial. All randomness must come from the trial's seed.
    fn play(&self, trial: &Trial) -> Result<Outcome, Failure>;

    /// How often a failed trial is to be played again, if a failure leaves this world as good as new, as it does for a
    /// game in another process. A tree that fails every time then ranks last, and the run goes on. With the default,
    /// `None`, a failure ends the run.
    fn retries(&self) -> Option<u32> {
        None
    }

    /// Begins a trial that a person takes part in, if the game has [controls](Description::with_controls).
    fn host(&self, _trial: &Trial) -> Result<Box<dyn Live + '_>, Failure> {
        Err(Failure::new("this game has no part for a person"))
    }

    /// Begins a game in which a person teaches one agent, if the game has a [query](Description::with_query).
    /// The trial gives its seed and its case.
    fn lesson(&self, _trial: &Trial) -> Result<Box<dyn Live + '_>, Failure> {
        Err(Failure::new("this game has nothing to teach"))
    }
}
