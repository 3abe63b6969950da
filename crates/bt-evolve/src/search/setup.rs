//! All that stays the same for one population throughout a search.

use bt_chromosome::{Lock, Tree};
use fitness_events::{MeasureKey, Scorer};
use gp_ops::Variation;

use super::growth::{Frame, Vocabulary};
use crate::experiment::Grid;
use crate::padding::{self, Padding};
use crate::{Error, Evolution, Experiment, Preset, Technique};

#[derive(Debug)]
pub(super) struct Setup {
    /// With this population's role as the main one.
    pub experiment: Experiment,
    pub scorer: Scorer,
    /// Each with the locks of all.
    pub starts: Vec<Tree>,
    /// What evolution may add and the limits, without any operator.
    pub gate: Variation,
    /// The places in a record of the measures that count for the score.
    pub weighed: Vec<usize>,
    pub grid: Grid,
    /// In GP-BT.
    pub frame: Option<Frame>,
    padding: Padding,
}

impl Setup {
    /// One for each role that evolves, the main one first.
    pub(super) fn all(experiment: &Experiment) -> Result<Vec<Self>, Error> {
        experiment.evolving_roles().map(|role| Self::new(experiment.for_role(role)?)).collect()
    }

    fn new(experiment: Experiment) -> Result<Self, Error> {
        let grows = experiment.evolution().preset == Preset::GpBt;
        let mut roots = experiment.starts().iter().map(Tree::root).filter(|_| !grows);
        if let Some(root) = roots.find(|root| root.lock() == Some(Lock::Branch)) {
            let error = root.error("the whole start tree is locked, so nothing can evolve");
            return Err(error.with_help("`_lock=node` leaves a node's children free").into());
        }
        let (scorer, gate) = (experiment.check()?, experiment.gate()?);
        let vocabulary = grows.then(|| Vocabulary::new(&gate)).transpose()?;
        Ok(Self {
            scorer,
            frame: vocabulary.map(|vocabulary| Frame::new(experiment.start(), vocabulary)),
            starts: experiment.locked_starts()?,
            gate,
            weighed: experiment.weighed().map(MeasureKey::index).collect(),
            grid: experiment.grid()?,
            padding: Padding::new(&experiment),
            experiment,
        })
    }

    pub(super) fn evolution(&self) -> &Evolution {
        self.experiment.evolution()
    }

    pub(super) fn role(&self) -> &str {
        self.experiment.description().role().name()
    }

    /// Whether a tree always gets the same score. Opponents that are drawn from a hall are chance too.
    pub(super) fn is_exact(&self) -> bool {
        self.experiment.description().is_deterministic() && !self.experiment.coevolves()
    }

    /// Whether trees are to stay near the start tree, so that no change is made without a gain.
    pub(super) fn stays_close(&self) -> bool {
        self.evolution().max_changes.is_some()
    }

    /// The most trees that can share a trial.
    pub(super) fn seats(&self) -> usize {
        let world = self.experiment.description();
        let most = world.open_cases().map(|case| case.agents(world.role())).max();
        most.filter(|_| self.experiment.mixes_trees()).unwrap_or(1)
    }

    pub(super) fn with_users_operators(&self, variation: Variation) -> Variation {
        self.experiment.operators().fold(variation, |all, (own, odds)| all.with_shared(own, odds))
    }

    /// With the weights that the experiment gives its operators.
    pub(super) fn steered(&self, variation: Variation) -> Variation {
        variation.with_operator_weights(|name| *self.evolution().mutators.get(name).unwrap_or(&1.0))
    }

    /// A map shows trees at their true sizes.
    fn pads(&self) -> bool {
        self.evolution().uses(Technique::Simplifying)
            && self.evolution().preset != Preset::MapElites
    }

    /// The size that a tree is scored at. In GP-BT size is left to the pruning.
    pub(super) fn size(&self, tree: &Tree) -> usize {
        match self.frame {
            Some(_) => self.starts[0].size(),
            None if self.pads() => self.padding.size(tree),
            None => tree.size(),
        }
    }

    /// A tree as it is handed out: at the size that it was scored at, with its padding marked.
    pub(super) fn finish(&self, tree: &Tree) -> Tree {
        if self.pads() {
            return self.padding.pad(tree);
        } else if self.frame.is_some() {
            return tree.clone();
        }
        let core = self.gate.library().simplify(tree);
        if tree.size() <= self.padding.size(&core) {
            padding::mark(tree, &core)
        } else {
            tree.clone()
        }
    }
}
