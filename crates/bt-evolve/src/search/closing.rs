//! What follows the last generation: an audit, GP-BT's pruning, the confirmation, and the final scoring.

use bt_chromosome::Tree;

use super::audit::Audit;
use super::budget::Cost;
use super::confirmation::{Rounds, Verdict};
use super::scoring::Scoring;
use super::setup::Setup;
use super::state::State;
use crate::{Ask, AskTell, BreadthFirstPruning, Error, Failure, Outcome, TrialId};

/// Methods take a [`Setup`] for each side, and the state, which no longer changes.
#[derive(Debug)]
pub(super) struct Closing {
    step: Step,
    /// The first id of the step's trials.
    first_id: u64,
    /// The trials that the audit and the confirmation may take, and what their finished steps have.
    allowance: u64,
    pub spent: Cost,
    /// In GP-BT.
    pub pruning: Option<BreadthFirstPruning>,
    /// For each side that has been confirmed. The paper's presets have none.
    pub verdicts: Vec<Verdict>,
}

#[derive(Debug)]
enum Step {
    Auditing(Option<Box<Audit>>),
    Pruning,
    Confirming(Box<Rounds>),
    Scoring(Scoring),
}

impl Closing {
    pub(super) fn new(setups: &[Setup], state: &State, allowance: u64, first_id: u64) -> Self {
        // An audit must leave the confirmation its trials. The final scoring checks the winner anyway.
        let audit =
            Audit::new(setups, state, first_id).filter(|own| 2 * own.cost().trials <= allowance);
        let (spent, pruning, verdicts) = Default::default();
        let mut closing = Self {
            step: Step::Auditing(audit.map(Box::new)),
            first_id,
            allowance,
            spent,
            pruning,
            verdicts,
        };
        closing.move_on(setups, state);
        closing
    }

    pub(super) fn ask(&mut self, setups: &[Setup]) -> Ask {
        match &mut self.step {
            Step::Auditing(audit) => {
                audit.as_mut().map_or(Ask::Wait, |audit| audit.ask(&setups[0]))
            }
            Step::Pruning => self.pruning.as_mut().map_or(Ask::Wait, AskTell::ask),
            Step::Confirming(rounds) => rounds.batch.ask(),
            Step::Scoring(scoring) => scoring.batch.ask(),
        }
    }

    pub(super) fn tell(
        &mut self,
        (setups, state): (&[Setup], &State),
        id: TrialId,
        outcome: Result<Outcome, Failure>,
    ) -> Result<(), Error> {
        match (&mut self.step, &mut self.pruning) {
            (Step::Auditing(Some(audit)), _) => audit.tell(&setups[0], id, outcome)?,
            (Step::Pruning, Some(pruning)) => pruning.tell(id, outcome)?,
            (Step::Confirming(rounds), _) => rounds.batch.tell(id, outcome)?,
            (Step::Scoring(scoring), _) => scoring.batch.tell(id, outcome)?,
            _ => return Err(Error::UnknownTrial(id)),
        }
        self.move_on(setups, state);
        Ok(())
    }

    /// Whether it has found that the world is not deterministic as it claims. No trial is out then.
    pub(super) fn has_refuted_claim(&self) -> bool {
        match &self.step {
            Step::Auditing(Some(audit)) => audit.has_passed() == Some(false),
            Step::Scoring(scoring) => scoring.has_refuted_claim(),
            _ => false,
        }
    }

    /// How many trials of the confirmation have been counted, and the most that there can be.
    pub(super) fn confirming(&self) -> Option<(u64, u64)> {
        let Step::Confirming(rounds) = &self.step else { return None };
        Some((self.spent.trials + rounds.cost().trials, self.allowance))
    }

    pub(super) fn scoring(&self) -> Option<&Scoring> {
        if let Step::Scoring(scoring) = &self.step { Some(scoring) } else { None }
    }

    /// The first id that none of its trials has, while none is out.
    pub(super) fn next_id(&self) -> u64 {
        match &self.step {
            Step::Auditing(audit) => {
                self.first_id + audit.as_ref().map_or(0, |own| own.cost().trials)
            }
            Step::Pruning => self.first_id + self.pruning.as_ref().map_or(0, |own| own.trials()),
            Step::Confirming(rounds) => rounds.batch.next_id(),
            Step::Scoring(scoring) => scoring.batch.next_id(),
        }
    }

    /// A side's winner and other good trees, as far as they are known by now.
    pub(super) fn top(&self, setups: &[Setup], state: &State, side: usize) -> Vec<Tree> {
        match (self.verdicts.get(side), &self.pruning) {
            (Some(verdict), _) => verdict.top.clone(),
            (None, Some(pruning)) => vec![pruning.tree().clone()],
            (None, None) => state.top(setups, side),
        }
    }

    /// Goes on to the first step that needs trials.
    fn move_on(&mut self, setups: &[Setup], state: &State) {
        loop {
            match &mut self.step {
                Step::Auditing(None) => {}
                Step::Auditing(Some(audit)) if audit.has_passed() == Some(true) => {
                    self.spent = audit.cost();
                }
                Step::Pruning if self.pruning.as_ref().is_some_and(|own| own.is_over()) => {}
                Step::Confirming(rounds) => {
                    let Some(verdict) = rounds.advance(&setups[self.verdicts.len()]) else {
                        return;
                    };
                    self.spent = self.spent + rounds.cost();
                    self.verdicts.push(verdict);
                }
                _ => return,
            }
            self.first_id = self.next_id();
            self.step = self.next_step(setups, state);
        }
    }

    fn next_step(&mut self, setups: &[Setup], state: &State) -> Step {
        let (main, side) = (&setups[0], self.verdicts.len());
        let winner = self.top(setups, state, 0).into_iter().next().unwrap_or_default();
        if main.frame.is_some() && self.pruning.is_none() {
            let (experiment, scorer) = (main.experiment.clone(), main.scorer.clone());
            self.pruning = Some(BreadthFirstPruning::of(experiment, scorer, winner, self.first_id));
            Step::Pruning
        } else if side < setups.len() && !main.evolution().preset.is_papers() {
            let candidates = match self.pruning {
                Some(_) => vec![winner],
                None => state.candidates(setups, side),
            };
            let trials = (self.allowance - self.spent.trials) / (setups.len() - side) as u64;
            Step::Confirming(
                Rounds::new((setups, state, side), candidates, trials, self.first_id).into(),
            )
        } else {
            let cells = self.verdicts.first().map(|own| own.cells.clone()).unwrap_or_default();
            Step::Scoring(Scoring::new(setups, state, (winner, cells), self.first_id))
        }
    }
}
