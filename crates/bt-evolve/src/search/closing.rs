//! What follows the last generation: an audit, a pruning or the trials of a front, the confirmation and the final scoring.

use bt_chromosome::Tree;

use super::audit::Audit;
use super::confirmation::{Rounds, Verdict};
use super::front;
use super::scoring::Scoring;
use super::state::State;
use crate::eval::{Cost, Evaluation};
use crate::protocol::AskTell;
use crate::prune::BreadthFirstPruning;
use crate::strategy::Ending;

#[derive(Debug)]
pub(super) struct Closing {
    step: Step,
    pub results: Results,
}

#[derive(Debug)]
enum Step {
    Auditing(Box<Audit>),
    /// A pruning, and the first id of its trials.
    Pruning(Box<BreadthFirstPruning>, u64),
    /// The trials of the candidates for a front, and their first id.
    Front(Box<Evaluation>, u64),
    Confirming(Box<Rounds>),
    Scoring(Scoring),
}

/// What the finished steps have found.
#[derive(Debug, Default)]
pub(super) struct Results {
    /// The trials that the audit and the confirmation may take, and what their finished steps have cost.
    allowance: u64,
    pub spent: Cost,
    /// The main role's best tree after pruning, and what that cost.
    pub pruned: Option<(Tree, Cost)>,
    /// The confirmed front, with the highest score first.
    front: Option<Vec<Tree>>,
    /// The verdict on each role that has been confirmed.
    pub verdicts: Vec<Verdict>,
}

impl Closing {
    pub(super) fn new(state: &State, allowance: u64, first_id: u64) -> Self {
        let results = Results { allowance, ..Results::default() };
        // An audit must leave the confirmation its trials. The final scoring checks the winner anyway.
        let step = match Audit::new(state, first_id) {
            Some(audit) if 2 * audit.trials.cost().trials <= allowance => {
                Step::Auditing(audit.into())
            }
            _ => results.next_step(state, first_id),
        };
        let mut closing = Self { step, results };
        closing.move_on(state);
        closing
    }

    /// The trials of the current step. Call [`move_on`](Self::move_on) after each outcome.
    pub(super) fn trials(&mut self) -> &mut dyn AskTell {
        match &mut self.step {
            Step::Auditing(audit) => &mut audit.trials,
            Step::Pruning(pruning, _) => &mut **pruning,
            Step::Front(trials, _) => &mut **trials,
            Step::Confirming(rounds) => &mut rounds.batch,
            Step::Scoring(scoring) => &mut scoring.batch,
        }
    }

    /// Whether the world has turned out not to be deterministic as it claims. No trial is pending
    /// then.
    pub(super) fn has_refuted_claim(&self) -> bool {
        match &self.step {
            Step::Auditing(audit) => audit.has_failed(),
            Step::Scoring(scoring) => scoring.has_refuted_claim(),
            _ => false,
        }
    }

    /// How many trials of the confirmation have been counted, and the most that there can be.
    pub(super) fn confirming(&self) -> Option<(u64, u64)> {
        let cost = match &self.step {
            Step::Front(trials, _) => trials.cost(),
            Step::Confirming(rounds) => rounds.cost(),
            _ => return None,
        };
        Some((self.results.spent.trials + cost.trials, self.results.allowance))
    }

    pub(super) fn scoring(&self) -> Option<&Scoring> {
        if let Step::Scoring(scoring) = &self.step { Some(scoring) } else { None }
    }

    /// The first id that none of its trials has. It is valid only while no trial is pending.
    pub(super) fn next_id(&self) -> u64 {
        match &self.step {
            Step::Auditing(audit) => audit.trials.next_id(),
            Step::Pruning(pruning, first_id) => first_id + pruning.trials(),
            Step::Front(trials, first_id) => first_id + trials.trials_done().1 as u64,
            Step::Confirming(rounds) => rounds.batch.next_id(),
            Step::Scoring(scoring) => scoring.batch.next_id(),
        }
    }

    /// Goes on to the first step that needs trials.
    pub(super) fn move_on(&mut self, state: &State) {
        loop {
            let results = &mut self.results;
            match &mut self.step {
                Step::Auditing(audit) if audit.trials.is_over() && !audit.has_failed() => {
                    results.spent = audit.trials.cost();
                }
                Step::Pruning(pruning, _) if pruning.is_over() => {
                    results.pruned = Some((pruning.tree().clone(), pruning.cost()));
                }
                Step::Front(trials, _) if trials.is_over() => {
                    results.spent = results.spent + trials.cost();
                    results.front = Some(front::confirmed(state.main(), trials));
                }
                Step::Confirming(rounds) => {
                    let setup = &state.setups[results.verdicts.len()];
                    let Some(verdict) = rounds.advance(setup) else { return };
                    results.spent = results.spent + rounds.cost();
                    results.verdicts.push(verdict);
                }
                _ => return,
            }
            self.step = self.results.next_step(state, self.next_id());
        }
    }
}

impl Results {
    /// A role's winner and its other good trees, as far as they are known by now.
    pub(super) fn top(&self, state: &State, role: usize) -> Vec<Tree> {
        match (self.verdicts.get(role), &self.pruned) {
            (Some(verdict), _) => verdict.top.clone(),
            (None, Some((pruned, _))) if role == 0 => vec![pruned.clone()],
            (None, _) => state.top(role),
        }
    }

    fn next_step(&self, state: &State, first_id: u64) -> Step {
        let (main, role, roles) = (state.main(), self.verdicts.len(), state.setups.len());
        let leader = || self.top(state, 0).into_iter().next().unwrap_or_default();
        if main.kind.ending == Ending::PrunedAndConfirmed && self.pruned.is_none() {
            let (experiment, scorer) = (main.experiment.clone(), main.scorer.clone());
            let pruning = BreadthFirstPruning::of(experiment, scorer, leader(), first_id);
            Step::Pruning(pruning.into(), first_id)
        } else if self.front.is_none()
            && role == 0
            && let Some(trials) = front::trials(state, self.allowance - self.spent.trials, first_id)
        {
            Step::Front(trials.into(), first_id)
        } else if main.kind.ending != Ending::Unconfirmed && role < roles {
            let trials = (self.allowance - self.spent.trials) / (roles - role) as u64;
            let candidates = self.candidates(state, role);
            Step::Confirming(Rounds::new(state, role, candidates, trials, first_id).into())
        } else {
            let cells = self.verdicts.first().map(|verdict| verdict.cells.clone());
            let front = self.front.clone().unwrap_or_else(|| front::candidates(state));
            Step::Scoring(Scoring::new(state, leader(), cells.unwrap_or_default(), front, first_id))
        }
    }

    /// Returns the trees of a role that could be its winner, in their final form.
    fn candidates(&self, state: &State, role: usize) -> Vec<Tree> {
        let finish = |tree| state.setups[role].finish(tree);
        let mut candidates = match (&self.pruned, &self.front) {
            (Some((pruned, _)), _) if role == 0 => vec![pruned.clone()],
            (_, Some(front)) if !front.is_empty() => front.clone(),
            _ => state.findings(role).candidates.into_iter().map(finish).collect(),
        };
        if role == 0 && state.has_reached_target() {
            candidates = state.top(0).into_iter().take(1).collect();
        } else if let Some(inherited) = &state.progress.roles[role].inherited {
            candidates.insert(candidates.len().min(1), finish(inherited));
        }
        candidates
    }
}
