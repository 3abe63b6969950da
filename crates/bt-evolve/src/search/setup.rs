//! All that stays the same throughout a search.

use bt_chromosome::Tree;
use fitness_events::{Key, Scorer};
use gp_ops::Variation;

use crate::padding::{self, Padding};
use crate::{Error, Evolution, Experiment, Technique};

#[derive(Debug)]
pub(super) struct Setup {
    pub experiment: Experiment,
    pub scorer: Scorer,
    /// What evolution may add and the limits, without any operator.
    pub gate: Variation,
    /// The places in a record of the measures that count for the score.
    pub weighed: Vec<usize>,
    padding: Padding,
}

impl Setup {
    pub(super) fn new(experiment: Experiment) -> Result<Self, Error> {
        let (scorer, evolution) = (experiment.check()?, experiment.evolution());
        let gate = Variation::new(experiment.offer()?, evolution.limits())?;
        let padding = Padding::new(&experiment);
        let weighed = experiment.weighed().map(Key::index).collect();
        Ok(Self { experiment, scorer, gate, weighed, padding })
    }

    pub(super) fn evolution(&self) -> &Evolution {
        self.experiment.evolution()
    }

    pub(super) fn is_exact(&self) -> bool {
        self.experiment.world().is_deterministic()
    }

    /// Whether trees are to stay near the start tree, so that no change is made without a gain.
    pub(super) fn stays_close(&self) -> bool {
        self.evolution().max_changes.is_some()
    }

    /// The most trees that can share a trial.
    pub(super) fn seats(&self) -> usize {
        let world = self.experiment.world();
        let most = world.open_cases().map(|case| case.agents(world.role())).max();
        most.filter(|_| self.evolution().mixed).unwrap_or(1)
    }

    pub(super) fn with_users_operators(&self, variation: Variation) -> Variation {
        self.experiment.operators().fold(variation, |all, (own, odds)| all.with_shared(own, odds))
    }

    /// The size that a tree is scored at.
    pub(super) fn size(&self, tree: &Tree) -> usize {
        if self.evolution().uses(Technique::Simplifying) {
            self.padding.size(tree)
        } else {
            tree.size()
        }
    }

    /// A tree as it is handed out: at the size that it was scored at, with its padding marked.
    pub(super) fn finish(&self, tree: &Tree) -> Tree {
        if self.evolution().uses(Technique::Simplifying) {
            return self.padding.pad(tree);
        }
        let core = self.gate.library().simplify(tree);
        if tree.size() <= self.padding.size(&core) {
            padding::mark(tree, &core)
        } else {
            tree.clone()
        }
    }
}
