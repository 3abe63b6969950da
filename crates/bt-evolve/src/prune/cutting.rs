//! The loop of both prunings: play the whole tree, then try one cut after another on the same seeds.

use bt_chromosome::{Library, Tree};
use bt_world::{Failure, Outcome, TrialId};
use fitness_events::Scorer;

use crate::eval::{Cost, Evaluation, Plan};
use crate::experiment::Experiment;
use crate::protocol::{Ask, AskTell, Error};

/// Decides which cuts a pruning tries, and which of them it keeps. A cut is the tree with some
/// nodes deleted.
pub(super) trait Method {
    /// The trials to play next, for the whole tree or for a cut.
    fn plan(&self, experiment: &Experiment) -> Plan;

    /// Takes the trials of the whole tree. It may return a smaller tree that needs no test.
    fn take_baseline(&mut self, experiment: &Experiment, trials: &Evaluation) -> Option<Tree>;

    /// Takes the latest trials of a cut.
    fn judge(&mut self, experiment: &Experiment, trials: &Evaluation) -> Judgement;

    /// Returns the next cut of `tree` to try, or `None` when the pruning is over. It may also
    /// rewrite the tree in ways that change no behavior.
    fn next_cut(&mut self, library: &Library, tree: &mut Tree) -> Option<Tree>;
}

pub(super) enum Judgement {
    Keep,
    Reject,
    /// The cut must play more seeds.
    Undecided,
}

#[derive(Debug)]
pub(super) struct Cutting<M> {
    pub experiment: Experiment,
    pub scorer: Scorer,
    pub method: M,
    /// The smallest tree so far.
    pub tree: Tree,
    /// The cut that is being played. It is `None` for the whole tree, and at the end.
    cut: Option<Tree>,
    trials: Evaluation,
    first_id: u64,
    /// The cost of all trials before the current ones.
    spent: Cost,
}

impl<M: Method> Cutting<M> {
    pub(super) fn new(
        experiment: Experiment,
        scorer: Scorer,
        method: M,
        tree: Tree,
        first_id: u64,
    ) -> Self {
        let trials =
            Evaluation::of(&experiment, &scorer, vec![tree.clone()], method.plan(&experiment));
        let (trials, spent) = (trials.starting_at(first_id), Cost::default());
        Self { experiment, scorer, method, tree, cut: None, trials, first_id, spent }
    }

    /// Tests the world's claim to be deterministic while the whole tree plays.
    pub(super) fn testing_determinism(self) -> Self {
        let seeds = self.experiment.evolution().final_trials;
        Self { trials: self.trials.testing_determinism(seeds), ..self }
    }

    pub(super) fn cost(&self) -> Cost {
        self.spent + self.trials.cost()
    }

    pub(super) fn is_over(&self) -> bool {
        self.trials.is_over()
    }

    /// Takes what the finished trials have shown, and sets up the next ones.
    fn advance(&mut self) {
        if self.trials.has_refuted_claim() {
            self.experiment.distrust();
        }
        let (experiment, trials) = (&self.experiment, &self.trials);
        let smaller = match self.cut.take() {
            None => self.method.take_baseline(experiment, trials),
            Some(cut) => match self.method.judge(experiment, trials) {
                Judgement::Keep => Some(cut),
                Judgement::Reject => None,
                Judgement::Undecided => return self.play(cut),
            },
        };
        if let Some(smaller) = smaller {
            self.tree = smaller;
        }
        let library = experiment.description().role().library();
        if let Some(cut) = self.method.next_cut(library, &mut self.tree) {
            self.play(cut);
        }
    }

    fn play(&mut self, cut: Tree) {
        self.spent = self.cost();
        let plan = self.method.plan(&self.experiment);
        let trials = Evaluation::of(&self.experiment, &self.scorer, vec![cut.clone()], plan);
        self.trials = trials.starting_at(self.first_id + self.spent.trials);
        self.cut = Some(cut);
    }
}

impl<M: Method> AskTell for Cutting<M> {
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
