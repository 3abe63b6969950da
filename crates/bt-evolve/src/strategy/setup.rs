//! All that stays the same for one evolving role throughout a search.

use bt_chromosome::{Diff, Lock, Tree};
use bt_files::Diagnostic;
use bt_world::Outcome;
use fitness_events::{MeasureKey, Scorer};
use gp_ops::Variation;

use super::{Kind, Sizing, check_for_search, kind_of};
use crate::eval::{Evaluation, Plan};
use crate::experiment::{Criteria, Evolution, Experiment, Grid, Technique};
use crate::protocol::Error;
use crate::prune::{Padding, size_terms};
use crate::stats::ScoreTotals;

#[derive(Clone, Debug)]
pub(crate) struct Setup {
    /// The experiment, with this role as the main one.
    pub experiment: Experiment,
    pub kind: &'static Kind,
    pub scorer: Scorer,
    /// The start trees, each with the locks of all.
    pub starts: Vec<Tree>,
    /// The primitive set and the size limits, without any operator.
    pub gate: Variation,
    /// The indices, in a record, of the measures that count for the score.
    pub weighed: Vec<usize>,
    pub grid: Grid,
    pub criteria: Criteria,
    /// The number of agents in each case that the search plays.
    agents: Vec<usize>,
    padding: Padding,
}

impl Setup {
    pub(crate) fn new(experiment: Experiment) -> Result<Self, Error> {
        check_for_search(&experiment)?;
        let world = experiment.description();
        Ok(Self {
            agents: world.training_cases().map(|case| case.agents(world.role())).collect(),
            kind: kind_of(experiment.evolution().preset()),
            scorer: experiment.scorer()?,
            starts: experiment.locked_starts()?,
            gate: experiment.gate()?,
            weighed: experiment.weighed().map(MeasureKey::index).collect(),
            grid: Grid::new(&experiment)?,
            criteria: Criteria::new(&experiment)?,
            padding: Padding::new(&experiment),
            experiment,
        })
    }

    pub(crate) fn evolution(&self) -> &Evolution {
        self.experiment.evolution()
    }

    pub(crate) fn role(&self) -> &str {
        self.experiment.description().role().name()
    }

    /// The number of cases that the search plays.
    pub(crate) fn cases(&self) -> usize {
        self.agents.len()
    }

    pub(crate) fn is_deterministic(&self) -> bool {
        self.experiment.description().is_deterministic()
    }

    /// Whether a tree always gets the same score. Opponents that are drawn from a hall of fame are chance too.
    pub(crate) fn is_exact(&self) -> bool {
        self.is_deterministic() && !self.experiment.coevolves()
    }

    pub(crate) fn evaluation(&self, trees: Vec<Tree>, plan: Plan) -> Evaluation {
        Evaluation::of(&self.experiment, &self.scorer, trees, plan)
    }

