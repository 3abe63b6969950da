//! The pruning that ends GP-BT.

use bt_chromosome::Tree;
use fitness_events::Scorer;

use crate::evaluation::Plan;
use crate::seeds::Seeds;
use crate::{Ask, AskTell, Error, Evaluation, Experiment, Failure, Outcome, Score, TrialId};

/// Deletes a tree's branches in breadth-first order by [ask and tell](AskTell), and keeps each deletion
/// that costs no score. Then it [simplifies](bt_chromosome::Library::simplify) the tree, and goes over it
/// again until nothing more can go. What is [locked](bt_chromosome::Lock) stays.
///
/// Unlike [`Pruning`](crate::Pruning) it lets behavior change. Every tree plays the same seeds,
/// `final_trials` for each case that is not held out, and size does not count for its score.
#[derive(Debug)]
pub struct BreadthFirstPruning {
    experiment: Experiment,
    scorer: Scorer,
    original_size: usize,
    tree: Tree,
    /// `None` until it has played.
    score: Option<Score>,
    /// How many nodes, in breadth-first order, have been found to be needed.
    needed: usize,
    /// The tree's size when this pass began.
    size_before: usize,
    trials: Evaluation,
    is_over: bool,
    first_id: u64,
    /// The trials and agent-steps before those of `trials`.
    spent: (u64, u64),
}

impl BreadthFirstPruning {
    /// Fails if the experiment or the tree is unfit.
    pub fn new(experiment: Experiment, tree: Tree) -> Result<Self, Error> {
        let scorer = experiment.check()?;
        experiment.description().role().library().validate(&tree)?;
        let seeds = experiment.evolution().final_trials;
        let pruning = Self::of(experiment, scorer, tree, 0);
        Ok(Self { trials: pruning.trials.checked(seeds), ..pruning })
    }

    pub(crate) fn of(experiment: Experiment, scorer: Scorer, tree: Tree, first_id: u64) -> Self {
        let size = tree.size();
        Self {
            trials: trials(&experiment, &scorer, tree.clone(), size).starting_at(first_id),
            experiment,
            scorer,
            original_size: size,
            tree,
            score: None,
            needed: 0,
            size_before: size,
            is_over: false,
            first_id,
            spent: (0, 0),
        }
    }

    /// The smallest tree so far.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// How many trials have been played.
    pub fn trials(&self) -> u64 {
        self.spent.0 + self.trials.trials_done().0 as u64
    }

    /// How many times trees have been ticked.
    pub fn agent_steps(&self) -> u64 {
        self.spent.1.saturating_add(self.trials.agent_steps())
    }

    pub(crate) fn original_size(&self) -> usize {
        self.original_size
    }

    pub(crate) fn is_over(&self) -> bool {
        self.is_over
    }

    /// Takes what the last trials have shown, and sets up the next.
    fn advance(&mut self) {
        if self.trials.has_refuted_claim() {
            self.experiment.distrust();
        }
        let tried = &self.trials.scores()[0];
        let is_as_good =
            |held: &Score| tried.mean() >= held.mean() && tried.invalid() <= held.invalid();
        if self.score.as_ref().is_none_or(is_as_good) {
            (self.tree, self.score) = (tried.tree().clone(), Some(tried.clone()));
        } else {
            self.needed += 1;
        }
        let Some(cut) = self.next_cut() else {
            self.is_over = true;
            return;
        };
        self.spent = (self.trials(), self.agent_steps());
        let next = trials(&self.experiment, &self.scorer, cut, self.original_size);
        self.trials = next.starting_at(self.first_id + self.spent.0);
    }

    fn next_cut(&mut self) -> Option<Tree> {
        let library = self.experiment.description().role().library();
        loop {
            let mut order =
                Vec::from_iter(self.tree.walk().map(|visit| (visit.depth, visit.index)));
            order.sort_unstable();
            for &(_, index) in order.iter().skip(self.needed) {
                let mut cut = self.tree.clone();
                if cut.splice(index, []).is_some()
                    && library.validate(&cut).is_ok()
                    && let Some(cut) = self.tree.pass_locks_to(cut.unlocked())
                {
                    return Some(cut);
                }
                self.needed += 1;
            }
            self.tree = library.simplify(&self.tree);
            if self.tree.size() == self.size_before {
                return None;
            }
            (self.needed, self.size_before) = (0, self.tree.size());
        }
    }
}

fn trials(experiment: &Experiment, scorer: &Scorer, tree: Tree, size: usize) -> Evaluation {
    let plan = Plan::open(experiment, experiment.final_seeds());
    Evaluation::of(
        experiment,
        scorer,
        vec![tree],
        Plan { set: Seeds::Searching, size: Some(size), ..plan },
    )
}

impl AskTell for BreadthFirstPruning {
    fn ask(&mut self) -> Ask {
        self.trials.ask()
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        self.trials.tell(id, outcome)?;
        if self.trials.is_over() {
            self.advance();
        }
        Ok(())
    }
}
