//! Scores a changing list of trees, and keeps their outcomes.

use std::collections::BTreeMap;

use bt_chromosome::Tree;
use bt_world::{Failure, Outcome, TrialId};

use super::{Evaluation, Score};
use crate::experiment::Experiment;
use crate::protocol::{Ask, AskTell, Error};

/// How many trees keep their outcomes after they have left the list, so that an undo costs no trials.
const MAX_SPARE_TREES: usize = 16;

/// Every listed tree gets this many trials before any gets more, so that all soon have a rough score.
const FIRST_TRIALS: [usize; 2] = [4, 16];

/// Scores the trees that an editor shows, by [ask and tell](AskTell), as an [`Evaluation`] would.
///
/// It caches every outcome. So a change to the fitness function scores all trees again without any
/// trial, and a tree that comes back to the list needs none either. A failed trial ends the scoring
/// of its own tree alone.
///
/// ```
/// # use bt_evolve::{Ask, AskTell, Error, Scoreboard, World, chromosome::Tree};
/// fn after_an_edit(board: &mut Scoreboard, tree: &Tree, world: &dyn World) -> Result<(), Error> {
///     board.set_trees([tree.clone()]);
///     while let Ask::Trial(trial) = board.ask() {
///         board.tell(trial.id(), world.play(&trial))?;
///     }
///     if let Some(Ok(evaluation)) = board.get(tree) {
///         println!("{}", evaluation.scores()[0].mean());
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct Scoreboard {
    experiment: Experiment,
    /// The listed trees, the most urgent first, and then the spare ones.
    entries: Vec<Entry>,
    listed: usize,
    /// For each trial that is being played: its tree, and its id within that tree's evaluation.
    pending: BTreeMap<TrialId, (Tree, TrialId)>,
    next_id: u64,
}

#[derive(Debug)]
struct Entry {
    tree: Tree,
    outcomes: BTreeMap<TrialId, Outcome>,
    evaluation: Result<Evaluation, Error>,
}

impl Entry {
    /// Starts an evaluation, and tells it the outcomes that are known.
    fn new(experiment: &Experiment, tree: Tree, outcomes: BTreeMap<TrialId, Outcome>) -> Self {
        let evaluation =
            Evaluation::new(experiment, vec![tree.clone()]).and_then(|mut evaluation| {
                while let Some(outcome) = outcomes.get(&evaluation.cost().trials.into())
                    && let Ask::Trial(trial) = evaluation.ask()
                {
                    evaluation.tell(trial.id(), Ok(outcome.clone()))?;
                }
                Ok(evaluation)
            });
        Self { tree, outcomes, evaluation }
    }
}

impl Scoreboard {
    /// Makes a scoreboard without any trees.
    pub fn new(experiment: Experiment) -> Self {
        Self { experiment, entries: Vec::new(), listed: 0, pending: BTreeMap::new(), next_id: 0 }
    }

    /// Scores all trees by another experiment. Their outcomes are kept if it has
    /// [the same trials](Experiment::has_same_trials).
    pub fn set_experiment(&mut self, experiment: Experiment) {
        if !experiment.has_same_trials(&self.experiment) {
            self.pending.clear();
            self.entries.iter_mut().for_each(|entry| entry.outcomes.clear());
        }
        let rescored = |old: Entry| Entry::new(&experiment, old.tree, old.outcomes);
        self.entries = self.entries.drain(..).map(rescored).collect();
        self.experiment = experiment;
        self.compare();
    }

    /// Lists the trees to score, the most urgent first.
    pub fn set_trees(&mut self, trees: impl IntoIterator<Item = Tree>) {
        let mut spare = std::mem::take(&mut self.entries);
        for tree in trees {
            if let Some(index) = spare.iter().position(|entry| entry.tree == tree) {
                self.entries.push(spare.remove(index));
            } else if self.get(&tree).is_none() {
                self.entries.push(Entry::new(&self.experiment, tree, BTreeMap::new()));
            }
        }
        self.listed = self.entries.len();
        self.entries.extend(spare.into_iter().take(MAX_SPARE_TREES));
        self.compare();
    }

    /// Returns a tree's evaluation so far, or the reason why it cannot be scored.
    pub fn get(&self, tree: &Tree) -> Option<Result<&Evaluation, &Error>> {
        Some(self.entries.iter().find(|entry| entry.tree == *tree)?.evaluation.as_ref())
    }

    /// Whether every listed tree has its final score or an error.
    pub fn is_complete(&self) -> bool {
        let mut listed = self.entries[..self.listed].iter().flat_map(|entry| &entry.evaluation);
        listed.all(Evaluation::is_over)
    }

    /// Removes a pending trial, and returns its id and its tree's entry unless that has been dropped.
    fn take_pending(&mut self, id: TrialId) -> Option<(TrialId, &mut Entry)> {
        let (tree, id) = self.pending.remove(&id)?;
        Some((id, self.entries.iter_mut().find(|entry| entry.tree == tree)?))
    }

    /// Decides what invalid scores count as among the finished trees, as if they had been
    /// evaluated together.
    fn compare(&mut self) {
        let listed = self.entries[..self.listed].iter_mut().flat_map(|entry| &mut entry.evaluation);
        let finished = listed.filter(|evaluation| evaluation.is_over());
        Score::compare(finished.flat_map(Evaluation::scores_mut));
    }
}

impl AskTell for Scoreboard {
    fn ask(&mut self) -> Ask {
        let rounds = FIRST_TRIALS.into_iter().chain([usize::MAX]);
        for (most, index) in
            rounds.flat_map(|most| (0..self.listed).map(move |index| (most, index)))
        {
            let Entry { tree, evaluation: Ok(evaluation), .. } = &mut self.entries[index] else {
                continue;
            };
            if evaluation.trials_asked() < most
                && let Ask::Trial(trial) = evaluation.ask()
            {
                let id = TrialId::from(self.next_id);
                self.next_id += 1;
                self.pending.insert(id, (tree.clone(), trial.id()));
                return Ask::Trial(trial.with_id(id));
            }
        }
        if self.is_complete() { Ask::Done } else { Ask::Wait }
    }

    /// An outcome that is no longer wanted is dropped, and an error goes to its tree.
    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let Some((id, entry)) = self.take_pending(id) else { return Ok(()) };
        let Ok(evaluation) = &mut entry.evaluation else { return Ok(()) };
        match evaluation.tell(id, outcome.clone()) {
            Ok(()) => entry.outcomes.extend(outcome.map(|outcome| (id, outcome))),
            // The evaluation has been started again since it asked for this trial.
            Err(Error::UnknownTrial(_)) => {}
            Err(error) => entry.evaluation = Err(error),
        }
        if entry.evaluation.as_ref().map_or(true, Evaluation::is_over) {
            self.compare();
        }
        Ok(())
    }

    fn give_back(&mut self, id: TrialId) {
        if let Some((id, Entry { evaluation: Ok(evaluation), .. })) = self.take_pending(id) {
            evaluation.give_back(id);
        }
    }
}
