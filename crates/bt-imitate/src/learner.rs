//! Training, execution and corrections.

use crate::{CaseBase, Error, Policy};

/// Cases give way to a correction within this share of the longest distance. Those further off only vote
/// for want of nearer ones, and may well be right where they are.
const CORRECTION_REACH: f64 = 0.1;

/// Who chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The teacher does, and every choice is recorded.
    Training,
    /// The cases do, unless the teacher corrects them.
    Execution,
}

/// The mind behind a trained query node while it can still be taught. A shipped game needs only a [`Policy`].
#[derive(Clone, Debug)]
pub struct Learner {
    cases: CaseBase,
    /// `None` if the cases have changed since it was made.
    policy: Option<Policy>,
    mode: Mode,
    order: Option<usize>,
}

impl Learner {
    /// A learner that knows these cases, which may be none.
    pub fn new(cases: CaseBase, mode: Mode) -> Self {
        Self { cases, policy: None, mode, order: None }
    }

    /// The mode.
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

    /// Has the teacher pick an action, which holds until the next call. In execution that is a correction,
    /// and `None` hands control back to the cases.
    pub fn set_order(&mut self, action: Option<usize>) {
        self.order = action;
    }

    /// All that it knows.
    pub fn cases(&self) -> &CaseBase {
        &self.cases
    }

    /// The same, to change weights or to add cases.
    pub fn cases_mut(&mut self) -> &mut CaseBase {
        self.policy = None;
        &mut self.cases
    }

    /// Gives up the cases, to save them.
    pub fn into_cases(self) -> CaseBase {
        self.cases
    }

    /// What the cases say now. The first call after a change builds the index.
    pub fn policy(&mut self) -> &Policy {
        self.policy.get_or_insert_with(|| Policy::new(&self.cases))
    }

    /// The action to take in this tick. In training that is the order, which is recorded. In execution it is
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

    /// Makes an action win in a situation, unless it does already, and returns how many cases gave way.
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
        self.cases.retain(move |other, own| own == action || !is_close_voter(other));
        let removed = before - self.cases.len();
        for _ in 0..=self.cases.neighbours() / 2 {
            self.cases_mut().record(situation, action)?;
        }
        Ok(removed)
    }
}