    pub(crate) fn are_valid<'a>(&self, trees: impl IntoIterator<Item = &'a Tree>) -> bool {
        trees.into_iter().all(|tree| self.gate.library().validate(tree).is_ok())
    }

    /// For a strategy that changes the start trees, fails if one of them is locked as a whole.
    pub(super) fn require_unlocked_starts(&self) -> Result<(), Diagnostic> {
        let mut roots = self.experiment.starts().iter().map(Tree::root);
        let Some(root) = roots.find(|root| root.lock() == Some(Lock::Branch)) else {
            return Ok(());
        };
        let error = root.error("the whole start tree is locked, so nothing can evolve");
        Err(error.with_help("`_lock=node` leaves a node's children free"))
    }

    /// Whether trees are to stay near the start tree, so that no change is made without a gain.
    pub(super) fn stays_close(&self) -> bool {
        self.evolution().max_changes.is_some()
    }

    /// The number of agents in the training case with this index.
    pub(super) fn agents(&self, case: usize) -> usize {
        self.agents[case]
    }

    pub(super) fn most_agents(&self) -> usize {
        self.agents.iter().copied().max().unwrap_or(1)
    }

    /// The mean score of the agents of one trial that ran a tree of this size, unless too many are invalid.
    pub(super) fn trial_score(
        &self,
        records: impl Iterator<Item: AsRef<[f64]>>,
        size: usize,
    ) -> Option<f64> {
        let mut totals = ScoreTotals::default();
        records.for_each(|record| totals.add(self.scorer.score(record.as_ref(), size)));
        Some(totals.mean(totals.stand_in())).filter(|score| totals.is_sound() && score.is_finite())
    }

    /// The points that a tree gets for its size alone.
    pub(super) fn size_points(&self, tree: &Tree) -> f64 {
        size_terms(&self.experiment).map(|(_, term)| term.points(self.size(tree) as f64)).sum()
    }

    /// Describes the first score of a trial that is NaN or infinite, if it has one.
    pub(crate) fn invalid_score(&self, seed: u64, outcome: &Outcome) -> Option<InvalidScore> {
        let is_invalid = |record: &&[f64]| !self.scorer.score(record, 1).is_finite();
        let record = outcome.records(self.role()).find(is_invalid)?;
        let index = self.weighed.iter().copied().find(|&index| !record[index].is_finite());
        let mut names = self.experiment.description().role().measures().names();
        Some(InvalidScore {
            seed,
            measure: index.and_then(|index| names.nth(index)).map(str::to_owned),
        })
    }

    fn tidy(&self, tree: Tree) -> Tree {
        let simplifies = self.evolution().uses(Technique::Simplifying);
        if simplifies { self.gate.library().simplify(&tree) } else { tree }
    }

    /// The different ones among some start trees, in the form in which the search changes them.
    pub(crate) fn tidy_starts(&self, starts: &[Tree]) -> Vec<Tree> {
        let mut different = Vec::new();
        for start in starts.iter().cloned() {
            let start = self.tidy(if self.stays_close() { start } else { start.bare() });
            if !different.contains(&start) {
                different.push(start);
            }
        }
        different
    }

    /// The start tree that limits refer to, in the form in which the search plays it.
    pub(super) fn tidy_start(&self) -> Tree {
        self.tidy_starts(&self.starts[..1]).swap_remove(0)
    }

    /// Simplifies a child if the settings ask for that, and returns `None` if it is too far from every start tree.
    pub(super) fn admit(&self, tree: Tree) -> Option<Tree> {
        let tree = self.tidy(tree);
        let changes = |start| Diff::new(start, &tree).changes().count();
        let is_near = |most| self.starts.iter().any(|start| changes(start) <= most);
        self.evolution().max_changes.is_none_or(is_near).then_some(tree)
    }

    /// Adds the operators that the user has added to the experiment.
    pub(super) fn with_users_operators(&self, variation: Variation) -> Variation {
        let operators = self.experiment.operators();
        operators.fold(variation, |all, (operator, chance)| all.with_shared(operator, chance))
    }

    /// Applies the weights that the experiment gives its operators.
    pub(super) fn steered(&self, variation: Variation) -> Variation {
        variation.with_operator_weights(|name| *self.evolution().mutators.get(name).unwrap_or(&1.0))
    }

    fn sizing(&self) -> Sizing {
        match self.kind.sizing {
            Sizing::Padded if !self.evolution().uses(Technique::Simplifying) => Sizing::Actual,
            sizing => sizing,
        }
    }

    /// The size that a tree is scored at.
    pub(crate) fn size(&self, tree: &Tree) -> usize {
        match self.sizing() {
            Sizing::Actual => tree.size(),
            Sizing::Padded => self.padding.size(tree),
            Sizing::Ignored => self.starts[0].size(),
        }
    }

    /// Returns a tree in its final form: at the size that it was scored at, with comments on its
    /// padding.
    pub(crate) fn finish(&self, tree: &Tree) -> Tree {
        match self.sizing() {
            Sizing::Actual => self.padding.annotated(self.gate.library(), tree),
            Sizing::Padded => self.padding.pad(tree),
            Sizing::Ignored => tree.clone(),
        }
    }

    /// Returns the indices of the padding nodes in a [finished](Self::finish) tree.
    pub(crate) fn padding_of(&self, tree: &Tree) -> Vec<usize> {
        match self.sizing() {
            Sizing::Ignored => Vec::new(),
            _ => self.padding.find(self.gate.library(), tree),
        }
    }
}

/// An example of a score that is NaN or infinite, for an error message.
#[derive(Clone, Debug)]
pub(crate) struct InvalidScore {
    seed: u64,
    /// A measure that counts and was not finite. If there is none, the points have overflowed.
    measure: Option<String>,
}

/// The error for a generation in which no score was finite.
pub(crate) fn no_scores(generation: usize, example: Option<InvalidScore>) -> Error {
    let seed = example.as_ref().map(|example| example.seed);
    Error::NoScores { generation, seed, measure: example.and_then(|example| example.measure) }
}
