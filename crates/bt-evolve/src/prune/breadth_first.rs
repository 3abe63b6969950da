//! The pruning of GP-BT, which keeps any deletion that does not lower the score.

use bt_chromosome::{Library, Tree};
use bt_world::{Failure, Outcome, TrialId};
use fitness_events::Scorer;

use super::cutting::{Cutting, Judgement, Method};
use crate::eval::{Cost, Evaluation, Plan};
use crate::experiment::Experiment;
use crate::protocol::{Ask, AskTell, Error};
use crate::stats::Seeds;

/// Deletes a tree's branches in breadth-first order by [ask and tell](AskTell), and keeps each deletion that
/// does not lower the score. Then it [simplifies](bt_chromosome::Library::simplify) the tree, and repeats that
/// until nothing more can go. [Locked](bt_chromosome::Lock) nodes stay.
///
/// Unlike [`Pruning`](crate::Pruning), it lets behavior change. Every tree plays the same seeds, `final_trials`
/// for each case that is not held out, and size does not count for its score.
#[derive(Debug)]
pub struct BreadthFirstPruning(Cutting<NoLoss>);

impl BreadthFirstPruning {
    /// Starts to prune a tree. It fails if the experiment or the tree is invalid.
    pub fn new(experiment: Experiment, tree: Tree) -> Result<Self, Error> {
        let scorer = experiment.check()?;
        experiment.description().role().library().validate(&tree)?;
        Ok(Self(Self::of(experiment, scorer, tree, 0).0.testing_determinism()))
    }

    pub(crate) fn of(experiment: Experiment, scorer: Scorer, tree: Tree, first_id: u64) -> Self {
        let size = tree.size();
        let method =
            NoLoss { scored_size: size, score: (0.0, 0), needed: 0, size_before_pass: size };
        Self(Cutting::new(experiment, scorer, method, tree, first_id))
    }

    /// The smallest tree so far.
    pub fn tree(&self) -> &Tree {
        &self.0.tree
    }

    /// How many trials have been played.
    pub fn trials(&self) -> u64 {
        self.cost().trials
    }

    /// How many times trees have been ticked.
    pub fn agent_steps(&self) -> u64 {
        self.cost().agent_steps
    }

    pub(crate) fn cost(&self) -> Cost {
        self.0.cost()
    }

    pub(crate) fn is_over(&self) -> bool {
        self.0.is_over()
    }
}

impl AskTell for BreadthFirstPruning {
    fn ask(&mut self) -> Ask {
        self.0.ask()
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        self.0.tell(id, outcome)
    }
}

#[derive(Debug)]
struct NoLoss {
    /// Every tree is scored at the size of the original.
    scored_size: usize,
    /// The mean score of the smallest tree so far, and its number of invalid scores.
    score: (f64, usize),
    /// How many nodes, in breadth-first order, have proved to be needed.
    needed: usize,
    size_before_pass: usize,
}

impl Method for NoLoss {
    fn plan(&self, experiment: &Experiment) -> Plan {
        let plan = Plan::training(experiment, experiment.final_seeds());
        Plan { set: Seeds::Searching, size: Some(self.scored_size), ..plan }
    }

    fn take_baseline(&mut self, _: &Experiment, trials: &Evaluation) -> Option<Tree> {
        self.score = (trials.scores()[0].mean(), trials.scores()[0].invalid());
        None
    }

    fn judge(&mut self, _: &Experiment, trials: &Evaluation) -> Judgement {
        let (mean, invalid) = (trials.scores()[0].mean(), trials.scores()[0].invalid());
        if mean >= self.score.0 && invalid <= self.score.1 {
            self.score = (mean, invalid);
            Judgement::Keep
        } else {
            self.needed += 1;
            Judgement::Reject
        }
    }

    fn next_cut(&mut self, library: &Library, tree: &mut Tree) -> Option<Tree> {
        loop {
            let mut order = Vec::from_iter(tree.walk().map(|visit| (visit.depth, visit.index)));
            order.sort_unstable();
            for &(_, index) in order.iter().skip(self.needed) {
                let mut cut = tree.clone();
                if cut.splice(index, []).is_some()
                    && library.validate(&cut).is_ok()
                    && let Some(cut) = tree.pass_locks_to(cut.unlocked())
                {
                    return Some(cut);
                }
                self.needed += 1;
            }
            *tree = library.simplify(tree);
            if tree.size() == self.size_before_pass {
                return None;
            }
            (self.needed, self.size_before_pass) = (0, tree.size());
        }
    }
}
