//! The learner, which records a teacher's choices, follows them later, and takes corrections.

use crate::{CaseBase, Error, Policy};

/// A correction removes only cases within this share of the longest possible distance. Cases that are further
/// away vote only because there are no nearer ones, and may well be right where they are.
const CORRECTION_REACH: f64 = 0.1;

/// Whether the teacher or the recorded cases choose the action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The teacher chooses, and every choice is recorded.
    Training,
    /// The cases choose, unless the teacher corrects them.
    Execution,
}

/// Chooses the action of a trained query node that can still be taught. The [crate's page](crate) has an example.
///
/// An *order* is the action that the teacher currently picks. A shipped game needs only a [`Policy`].
#[derive(Clone, Debug)]
pub struct Learner {
    cases: CaseBase,
    /// `None` if the cases have changed since it was made.
    policy: Option<Policy>,
    mode: Mode,
    order: Option<usize>,
}

impl Learner {
    /// Creates a learner from a case base, which may be empty.
    pub fn new(cases: CaseBase, mode: Mode) -> Self {
        Self { cases, policy: None, mode, order: None }
    }

    /// Whether it is in training or in execution.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Changes the mode, and withdraws the teacher's order.
    pub fn set_mode(&mut self, mode: Mode) {
        (self.mode, self.order) = (mode, None);
    }

    /// The action that the teacher has picked.
    pub fn order(&self) -> Option<usize> {
        self.order
    }

    /// Sets the teacher's order, which holds until the next call. In execution an order is a correction,
    /// and `None` hands control back to the cases.
    pub fn set_order(&mut self, action: Option<usize>) {
        self.order = action;
    }

    /// The cases that have been recorded so far.
    pub fn cases(&self) -> &CaseBase {
        &self.cases
    }

    /// The cases, to change weights or to add more. The next query builds the index again.
    pub fn cases_mut(&mut self) -> &mut CaseBase {
        self.policy = None;
        &mut self.cases
    }

    /// Consumes the learner and returns its cases.
    pub fn into_cases(self) -> CaseBase {
        self.cases
    }

    /// The policy for the current cases. The first call after a change builds the index.
    pub fn policy(&mut self) -> &Policy {
        self.policy.get_or_insert_with(|| Policy::new(&self.cases))
    }

    /// Returns the action to take in this tick. In training that is the order, which is recorded. In execution it is
    /// the vote, unless there is an order, which then [corrects](Self::correct) the cases.
    pub fn choose(&mut self, situation: &[f64]) -> Result<usize, Error> {
        match (self.mode, self.order) {
            (Mode::Training, None) => Err(Error::NoOrder),
            (Mode::Training, Some(order)) => {
                self.cases_mut().record(situation, order).map(|()| order)
            }
            (Mode::Execution, None) => self.policy().choose(situation),
            (Mode::Execution, Some(order)) => self.correct(situation, order).map(|_| order),
        }
    }

    /// Makes an action win in a situation, unless it does already, and returns how many cases were removed.
    ///
    /// The voters for other actions that are close to the situation are removed, and it is recorded often
    /// enough to win there from now on.
    pub fn correct(&mut self, situation: &[f64], action: usize) -> Result<usize, Error> {
        self.cases.check(situation, action)?;
        let policy = self.policy.get_or_insert_with(|| Policy::new(&self.cases));
        if policy.choose(situation) == Ok(action) {
            return Ok(0);
        }
        let (is_close_voter, before) =
            (policy.close_voters(situation, CORRECTION_REACH), self.cases.len());
        self.cases.retain(move |other, taught| taught == action || !is_close_voter(other));
        let removed = before - self.cases.len();
        for _ in 0..=self.cases.neighbours() / 2 {
            self.cases_mut().record(situation, action)?;
        }
        Ok(removed)
    }
}
