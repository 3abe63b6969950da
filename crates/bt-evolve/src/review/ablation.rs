//! How often each node of a tree runs, and what the score loses without it.

use bt_chromosome::{Library, Tree, Visit};
use fitness_events::Scorer;
use gp_ops::Part;

use super::drawing::Drawing;
use super::report::Estimate;
use crate::eval::{Batch, Evaluation, Plan};
use crate::experiment::Experiment;
use crate::stats::Moments;

/// A tree with more cuts than this gets fewer trials for each cut, down to `FEWEST_SEEDS`.
const USUAL_CUTS: usize = 8;
const FEWEST_SEEDS: usize = 4;

/// In a larger tree, only this many of the nodes nearest the root are removed in turn.
const MOST_CUTS: usize = 200;

/// The whole tree and its cuts, which each lack one node, play the same seeds. All are scored at
/// the whole tree's size, so that removing a node which does nothing changes no score.
#[derive(Debug)]
pub(super) struct Ablation {
    /// The indices in the batch of the whole tree's evaluation and of the cuts'.
    whole: usize,
    cuts: usize,
    /// For each node, the index of the cut that lacks it.
    cut_indices: Vec<Option<usize>>,
    seeds: usize,
    /// The agents of one seed, over all cases.
    agents: usize,
}

impl Ablation {
    pub(super) fn new(
        experiment: &Experiment,
        scorer: &Scorer,
        tree: &Tree,
        plan: Plan,
        batch: &mut Batch,
    ) -> Self {
        let (role, visits) = (experiment.description().role(), Vec::from_iter(tree.walk()));
        let (mut cuts, mut cut_indices) = (Vec::new(), vec![None; visits.len()]);
        let mut highest = visits.clone();
        highest.sort_by_key(|visit| visit.depth);
        for visit in highest.iter().take(MOST_CUTS) {
            cut_indices[visit.index] = without(role.library(), tree, &visits, visit).map(|cut| {
                cuts.iter().position(|known| *known == cut).unwrap_or_else(|| {
                    cuts.push(cut);
                    cuts.len() - 1
                })
            });
        }
        let usual = plan.seeds.len();
        let seeds = (usual * USUAL_CUTS / cuts.len().max(1)).max(FEWEST_SEEDS).min(usual);
        let plan = Plan { size: Some(tree.size()), seeds: 0..seeds, ..plan };
        let agents = plan.cases.iter().map(|case| case.agents(role)).sum();
        let counted = Plan { wants_coverage: true, ..plan.clone() };
        let whole = batch.add(Evaluation::of(experiment, scorer, vec![tree.clone()], counted));
        let cuts = batch.add(Evaluation::of(experiment, scorer, cuts, plan));
        Self { whole, cuts, cut_indices, seeds, agents }
    }

    pub(super) fn annotate(&self, batch: &Batch, drawing: &mut Drawing) {
        let whole = &batch[self.whole].scores()[0];
        for (node, entries) in drawing.nodes.iter_mut().zip(&whole.coverage) {
            node.entries = Some(*entries as f64 / (self.seeds * self.agents) as f64);
        }
        for (node, cut_index) in drawing.nodes.iter_mut().zip(&self.cut_indices) {
            node.ablation = cut_index.and_then(|cut_index| {
                let pairs = whole.samples().zip(batch[self.cuts].scores()[cut_index].samples());
                let losses: Moments = pairs.map(|(whole, cut)| whole.score - cut.score).collect();
                Estimate::new(losses.mean()?, losses.standard_error().or(whole.stderr()))
            });
        }
        drawing.trials = Some(self.seeds);
    }
}

/// Returns the tree without a node. A decorator is replaced by its child. Any other node is removed
/// with its descendants and its decorators.
fn without(
    library: &Library,
    tree: &Tree,
    visits: &[Visit<'_>],
    visit: &Visit<'_>,
) -> Option<Tree> {
    let wraps = |visit: &Visit<'_>| {
        matches!(Part::of(library, visit.node), Some(Part::Decorator | Part::Service))
    };
    let mut cut = tree.clone();
    if wraps(visit) {
        *cut.node_mut(visit.index)? = visit.node.children().first()?.clone();
    } else {
        let above = std::iter::successors(Some(visit), |below| {
            visits.get(below.parent?).filter(|v| wraps(v))
        });
        if cut.splice(above.last()?.index, []).is_none() {
            cut = Tree::default();
        }
    }
    library.validate(&cut).is_ok().then_some(cut)
}
